"""Placing things on a rail with the mouse, and a panel that holds still meanwhile.

Its screenshots are the manual's: python tests/window/launch.py BLENDER THIS_FILE docs/images
"""

import bpy
import numpy as np
from mathutils import Vector

from wire_rail.geometry.edit.foot import eyes_of
from wire_rail.scene.space import rail_to_world
from wire_rail.scene.state import state_of
from wire_rail.tests.geometry.shapes import poly
from wire_rail.tests.operators.rails import rail_along
from wire_rail.tests.scene import looking
from wire_rail.tests.scene.looking import UNIT
from wire_rail.tests.window.editing_scenario import (
    ABOVE,
    BELOW,
    assert_near,
    at,
    in_one_step,
    is_same,
    meshes,
    rail,
    settings,
)

HEIGHT = 150


def play(user):
    bpy.data.orphans_purge()
    user.run("wire_rail.add")
    rail().location.z = HEIGHT * UNIT
    user.run("ed.undo_push", message="Raise")
    yield from user.open_sidebar()
    yield from user.look(np.multiply((0, 300, 100), UNIT), 0.55, pitch=55, turn=80)
    parts = clicking, taking_out, standing, mirroring, overlapping, holding_still, choosing_a_turn
    for part in (*parts, widening):
        yield from part(user)
        print("Passed:", part.__name__)


def distances():
    return sorted(line.distance for line in state_of(rail()).model.lines_by_route[0])


def clicking(user):
    yield from user.push(r"place\(kind='LAYOUT'", across=0.84)
    yield from user.click(np.add(at(user, 250), (0, 250)))
    assert len(settings().layouts) == 1, "A click beside the rail adds nothing"
    yield from user.click(at(user, 420, (0, 15)))
    assert_near(settings().active_layout.distance, 420, 2)

    def place_ring():
        user.run("wire_rail.place", "INVOKE_DEFAULT", kind="RING")
        yield from user.hover(at(user, 62, (0, 15)))
        yield from user.press("LEFTMOUSE", ctrl=True)

    yield from in_one_step(user, place_ring())
    assert distances() == [60]
    user.run("wire_rail.place", "INVOKE_DEFAULT", kind="RING")
    yield from user.hover(at(user, 200))
    yield from user.press("ESC")
    assert distances() == [60]


def taking_out(user):
    settings().fixtures[0].count = 4
    user.run("ed.undo_push", message="Count")
    yield from user.wait()
    before = meshes()
    yield from user.pull(at(user, 300, BELOW), at(user, 340, BELOW))
    assert_near(distances(), [60, 180, 340, 420], 1.5)
    yield from user.press("ESC")
    yield from user.send("LEFTMOUSE", "RELEASE")
    yield 0.2
    assert len(settings().fixtures) == 1
    assert is_same(meshes(), before)
    yield from in_one_step(user, user.drag(at(user, 300, BELOW), at(user, 330, BELOW)))
    assert_near(distances(), [60, 180, 330, 420], 1.5)


def foot():
    [eye] = eyes_of(state_of(rail()).model).values()
    return np.array(rail_to_world(rail()) @ Vector(eye)) / UNIT


def drag_foot(user, to):
    return user.drag(user.pixel(foot() * UNIT), user.pixel(np.multiply(to, UNIT)))


def standing(user):
    user.run("mesh.primitive_cube_add", size=80 * UNIT, location=np.multiply((90, 340, 20), UNIT))
    with user.in_viewport():
        looking.select(rail())
    user.run("wire_rail.place", kind="STAND", distance=250)
    yield from user.wait()
    yield from drag_foot(user, (85, 335, 60))
    yield from user.press("Z", ctrl=True)
    assert settings().active_fixture.stand.ground_object is None
    yield from user.press("Z", ctrl=True, shift=True)
    assert settings().active_fixture.stand.ground_object.name == "Cube"
    assert_near(foot(), (85, 335, 63.25), 2.5)
    settings().active_fixture_index = 0
    yield from user.screenshot("placing", (330, 320, 640, 400))
    yield from drag_foot(user, (70, 200, 0))
    assert settings().active_fixture.stand.ground_object is None
    assert_near(foot(), (70, 200, 3.25), 6)


def mirroring(user):
    rail().scale.x = -1
    yield from user.wait()
    assert_near(foot(), (-70, 200, 3.25), 6)
    yield from drag_foot(user, (85, 335, 60))
    assert_near(foot(), (85, 335, 63.25), 2.5)
    user.run("wire_rail.place", "INVOKE_DEFAULT", kind="RUNG")
    yield from user.click(at(user, 120, (0, 15)))
    yield from user.drag(at(user, 120, BELOW), at(user, 100, BELOW))
    assert_near(settings().active_fixture.distance, 100, 3)
    rail().scale.x = 1


def overlapping(user):
    """From above, layout 2's disc lies on the diamond of the row's last part."""
    layout, ring = settings().layouts[1], settings().fixtures[2]
    yield from user.move_to((500, 300))
    yield from user.press("NUMPAD_7")
    for chosen in ("active_fixture_index", "active_layout_index") * 2:
        is_layout = chosen == "active_layout_index"
        layout.distance = ring.distance = 420
        setattr(settings(), chosen, 1 if is_layout else 2)
        yield from user.wait()
        yield from user.drag(at(user, 420, ABOVE), at(user, 460, ABOVE))
        assert_near((layout.distance, ring.distance), (460, 420) if is_layout else (420, 460), 2)


def holding_still(user):
    """An error comes, and then goes. The field stays under the mouse."""
    yield from user.hover_field("offset")
    field, wire = user.under_mouse(), settings().active_layout.wires[0]
    for x, has_error in ((-90, True), (-15, False)):
        wire.offset[0] = x
        yield 0.5
        assert bool(state_of(rail()).errors) == has_error
        yield from user.hover(user.mouse)
        assert user.under_mouse() == field


def choosing_a_turn(user):
    """From above, a click on a spiral takes the top turn; from below, the bottom one."""
    user.run("wire_rail.add_starting_point", kind="SPIRAL")
    spiral = bpy.context.active_object.wire_rail
    for pitch, turns in ((0, 0.5), (180, 1.5)):
        yield from user.look(np.multiply((-150, 160, 150), UNIT), 0.6, pitch, 0)
        user.run("wire_rail.place", "INVOKE_DEFAULT", kind="LAYOUT")
        yield from user.click(user.pixel(np.multiply((-300, 160, 150), UNIT)))
        assert_near(spiral.active_layout.distance, 1.0066 * (160 + turns * 300 * np.pi), 10)


def widening(user):
    user.run("object.select_all", action="SELECT")
    user.run("object.delete")
    with user.in_viewport():
        corner = rail_along(poly((0, 0, 0), (0, 400, 0), (400, 400, 0))).wire_rail
    [problem] = corner.problems()
    assert "Widen the bend" in problem.message
    yield from user.open_problems()
    yield from user.choose(-1)
    assert corner.problems() == []
