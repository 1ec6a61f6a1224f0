"""One slab's rings after squaring, when its edges may stand still or even cross."""

import numpy as np

from ..mesh import EMPTY, Mesh, Topology
from ..vectors import Bools, Floats, Ints, cross, dot, norm, ragged_range, runs, unit
from .prisms import prisms
from .slabs import Slab

WELD = 0.002  # Corners closer than this along an edge are one.
_NO_AREA = 1e-6


class Ribbon:
    def __init__(self, slab: Slab, corners: Floats, squared: Bools) -> None:
        self.slab, self.corners = slab, corners  # (rings, 4, 3)
        self.squared = squared  # (bands,), like the flags below
        self.edges = corners[1:] - corners[:-1]
        self.lengths = norm(self.edges)
        self.moves = (self.lengths > WELD).any(axis=1)
        self.sound, self.inverted = np.ones_like(squared), np.zeros_like(squared)
        if squared.any():
            self._check(squared.nonzero()[0])

    def _check(self, bands: Ints) -> None:
        """A band is sound if one diagonal or the other cuts its faces into upright triangles."""
        rings = self.corners[np.array([bands, bands + 1])]
        ribs = rings[:, :, [1, 2]] - rings[:, :, [0, 3]]  # Left to right: (ends, bands, levels, 3)
        ups = unit((rings[:, :, 2:] - rings[:, :, :2]).sum(axis=(0, 2)))
        ahead = cross(np.broadcast_to(ups[:, None], ribs.shape), ribs)
        edges = self.edges[bands] * (self.lengths[bands] > WELD)[..., None]
        left, right = dot(ahead, edges[:, [0, 3]]), dot(ahead, edges[:, [1, 2]])
        worst = np.minimum(left, right[::-1]).max(axis=0).min(axis=1)
        has_area = (left + right).sum(axis=(0, 2)) > _NO_AREA
        has_width = norm(ribs).min(axis=(0, 2)) > 2 * WELD
        self.inverted[bands] = has_width & (worst < -WELD * self.slab.width)
        self.sound[bands] = has_width & (has_area | ~self.moves[bands]) & ~self.inverted[bands]

    def prisms(self, wanted: Bools, closed: bool) -> Mesh:
        """One for each run of sound bands among the `wanted`."""
        starts, stops = runs(wanted & self.sound)
        moved = np.append(0, self.moves.cumsum())
        starts, stops = (ends[moved[stops] > moved[starts]] for ends in (starts, stops))
        if not len(starts):
            return EMPTY
        counts = stops - starts + 1
        closed &= bool(counts[0] == len(self.corners))
        line, step = ragged_range(counts)
        rings = starts[line] + step
        mesh = prisms(self.slab, self.corners[rings], tuple(counts.tolist()), closed)

        # Each corner that has not moved on from the ring before is welded to it.
        fresh = (self.lengths[rings - 1] > WELD) | (step == 0)[:, None]
        numbers = np.arange(fresh.size, dtype=np.int32).reshape(-1, 4)
        targets = np.maximum.accumulate(np.where(fresh, numbers, 0))
        if closed:
            targets = np.where(targets == targets[-1], targets[0], targets)
        crisp = (np.append(self.squared, False) & np.append(False, self.squared))[rings]
        return _welded(mesh, targets.ravel(), crisp.repeat(4))


def _welded(mesh: Mesh, targets: Ints, crisp: Bools) -> Mesh:
    """Moves each vertex to its target, and drops what collapses. `crisp` marks rings' edges."""
    old, count = mesh.topology, len(targets)
    assert old.sharp_edges is not None
    assert mesh.uvs is not None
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
    sharp[:count] |= crisp
    sharp[edge_targets[sharp]] = True

    corner_verts = targets.take(old.corner_verts.take(kept))
    corner_edges = edge_targets.take(old.corner_edges.take(kept))
    vertices, vertex_numbers = _in_use(corner_verts, count)
    edges, edge_numbers = _in_use(corner_edges, len(ends))
    topology = Topology(
        len(vertices),
        sizes.cumsum(dtype=np.int32) - sizes,
        vertex_numbers.take(corner_verts),
        edge_numbers.take(corner_edges),
        vertex_numbers.take(ends.take(edges, axis=0)),
        sharp[edges],
    )
    return Mesh(mesh.positions.take(vertices, axis=0), topology, mesh.uvs.take(kept, axis=0))


def _in_use(references: Ints, count: int) -> tuple[Ints, Ints]:
    """The indices that are referred to, and each one's place among those."""
    used = np.zeros(count, bool)
    used[references] = True
    return used.nonzero()[0], used.cumsum(dtype=np.int32) - 1
