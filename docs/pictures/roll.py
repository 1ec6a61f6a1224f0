"""The screenshots of Test Roll, from a real window:

python tests/window/launch.py BLENDER docs/pictures/roll.py docs/images
"""

import bpy
import numpy as np

from wire_rail.docs.pictures.window import CHROME, clear_view, open_only
from wire_rail.scene.create import create_rail
from wire_rail.scene.rails import select_only
from wire_rail.tests.exchange.ramps import shot
from wire_rail.tests.geometry.shapes import bezier
from wire_rail.tests.scene.looking import UNIT

VIEW = (380, 545, 1020, 470)  # Left, bottom, width and height in the window.
ROUTE = bezier(
    [(0, -200, 0), (0, 300, 40), (0, 700, 0), (300, 1000, -30), (600, 700, -60), (600, 200, -70)],
    [(0, 170, 0), (0, 150, 0), (0, 166, -20), (166, 0, -10), (0, -166, -10), (0, -170, 0)],
)


def play(user):
    clear_view(user)
    open_only("Test Roll", hide_others=True)
    user.space.shading.light, user.space.shading.studio_light = CHROME
    bpy.context.window_manager.wire_rail.show_guides = False
    rail = create_rail(bpy.context, "Return", [ROUTE])
    select_only(bpy.context, [rail])
    rail.wire_rail.rails = 2
    bpy.context.scene.frame_set(13)
    yield from user.open_sidebar()
    yield from user.look(np.multiply((640, 350, -170), UNIT), 2050 * UNIT, 48, 80)
    user.run("wire_rail.test_roll", entry_speed=0.8)
    yield from user.screenshot("roll-leaves", VIEW)
    user.run("wire_rail.auto_bank")
    bpy.context.scene.frame_set(24)
    yield from user.screenshot("roll-banked", VIEW)

    bpy.data.objects.remove(rail)
    ramp, _ = shot()
    ramp.wire_rail.widths[0].width = ramp.wire_rail.widths[1].width = 90
    width = ramp.wire_rail.widths.add()
    width.from_end, width.width = True, 60
    select_only(bpy.context, [ramp])
    bpy.context.scene.frame_set(10)
    yield from user.look(np.multiply((980, -760, -170), UNIT), 2500 * UNIT, 42, 80)
    user.run("wire_rail.test_roll", entry_speed=2.2)
    yield from user.screenshot("roll-ramp", VIEW)
