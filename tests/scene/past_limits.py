"""Goes past each limit under a memory cap, and prints the refusal and the CPU time that it took.

python -m wire_rail.tests.scene.past_limits
"""

import json
import resource
import time
from pathlib import Path

import bpy
import numpy as np

import wire_rail
from wire_rail.tests.scene.looking import new_file, tubes, update

HEADROOM = 400 * 2**20  # Bytes. A mesh of 5 million vertices takes more than this.


def draw(rail, *splines, kind="POLY"):
    """Replaces the route. Points are in rail units."""
    rail.data.splines.clear()
    for points in splines:
        spline = rail.data.splines.new(kind)
        spline.points.add(len(points) - 1)
        scaled = np.array(points) * rail.wire_rail.unit_length
        spline.points.foreach_set("co", np.c_[scaled, np.ones(len(points))].ravel())
        spline.order_u = 4


def zigzag(corners):
    steps = np.arange(corners)
    return np.c_[steps % 2 * 300, steps * 300, 0 * steps]


def coil(turns):
    angles = np.arange(4 * turns) * np.pi / 2
    return np.c_[300 * np.cos(angles), 300 * np.sin(angles), 20 * angles]


def thicken(rail):
    rail.wire_rail.rails, rail.wire_rail.tube_sides = 6, 16


def add_support(rail, kind, **settings):
    bpy.ops.wire_rail.fixture_add(kind=kind)
    support = rail.wire_rail.fixtures[-1]
    for name, value in {"distance": 0, **settings}.items():
        setattr(support, name, value)
    return support


def smooth_bends(rail):
    thicken(rail)
    draw(rail, coil(1000), kind="NURBS")


def sharp_corners(rail):
    thicken(rail)
    draw(rail, zigzag(10_000))


def bends_over_many_splines(rail):
    thicken(rail)
    draw(rail, *(coil(20) + np.array([800 * n, 0, 0]) for n in range(60)), kind="NURBS")


def copies(rail):
    add_support(rail, "RUNG", count=10_001, spacing=0.04)


def copies_by_fill(rail):
    add_support(rail, "STAND", fill=True, spacing=0.01)
    rail.scale.y = 1e4


def copies_over_many_splines(rail):
    add_support(rail, "RING", fill=True, spacing=1)
    draw(rail, *([(100 * n, 0, 0), (100 * n, 500, 0)] for n in range(21)))


def dense_rings(rail):
    add_support(rail, "RING", count=10_000, spacing=0.04).ring.density = 256


def infinite_knot(rail):
    draw(rail, [(0, 0, 0), (0, np.inf, 0)])


def knot_that_is_no_number(rail):
    draw(rail, [(0, 0, 0), (0, np.nan, 0)])


def distant_knot(rail):
    draw(rail, [(0, 0, 0), (0, 2e9, 0)])


def endless_twist(rail):
    knots = rail.data.splines[0].bezier_points
    knots.add(200)
    knots.foreach_set("tilt", np.resize([-300.0, 300.0], len(knots)))
    for number, knot in enumerate(knots):
        knot.co = knot.handle_left = knot.handle_right = (0, number, 0)


def flat_scale(rail):
    rail.scale.x = 0


def sleepers(rail):
    bpy.ops.wire_rail.convert(preset="RAILWAY")
    draw(rail, [(0, 0, 0), (0, 1e6, 0)])


def strips(rail):
    bpy.ops.wire_rail.convert(preset="RAILWAY")
    while len(rail.wire_rail.strips) <= 100:
        rail.wire_rail.strips.add()
    rail.update_tag()


NAMED_SETTINGS = {
    smooth_bends: "Tube Sides",
    sharp_corners: "Tube Sides",
    bends_over_many_splines: "Tube Sides",
    copies: "Count",
    copies_by_fill: "Spacing",
    copies_over_many_splines: "Spacing",
    dense_rings: "Density",
    infinite_knot: "not finite",
    knot_that_is_no_number: "not finite",
    distant_knot: "Unit Size",
    endless_twist: "ilt",
    flat_scale: "scale",
    sleepers: "Spacing",
    strips: "Strips",
}


def refusal(overdo):
    new_file()
    bpy.ops.wire_rail.add()
    rail = bpy.context.active_object
    overdo(rail)
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + HEADROOM, before[1]))
    started, message = time.process_time(), ""
    update()
    seconds = round(time.process_time() - started, 3)
    try:
        bpy.ops.wire_rail.rebuild_render()
    except RuntimeError as error:
        message = str(error).strip()
    resource.setrlimit(resource.RLIMIT_AS, before)
    vertices = len(tubes(rail).data.vertices)
    return {"case": overdo.__name__, "seconds": seconds, "vertices": vertices, "message": message}


if __name__ == "__main__":
    wire_rail.register()
    for case in NAMED_SETTINGS:
        print(json.dumps(refusal(case)), flush=True)
    wire_rail.unregister()
