"""The picture of an imported table. It needs blank.vpx, one of the sample tables, under /tmp:

VPX_SAMPLES=FOLDER python tests/window/launch.py BLENDER THIS_FILE docs/images
"""

import os
from pathlib import Path

import bpy

from wire_rail.docs.pictures.window import clear_view
from wire_rail.tests.scene.looking import UNIT


def play(user):
    table = Path(os.environ["VPX_SAMPLES"], "blank.vpx")
    user.run("wire_rail.import_vpx", filepath=str(table), whole_table=True)
    bpy.context.scene.cursor.location = (200 * UNIT, -500 * UNIT, 130 * UNIT)
    user.run("wire_rail.add_starting_point", kind="HABITRAIL")
    rail = bpy.context.active_object
    rail.rotation_euler.z = 3.14159
    bpy.ops.object.select_all(action="DESELECT")
    bpy.context.view_layer.objects.active = None
    clear_view(user)
    user.space.shading.show_object_outline = True
    yield from user.look((0.26, -0.66, 0.02), 1.42, pitch=55, turn=62)
    yield 1.0
    yield from user.screenshot("table", (150, 240, 1100, 620))
