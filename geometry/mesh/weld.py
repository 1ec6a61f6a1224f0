"""Merges a mesh's vertices, and drops the edges and faces that collapse."""

from dataclasses import dataclass

import numpy as np

from ..cache import shared_while_in_use
from ..numeric.vectors import Bools, Ints, in_use
from .arrays import Mesh, Topology

_NONE = np.zeros(0, bool)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Weld(Topology):
    """A welded topology, with the vertices and corners of the original that it keeps."""

    vertices: Ints
    corners: Ints


def welded(mesh: Mesh, targets: Ints, crisp: Bools = _NONE, dropped: Bools = _NONE) -> Mesh:
    """The mesh with each vertex merged into its target.

    `crisp` marks more sharp edges and `dropped` more faces to leave out, each from the first on.
    """
    weld = _weld(
        mesh.topology, targets.astype(np.int32).tobytes(), crisp.tobytes(), dropped.tobytes()
    )
    uvs = None if mesh.uvs is None else mesh.uvs.take(weld.corners, axis=0)
    return Mesh(mesh.positions.take(weld.vertices, axis=0), weld, uvs)


@shared_while_in_use
def _weld(old: Topology, target_bytes: bytes, crisp_bytes: bytes, dropped_bytes: bytes) -> _Weld:
    """The arrays come as bytes, which can be hashed."""
    targets = np.frombuffer(target_bytes, np.int32)
    crisp, dropped = np.frombuffer(crisp_bytes, bool), np.frombuffer(dropped_bytes, bool)
    ends = targets.take(old.edge_verts)

    # A corner stays if its edge still has length, and a face if it still has three corners.
    has_length = (ends[:, 0] != ends[:, 1]).take(old.corner_edges)
    sizes = np.add.reduceat(has_length, old.face_starts, dtype=np.int32)
    sizes[dropped.nonzero()] = 0
    stays = sizes > 2
    old_sizes = np.diff(old.face_starts, append=len(has_length))
    (corners,) = (has_length & stays.repeat(old_sizes)).nonzero()

    edge_targets = _first_copies(ends, targets)
    corner_verts = targets.take(old.corner_verts.take(corners))
    corner_edges = edge_targets.take(old.corner_edges.take(corners))
    vertices, vertex_numbers = in_use(corner_verts, len(targets))
    edges, edge_numbers = in_use(corner_edges, len(ends))
    sharp = None
    if old.sharp_edges is not None:
        sharp = old.sharp_edges.copy()
        sharp[: len(crisp)] |= crisp
        sharp[edge_targets[sharp]] = True
    return _Weld(
        len(vertices),
        sizes[stays].cumsum(dtype=np.int32) - sizes[stays],
        vertex_numbers.take(corner_verts),
        edge_numbers.take(corner_edges),
        vertex_numbers.take(ends.take(edges, axis=0)),
        None if sharp is None else sharp[edges],
        vertices=vertices,
        corners=corners,
    )


def _first_copies(ends: Ints, targets: Ints) -> Ints:
    """For each edge, the first that has the same two `ends`. Only those at a weld can differ."""
    at_weld = (np.bincount(targets, minlength=len(targets)) > 1).take(ends)
    (searched,) = (at_weld[:, 0] | at_weld[:, 1]).nonzero()
    keys = np.ravel_multi_index(tuple(np.sort(ends[searched]).T), (len(targets), len(targets)))
    _, firsts, copies = np.unique(keys, return_index=True, return_inverse=True)
    result = np.arange(len(ends), dtype=np.int32)
    result[searched] = searched[firsts][copies]
    return result
