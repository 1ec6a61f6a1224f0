"""Grids of channel vertices, and their welding into one triangle mesh."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ..mesh.arrays import EMPTY, Mesh, Topology, shared_while_in_use
from ..numeric.tolerances import TINY, WELD
from ..numeric.vectors import Floats, Ints, cross, dot, in_use, lowest_twins, norm

SLIVER = 1e-3  # A triangle lower than this has no direction to face.


@dataclass(frozen=True, eq=False)
class Grid:
    positions: Floats  # (rows, points, 3)
    edges: Ints  # (facets, 2) points, counter-clockwise. The first and last are the floor.
    distances: Floats  # (rows,)
    pinched: bool = False  # Neighbouring vertices may coincide, as at a crease.


class _Pattern(NamedTuple):
    """All that a stitched mesh's triangles depend on, which most steps of a drag leave alone."""

    grids: tuple[tuple[int, int, bytes], ...]  # Each sheet's rows, points and int32 edges.
    twins: bytes = b""  # (2, n) int32 vertices that coincide
    splits: tuple[tuple[int, ...], ...] = ()  # A triangle, then the vertices on its first edge.

    @property
    def vertex_count(self) -> int:
        return sum(rows * points for rows, points, _ in self.grids)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Stitched(Topology):
    vertices: Ints  # Those of the sheets that are left.


def stitch(sheets: Sequence[Grid], *, closed: bool = False) -> Mesh:
    """Sheets come in order of travel. Where one ends on the next, they share vertices and edges."""
    if not sheets:
        return EMPTY
    shapes = tuple(
        (len(s.positions), s.positions.shape[1], s.edges.astype(np.int32).tobytes()) for s in sheets
    )
    if len(sheets) == 1 and not (closed or sheets[0].pinched):
        return Mesh(sheets[0].positions, _topology(_Pattern(shapes), b""))
    positions = np.concatenate([sheet.positions.reshape(-1, 3) for sheet in sheets])
    grids = _grids(shapes)
    twins = [_pinches(s, grid) for s, grid in zip(sheets, grids, strict=True) if s.pinched]
    pinched = bool(twins)

    # Each quad is two triangles: one with an edge along its first row, and one along its last.
    bounds = [0, *accumulate(2 * (len(s.positions) - 1) * len(s.edges) for s in sheets)]
    splits: list[tuple[int, ...]] = []
    for one, other in pairwise([*range(len(sheets)), *[0] * closed]):
        leaving, entering = grids[one][-1], grids[other][0]
        meet = norm(positions[leaving, None] - positions[entering]) < WELD
        near, far = meet.nonzero()
        twins.append(np.array([leaving[near], entering[far]]))
        last_edges, first_edges = leaving[sheets[one].edges[:, ::-1]], entering[sheets[other].edges]
        last_row = bounds[one + 1] - 2 * len(last_edges) + 1
        splits += _splits(last_row, last_edges, entering[~meet.any(axis=0)], positions)
        splits += _splits(bounds[other], first_edges, leaving[~meet.any(axis=1)], positions)

    merging = np.concatenate(twins, axis=1, dtype=np.int32)
    pattern = _Pattern(shapes, merging.tobytes(), tuple(splits))
    slivers = _slivers(_triangles(pattern), positions, merging).tobytes() if pinched else b""
    topology = _topology(pattern, slivers)
    return Mesh(positions.take(topology.vertices, axis=0), topology)


@shared_while_in_use
def _topology(pattern: _Pattern, slivers: bytes) -> _Stitched:
    triangles = _triangles(pattern)
    if slivers:
        triangles = np.delete(triangles, np.frombuffer(slivers, np.intp), axis=0)
    if pattern.twins:
        vertices, numbers = in_use(triangles, pattern.vertex_count)
        triangles = numbers.take(triangles)
    else:
        vertices = np.arange(pattern.vertex_count)
    return _Stitched(**vars(Topology.from_faces(len(vertices), triangles)), vertices=vertices)


@lru_cache(maxsize=1)
def _triangles(pattern: _Pattern) -> Ints:
    grids = _grids(pattern.grids)
    triangles = np.concatenate([
        _quads(grid, np.frombuffer(edges, np.int32).reshape(-1, 2)).reshape(-1, 3)
        for grid, (_, _, edges) in zip(grids, pattern.grids, strict=True)
    ])  # fmt: skip
    added = []
    for triangle, *strays in pattern.splits:
        _, end, apex = triangles[triangle]
        triangles[triangle, 1] = strays[0]
        added += [(one, other, apex) for one, other in pairwise([*strays, end])]
    if added:
        triangles = np.concatenate([triangles, added], dtype=np.int32)
    if not pattern.twins:
        return triangles
    twins = np.frombuffer(pattern.twins, np.int32).reshape(2, -1)
    return lowest_twins(pattern.vertex_count, twins).take(triangles)


def _grids(shapes: Sequence[tuple[int, int, bytes]]) -> list[Ints]:
    """The numbers of each sheet's vertices."""
    bounds = pairwise([0, *accumulate(rows * points for rows, points, _ in shapes)])
    return [
        np.arange(first, stop, dtype=np.int32).reshape(rows, points)
        for (first, stop), (rows, points, _) in zip(bounds, shapes, strict=True)
    ]


def _quads(grid: Ints, edges: Ints) -> Ints:
    """(rows - 1, facets, 2, 3). Each triangle begins with the edge that it has along a row."""
    width = grid.shape[1]
    corners = edges[:, (0, 1, 1, 1, 0, 0)] + np.array([0, 0, width, width, width, 0], np.int32)
    return (grid[:-1, :1] + corners.ravel()).reshape(len(grid) - 1, len(edges), 2, 3)


def _pinches(sheet: Grid, grid: Ints) -> Ints:
    """(2, n) neighbouring vertices that coincide."""
    starts, ends = sheet.edges.T
    axes = sheet.positions.T
    along = norm((axes[..., 1:] - axes[..., :-1]).T) < WELD
    across = norm((axes.take(starts, axis=1) - axes.take(ends, axis=1)).T) < WELD
    return np.array([
        np.append(grid[:-1][along], grid[:, starts][across]),
        np.append(grid[1:][along], grid[:, ends][across]),
    ])  # fmt: skip


def _splits(first: int, edges: Ints, strays: Ints, positions: Floats) -> list[tuple[int, ...]]:
    """The strays on each of a row's `edges`, which every other triangle from `first` has."""
    if not len(strays):
        return []
    starts = positions[edges[:, :1]]
    chords, offsets = positions[edges[:, 1:]] - starts, positions[strays] - starts
    shares = dot(offsets, chords) / (dot(chords, chords) + TINY)
    on_edge = (norm(offsets - shares[..., None] * chords) < WELD) & (shares > 0) & (shares < 1)
    return [
        (first + 2 * facet, *strays[found][shares[facet, found].argsort()].tolist())
        for facet, found in enumerate(on_edge)
        if found.any()
    ]


def _slivers(triangles: Ints, positions: Floats, merged: Ints) -> Ints:
    touched = np.zeros(len(positions), bool)
    touched[merged] = True
    first, second, third = touched.take(triangles).T
    (suspects,) = (first | second | third).nonzero()
    a, b, c = positions[triangles[suspects].T]
    longest = np.maximum(np.maximum(norm(b - a), norm(c - a)), norm(c - b))
    return suspects[norm(cross(b - a, c - a)) <= SLIVER * longest]
