"""Sample scenes, each written as a .blend, a .glb and a picture."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import bpy
from bpy.types import Context

from ..exchange.export import export_rails, one_file
from ..exchange.targets import Options
from ..scene.rails import all_rails
from .studio import Direction, set_stage
from .table import add_table
from .track_layout import add_sample_layout


class _Sample(NamedTuple):
    build: Callable[[Context], object]
    view: Direction
    exports: dict[str, Options]  # By their files.


# The Godot project has a folder of its own, or Godot would try to import the .blend files.
_SAMPLES = {
    "table": _Sample(
        add_table,
        (1.0, -0.5, 0.8),
        {"table.glb": Options("GLTF"), "godot/table.glb": Options("GODOT", playable=True)},
    ),
    "track": _Sample(add_sample_layout, (0.75, -1.0, 0.8), {"track.glb": Options("GLTF")}),
}


def open_sample(name: str) -> None:
    """Builds it in a new file, with light and a camera."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    sample, context = _SAMPLES[name], bpy.context
    sample.build(context)
    subjects = [obj for obj in context.visible_objects if obj.type == "MESH"]
    set_stage(context.scene, subjects, sample.view)


def write_demo(folder: Path) -> Iterator[Path]:
    """Yields each file as it is written."""
    for name, sample in _SAMPLES.items():
        open_sample(name)
        bpy.context.scene.render.filepath = f"//{name}.png"
        bpy.context.preferences.filepaths.save_version = 0
        # Saved first, so that Re-export remembers paths that are relative to the .blend.
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / f"{name}.blend"))
        for path, options in sample.exports.items():
            plan = one_file(all_rails(), folder / path, options.row)
            yield from (file.path for file in export_rails(bpy.context, plan, options))
        bpy.ops.wm.save_mainfile()
        yield folder / f"{name}.blend"
        bpy.ops.render.render(write_still=True)
        yield folder / f"{name}.png"
