"""What a script can get wrong is repaired or named, and never a traceback."""

import bpy
import pytest

from wire_rail.tests.scene.looking import DEFAULT_BOX, assert_box, box, select, tubes, update

ops = bpy.ops.wire_rail
DAMAGE = {
    "no layouts": lambda layouts: layouts.clear(),
    "a layout with no wires": lambda layouts: layouts.add(),
    "a wire too few": lambda layouts: layouts[0].wires.remove(3),
    "a wire too many": lambda layouts: layouts[0].wires.add(),
}


@pytest.mark.parametrize("repair", ["layout_reset", "layout_apply_to_all"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_layouts_are_named_and_can_be_repaired(rail, damage, repair):
    DAMAGE[damage](rail.wire_rail.layouts)
    rail.update_tag()
    with pytest.raises(RuntimeError, match="Press Reset Layout"):
        ops.rebuild_render()
    getattr(ops, repair)()
    update()
    assert_box(tubes(rail), DEFAULT_BOX)


def test_a_layout_added_to_the_list_gets_wires_with_its_distance(rail):
    layout = rail.wire_rail.layouts.add()
    layout.distance = 200
    layout.wires[3].offset = (50, 30)
    update()
    assert box(tubes(rail))[1, 0] == pytest.approx(53.25, abs=0.2)


@pytest.mark.parametrize("item", ["", "wire_rail.layouts[1]", "wire_rail.rails", "data"])
def test_measuring_from_something_that_has_no_place(rail, item):
    with pytest.raises(RuntimeError, match=r"^Error: The rail has no layout, support or width"):
        ops.measure_from(item=item, from_end=True)


@pytest.mark.parametrize("tool", ["center_pivot", "reverse"])
def test_object_tools_while_the_tubes_are_in_edit_mode(rail, tool):
    select(tubes(rail))
    bpy.ops.object.mode_set(mode="EDIT")
    with pytest.raises(RuntimeError, match="Leave Edit Mode first"):
        getattr(ops, tool)()


@pytest.mark.parametrize("tool", ["center_pivot", "connect", "test_roll"])
def test_a_rail_that_its_parent_flattens(scene, rail, tool):
    ops.add()
    other = bpy.context.active_object
    rail.parent = bpy.data.objects.new("Parent", None)
    scene.collection.objects.link(rail.parent)
    rail.parent.scale.z = 0
    select(other, rail)
    bpy.context.view_layer.objects.active = rail
    with pytest.raises(RuntimeError, match=r"^Error: The rail's parent has a scale of 0"):
        getattr(ops, tool)()
