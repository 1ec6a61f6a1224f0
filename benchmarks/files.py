"""Undo, save, load, import, export and the command line, on one rail and on a table of them."""

import math
import random
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import bpy
import numpy as np

from wire_rail.benchmarks.actions import median_seconds, nudge_knot, seconds
from wire_rail.benchmarks.drag import sound_vertices
from wire_rail.benchmarks.rails import table_of
from wire_rail.benchmarks.tables import header, ms, row
from wire_rail.benchmarks.timing import empty_scene
from wire_rail.cli import own_output
from wire_rail.exchange.targets import TARGETS
from wire_rail.scene.rails import all_rails
from wire_rail.tests.exchange.tables import ramp, write_table
from wire_rail.tests.exchange.whole_tables import build_table, image, primitive, wall

SIZES = ((1, 3), (10, 10))  # Rails, and the bends of each.
REPEATS = 3
COMMAND = (sys.executable, "-c", "from wire_rail.cli import main; raise SystemExit(main())")


def main():
    with tempfile.TemporaryDirectory() as folder, own_output():
        columns = [dict(timings(Path(folder), *size)) for size in SIZES]
        large = dict(large_table_timings(Path(folder)))
    header("Action", *(f"{count} × {bends} bends" for count, bends in SIZES))
    for name in columns[0]:
        row(name, *(ms(column[name]) for column in columns))
    header("On a table of 200 MB", "Time")
    for name, time in large.items():
        row(name, ms(time))


def large_table_timings(folder):
    """1,000 walls, 500 primitives of 2,000 vertices, and 190 MB of images and sounds."""
    noise, rng = random.Random(1).randbytes(1_000_000), np.random.default_rng(1)
    strip = np.arange(1998)[:, None] + (0, 1, 2)
    items = [wall(f"Wall{n}", smooth=True) for n in range(1000)]
    items += [
        primitive(f"Toy{n}", rng.random((2000, 3)), strip, at=(600 + n % 20, 4 * n, 0))
        for n in range(500)
    ]
    images = [image(f"Image{n}", noise * 10) for n in range(10)]
    items.append(ramp(points=((100, 1900), (150, 1600), (400, 1400))))
    path = str(build_table(folder / "large.vpx", *items, images=images, sounds=[noise] * 90))
    empty_scene()
    wire_rail = bpy.ops.wire_rail
    yield (
        "Import the whole table",
        seconds(partial(wire_rail.import_vpx, filepath=path, whole_table=True)),
    )
    yield "Export to Table", seconds(partial(wire_rail.export_to_table, filepath=path))


def timings(folder, count, bends):
    empty_scene()
    table_of(count, bends)
    yield "Undo a knot drag", statistics.median(undo_time() for _ in range(REPEATS))
    for key, target in TARGETS.items():
        path = folder / f"rails{target.suffix}"
        export = partial(bpy.ops.wire_rail.export, filepath=str(path), target=key)
        yield f"Export for {target.label}", median_seconds(export, REPEATS)

    blend = str(folder / "rails.blend")
    for keep, manner in ((True, " with Keep Meshes in File"), (False, "")):
        for rail in all_rails():
            rail.wire_rail.keep_meshes = keep
        for name, action in (
            ("Save", bpy.ops.wm.save_mainfile),
            ("Load", bpy.ops.wm.open_mainfile),
        ):
            yield name + manner, median_seconds(partial(action, filepath=blend), REPEATS)
        check_built(count)

    vpx = write_ramps(folder / "table.vpx", count, bends)
    yield "Import a .vpx", statistics.median(import_time(vpx) for _ in range(REPEATS))
    check_built(count)
    for file in (Path(blend), vpx):
        command = [*COMMAND, "export", file, "--target", "godot", "--out", folder]
        run = partial(subprocess.run, command, check=True, capture_output=True)
        yield f"`wire-rail export` of a {file.suffix}, for Godot", seconds(run)


def undo_time():
    bpy.ops.ed.undo_push()
    nudge_knot(all_rails()[0])
    bpy.context.view_layer.update()
    bpy.ops.ed.undo_push()
    return seconds(bpy.ops.ed.undo)


def write_ramps(path, count, bends):
    def points(number):
        return [(500 * number + 90 * math.sin(2 * n + number), 300 * n) for n in range(bends + 2)]

    return write_table(path, *(ramp(f"Ramp{n}", points(n)) for n in range(count)))


def import_time(path):
    empty_scene()
    return seconds(partial(bpy.ops.wire_rail.import_vpx, filepath=str(path)))


def check_built(count):
    if len([sound_vertices(rail) for rail in all_rails()]) != count:
        raise RuntimeError("Rails are missing.")
