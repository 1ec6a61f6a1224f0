"""Alt and Copy to Selected change a setting on every selected rail, as elsewhere in Blender."""

import bpy

from wire_rail.scene.rails import all_rails, is_rail
from wire_rail.tests.scene import looking


def play(user):
    user.run("object.empty_add")
    for _ in range(3):
        user.run("wire_rail.add")
    left_out, other, active = all_rails()
    with user.in_viewport():
        looking.select(bpy.data.objects["Empty"], other, active)
    yield from user.open_sidebar()

    yield from user.hover_field("rails")
    yield from user.press("RET")
    yield from user.type("6")
    yield from user.press("RET", alt=True)
    assert [len(rail.wire_rail.layouts[0].wires) for rail in all_rails()] == [4, 6, 6]

    active.wire_rail.layouts[0].wires[0].offset = (-15, -4)
    yield from user.hover_field("offset")
    with user.in_viewport("UI"):
        bpy.ops.ui.copy_to_selected_button(all=True)
    yield from user.wait()
    assert other.wire_rail.layouts[0].wires[0].offset[1] == -4
    assert left_out.wire_rail.layouts[0].wires[0].offset[1] == 0

    for rail in all_rails():
        looking.assert_fresh(rail)
    assert not is_rail(bpy.data.objects["Empty"])
