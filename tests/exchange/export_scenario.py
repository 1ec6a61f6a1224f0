"""Export through the file browser, from Edit Mode, and then Re-export."""

import bpy


def open_export(user):
    """Returns the file browser."""
    bpy.context.preferences.view.filebrowser_display_type = "SCREEN"
    user.run("wire_rail.export", "INVOKE_DEFAULT")
    yield 1.0
    yield from user.wait()
    return browser(user).spaces.active


def browser(user):
    return next(area for area in user.window.screen.areas if area.type == "FILE_BROWSER")


def play(user):
    user.run("wire_rail.add")
    rail = bpy.context.view_layer.objects.active
    rail.name = "Left/Ramp.001"
    user.run("object.mode_set", mode="EDIT")
    space = yield from open_export(user)
    assert space.params.filename == "Left_Ramp.001.glb"

    space.params.directory = bytes(user.folder)
    space.active_operator.target = "VPX"
    yield from user.hover((500, 400))
    yield from user.press("RET")
    yield 1.0
    collider = user.folder / "Left_Ramp.001_collider.obj"
    assert collider.exists()
    assert (bpy.context.view_layer.objects.active, rail.mode) == (rail, "EDIT")

    before = collider.read_bytes()
    rail.wire_rail.rails = 2
    user.run("wire_rail.reexport")
    assert collider.read_bytes() != before
    yield from user.open_sidebar()

    space = yield from open_export(user)
    assert (space.params.filename, space.active_operator.target) == ("Left_Ramp.001.obj", "VPX")
