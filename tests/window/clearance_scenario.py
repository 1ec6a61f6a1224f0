"""The panel checks a rail's clearance by itself, but never during a drag.

Its screenshot is the manual's: python tests/window/launch.py BLENDER THIS_FILE docs/images
"""

import bpy
import numpy as np

from wire_rail.scene.state import state_of
from wire_rail.tests.scene.looking import UNIT, select


def amber(pixels):
    red, green, blue = pixels.astype(int).transpose(2, 0, 1)
    return np.count_nonzero((red > 190) & (abs(green - 0.72 * red) < 14) & (blue < 70))


def play(user):
    user.run("mesh.primitive_monkey_add", size=110 * UNIT, location=(0, 270 * UNIT, 92 * UNIT))
    bpy.context.active_object.name = "Toy"
    user.run("wire_rail.add")
    rail = bpy.context.active_object
    state = state_of(rail)
    yield from user.open_sidebar()
    yield from user.look((0.03, 0.15, 0.01), 0.4, pitch=62, turn=-50)
    yield 0.5
    [problem] = state.problems
    assert problem.cause.startswith('"Toy" cuts')
    marked = amber((yield from user.see()))
    yield from user.open_problems()
    yield from user.screenshot("clearance", (360, 290, 1040, 740))
    yield from user.press("ESC")

    checked = state.checked
    yield from user.hover(user.pixel((0, 0.1, 0)))
    yield from user.press("G")
    yield from user.press("X")
    yield from user.press("MINUS")
    yield from user.type("1")
    yield 0.5
    assert abs(rail.location.x) == 1
    assert state.checked is checked
    yield from user.press("RET")
    yield 0.5
    assert not state.problems

    rail.location.x = 0
    select(rail)
    bpy.data.objects["Toy"].hide_set(True)
    yield 0.5
    assert not state.problems
    assert amber((yield from user.see())) < marked - 300
