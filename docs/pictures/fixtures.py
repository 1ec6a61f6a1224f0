"""Renders each fixture and finished rail: python docs/pictures/fixtures.py docs/images"""

import subprocess
import sys
import tempfile
from math import radians
from pathlib import Path

import bpy
from mathutils import Vector

import wire_rail
from wire_rail.geometry.spec import REAL_PINBALL as UNIT

HEIGHT = 70  # Of the straight rail above the floor.
FROM_START, FROM_END = (0.75, -1.0, 0.45), (0.9, 1.0, 0.75)


def add(kind, **settings):
    bpy.ops.wire_rail.fixture_add(kind=kind)
    fixture = bpy.context.object.wire_rail.active_fixture
    for name, value in settings.items():
        setattr(fixture if name == "distance" else fixture.shape_settings, name, value)
    return fixture


def straight(rails=4):
    bpy.context.scene.cursor.location.z = HEIGHT * UNIT
    bpy.ops.wire_rail.add()
    bpy.context.object.wire_rail.rails = rails


def ring():
    straight()
    add("RING", distance=20)
    add("RING", distance=90).ring.cutout.enabled = True
    flat = add("RING", distance=160, scale=1.3).ring.straight
    flat.enabled, flat.start, flat.end = True, radians(223), radians(317)
    return (0, 80, HEIGHT + 20), FROM_START, 390


def rung():
    straight(2)
    add("RUNG", distance=20)
    add("RUNG", distance=60, length_adjustment=24)
    return (0, 38, HEIGHT - 3), (0.75, -1.0, 0.7), 170


def cradle():
    straight()
    add("CRADLE", distance=20)
    return (0, 20, HEIGHT + 12), (0.4, -1.0, 0.3), 270


def stand():
    straight()
    add("STAND", distance=50)
    return (15, 40, HEIGHT - 22), FROM_START, 350


def hairpin():
    straight(2)
    add("HAIRPIN")
    return (0, 520, HEIGHT), (0.9, 0.6, 1.2), 230


def elbow():
    straight()
    add("ELBOW", drop_length=55)
    return (0, 460, HEIGHT - 8), (1.0, 0.8, 0.35), 320


def trim():
    straight()
    add("TRIM", lengths=(0, 0, 40, 80, 0, 0))
    return (0, 450, HEIGHT + 12), FROM_END, 270


def coloured(name, colour):
    material = bpy.data.materials.new(name)
    material.diffuse_color, material.roughness = (*colour, 1), 0.35
    return material


def modelled(add_primitive, material, **settings):
    """Adds a mesh, and leaves the rail active."""
    rail = bpy.context.object
    add_primitive(**settings)
    mesh, bpy.context.view_layer.objects.active = bpy.context.object, rail
    mesh.data.materials.append(material)
    return mesh


def tab():
    straight(2)
    height = (HEIGHT - 16) * UNIT
    post = modelled(
        bpy.ops.mesh.primitive_cylinder_add,
        coloured("Post", (0.6, 0.05, 0.04)),
        radius=9 * UNIT,
        depth=height,
        location=(62 * UNIT, 76 * UNIT, height / 2),
    )
    add("TAB", distance=22, screw=False)
    add("TAB", post_object=post).distance = 66
    return (24, 48, HEIGHT - 10), (0.7, -1.0, 0.75), 190


def flap():
    bpy.context.scene.cursor.location.z = 9 * UNIT
    bpy.ops.wire_rail.add()
    add("FLAP")
    add("CRADLE", distance=45, left_length=50, right_length=50, bottom_length=24)
    return (0, -18, 12), (1.0, -0.8, 0.55), 250


def artists_object():
    straight(2)
    brass, black = coloured("Brass", (0.85, 0.55, 0.15)), coloured("Black", (0.03, 0.03, 0.03))
    sizes = {"major_radius": 37 * UNIT, "minor_radius": 5 * UNIT, "major_segments": 8}
    hoop = modelled(bpy.ops.mesh.primitive_torus_add, brass, rotation=(radians(90), 0, 0), **sizes)
    hoop.data.materials.append(black)
    for face in hoop.data.polygons:
        face.material_index = face.index // 12 % 2
    hoop.hide_render = hoop.hide_viewport = True
    row = add("OBJECT", distance=20, source=hoop)
    row.count, row.spacing, row.offset = 3, 70, (0, 24)
    return (0, 80, HEIGHT + 20), FROM_START, 390


def stock():
    straight(2)
    brass = coloured("Brass", (0.85, 0.55, 0.15))
    bpy.context.object.wire_rail.solder_material = coloured("Solder", (0.2, 0.22, 0.26))
    for fixture, diameter in ((add("RING", distance=440), 3.5), (add("HAIRPIN"), 9)):
        fixture.wire_diameter, fixture.material = diameter, brass
    return (0, 495, HEIGHT + 14), (1.0, 0.6, 0.7), 290


def finished(kind, at, direction, distance):
    def build():
        bpy.ops.wire_rail.add_starting_point(kind=kind)
        return at, direction, distance

    return build


PICTURES = {
    **{
        f"fixture-{build.__name__}": build
        for build in (ring, rung, cradle, stand, hairpin, elbow, trim, tab, flap, stock)
    },
    "fixture-object": artists_object,
    "start-habitrail": finished("HABITRAIL", (-160, 490, 70), (1.0, 0.9, 0.7), 1520),
    "start-return": finished("RETURN", (80, 350, 50), (1.0, 0.7, 0.6), 1100),
    "start-spiral": finished("SPIRAL", (-120, 170, 160), (1.0, 0.8, 0.55), 1300),
    "start-inlane-drop": finished("INLANE_DROP", (0, 270, 70), (1.0, 0.7, 0.6), 830),
    "start-up-kicker": finished("UP_KICKER", (0, 170, 30), (1.0, -0.45, 0.35), 720),
    "start-guide": finished("GUIDE", (-30, 140, 10), (1.0, -0.5, 0.55), 480),
}


def render(path, at, direction, distance):
    scene, direction = bpy.context.scene, Vector(direction).normalized()
    bpy.ops.mesh.primitive_plane_add(size=6, location=(0, 0, 0))
    bpy.context.object.data.materials.append(coloured("Floor", (0.16, 0.22, 0.32)))
    bpy.ops.object.camera_add(
        location=(Vector(at) + direction * distance) * UNIT,
        rotation=direction.to_track_quat("Z", "Y").to_euler(),
    )
    scene.camera = bpy.context.object
    scene.camera.data.lens, scene.camera.data.clip_start = 55, UNIT
    scene.render.engine, scene.view_settings.view_transform = "BLENDER_WORKBENCH", "Standard"
    shading = scene.display.shading
    shading.color_type, shading.show_shadows, shading.shadow_intensity = "MATERIAL", True, 0.3
    shading.studio_light, scene.display.light_direction = "outdoor.sl", (0.2, -0.2, 1)
    scene.render.resolution_x, scene.render.resolution_y = 600, 400
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/render.png"
        bpy.ops.render.render(write_still=True)
        subprocess.run(
            ["convert", scene.render.filepath, "-quality", "88", "-strip", path], check=True
        )


if __name__ == "__main__":
    wire_rail.register()
    for name in sys.argv[2:] or PICTURES:
        bpy.ops.wm.read_homefile(use_empty=True)
        render(Path(sys.argv[1], f"{name}.jpg"), *PICTURES[name]())
    wire_rail.unregister()
