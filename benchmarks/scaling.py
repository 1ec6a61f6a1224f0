"""Time and memory for ten times the job, and memory over thousands of edits."""

import gc
import mmap
import statistics
import sys
import tracemalloc
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import patch

import bpy

from wire_rail.benchmarks.actions import median_seconds, novel, nudge_knot, seconds
from wire_rail.benchmarks.drag import sound_vertices
from wire_rail.benchmarks.edits import EDITS, wire_offset
from wire_rail.benchmarks.rails import add_fixture, add_layout, dressed_rail, plain_rail, table_of
from wire_rail.benchmarks.tables import header, ms, row
from wire_rail.benchmarks.timing import empty_scene
from wire_rail.scene.meshes import writer
from wire_rail.scene.rails import all_rails

REPEATS = 3
LONG, LENGTH = 100, 30_000  # The bends of the rail that carries layouts and fixtures, and its room.


def knots(count):
    plain_rail(count // 2)


def splines(count):
    rail = plain_rail(3)
    rail.data.splines.clear()
    for number in range(count):
        points = rail.data.splines.new("NURBS").points
        points.add(4)
        for index, point in enumerate(points):
            place = (200 * number + 80 * (index % 2), 300 * index, 0)
            point.co = (*(rail.wire_rail.unit_length * x for x in place), 1)


def layouts(count):
    rail = plain_rail(LONG)
    for number in range(1, count):
        add_layout(rail, LENGTH * number / count, 1 + number % 2 / 20 + novel() / 100)


def fixtures(count):
    rail = plain_rail(LONG)
    for number, kind in enumerate(islice(cycle(("RING", "RUNG", "CRADLE", "STAND")), count)):
        add_fixture(rail, kind, distance=LENGTH * number / count)


def copies(count):
    add_fixture(plain_rail(LONG), "RING", count=count, spacing=LENGTH / count)


def rails(count):
    for _ in range(count):
        dressed_rail(3)


JOBS = {
    "knots": (knots, 200),
    "splines": (splines, 20),
    "layouts": (layouts, 20),
    "fixtures": (fixtures, 50),
    "copies of a ring": (copies, 200),
    "rails": (rails, 10),
}
STEPS = {
    "A drag among {} knots": (knots, 200, nudge_knot),
    "A drag with {} fixtures": (fixtures, 50, nudge_knot),
    "An Offset among {} layouts": (layouts, 40, wire_offset),
}


def main():
    header(
        "A first build of",
        "Time",
        "Ten times as many",
        "Ratio",
        "Peak memory",
        "Ten times as many",
        "Ratio",
    )
    for name, (make, count) in JOBS.items():
        (time, memory), (more_time, more_memory) = cost(make, count), cost(make, 10 * count)
        row(
            f"{count} {name}",
            *(ms(time), ms(more_time), f"{more_time / time:.1f}"),
            *(megabytes(memory), megabytes(more_memory), f"{more_memory / memory:.1f}"),
        )
    print("\nTarget: no ratio above 12. Memory is Python's and numpy's.")
    header("One step of", "Time", "Ten times as many", "Ratio")
    for name, (make, count, step) in STEPS.items():
        time, more_time = step_time(make, count, step), step_time(make, 10 * count, step)
        row(name.format(count), ms(time), ms(more_time), f"{more_time / time:.1f}")
    header("Edits of every kind", "Python's memory blocks", "Resident memory", "Data-blocks")
    for edits in editing():
        gc.collect()
        row(f"{edits:,}", f"{sys.getallocatedblocks():,}", resident(), len(bpy.data.user_map()))


def cost(make, count):
    """The seconds and the peak bytes of one build."""
    time = statistics.median(build_time(make, count) for _ in range(REPEATS))
    tracemalloc.start()
    with patch.object(writer, "KEPT_NUMBERS", 0):  # The kept buffer would hide a small mesh.
        build_time(make, count)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return time, peak


def step_time(make, count, step):
    build_time(make, count)
    return median_seconds(partial(step, all_rails()[0]), 3 * REPEATS)


def build_time(make, count):
    empty_scene()
    make(count)
    for rail in all_rails():
        rail.wire_rail.wire_diameter = 6 + novel()
    time = seconds(bpy.context.view_layer.update)
    for rail in all_rails():
        sound_vertices(rail)
    return time


def editing():
    """Yields the number of edits so far. The first few hundred fill the caches."""
    empty_scene()
    [rail] = table_of(1, 2)
    steps = cycle(step for step, *_ in EDITS.values())
    for edits in range(1, 2001):
        next(steps)(rail)
        bpy.context.view_layer.update()
        if edits % 500 == 0:
            yield edits


def resident():
    if sys.platform != "linux":
        return "unknown"
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return megabytes(pages * mmap.PAGESIZE)


def megabytes(size):
    return f"{size / 1e6:.1f} MB"
