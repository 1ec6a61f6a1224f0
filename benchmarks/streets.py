"""Street maps, of short splines or one long street: the first build, and a drag of one knot."""

import statistics
import time

import bpy

from wire_rail.benchmarks.timing import empty_scene
from wire_rail.benchmarks.track import render_vertices
from wire_rail.geometry.track.spec import UNIT_SIZE
from wire_rail.scene.create import create_rail
from wire_rail.tests.geometry.track.maps import line, town

SIZES = (3, 7, 21)  # Junctions along each side.
SIDE_STREETS = 20
STEPS = 15


def comb(count, grade):
    """One winding street, with a side street on each of its legs."""
    knots = [(50 * n, 8 * (n % 2)) for n in range(count + 1)]
    sides = [((50 * n + 25, 4), (50 * n + 25, 44)) for n in range(count)]
    return [line(*places, ground=lambda x, y: grade * x) for places in (knots, *sides)]


def main():
    print("map    splines  ground  vertices  first build  for each spline  drag step")
    for name, size in [*(("town", size) for size in SIZES), ("comb", SIDE_STREETS)]:
        for ground, grade in (("level", 0.0), ("hills", 0.08)):
            empty_scene()
            splines = town(1, size, grade) if name == "town" else comb(size, grade)
            track = create_rail(bpy.context, "Streets", splines, preset="STREET")
            first = update_time()
            dragged = track.data.splines[len(splines) // 2 if name == "town" else 0]
            knot, steps = dragged.points[0], []
            for _ in range(STEPS):
                knot.co.x += 0.3 * UNIT_SIZE
                steps.append(update_time())
            print(
                f"{name:6} {len(splines):7} {ground:>7} {render_vertices(track):9,} "
                f"{first:10.2f} s {first / len(splines) * 1000:13.1f} ms "
                f"{statistics.median(steps) * 1000:7.0f} ms"
            )


def update_time():
    start = time.process_time()
    bpy.context.view_layer.update()
    return time.process_time() - start
