"""Builds a ramp, a habitrail and a spiral in one run, with keys and mouse alone."""

import bpy
import numpy as np
from mathutils import Vector

from wire_rail.scene.space import rail_to_world
from wire_rail.scene.state import state_of

UNIT = 0.00053975
MIDDLE = (560, 560)
ROUTE_TOOLS = {"Connect": (r"connect\(\)", 0.3), "Carry": ("carry=True", 0.65)}


def play(user):
    for step in (playfield, ramp, habitrail, spiral, look_at_it):
        yield from step(user)
        print("Passed:", step.__name__)


def settings():
    return bpy.context.object.wire_rail


def pixel(user, x, y):
    return user.pixel(np.multiply((x, y, 0), UNIT))


def add(user, name, at=None):
    """From the Add menu's search, with the 3D cursor put on the playfield first."""
    if at:
        yield from user.hover(pixel(user, *at))
        yield from user.press("RIGHTMOUSE", shift=True)
    yield from user.move_to(MIDDLE)
    yield from user.press("A", shift=True)
    yield from user.type(name)
    yield from user.press("RET")


def pick(user, name, distance, **modifiers):
    """Clicks a floor wire, some way along the rail."""
    rail = bpy.data.objects[name]
    on_wire = state_of(rail).model.routes[0].frames(distance).place((15, 0))[0]
    yield from user.click(user.pixel(rail_to_world(rail) @ Vector(on_wire)), **modifiers)
    yield from user.wait()
    assert bpy.context.object == rail


def move_knot(user, key, start, end, height):
    """With G to grab, or E to extrude."""
    yield from user.click(pixel(user, *start))
    yield from user.press(key)
    yield from user.move_to(pixel(user, *end))
    yield from user.press("LEFTMOUSE")
    yield from user.fill_in("knot_height", height)
    yield from user.move_to(MIDDLE)


def join(user, tool, target, moved):
    yield from pick(user, *target)
    yield from pick(user, *moved, shift=True)
    user.last_found = 10_000
    yield from user.push(*ROUTE_TOOLS[tool])
    assert settings().links


def playfield(user):
    yield from add(user, "plane")
    yield from user.keys("S X 0.27 RET S Y 0.54 RET G X 0.27 RET G Y 0.54 RET")
    yield from user.keys("F2")
    yield from user.type("playfield")
    yield from user.keys("RET NUMPAD_7 NUMPAD_PERIOD")
    yield from user.open_sidebar()


def ramp(user):
    view = user.space.region_3d.view_matrix.copy()
    yield from add(user, "wire rail ramp", at=(130, 500))
    assert user.space.region_3d.view_matrix == view
    yield from user.press("TAB")
    yield from move_knot(user, "G", (130, 1000), (130, 1600), 300)
    yield from move_knot(user, "E", (130, 1600), (330, 1830), 312)
    yield from move_knot(user, "E", (330, 1830), (430, 1830), 308)
    yield from user.press("TAB")


def habitrail(user):
    yield from add(user, "straight rail", at=(470, 1830))
    yield from user.keys("R 90 RET TAB")
    yield from move_knot(user, "G", (970, 1830), (680, 1830), 304)
    yield from move_knot(user, "E", (680, 1830), (680, 200), 110)
    yield from user.keys("A V V")
    yield from user.fill_in("bend_radius", 190)
    yield from user.move_to(MIDDLE)
    yield from user.keys("alt+A")
    yield from user.click(pixel(user, 470, 1830))
    yield from user.fill_in("knot_height", 310)
    yield from user.move_to(MIDDLE)
    yield from user.press("TAB")
    yield from join(user, "Connect", ("Ramp", 600), ("Rail", 900))


def spiral(user):
    yield from add(user, "wire rail spiral", at=(850, 1100))
    yield 0.3
    yield from user.press("RET")
    yield 0.3
    yield from join(user, "Carry", ("Rail", 300), ("Spiral", 120))
    assert settings().links[0].to == "END"


def look_at_it(user):
    yield from user.move_to(MIDDLE)
    yield from user.keys("alt+A")
    yield from pick(user, "Rail", 300)
    yield from user.keys("NUMPAD_PERIOD")
    assert user.space.region_3d.view_distance < 2 * 1830 * UNIT  # A rail of that size.
    user.run("wire_rail.mirror")
    user.run("wire_rail.view_section")
    up, backward = np.array(user.space.region_3d.view_rotation.to_matrix()).T[1:]
    np.testing.assert_allclose([up, backward], [(0, 0, 1), (1, 0, 0)], atol=0.25)
