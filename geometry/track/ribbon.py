"""One slab's rows after squaring, when its edges may stand still or even cross."""

import numpy as np

from ..mesh.arrays import EMPTY, Mesh
from ..numeric.vectors import Bools, Floats, Ints, cross, dot, norm, ragged_range, runs, take, unit
from .lofts import SHORTEST_EDGE, closed_up, loft, unsheared
from .prisms import BOTTOM, LEFT, RIGHT, TOP, TOP_LEFT, TOP_RIGHT, diagonal_rows, volumes
from .slabs import Slab

_NO_AREA = 1e-6
_MITRE = np.cos(np.radians(12))  # Rows that turn less are the steps of a round bend.


class Ribbon:
    """The corners of a slab in every row. A band is the part from one row to the next."""

    def __init__(self, slab: Slab, corners: Floats, squared: Bools) -> None:
        self.slab, self.corners = slab, corners  # (rows, 4, 3)
        self.squared = squared  # (bands,), like the flags below
        self.edges = corners[1:] - corners[:-1]
        self.lengths = norm(self.edges)
        self.moves = (self.lengths > SHORTEST_EDGE).any(axis=1)
        self.sound, self.inverted = np.ones(len(squared), bool), np.zeros(len(squared), bool)
        if len(bands := (squared & self.moves).nonzero()[0]):
            self._check(bands)

    def _check(self, bands: Ints) -> None:
        """A band is sound if a diagonal cuts its faces into upright triangles, round a volume."""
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
        is_folded = worst < -SHORTEST_EDGE * self.slab.width
        self.inverted[bands] = has_width & (is_folded | (has_area & (volumes(rows) < 0)))
        self.sound[bands] = has_width & has_area & ~self.inverted[bands]

    @property
    def band_lengths(self) -> Floats:
        """(bands,): the mean of each one's four edges."""
        return self.lengths.mean(axis=1)

    def prisms(
        self, closed: bool, along: Floats, *, only_pads: bool = False, faceted: bool = False
    ) -> Mesh:
        """A prism for each run of sound bands that has any length, with V `along` its rows.

        A pad is a run of squared bands. If they are `faceted`, every row has sharp edges.
        """
        starts, stops = runs(self.sound & self.squared if only_pads else self.sound)
        moved = np.append(0, self.moves.cumsum())
        starts, stops = (ends[moved[stops] > moved[starts]] for ends in (starts, stops))
        if not len(starts):
            return EMPTY
        closed &= bool(stops[0] - starts[0] == len(self.squared))
        line, step = ragged_range(stops - starts + 1)
        rows = starts[line] + step
        # Of the rows that squaring has moved to one place, the last stands for all.
        still = ~self.lengths.any(axis=1)
        kept = (rows == stops[line]) | ~np.append(still, False)[rows]
        rows, line = rows[kept], line[kept]
        is_corner = np.append(False, self.squared & (still | np.append(self.squared[1:], False)))
        corners, along, is_corner = take(self.corners, rows), along[rows], is_corner[rows]
        is_slanted = np.append(self._is_mitred(), False)[rows]
        if self.slab.is_shaped_solid:
            is_warped, diagonals = diagonal_rows(corners, self.slab.height > self.slab.width)
            (bands,) = (is_warped & (line[1:] == line[:-1])).nonzero()
            is_slanted[bands] = True
            corners = np.insert(corners, bands + 1, diagonals[bands], axis=0)
            along = np.insert(along, bands + 1, (along[bands] + along[bands + 1]) / 2)
            rows, line, is_slanted, is_corner = (
                np.insert(each, bands + 1, each[bands])
                for each in (rows, line, is_slanted, is_corner)
            )
        lines = tuple(np.bincount(line).tolist())
        mesh = loft(self.slab.profile, self.slab.filled(corners), lines, closed, along)
        if is_slanted.any():
            ways = unit(self.edges.sum(axis=1)).take(rows, axis=0, mode="clip")
            ways *= is_slanted[:, None] / self.slab.texture_size
            mesh = unsheared(mesh, corners.mean(axis=1), ways)
        return closed_up(mesh, is_corner[:, None] | faceted)

    def _is_mitred(self) -> Bools:
        """(bands,): whether each ends in a mitre."""
        ribs = unit(self.corners[:, TOP_RIGHT] - self.corners[:, TOP_LEFT])
        return self.squared & (dot(ribs[1:], ribs[:-1]) < _MITRE)
