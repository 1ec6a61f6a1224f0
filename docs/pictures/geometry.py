"""Renders the route and collider pages' pictures: python docs/pictures/geometry.py docs/images"""

import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

import wire_rail
from wire_rail.geometry.route.spline import Spline
from wire_rail.scene.create import create_rail
from wire_rail.scene.rails import all_rails

CORNERS = (
    ((0, 0, 0), (0, 400, 0), (220, 400, 0)),
    ((334, -40, 0), (375, 430, 0), (416, -40, 0)),
    ((560, 0, 0), (560, 220, 0), (620, 220, 0), (620, 440, 0)),
)


def add(points, rails=4):
    spline = Spline("POLY", np.array(points, float), np.zeros(len(points)))
    create_rail(bpy.context, "Rail", [spline], unit_size=0.01).wire_rail.rails = rails


def tight_bends():
    for points in CORNERS:
        add(points)


def channels():
    for rails in range(1, 7):
        add(((rails * 95, 0, 0), (rails * 95, 160, 0)), rails)


def render(path, build, *, target, toward, width, height):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    build()
    bpy.context.view_layer.update()
    scene = bpy.context.scene
    for rail in all_rails():
        channel = bpy.data.objects.new("Channel", rail.wire_rail.collider_object.data.copy())
        channel.color = (0.15, 0.75, 0.25, 1)
        scene.collection.objects.link(channel)
    scene.camera = camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    camera.data.type, camera.data.ortho_scale = "ORTHO", width
    camera.location = Vector(target) + Vector(toward) * 20
    camera.rotation_euler = Vector(toward).to_track_quat("Z", "Y").to_euler()
    scene.render.engine, scene.display.shading.color_type = "BLENDER_WORKBENCH", "OBJECT"
    scene.view_settings.view_transform, scene.render.film_transparent = "Standard", True
    scene.render.resolution_x, scene.render.resolution_y = 900, height
    scene.render.dither_intensity, scene.render.filepath = 0, str(path)
    bpy.ops.render.render(write_still=True)


folder = Path(sys.argv[1]).resolve()
wire_rail.register()
try:
    view = {"target": (3.1, 2.1, 0), "toward": (0, -0.8, 1), "width": 7.6, "height": 520}
    render(folder / "tight-bends.png", tight_bends, **view)
    view = {"target": (3.4, 0.8, 0.3), "toward": (0.15, -1, 0.3), "width": 6, "height": 260}
    render(folder / "channels.png", channels, **view)
finally:
    wire_rail.unregister()
