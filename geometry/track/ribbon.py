"""One slab's rows after squaring, when its edges may stand still or even cross."""

import numpy as np

from ..mesh.arrays import EMPTY, Mesh
from ..mesh.weld import welded
from ..numeric.vectors import Bools, Floats, Ints, cross, dot, norm, ragged_range, runs, take, unit
from .prisms import BOTTOM, LEFT, RIGHT, TOP, prisms
from .slabs import Slab

SHORTEST_EDGE = 0.002  # Corners closer than this along an edge are one.
_NO_AREA = 1e-6


class Ribbon:
    """The corners of a slab in every row. A band is the part from one row to the next."""

    def __init__(self, slab: Slab, corners: Floats, squared: Bools) -> None:
        self.slab, self.corners = slab, corners  # (rows, 4, 3)
        self.squared = squared  # (bands,), like the flags below
        self.edges = corners[1:] - corners[:-1]
        self.lengths = norm(self.edges)
        self.moves = (self.lengths > SHORTEST_EDGE).any(axis=1)
        self.sound, self.inverted = np.ones(len(squared), bool), np.zeros(len(squared), bool)
        if squared.any():
            self._check(squared.nonzero()[0])

    def _check(self, bands: Ints) -> None:
        """A band is sound if one diagonal or the other cuts its faces into upright triangles."""
        rows = take(self.corners, np.array([bands, bands + 1]))  # (bands, ends, 4, 3)
        ribs = rows[:, :, RIGHT] - rows[:, :, LEFT]  # (bands, ends, bottom and top, 3)
        ups = unit((rows[:, :, TOP] - rows[:, :, BOTTOM]).sum(axis=(1, 2)))
        moving = take(self.lengths, bands) > SHORTEST_EDGE
        edges = (take(self.edges, bands) * moving[..., None])[:, None]
        # A rib and an edge make a triangle, whose area from above is (up × rib) · edge / 2.
        ahead = cross(ups[:, None, None], ribs)
        left, right = dot(ahead, edges[:, :, LEFT]), dot(ahead, edges[:, :, RIGHT])
        # A diagonal pairs one rib's left triangle with the other rib's right.
        worst = np.minimum(left, np.flip(right, axis=1)).max(axis=1).min(axis=1)
        has_area = (left + right).sum(axis=(1, 2)) > _NO_AREA
        has_width = norm(ribs).min(axis=(1, 2)) > 2 * SHORTEST_EDGE
        self.inverted[bands] = has_width & (worst < -SHORTEST_EDGE * self.slab.width)
        self.sound[bands] = has_width & (has_area | ~self.moves[bands]) & ~self.inverted[bands]

    def prisms(self, closed: bool, *, only_pads: bool = False) -> Mesh:
        """One for each run of sound bands that has any length. A pad is a run of squared ones."""
        starts, stops = runs(self.sound & self.squared if only_pads else self.sound)
        moved = np.append(0, self.moves.cumsum())
        starts, stops = (ends[moved[stops] > moved[starts]] for ends in (starts, stops))
        if not len(starts):
            return EMPTY
        counts = stops - starts + 1
        closed &= bool(counts[0] == len(self.corners))
        line, step = ragged_range(counts)
        rows = starts[line] + step
        mesh = prisms(self.slab.profile, take(self.corners, rows), tuple(counts.tolist()), closed)

        # Each corner that has not moved on from the row before is welded to it.
        fresh = (take(self.lengths, rows - 1) > SHORTEST_EDGE) | (step == 0)[:, None]
        numbers = np.arange(fresh.size, dtype=np.int32).reshape(-1, 4)
        targets = np.maximum.accumulate(np.where(fresh, numbers, 0))
        if closed:
            targets = np.where(targets == targets[-1], targets[0], targets)
        crisp = (np.append(self.squared, False) & np.append(False, self.squared))[rows]
        return welded(mesh, targets.ravel(), crisp.repeat(4))
