"""The ground under a rail, in rail units: a mesh object, or the world's plane Z = 0."""

from dataclasses import dataclass, field
from math import nan

import numpy as np
from bpy.types import Depsgraph, Object
from mathutils import Matrix, Vector

from ...geometry.fixtures.ground import Ground
from ...geometry.numeric.vectors import Floats, unit
from ..space import rail_to_world, world_matrix
from .evaluation import is_plain
from .surfaces import MeshSurface, surface_of

FLATTEST_WALL = 0.1  # A face whose normal rises less than this is no ground.


@dataclass(frozen=True)
class _MeshGround(Ground):
    surface: MeshSurface = field(default_factory=MeshSurface)
    to_mesh: tuple[tuple[float, ...], ...] = ()  # From rail units, 4 × 4.

    def below(self, points: Floats) -> tuple[Floats, Floats]:
        matrix, tree = np.array(self.to_mesh), self.surface.tree
        linear = matrix[:3, :3]
        down = linear @ self.down
        depths, normals = np.full(len(points), nan), np.tile(self.normal, (len(points), 1))
        for row, origin in enumerate((points @ linear.T + matrix[:3, 3]).tolist()):
            _, normal, _, depth = tree.ray_cast(origin, down)
            if normal is not None:
                depths[row], normals[row] = depth, normal[:] @ linear
        normals = unit(normals)
        rises = -(normals @ self.down)
        depths[np.abs(rises) < FLATTEST_WALL] = nan
        return depths / np.linalg.norm(down), normals * np.sign(rises)[:, None]


def is_deleted(obj: Object) -> bool:
    """A deleted object lives on, in no collection, while a stand names it."""
    return not (obj.library or obj.original.visible_get() or obj.original.users_collection)


def read_ground(rail: Object, depsgraph: Depsgraph, ground: Object | None) -> Ground:
    to_world = rail_to_world(rail)
    down = (to_world.to_3x3().inverted_safe() @ Vector((0, 0, -1))).normalized()
    rise = to_world[2].xyz
    plane = down[:], rise.normalized()[:], -to_world[2][3] / (rise.length or 1.0)
    if ground is None or ground.type != "MESH" or is_deleted(ground):
        return Ground(*plane)
    evaluated = ground.original if is_plain(ground) else ground.evaluated_get(depsgraph)
    to_mesh: Matrix = world_matrix(evaluated).inverted_safe() @ to_world
    return _MeshGround(*plane, _surface_of(evaluated), tuple(row[:] for row in to_mesh))


def _surface_of(ground: Object) -> MeshSurface:
    try:
        return surface_of(ground.to_mesh() if ground.mode == "EDIT" else ground.data)
    finally:
        ground.to_mesh_clear()
