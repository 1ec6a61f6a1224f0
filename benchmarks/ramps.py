"""A knot drag on a ramp, and on a railway whose rails have a profile."""

import bpy

from wire_rail.benchmarks.routes import winding_curve
from wire_rail.benchmarks.timing import drag_times, empty_scene, make_rail
from wire_rail.benchmarks.track import render_vertices
from wire_rail.geometry.ramp.spec import Width
from wire_rail.geometry.spec import REAL_PINBALL
from wire_rail.geometry.track.spec import UNIT_SIZE
from wire_rail.scene.state import state_of


def ramp(bends):
    made = make_rail(winding_curve(bends, REAL_PINBALL), "RAMP")
    made.wire_rail.add_width(Width(90, from_end=True))
    return made, 20 * REAL_PINBALL


def profiled(bends):
    """Each rail is a circle of 48 points."""
    made = make_rail(winding_curve(bends, UNIT_SIZE, straight=20.0, radius=15.0), "RAILWAY")
    bpy.ops.curve.primitive_bezier_circle_add()
    for strip in made.wire_rail.strips[:2]:
        strip.profile = bpy.context.object
    return made, UNIT_SIZE


def main():
    print("          bends  with collider   vertices  collider's triangles")
    for build in (ramp, profiled):
        for bends in (4, 23, 160):
            empty_scene()
            made, reach = build(bends)
            [seconds] = drag_times([made], reach)
            triangles = state_of(made).collider.mesh.topology.triangle_count
            sizes = f"{render_vertices(made):10,} {triangles:21,}"
            print(f"{build.__name__:9} {bends:5} {seconds * 1000:11.2f} ms {sizes}")
