"""A street map of short splines: its first build, and a drag of one knot."""

import statistics
import time

import bpy

from wire_rail.benchmarks.timing import empty_scene
from wire_rail.benchmarks.track import render_vertices
from wire_rail.geometry.track.spec import UNIT_SIZE
from wire_rail.scene.create import create_rail
from wire_rail.tests.geometry.track.maps import town

SIZES = (3, 7, 21)  # Junctions along each side.
STEPS = 15


def main():
    print("splines  ground  vertices  first build  for each spline  drag step")
    for size in SIZES:
        for ground, grade in (("level", 0.0), ("hills", 0.08)):
            empty_scene()
            splines = town(1, size, grade)
            track = create_rail(bpy.context, "Streets", splines, preset="STREET")
            first = update_time()
            knot, steps = track.data.splines[len(splines) // 2].points[0], []
            for _ in range(STEPS):
                knot.co.x += 0.3 * UNIT_SIZE
                steps.append(update_time())
            print(
                f"{len(splines):7} {ground:>7} {render_vertices(track):9,} {first:10.2f} s "
                f"{first / len(splines) * 1000:13.1f} ms {statistics.median(steps) * 1000:7.0f} ms"
            )


def update_time():
    start = time.process_time()
    bpy.context.view_layer.update()
    return time.process_time() - start
