"""A Blender mesh as a surface that can be searched: for a stand's ground, and for clearance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import cast
from zlib import crc32

import numpy as np
from bpy.types import Mesh
from mathutils.bvhtree import BVHTree

from ...geometry.cache import shared_while_in_use
from ...geometry.mesh import arrays
from ...geometry.numeric.vectors import Floats, Ints
from ..bulk import read_all

_NOWHERE = (np.nan,) * 3


@dataclass(eq=False)
class MeshSurface:
    """One shape of a mesh. Its tree lasts for as long as a rail holds the surface."""

    _tree: BVHTree | None = None

    @property
    def tree(self) -> BVHTree:
        return cast(BVHTree, self._tree)

    def nearest(self, points: Floats, limits: Floats) -> Floats:
        """(n, 3): the surface's nearest point to each, or NaN if that is beyond its limit."""
        found = map(self.tree.find_nearest, points.tolist(), limits.tolist())
        return np.array([_NOWHERE if point is None else point[:] for point, *_ in found])


@shared_while_in_use
def _surface_with(*_fingerprint: object) -> MeshSurface:
    return MeshSurface()


def surface_of(mesh: Mesh, distortion: Floats | None = None) -> MeshSurface:
    """The mesh, times a (3, 3) `distortion`. Meshes of one shape share a surface."""
    positions, corners = np.empty((0, 3), np.float32), np.empty(0, np.int32)
    if mesh.loops:  # An empty mesh has no attributes.
        positions = read_all(mesh.attributes["position"].data, "vector", np.float32, 3)
        corners = read_all(mesh.attributes[".corner_vert"].data, "value", np.int32)
    triangles = partial(_triangles_of, mesh)
    return _surface(positions, corners, triangles, np.eye(3) if distortion is None else distortion)


def built_surface(mesh: arrays.Mesh, distortion: Floats) -> MeshSurface:
    """The same for a mesh that is no Blender data."""
    topology = mesh.topology
    return _surface(mesh.positions, topology.corner_verts, lambda: topology.triangles, distortion)


def _triangles_of(mesh: Mesh) -> Ints:
    return read_all(mesh.loop_triangles, "vertices", np.int32, 3)


def _surface(
    positions: Floats, corners: Ints, triangles: Callable[[], Ints], distortion: Floats
) -> MeshSurface:
    """The `triangles` are asked for only if the shape is a new one."""
    surface = _surface_with(
        crc32(positions.data), crc32(corners.data), len(corners), distortion.tobytes()
    )
    if surface._tree is None:
        vertices = (positions @ distortion.T).tolist()
        surface._tree = BVHTree.FromPolygons(vertices, triangles().tolist(), all_triangles=True)
    return surface
