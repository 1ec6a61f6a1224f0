"""Meshes as the flat arrays that Blender stores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..cache import read_only, shared_while_in_use
from ..numeric.vectors import Bools, Floats, Ints, ragged_range
from ..problems import Problem, RefusedError
from .deferred import Chain, Source, evaluated

MAX_VERTICES = 5_000_000


def check_vertex_budget(vertices: float, settings: str) -> None:
    """Refuses a mesh too large to allocate. `settings` names what the artist can lower."""
    if vertices > MAX_VERTICES:
        raise RefusedError(
            f"This would take {vertices:,.0f} vertices, and the limit is {MAX_VERTICES:,}. "
            f"Lower {settings}."
        )


@dataclass(frozen=True, eq=False)
class Topology:
    """Everything but positions and UVs. Index arrays are contiguous int32, and read-only.

    Builders share these, so a mesh whose topology *is* the last one needs only new positions.
    """

    vertex_count: int
    face_starts: Ints  # (faces,): each face's first corner
    corner_verts: Ints  # (corners,)
    corner_edges: Ints  # (corners,): the edge from this corner to the face's next
    edge_verts: Ints  # (edges, 2)
    sharp_edges: Bools | None = None  # (edges,); None shades the whole mesh flat
    materials: Ints | None = None  # (faces,); None puts every face in slot 0

    def __post_init__(self) -> None:
        read_only(self)

    @classmethod
    def from_faces(cls, vertex_count: int, faces: Ints) -> "Topology":
        """Finds the edges of flat-shaded faces, given as (faces, corners per face)."""
        corners = faces.astype(np.int32).ravel()
        following = np.roll(faces, -1, axis=1).ravel()
        low, high = np.minimum(corners, following), np.maximum(corners, following)
        keys = low.astype(np.int64) * vertex_count + high
        _, firsts, corner_edges = np.unique(keys, return_index=True, return_inverse=True)
        edges = np.stack([high[firsts], low[firsts]], axis=1, dtype=np.int32)
        face_starts = np.arange(0, len(corners), faces.shape[1], dtype=np.int32)
        return cls(vertex_count, face_starts, corners, corner_edges.astype(np.int32), edges)

    @property
    def triangle_count(self) -> int:
        """How many triangles the faces make."""
        return len(self.corner_verts) - 2 * len(self.face_starts)

    @cached_property
    def triangles(self) -> Ints:
        """(triangles, 3): every face as a fan, which suits convex faces."""
        fan_sizes = np.diff(self.face_starts, append=len(self.corner_verts)) - 2
        face, place = ragged_range(fan_sizes)
        first = self.face_starts[face]
        second = first + place + 1
        return read_only(self.corner_verts[np.stack([first, second, second + 1], axis=1)])


@dataclass(frozen=True, eq=False)
class Mesh:
    """A topology with positions and UVs, which may be deferred until they are written out."""

    position_source: Source
    topology: Topology
    uv_source: Source | None = None
    # (vertices, 3), if one unit vector at each vertex shades the mesh as its sharp edges do.
    normal_source: Source | None = None

    @property
    def vertex_count(self) -> int:
        """Known without working out the positions."""
        return self.topology.vertex_count

    @cached_property
    def positions(self) -> Floats:
        """(vertices, 3), float32."""
        return evaluated(self.position_source, np.empty((self.vertex_count, 3), np.float32))

    @cached_property
    def bounds(self) -> Floats:
        """(2, 3): the corners of a box round it. It must have a vertex."""
        return np.array([self.positions.min(axis=0), self.positions.max(axis=0)])

    @cached_property
    def uvs(self) -> Floats | None:
        """(corners, 2), float32."""
        if self.uv_source is None:
            return None
        return evaluated(self.uv_source, np.empty((len(self.topology.corner_verts), 2), np.float32))


EMPTY = Mesh(np.empty((0, 3), np.float32), Topology.from_faces(0, np.empty((0, 3), np.int32)))


@dataclass(frozen=True)
class Part:
    """One generated mesh, with what its build found."""

    mesh: Mesh = EMPTY
    problems: tuple[Problem, ...] = ()


def join(meshes: Sequence[Mesh]) -> Mesh:
    """One mesh from many. They must all have UVs or all lack them, and shade alike."""
    meshes = [mesh for mesh in meshes if mesh.vertex_count]
    if len(meshes) < 2:
        return meshes[0] if meshes else EMPTY
    uvs = [(m.uv_source, len(m.topology.corner_verts)) for m in meshes if m.uv_source is not None]
    normals = [(m.normal_source, m.vertex_count) for m in meshes if m.normal_source is not None]
    return Mesh(
        Chain([(mesh.position_source, mesh.vertex_count) for mesh in meshes]),
        _join_topologies(tuple(mesh.topology for mesh in meshes)),
        Chain(uvs) if uvs else None,
        Chain(normals) if len(normals) == len(meshes) else None,
    )


def repeated(mesh: Mesh, count: int, positions: Source) -> Mesh:
    """So many copies of a mesh, with their vertices at `positions`, one copy after another."""
    uvs = None if mesh.uvs is None else np.broadcast_to(mesh.uvs, (count, *mesh.uvs.shape))
    return Mesh(positions, _join_topologies((mesh.topology,) * count), uvs)


@shared_while_in_use
def _join_topologies(parts: tuple[Topology, ...]) -> Topology:
    def shifted(arrays: list[Ints], sizes: list[int]) -> Ints:
        starts, joined = np.cumsum([0, *sizes[:-1]], dtype=np.int32), np.concatenate(arrays)
        return joined + starts.repeat([array.size for array in arrays]).reshape(joined.shape)

    vertices = [part.vertex_count for part in parts]
    sharp_edges = [part.sharp_edges for part in parts if part.sharp_edges is not None]
    is_painted = any(part.materials is not None for part in parts)
    materials = [
        np.zeros(len(part.face_starts), np.int32) if part.materials is None else part.materials
        for part in (parts if is_painted else ())
    ]
    return Topology(
        sum(vertices),
        shifted([p.face_starts for p in parts], [len(p.corner_verts) for p in parts]),
        shifted([p.corner_verts for p in parts], vertices),
        shifted([p.corner_edges for p in parts], [len(p.edge_verts) for p in parts]),
        shifted([p.edge_verts for p in parts], vertices),
        np.concatenate(sharp_edges) if sharp_edges else None,
        np.concatenate(materials) if materials else None,
    )
