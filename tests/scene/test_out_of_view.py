"""A rail is built from its true inputs, wherever it or they are."""

import bpy
import numpy as np
import pytest

from wire_rail.scene.build import make_current
from wire_rail.scene.rails import all_rails
from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.scene.looking import (
    UNIT,
    assert_tidy,
    hook_end,
    load,
    local_points,
    new_file,
    push_undo,
    save,
    select,
    tubes,
    update,
)
from wire_rail.tests.scene.whereabouts import PLACES, bring_back, exported_from_file


def height(rail):
    return local_points(tubes(rail).data)[:, 2].max() / UNIT


@pytest.fixture
def hooked(rail):
    """A hook lifts its end by 370, and the wires reach 33 higher."""
    hook_end(rail).location.z += 370 * UNIT
    update()
    assert 395 < height(rail) < 405
    return rail


@pytest.mark.parametrize("keep", [True, False])
@pytest.mark.parametrize("place", PLACES)
def test_a_hooked_rail_keeps_its_hook_out_of_view(hooked, tmp_path, place, keep):
    hooked.wire_rail.keep_meshes, expected = keep, height(hooked)
    PLACES[place](hooked)
    path = tmp_path / "table.blend"
    for _ in range(2):
        load(save(path))
        assert height(all_rails()[0]) == pytest.approx(expected, abs=0.01)
        assert_tidy(others=1)
    points = exported_from_file(path, tmp_path)["Rail"]
    assert points[:, 2].max() / UNIT == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("place", PLACES)
def test_what_changed_out_of_view_shows_on_its_return(hooked, place):
    PLACES[place](hooked)
    hooked.modifiers[0].object.location.z += 100 * UNIT
    hooked.wire_rail.rails = 2
    update()
    assert height(hooked) > 395  # Never without its hook.
    bring_back(hooked)
    assert height(hooked) == pytest.approx(472, abs=0.5)  # The wire leans, by 43°.


def test_a_rail_in_another_scene_is_built_at_that_scenes_frame(scene, hooked, tmp_path):
    hook = hooked.modifiers[0].object
    for frame, z in ((1, 0), (10, 200)):
        hook.location.z = z * UNIT
        hook.keyframe_insert("location", frame=frame)
    scene.frame_set(10)
    expected = height(hooked)
    bpy.ops.scene.new(type="NEW")
    load(save(tmp_path / "table.blend"))
    assert height(all_rails()[0]) == pytest.approx(expected, abs=0.01) != pytest.approx(33, abs=9)


@pytest.mark.parametrize("place", PLACES)
def test_a_hook_that_is_out_of_view_too_is_read_at_the_current_frame(hooked, place):
    hook = hooked.modifiers[0].object
    for frame, z in ((10, 100), (1, 370)):
        hook.location.z = z * UNIT
        hook.keyframe_insert("location", frame=frame)
    hooked.wire_rail.rails = 2
    for obj in (hook, hooked):
        PLACES[place](obj)
    for scene in bpy.data.scenes:
        scene.frame_current = 10
    make_current(hooked)
    assert height(hooked) == pytest.approx(103, abs=1)


def test_an_instanced_rail_follows_its_hook_from_an_excluded_collection(hooked):
    PLACES["excluded"](hooked)
    bpy.ops.object.collection_instance_add(collection=hooked.users_collection[0].name)
    hooked.modifiers[0].object.location.z = 0
    update()
    assert height(hooked) == pytest.approx(33.25, abs=0.2)


def test_edit_mode_is_exported_and_saved_with_its_hooks(hooked, tmp_path):
    expected = height(hooked)
    select(hooked)
    bpy.ops.object.mode_set(mode="EDIT")
    for knot in hooked.data.splines[0].bezier_points:
        knot.select_control_point = knot.co.y == 0
    bpy.ops.curve.extrude_move(TRANSFORM_OT_translate={"value": (0, -200 * UNIT, 0)})
    assert "without its hooks" in hooked.wire_rail.problems()[-1].message
    bpy.ops.wire_rail.export(filepath=str(tmp_path / "rail.glb"), export_anyway=True)
    path = save(tmp_path / "table.blend")
    assert hooked.mode == "EDIT"
    bpy.ops.object.mode_set(mode="OBJECT")
    update()
    assert height(hooked) == pytest.approx(expected, abs=0.1)
    assert_tidy(others=1)
    glb = Glb(tmp_path / "rail.glb")
    new_file()
    with bpy.data.libraries.load(path) as (_, wanted):
        wanted.meshes = ["Rail_Render"]
    for points in (local_points(wanted.meshes[0]), glb.triangles(glb.nodes["Rail"])[0]):
        assert points[:, 2].max() / UNIT == pytest.approx(expected, abs=0.1)
        assert points[:, 1].min() / UNIT < -199


