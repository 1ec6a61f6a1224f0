"""The screenshots of guards and of a guide's collider, from a real window:

python tests/window/launch.py BLENDER docs/pictures/collider.py docs/images
"""

import bpy
import numpy as np

from wire_rail.docs.pictures.roll import ROUTE
from wire_rail.docs.pictures.window import CHROME, clear_view, open_only
from wire_rail.scene.create import create_rail
from wire_rail.scene.rails import select_only
from wire_rail.tests.scene.looking import UNIT

VIEW = (380, 545, 1020, 470)  # Left, bottom, width and height in the window.


def play(user):
    clear_view(user)
    open_only("Ball Channel Collider", hide_others=True)
    user.space.shading.light, user.space.shading.studio_light = CHROME
    bpy.context.window_manager.wire_rail.show_guides = False
    rail = create_rail(bpy.context, "Return", [ROUTE])
    select_only(bpy.context, [rail])
    rail.wire_rail.rails, rail.wire_rail.show_collider_preview = 2, True
    user.run("wire_rail.add_guards", entry_speed=0.8)
    yield from user.open_sidebar()
    yield from user.look(np.multiply((600, 300, -125), UNIT), 560 * UNIT, 70, 22)
    yield from user.screenshot("guards", VIEW)

    bpy.data.objects.remove(rail)
    user.run("wire_rail.add_starting_point", kind="GUIDE")
    bpy.context.active_object.wire_rail.show_collider_preview = True
    yield from user.look(np.multiply((10, 120, -85), UNIT), 560 * UNIT, 65, 75)
    yield from user.screenshot("guide", VIEW)
