"""The screenshot of the Junctions section, from a real window:

python tests/window/launch.py BLENDER docs/pictures/junction_panel.py docs/images
"""

import bpy
import numpy as np

from wire_rail.docs.pictures.window import CHROME, clear_view, open_only
from wire_rail.tests.scene.looking import UNIT, select, set_length

VIEW = (380, 545, 1020, 470)  # Left, bottom, width and height in the window.


def play(user):
    clear_view(user)
    open_only("Junctions", hide_others=True)
    user.space.shading.light, user.space.shading.studio_light = CHROME
    bpy.context.window_manager.wire_rail.show_guides = False
    user.run("wire_rail.add")
    trunk = bpy.context.object
    set_length(trunk, 1000)
    yield from user.open_sidebar()
    yield from user.look(np.multiply((340, 540, -60), UNIT), 1300 * UNIT, 40, 90)
    yield from user.push(r"wire_rail\.branch\(", across=0.25)
    select(trunk)
    yield from user.wait()
    yield from user.push("diverted", across=0.5)
    assert bpy.data.objects["Rail Branch"].wire_rail.diverted
    user.run("wire_rail.test_roll", entry_speed=1.0)
    yield from user.screenshot("junction-panel", VIEW)
