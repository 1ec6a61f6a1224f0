"""A ramp's section of the sidebar, from a real window:

python tests/window/launch.py BLENDER docs/pictures/ramp_panel.py docs/images
"""

import bpy

from wire_rail.docs.pictures.window import clear_view, open_only


def play(user):
    clear_view(user)
    user.run("wire_rail.add")
    user.run("wire_rail.convert", preset="RAMP")
    ramp = bpy.context.view_layer.objects.active
    ramp.data.splines[0].bezier_points[1].co.z = 0.04
    for _ in range(2):
        user.run("wire_rail.width_add")
    ramp.wire_rail.widths[0].width = 110
    open_only("Floor and Walls", hide_others=True)
    yield from user.open_sidebar()
    yield from user.look((0.0, 0.12, -0.07), 0.55, 60, 30)
    yield from user.screenshot("ramp-panel", (350, 490, user.area.width - 350, 530))
