"""The export options: python tests/window/launch.py BLENDER docs/pictures/export.py docs/images"""

import bpy


def play(user):
    user.run("wire_rail.add")
    user.run("wire_rail.export", "INVOKE_DEFAULT", target="GODOT")
    yield 3.0
    yield from user.wait()
    browser = bpy.context.window_manager.windows[-1]
    options = next(
        region for region in browser.screen.areas[0].regions if region.type == "TOOL_PROPS"
    )
    height = 150
    box = (
        browser.x + options.x,
        browser.y + options.y + options.height - height,
        options.width,
        height,
    )
    yield from user.screenshot("export", box)
