"""Sample scenes, each written as a .blend, a .glb and a picture."""

from collections.abc import Callable, Iterator
from pathlib import Path

import bpy
from bpy.types import Context

from ..exchange.export import export_rails, one_file
from ..exchange.targets import Options
from ..scene.rails import all_rails
from .studio import set_stage
from .track_layout import add_sample_layout


def _add_rail(context: Context) -> None:
    bpy.ops.wire_rail.add_starting_point(kind="HABITRAIL")
    context.active_object.rotation_euler.z = -1.1  # Across the picture.
    context.view_layer.update()


_SAMPLES: dict[str, Callable[[Context], object]] = {"rail": _add_rail, "track": add_sample_layout}


def write_demo(folder: Path) -> Iterator[Path]:
    """Yields each file as it is written."""
    for name, build in _SAMPLES.items():
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        build(bpy.context)
        scene, rails = bpy.context.scene, all_rails()
        for rail in rails:
            rail.wire_rail.keep_meshes = True  # So that the file shows them without the add-on.
        options = Options("GLTF")
        plan = one_file(rails, folder / f"{name}.glb", options.row)
        yield from (file.path for file in export_rails(bpy.context, plan, options))
        set_stage(scene, [rail.wire_rail.render_object for rail in rails])
        scene.render.filepath = f"//{name}.png"
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / f"{name}.blend"))
        yield folder / f"{name}.blend"
        bpy.ops.render.render(write_still=True)
        yield folder / f"{name}.png"
