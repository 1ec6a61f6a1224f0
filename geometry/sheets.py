"""Grids of channel vertices, and their welding into one triangle mesh."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .course import WELD
from .mesh import EMPTY, Mesh, Topology, shared_while_in_use
from .vectors import TINY, Floats, Ints, cross, dot, lowest_twins, norm

SLIVER = 1e-3  # A triangle lower than this has no direction to face.


@dataclass(frozen=True, eq=False)
class Sheet:
    positions: Floats  # (rows, points, 3)
    edges: Ints  # (facets, 2) points, counter-clockwise. The first and last are the floor.
    distances: Floats  # (rows,)
    pinched: bool = False  # Neighbouring vertices may coincide, as at a crease.


def stitch(sheets: Sequence[Sheet], *, closed: bool = False) -> Mesh:
    """Sheets come in order of travel. Where one ends on the next, they share vertices and edges."""
    if not sheets:
        return EMPTY
    if len(sheets) == 1 and not (closed or sheets[0].pinched):
        grid, edges = sheets[0].positions, tuple(map(tuple, sheets[0].edges.tolist()))
        return Mesh(grid, _grid_topology(len(grid), grid.shape[1], edges))
    positions = np.concatenate([sheet.positions.reshape(-1, 3) for sheet in sheets])
    grids, count = [], 0
    for sheet in sheets:
        rows, points, _ = sheet.positions.shape
        grids.append(np.arange(count, count + rows * points, dtype=np.int32).reshape(rows, points))
        count += rows * points
    quads = [_quads(grid, sheet.edges) for grid, sheet in zip(grids, sheets, strict=True)]

    twins = [
        _pinches(sheet, grid) for sheet, grid in zip(sheets, grids, strict=True) if sheet.pinched
    ]
    pinched = bool(twins)
    added: list[Ints] = []
    for one, other in pairwise([*range(len(sheets)), *[0] * closed]):
        leaving, entering = grids[one][-1], grids[other][0]
        apart = norm(positions[leaving, None] - positions[entering])
        near, far = (apart < WELD).nonzero()
        twins.append(np.array([leaving[near], entering[far]]))
        added += _split_at(quads[one][-1, :, 1], entering[apart.min(axis=0) >= WELD], positions)
        added += _split_at(quads[other][0, :, 0], leaving[apart.min(axis=1) >= WELD], positions)
    triangles = np.concatenate([*(each.reshape(-1, 3) for each in quads), *added])

    if twins:
        merging = np.concatenate(twins, axis=1)
        triangles = lowest_twins(count, merging).take(triangles)
        if pinched:
            triangles = _without_slivers(triangles, positions, merging)
        used = np.zeros(count, bool)
        used[triangles] = True
        positions = positions.compress(used, axis=0)
        triangles = (used.cumsum(dtype=np.int32) - 1).take(triangles)
    topology = _topology(len(positions), triangles.astype(np.int32, copy=False).tobytes())
    return Mesh(positions, topology)


@shared_while_in_use
def _topology(vertex_count: int, triangles: bytes) -> Topology:
    return Topology.from_faces(vertex_count, np.frombuffer(triangles, np.int32).reshape(-1, 3))


@shared_while_in_use
def _grid_topology(rows: int, points: int, edges: tuple[tuple[int, ...], ...]) -> Topology:
    grid = np.arange(rows * points, dtype=np.int32).reshape(rows, points)
    return Topology.from_faces(grid.size, _quads(grid, np.array(edges, np.int32)).reshape(-1, 3))


def _quads(grid: Ints, edges: Ints) -> Ints:
    """(rows - 1, facets, 2, 3). Each triangle begins with the edge that it has along a row."""
    width = grid.shape[1]
    corners = edges[:, (0, 1, 1, 1, 0, 0)] + np.array([0, 0, width, width, width, 0], np.int32)
    return (grid[:-1, :1] + corners.ravel()).reshape(len(grid) - 1, len(edges), 2, 3)


def _pinches(sheet: Sheet, grid: Ints) -> Ints:
    """(2, n) neighbouring vertices that coincide."""
    starts, ends = sheet.edges.T
    axes = sheet.positions.T
    along = norm((axes[..., 1:] - axes[..., :-1]).T) < WELD
    across = norm((axes.take(starts, axis=1) - axes.take(ends, axis=1)).T) < WELD
    return np.array([
        np.append(grid[:-1][along], grid[:, starts][across]),
        np.append(grid[1:][along], grid[:, ends][across]),
    ])  # fmt: skip


def _split_at(triangles: Ints, strays: Ints, positions: Floats) -> list[Ints]:
    """Splits, in place, triangles whose first edge passes through a stray; returns the new ones."""
    if not len(strays):
        return []
    starts = positions[triangles[:, :1]]
    edges, offsets = positions[triangles[:, 1:2]] - starts, positions[strays] - starts
    shares = dot(offsets, edges) / (dot(edges, edges) + TINY)
    on_edge = (norm(offsets - shares[..., None] * edges) < WELD) & (shares > 0) & (shares < 1)
    added = []
    for facet in on_edge.any(axis=1).nonzero()[0]:
        found = on_edge[facet]
        _, end, apex = triangles[facet]
        chain = [*strays[found][shares[facet, found].argsort()], end]
        triangles[facet, 1] = chain[0]
        added.append(np.array([(one, other, apex) for one, other in pairwise(chain)]))
    return added


def _without_slivers(triangles: Ints, positions: Floats, merged: Ints) -> Ints:
    touched = np.zeros(len(positions), bool)
    touched[merged] = True
    first, second, third = touched.take(triangles).T
    suspect = first | second | third
    a, b, c = positions[triangles[suspect].T]
    longest = np.maximum(np.maximum(norm(b - a), norm(c - a)), norm(c - b))
    suspect[suspect] = norm(cross(b - a, c - a)) <= SLIVER * longest
    return triangles.compress(~suspect, axis=0)
