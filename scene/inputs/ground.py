"""The ground under a rail, in rail units: a mesh object, or the world's plane Z = 0."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import nan

import numpy as np
from bpy.types import Depsgraph, Mesh, Object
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
    """A deleted object lives on, in no collection, while a fixture names it."""
    return not (obj.library or obj.original.visible_get() or obj.original.users_collection)


def read_ground(rail: Object, depsgraph: Depsgraph, ground: Object | None) -> Ground:
    """The ground in the rail's space. Anything but a mesh object gives the plane."""
    to_world = rail_to_world(rail)
    down = (to_world.to_3x3().inverted_safe() @ Vector((0, 0, -1))).normalized()
    rise = to_world[2].xyz
    plane = down[:], rise.normalized()[:], -to_world[2][3] / (rise.length or 1.0)
    if ground is None or ground.type != "MESH" or is_deleted(ground):
        return Ground(*plane)
    evaluated = ground.original if is_plain(ground) else ground.evaluated_get(depsgraph)
    to_mesh: Matrix = world_matrix(evaluated).inverted_safe() @ to_world
    with mesh_of(evaluated) as mesh:
        return _MeshGround(*plane, surface_of(mesh), tuple(row[:] for row in to_mesh))


@contextmanager
def mesh_of(obj: Object) -> Iterator[Mesh]:
    """The mesh of a plain or an evaluated object, also while Edit Mode holds it."""
    try:
        yield obj.to_mesh() if obj.data.is_editmode or obj.mode == "EDIT" else obj.data
    finally:
        obj.to_mesh_clear()
