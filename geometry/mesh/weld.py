"""Merges vertices of a mesh of quads, and drops the edges and faces that collapse."""

from dataclasses import dataclass

import numpy as np

from ..numeric.vectors import Bools, Ints, in_use
from .arrays import Mesh, Topology, shared_while_in_use


@dataclass(frozen=True, eq=False, kw_only=True)
class _Weld(Topology):
    vertices: Ints  # Those of the original that are left, like its corners.
    corners: Ints


def welded(mesh: Mesh, targets: Ints, crisp: Bools) -> Mesh:
    """Each vertex goes to its int32 target. `crisp` marks more sharp edges, from the first on."""
    assert mesh.uvs is not None
    weld = _weld(mesh.topology, targets.tobytes(), crisp.tobytes())
    return Mesh(mesh.positions.take(weld.vertices, 0), weld, mesh.uvs.take(weld.corners, 0))


@shared_while_in_use
def _weld(old: Topology, target_bytes: bytes, crisp_bytes: bytes) -> _Weld:
    assert old.sharp_edges is not None
    targets, crisp = np.frombuffer(target_bytes, np.int32), np.frombuffer(crisp_bytes, bool)
    count = len(targets)
    ends = targets.take(old.edge_verts)
    has_length = (ends[:, 0] != ends[:, 1]).take(old.corner_edges).reshape(-1, 4)
    sizes = has_length @ np.ones(4, np.int32)
    kept = (has_length & (sizes > 2)[:, None]).ravel().nonzero()[0]
    sizes = sizes[sizes > 2]

    # Only edges at a weld can fall on each other, so only those are searched.
    at_weld = (np.bincount(targets, minlength=count) > 1).take(ends)
    searched = (at_weld[:, 0] | at_weld[:, 1]).nonzero()[0]
    keys = np.sort(ends[searched], axis=1) @ np.array([count, 1], np.int64)
    _, firsts, twins = np.unique(keys, return_index=True, return_inverse=True)
    edge_targets = np.arange(len(ends), dtype=np.int32)
    edge_targets[searched] = searched[firsts][twins]
    sharp = old.sharp_edges.copy()
    sharp[: len(crisp)] |= crisp
    sharp[edge_targets[sharp]] = True

    corner_verts = targets.take(old.corner_verts.take(kept))
    corner_edges = edge_targets.take(old.corner_edges.take(kept))
    vertices, vertex_numbers = in_use(corner_verts, count)
    edges, edge_numbers = in_use(corner_edges, len(ends))
    return _Weld(
        len(vertices),
        sizes.cumsum(dtype=np.int32) - sizes,
        vertex_numbers.take(corner_verts),
        edge_numbers.take(corner_edges),
        vertex_numbers.take(ends.take(edges, axis=0)),
        sharp[edges],
        vertices=vertices,
        corners=kept,
    )
