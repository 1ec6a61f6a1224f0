"""Skins rows of points that are already placed, for an outline of any shape."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from ..cache import shared_while_in_use
from ..mesh.arrays import Mesh, Topology
from ..mesh.weld import welded
from ..numeric.vectors import Bools, Complexes, Floats, Ints, as_pairs, norm
from .tiling import tiles_around

SHORTEST_EDGE = 0.002  # Corners closer than this along an edge are one.


@dataclass(frozen=True)
class Outline:
    """A cross-section of one or more lines, each open or closed."""

    points: tuple[complex, ...]  # X + iZ
    edges: tuple[tuple[int, int], ...]  # In order along each line, with the solid on their left.
    caps: tuple[tuple[int, int, int], ...]  # Counter-clockwise triangles that fill the solid.
    crisp: tuple[bool, ...]  # For each point, whether it is shaded as a corner.

    @cached_property
    def _hash(self) -> int:
        return hash(self.points)

    def __hash__(self) -> int:
        return self._hash  # It is part of many keys, and may be long.


@dataclass(frozen=True, eq=False, kw_only=True)
class _Loft(Topology):
    """Faces run band by band, then the caps. A cap's triangle is a quad with a corner twice."""

    corner_rows: Ints  # (corners,)
    corner_slots: Ints  # (corners of the bands,): twice its edge, and 1 more at that edge's end.


def loft(
    outline: Outline,
    rows: Floats,
    counts: tuple[int, ...],
    closed: bool,
    tiles: tuple[Complexes, Floats],
) -> Mesh:
    """Lines of `counts` rows, (rows, points, 3), which are still to be `closed_up`.

    `tiles` has the points as the texture sees them, (rows or 1, points), and each row's V.
    """
    topology = _skin(outline, counts, closed)
    return Mesh(rows, topology, _uvs(topology, outline, *tiles))


def closed_up(mesh: Mesh, counts: tuple[int, ...], closed: bool, crisp: Bools) -> Mesh:
    """Welds each vertex that has not moved on from the row before, and a closed line's last row.

    A row gets a sharp edge between any two points that are `crisp`, (rows, points or 1).
    """
    rows = np.reshape(cast(Floats, mesh.position_source), (sum(counts), -1, 3))
    moved = np.ones(rows.shape[:2], bool)
    moved[1:] = norm(rows[1:] - rows[:-1]) > SHORTEST_EDGE
    moved[np.cumsum(counts[:-1], dtype=int)] = True
    numbers = np.arange(moved.size, dtype=np.int32).reshape(moved.shape)
    targets = np.maximum.accumulate(np.where(moved, numbers, 0))
    if closed:
        targets = np.where(targets == targets[-1], targets[0], targets)
    one, other = mesh.topology.edge_verts.T
    flags, size = np.broadcast_to(crisp, moved.shape).ravel(), moved.shape[1]
    return welded(mesh, targets.ravel(), flags[one] & flags[other] & (one // size == other // size))


def _uvs(topology: _Loft, outline: Outline, places: Complexes, along: Floats) -> Floats:
    of_bands = len(topology.corner_slots)
    rows = topology.corner_rows if len(places) > 1 else np.zeros_like(topology.corner_rows)
    around = tiles_around(places, np.array(outline.edges)).reshape(len(places), -1)
    uvs = np.empty((len(rows), 2), np.float32)
    uvs[:of_bands, 0] = around[rows[:of_bands], topology.corner_slots]
    uvs[:of_bands, 1] = along[topology.corner_rows[:of_bands]]
    points = topology.corner_verts[of_bands:] % len(outline.points)
    uvs[of_bands:] = as_pairs(places[rows[of_bands:], points])
    uvs[(of_bands + len(uvs)) // 2 :, 0] *= -1  # An end is seen from the other side.
    return uvs


@shared_while_in_use
def _skin(outline: Outline, counts: tuple[int, ...], closed: bool) -> _Loft:
    size, edges, lasts = len(outline.points), np.array(outline.edges), np.cumsum(counts) - 1
    bands = np.delete(np.arange(sum(counts)), lasts)
    # Opposite faces start at opposite corners, so that they split along the same diagonal and a
    # thin sheet that twists never cuts through itself.
    chords = np.diff(np.array(outline.points)[edges])
    order = (np.arange(4) - (chords.real + chords.imag < 0)) % 4
    is_far, at_end = np.array([(0, 1, 1, 0), (0, 0, 1, 1)])[:, order]
    slots = 2 * np.arange(len(edges))[:, None] + at_end
    faces = [(bands[:, None, None] + is_far) * size + edges.ravel()[slots]]

    cap_rows = np.array([lasts + 1 - counts, lasts])[:, : 0 if closed else None]
    caps = np.array(outline.caps, int).reshape(-1, 3)
    for rows, corners in zip(cap_rows, ((0, 1, 2, 2), (2, 1, 0, 0)), strict=True):
        faces.append(rows[:, None, None] * size + caps[:, corners])
    plain = Topology.from_faces(sum(counts) * size, np.vstack([f.reshape(-1, 4) for f in faces]))
    row, point = np.divmod(plain.edge_verts.T, size)
    sharp = np.where(row[0] == row[1], np.isin(row[0], cap_rows), np.array(outline.crisp)[point[0]])
    return _Loft(
        **vars(replace(plain, sharp_edges=sharp)),
        corner_rows=plain.corner_verts // size,
        corner_slots=np.tile(slots.ravel(), len(bands)),
    )
