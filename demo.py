"""Sample scenes, each written as a .blend, a .glb and a picture."""

from collections.abc import Callable, Iterator
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Context, Object, Scene
from mathutils import Vector

from .exchange.export import export_rails
from .exchange.nodes import Options
from .scene.materials import plain_material
from .scene.rails import all_rails

_VIEW = Vector((0.75, -1.0, 0.8))  # From the subject toward the camera.


def _add_rail(_context: Context) -> None:
    bpy.ops.wire_rail.add()


_SAMPLES: dict[str, Callable[[Context], None]] = {"rail": _add_rail}


def write_demo(folder: Path) -> Iterator[Path]:
    """Yields each file as it is written."""
    for name, build in _SAMPLES.items():
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        build(bpy.context)
        scene, rails = bpy.context.scene, all_rails()
        for rail in rails:
            rail.wire_rail.keep_meshes = True  # So that the file shows them without the add-on.
        yield from export_rails(bpy.context, rails, folder / f"{name}.glb", Options("GLTF", False))
        _set_stage(scene, [rail.wire_rail.render_object for rail in rails])
        scene.render.filepath = f"//{name}.png"
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / f"{name}.blend"))
        yield folder / f"{name}.blend"
        bpy.ops.render.render(write_still=True)
        yield folder / f"{name}.png"


def _set_stage(scene: Scene, subjects: list[Object]) -> None:
    points = np.array(
        [obj.matrix_world @ vertex.co for obj in subjects for vertex in obj.data.vertices]
    )
    low, high = points.min(axis=0), points.max(axis=0)
    centre, size = (low + high) / 2, float(np.linalg.norm(high - low))

    bpy.ops.mesh.primitive_plane_add(size=20 * size, location=(*centre[:2], low[2]))
    bpy.context.object.name = "Floor"
    bpy.context.object.data.materials.append(plain_material("Floor", (0.03, 0.05, 0.08)))
    bpy.ops.object.light_add(type="SUN", rotation=(0.5, -0.4, 0))
    bpy.context.object.data.energy, bpy.context.object.data.angle = 3.0, 0.3
    scene.world = bpy.data.worlds.new("World")
    scene.world.color = (0.7, 0.7, 0.7)

    # Cycles on the CPU is the one renderer that needs no graphics driver.
    scene.render.engine, scene.cycles.device, scene.cycles.samples = "CYCLES", "CPU", 16
    scene.render.resolution_x, scene.render.resolution_y = 1200, 750
    bpy.ops.object.camera_add(rotation=_VIEW.to_track_quat("Z", "Y").to_euler())
    camera = scene.camera = bpy.context.object
    camera.data.clip_start, camera.data.clip_end = size / 100, size * 100
    with_margin = centre + (points - centre) * 1.1
    depsgraph = bpy.context.evaluated_depsgraph_get()
    camera.location, _ = camera.camera_fit_coords(depsgraph, with_margin.ravel())
    for screen in bpy.data.screens:
        for area in screen.areas:
            if area.type == "VIEW_3D":
                view = area.spaces.active.region_3d
                view.view_location, view.view_distance = centre, 1.5 * size
