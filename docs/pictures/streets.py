"""Renders the street page's pictures: python docs/pictures/streets.py docs/images"""

import sys
from pathlib import Path

import bpy
from mathutils import Vector

import wire_rail
from wire_rail.demo.studio import set_stage
from wire_rail.geometry.track.spec import UNIT_SIZE
from wire_rail.scene.create import create_rail
from wire_rail.scene.rails import all_rails
from wire_rail.tests.geometry.track.maps import line, town

VIEW = Vector((0.45, -1.0, 0.85)).normalized()


def streets(*splines):
    return create_rail(bpy.context, "Streets", splines, preset="STREET").wire_rail


def tee():
    streets(line((-30, 0), (30, 0)), line((0, -30), (0, 0)))


def hillside():
    """A fork at 30° and a crossing, on a slope of 8%."""
    lines = ((-40, 0), (40, 0)), ((-6, 0), (29, 20)), ((-14, -30), (-10, 30))
    streets(*(line(*ends, ground=lambda x, y: 0.05 * x + 0.06 * y) for ends in lines))


def pieces():
    for shape in ("CROSSROADS", "STRAIGHT", "TEE", "LEFT"):
        bpy.ops.wire_rail.add_piece(preset="STREET", shape=shape)
        bpy.context.object.wire_rail.style = "BLOCKS"


def render(name, build, centre, distance):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    build()
    bpy.context.view_layer.update()
    scene = bpy.context.scene
    set_stage(scene, [track.wire_rail.render_object for track in all_rails()])
    scene.camera.location = (Vector(centre) + distance * VIEW) * UNIT_SIZE
    scene.camera.rotation_euler = VIEW.to_track_quat("Z", "Y").to_euler()
    scene.render.resolution_x, scene.render.resolution_y = 640, 400
    scene.render.image_settings.file_format, scene.render.image_settings.quality = "JPEG", 85
    scene.render.filepath = str(Path(sys.argv[1]).resolve() / f"streets-{name}.jpg")
    bpy.ops.render.render(write_still=True)


wire_rail.register()
try:
    render("tee", tee, (0, -2, 0), 34)
    render("slope", hillside, (-2, 1, 0), 58)
    render("pieces", pieces, (-1, 13, 0), 58)
    render("map", lambda: streets(*town(19, slip=0.2)), (41, 32, 0), 205)
finally:
    wire_rail.unregister()
