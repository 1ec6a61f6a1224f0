"""Wrote format_2.blend, on the bpy 4.2 wheel. Like the others, it is never saved again."""

from pathlib import Path

import bpy

import wire_rail
from wire_rail.scene.rails import all_rails
from wire_rail.tests.geometry.shapes import poly
from wire_rail.tests.operators.rails import rail_along
from wire_rail.tests.saved.make_format_1 import write
from wire_rail.tests.scene.looking import UNIT, new_file, select
from wire_rail.tests.scene.test_pins import pick

FILE = Path(__file__).with_name("format_2.blend")


def named(name, *points, **options):
    rail = rail_along(poly(*points), **options)
    rail.name = name
    return rail


def dress(rail, kind, **values):
    select(rail)
    bpy.ops.wire_rail.fixture_add(kind=kind)
    for name, value in values.items():
        setattr(rail.wire_rail.active_fixture, name, value)
    return rail.wire_rail.active_fixture


def add_linked_rails():
    ramp = named("Ramp", (0, -900, 0), (0, -300, 150), (0, 0, 150), preset="RAMP")
    ramp.wire_rail.bend_radius, ramp.wire_rail.left_wall.height = 600, 45
    bpy.ops.wire_rail.width_add()
    ramp.wire_rail.widths[1].width = 70

    trunk = named("Trunk", (0, 0, 154), (0, 400, 150), (1200, 400, 100), (1200, 0, 90))
    trunk.wire_rail.bend_radius = 150
    pick(trunk, 2)
    trunk.wire_rail.knot_radius = 220
    select(ramp, trunk)
    bpy.ops.wire_rail.connect()
    bpy.ops.mesh.primitive_cube_add(size=12 * UNIT, location=(-65 * UNIT, 100 * UNIT, 125 * UNIT))
    bpy.context.object.name = "Post"
    dress(trunk, "TAB", distance=100).tab.post_object = bpy.data.objects["Post"]
    dress(trunk, "OBJECT", distance=180, offset=(0, -10)).object.source = bpy.data.objects["Post"]
    dress(trunk, "RING", distance=1500, wire_diameter=4, material=bpy.data.materials.new("Brass"))
    dress(trunk, "RUNG", distance=40, pinned=False)
    bpy.ops.wire_rail.branch(distance=560, side="LEFT")
    bpy.context.object.name, bpy.context.object.wire_rail.diverted = "Branch", True


def add_mirrored():
    rail = named("Mirrored", (500, -900, 4), (600, -300, 60))
    rail.wire_rail.rails, rail.scale.x = 3, -1
    dress(rail, "FLAP")
    bpy.ops.object.transform_apply()


def add_streets():
    bpy.ops.curve.primitive_bezier_circle_add(location=(0, 0, -5))
    profile = bpy.context.object
    profile.name = "Profile"
    splines = poly((-30, 0, 0), (30, 0, 0)), poly((0, -30, 0), (0, 0, 0))
    streets = rail_along(*splines, preset="STREET")
    streets.name, streets.location.x, streets.wire_rail.texture_size = "Streets", 2, 4
    railway = named("Railway", (0, 0, 0), (0, 10, 0), preset="RAILWAY")
    railway.location.x, railway.wire_rail.strips[0].profile = 3, profile


if __name__ == "__main__":
    wire_rail.register()
    new_file()
    add_linked_rails()
    add_mirrored()
    add_streets()
    for each in all_rails():
        each.wire_rail.tube_sides = 6
    write(FILE)
    wire_rail.unregister()
