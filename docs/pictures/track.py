"""Renders the track page's pictures: python docs/pictures/track.py docs/images"""

import sys
from pathlib import Path

import bpy

import wire_rail
from wire_rail.demo.studio import set_stage
from wire_rail.demo.track_layout import add_sample_layout
from wire_rail.scene.rails import all_rails, select_only


def corners(context, style):
    """Four street curves round one island, and two poly curves with a sharp corner."""
    for _ in range(4):
        bpy.ops.wire_rail.add_piece(preset="STREET", shape="RIGHT")
    for preset, x in (("STREET", 0.22), ("CROSSING", 0.34)):
        curve = bpy.data.curves.new(preset, "CURVE")
        curve.dimensions = "3D"
        points = curve.splines.new("POLY").points
        points.add(2)
        y = 0.12 if preset == "STREET" else 0.0
        points.foreach_set("co", (x, -0.1, 0, 1, x, y, 0, 1, 0.42, y + 0.02, 0, 1))
        route = bpy.data.objects.new(preset, curve)
        context.collection.objects.link(route)
        select_only(context, [route])
        bpy.ops.wire_rail.convert(preset=preset)
    for track in all_rails():
        track.wire_rail.style = style
    context.view_layer.update()


def render(path, build, style):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    build(bpy.context, style)
    scene = bpy.context.scene
    set_stage(scene, [track.wire_rail.render_object for track in all_rails()])
    # Workbench's cavity shading picks out the seams between boxes.
    scene.render.engine, scene.view_settings.view_transform = "BLENDER_WORKBENCH", "Standard"
    scene.view_settings.exposure = 1.1
    scene.display.shading.show_cavity, scene.display.shading.cavity_type = True, "BOTH"
    scene.display.matcap_ssao_distance = 0.005
    scene.camera.data.lens *= 1.05
    scene.camera.data.shift_y = 0.05
    scene.render.image_settings.file_format, scene.render.image_settings.quality = "JPEG", 88
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)


folder = Path(sys.argv[1]).resolve()
wire_rail.register()
try:
    render(folder / "track-smooth.jpg", add_sample_layout, "SMOOTH")
    render(folder / "track-blocks.jpg", add_sample_layout, "BLOCKS")
    render(folder / "track-corners.jpg", corners, "BLOCKS")
finally:
    wire_rail.unregister()
