"""Every operator that reaches several rails, on ten times as many."""

import tempfile
import time
from functools import partial
from pathlib import Path

import bpy
import numpy as np

from wire_rail.benchmarks.rails import table_of
from wire_rail.benchmarks.routes import winding_curve
from wire_rail.benchmarks.tables import header, ms, row
from wire_rail.benchmarks.timing import empty_scene, handlers_off
from wire_rail.cli import own_output
from wire_rail.geometry.spec import REAL_PINBALL
from wire_rail.scene.rails import select_only
from wire_rail.tests.exchange import tables

FEW, BENDS, REPEATS = 20, 3, 3
ops = bpy.ops.wire_rail


def on_rails(action):
    """A job sets up a scene, and returns what is timed."""

    def job(count, folder):
        table_of(count, BENDS)
        return partial(action, folder)

    return job


def exporting(name, target, **options):
    return on_rails(lambda to: ops.export(filepath=str(to / name), target=target, **options))


def converting(count, _folder):
    select_only(bpy.context, [winding_curve(BENDS, REAL_PINBALL) for _ in range(count)])
    return ops.convert


def exporting_again(count, folder):
    exporting("all.glb", "GLTF")(count, folder)()
    return ops.reexport


def importing(count, folder):
    ramps = (tables.ramp(f"Ramp{number}") for number in range(count))
    return partial(ops.import_vpx, filepath=str(tables.write_table(folder / "in.vpx", *ramps)))


def into_a_table(folder):
    ops.export_to_table(filepath=str(tables.write_table(folder / "table.vpx")))


def delete_unhandled(_folder):
    with handlers_off():
        bpy.ops.object.delete()
        bpy.context.view_layer.update()


JOBS = {
    "Convert": converting,
    "Duplicate": on_rails(lambda _: bpy.ops.object.duplicate()),
    "Delete": on_rails(lambda _: bpy.ops.object.delete()),
    "Delete, with the add-on's handlers off": on_rails(delete_unhandled),
    "Mirror": on_rails(lambda _: ops.mirror()),
    "Freeze to Mesh": on_rails(lambda _: ops.freeze()),
    "Export to one .glb": exporting("all.glb", "GLTF"),
    "Export to one .fbx": exporting("all.fbx", "UNITY"),
    "Export for Godot": exporting("all.glb", "GODOT"),
    "File per Rail, .glb": exporting("each.glb", "GLTF", per_rail=True),
    "File per Rail, .fbx": exporting("each.fbx", "UNITY", per_rail=True),
    "File per Rail, .obj": exporting("each.obj", "VPX", per_rail=True),
    "Re-export": exporting_again,
    "Export to Table": on_rails(into_a_table),
    "Import a .vpx": importing,
    "Save": on_rails(lambda to: bpy.ops.wm.save_as_mainfile(filepath=str(to / "a.blend"))),
}


def main():
    header("Operator", f"{FEW} rails", f"{10 * FEW} rails", "Ratio")
    for name, job in JOBS.items():
        with own_output():
            # The sizes take turns, so that they meet the same machine.
            turns = [(cost(job, FEW), cost(job, 10 * FEW)) for _ in range(REPEATS)]
        few, many = np.median(turns, axis=0)
        row(name, ms(few), ms(many), f"{many / few:.1f}")
    print("\nProcessor time. Target: no ratio above 12.")


def cost(job, count):
    empty_scene()
    with tempfile.TemporaryDirectory() as folder:
        action = job(count, Path(folder))
        bpy.context.view_layer.update()
        start = time.process_time()
        action()
        bpy.context.view_layer.update()
        return time.process_time() - start