@pytest.fixture
def ground(rail):
    """A plane that its parent lowers by 100 and a modifier by 50 more, under a stand."""
    bpy.ops.mesh.primitive_plane_add()
    plane = bpy.context.active_object
    plane.parent = bpy.data.objects.new("Table", None)
    bpy.context.scene.collection.objects.link(plane.parent)
    plane.parent.location.z = -100 * UNIT
    sink = plane.modifiers.new("Sink", "DISPLACE")
    sink.direction, sink.strength, sink.mid_level = "Z", -50 * UNIT, 0
    select(rail)
    bpy.ops.wire_rail.fixture_add(kind="STAND")
    return plane


def depth(rail):
    update()
    return local_points(tubes(rail).data)[:, 2].min() / UNIT


@pytest.mark.parametrize("plain", [True, False])
@pytest.mark.parametrize("place", PLACES)
def test_a_stand_reaches_a_ground_that_is_out_of_view(rail, ground, tmp_path, place, plain):
    if plain:
        ground.modifiers.clear()
        ground.location.z = -50 * UNIT
    PLACES[place](ground)
    load(save(tmp_path / "table.blend"))
    rail, ground = bpy.data.objects["Rail"], bpy.data.objects["Plane"]
    rail.wire_rail.fixtures[0].stand.ground_object = ground
    assert depth(rail) == pytest.approx(-150, abs=0.3)
    load(save(tmp_path / "table.blend"))
    rail = bpy.data.objects["Rail"]
    assert depth(rail) == pytest.approx(-150, abs=0.3)
    bpy.data.objects["Table"].location.z -= 20 * UNIT
    assert depth(rail) == pytest.approx(-170, abs=0.3)
    select(rail)
    bpy.ops.object.duplicate()
    bpy.context.active_object.location.z = 30 * UNIT
    assert depth(bpy.context.active_object) == pytest.approx(-200, abs=0.3)


def test_frozen_tubes_no_longer_depend_on_the_ground(rail, ground):
    rail.wire_rail.fixtures[0].stand.ground_object = ground
    update()
    child, points = tubes(rail), local_points(tubes(rail).data)
    bpy.ops.wire_rail.freeze()
    assert not child.constraints
    np.testing.assert_array_equal(local_points(child.data), points)


def test_a_stand_lets_go_of_a_ground_that_is_deleted(rail, ground):
    rail.location.z = 100 * UNIT
    rail.wire_rail.fixtures[0].stand.ground_object = ground
    assert depth(rail) == pytest.approx(-250, abs=0.3)
    push_undo()
    select(ground)
    bpy.ops.object.delete()
    push_undo()
    assert depth(rail) == pytest.approx(-100, abs=0.3)
    bpy.ops.ed.undo()
    assert depth(bpy.data.objects["Rail"]) == pytest.approx(-250, abs=0.3)


def test_a_hooked_rail_in_a_linked_scene(scene, hooked, tmp_path):
    scene.name, expected = "Library", height(hooked)
    hooked.wire_rail.keep_meshes = False
    library = save(tmp_path / "library.blend")
    new_file()
    with bpy.data.libraries.load(library, link=True) as (_, wanted):
        wanted.scenes = ["Library"]
    load(save(tmp_path / "table.blend"))
    assert height(all_rails()[0]) == pytest.approx(expected, abs=0.01)
    assert len(bpy.data.scenes) == 2


def test_a_save_leaves_the_same_curves_in_edit_mode(hooked, tmp_path):
    others = []
    for _ in range(2):
        bpy.ops.curve.primitive_bezier_curve_add()
        others.append(bpy.context.active_object)
    select(others[0], hooked)
    bpy.ops.object.mode_set(mode="EDIT")
    others[0].select_set(False)
    others[1].select_set(True)
    for is_disabled in (False, True):
        hooked.hide_viewport = is_disabled
        save(tmp_path / "table.blend")
        assert [obj.mode for obj in (hooked, *others)] == ["EDIT", "EDIT", "OBJECT"]
        assert [obj.select_get() for obj in others] == [False, True]
