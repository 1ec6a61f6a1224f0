"""Renders ramps, profiles and textures: python docs/pictures/ramps.py docs/images"""

import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

import wire_rail
from wire_rail.demo.studio import set_stage
from wire_rail.geometry.spec import REAL_PINBALL as UNIT
from wire_rail.scene.create import create_rail
from wire_rail.scene.inputs.splines import write_splines
from wire_rail.scene.meshes.materials import chrome_material, plain_material
from wire_rail.scene.rails import all_rails
from wire_rail.tests.exchange.exporting import exported_colliders
from wire_rail.tests.exchange.ramps import HANDOVER, shot
from wire_rail.tests.geometry.shapes import corner, poly

# Half of a flat-bottomed rail, from the foot up.
RAIL = ((1, 0), (1, 0.12), (0.15, 0.3), (0.15, 1.3), (0.55, 1.45), (0.55, 1.85), (0.35, 2))


def ramp():
    for fixture in shot()[1].wire_rail.fixtures:
        fixture.stand.reach_ground = True
    return np.array((500, -830, 20)) * UNIT, (1.0, -0.55, 0.62), 2000 * UNIT


def handover():
    shot()
    seat = np.add(HANDOVER, (0, 75, 32.6)) * UNIT
    bpy.ops.mesh.primitive_uv_sphere_add(radius=25 * UNIT, location=seat)
    bpy.ops.object.shade_smooth()
    bpy.context.object.data.materials.append(chrome_material())
    return np.add(HANDOVER, (0, 10, 15)) * UNIT, (0.75, -1.0, 0.7), 380 * UNIT


def throat():
    """The welded collider as an engine gets it, with its edges."""
    with tempfile.TemporaryDirectory() as folder:
        collider, *_ = exported_colliders(Path(folder), *shot(), two_sided=False)
    for rail in all_rails():
        rail.hide_render = True
    mesh = bpy.data.meshes.new("Collider")
    mesh.from_pydata(collider.vertices.tolist(), [], collider.triangles.tolist())
    mesh.shade_flat()
    for colour in ((0.1, 0.55, 0.2), (0.0, 0.03, 0.0)):
        mesh.materials.append(plain_material(str(colour), colour))
    shown = bpy.data.objects.new("Collider", mesh)
    bpy.context.collection.objects.link(shown)
    edges = shown.modifiers.new("Edges", "WIREFRAME")
    edges.thickness, edges.use_replace, edges.material_offset = 0.4 * UNIT, False, 1
    edges.use_even_offset = False
    return np.add(HANDOVER, (0, 60, 10)) * UNIT, (0.2, -0.8, 1.0), 480 * UNIT


def profile(name, points):
    curve = bpy.data.curves.new(name, "CURVE")
    write_splines(curve, [poly(*((x, y, 0) for x, y in points), closed=True)], 0.01)
    obj = bpy.data.objects.new(name, curve)
    obj.hide_render = True
    bpy.context.collection.objects.link(obj)
    return obj


def profiles():
    """Rails on a bank of ballast, and a pipe, round a sharp corner."""
    track = create_rail(bpy.context, "Track", [corner(70, leg=7)], preset="RAILWAY")
    left, right, _, ballast = track.wire_rail.strips
    rail = profile("Rail", [*RAIL, *((-x, y) for x, y in reversed(RAIL))])
    for strip in (left, right):
        strip.profile, strip.width, strip.top = rail, 0.4, 0.85
    ballast.profile = profile("Bank", ((-1, 0), (1, 0), (0.75, 1), (-0.75, 1)))
    bpy.ops.curve.primitive_bezier_circle_add()
    pipe = track.wire_rail.strips.add()
    pipe.profile, pipe.offset, pipe.width, pipe.top = bpy.context.object, 2.75, 0.6, 0.6
    pipe.material = plain_material("Pipe", (0.6, 0.2, 0.03), roughness=0.3)
    return (0.007, -0.035, 0.0), (0.35, -1.0, 0.5), 0.15


def textures():
    """A street of catalogue pieces with a chequer on every strip: Smooth, and then Blocks."""
    for shape in ("STRAIGHT", "RIGHT", "STRAIGHT", "RIGHT", "STRAIGHT"):
        bpy.ops.wire_rail.add_piece(preset="STREET", shape=shape)
        bpy.context.object.wire_rail.style = "BLOCKS" if len(all_rails()) > 3 else "SMOOTH"
    for name, grey in (("Asphalt", 0.12), ("Kerb", 0.8), ("Footway", 0.4)):
        tree = bpy.data.materials[name].node_tree
        uvs, squares = (tree.nodes.new(f"ShaderNode{kind}") for kind in ("UVMap", "TexChecker"))
        squares.inputs["Scale"].default_value = 2
        for socket, share in (("Color1", 1.0), ("Color2", 0.3)):
            squares.inputs[socket].default_value = (*[grey * share] * 3, 1)
        tree.links.new(uvs.outputs[0], squares.inputs["Vector"])
        tree.links.new(squares.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return (0.1, 0.105, 0.0), (0.0, -0.45, 1.0), 0.46


def render(path, build):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    target, direction, distance = build()
    scene = bpy.context.scene
    bpy.context.view_layer.update()
    set_stage(scene, [rail.wire_rail.render_object for rail in all_rails()])
    direction = Vector(direction).normalized()
    scene.camera.location = Vector(target) + direction * distance
    scene.camera.rotation_euler = direction.to_track_quat("Z", "Y").to_euler()
    scene.render.resolution_x, scene.render.resolution_y = 800, 480
    scene.render.image_settings.file_format, scene.render.image_settings.quality = "JPEG", 85
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)


PICTURES = {
    "ramp": ramp,
    "ramp-handover": handover,
    "ramp-throat": throat,
    "track-profiles": profiles,
    "track-textures": textures,
}

wire_rail.register()
try:
    for name in sys.argv[2:] or PICTURES:
        render(Path(sys.argv[1]).resolve() / f"{name}.jpg", PICTURES[name])
finally:
    wire_rail.unregister()
