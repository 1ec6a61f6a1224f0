"""The track sections of the sidebar, from a real window:

python tests/window/launch.py BLENDER docs/pictures/track_panel.py docs/images
"""

import bpy


def play(user):
    user.space.overlay.show_cursor = user.space.show_gizmo_navigate = False
    for preset, shape in (
        ("RAILWAY", "SWITCH_LEFT"),
        ("CROSSING", "STRAIGHT"),
        ("STREET", "RIGHT"),
    ):
        user.run("wire_rail.add_piece", preset=preset, shape=shape)
    bpy.context.view_layer.objects.active.wire_rail.style = "BLOCKS"
    yield from user.open_sidebar()
    yield from user.look((0.02, 0.1, 0.045), 0.38, 45, 20)
    yield from user.screenshot("track-panel", (100, 75, user.area.width - 100, 645))
