"""Grids of channel vertices, and their stitching into one triangle mesh."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ..cache import shared_while_in_use
from ..mesh.arrays import EMPTY, Mesh, Topology
from ..mesh.weld import welded
from ..numeric.tolerances import WELD
from ..numeric.vectors import Bools, Floats, Ints, cross, lowest_twins, norm, onto_chords

SLIVER = 1e-3  # A triangle lower than this has no direction to face.

_Shape = tuple[int, int, tuple[tuple[int, int], ...]]  # A grid's rows, points and edges.
_Split = tuple[int, tuple[int, ...]]  # A triangle, and the vertices to put in its first edge.


@dataclass(frozen=True, eq=False)
class Grid:
    """A swept profile: a row of points at each distance, and a strip of quads for each edge."""

    positions: Floats  # (rows, points, 3)
    edges: Ints  # (facets, 2) points, counter-clockwise. The first and last are the floor.
    distances: Floats  # (rows,)
    pinched: bool = False  # Neighbouring vertices may coincide, as at a crease.
    strained: Bools | None = None  # (rows, points): those whose faces may cross others.


class Stitching(NamedTuple):
    """Grids as one mesh that still has all their vertices in order, and how to weld it."""

    mesh: Mesh
    targets: Ints  # (vertices,): the one that each merges into
    slivers: Bools  # (triangles,): those that the weld leaves with no area


def stitch(grids: Sequence[Grid], *, closed: bool = False) -> Mesh:
    """One mesh from grids in order of travel. Where one ends on the next, they share edges."""
    if not grids:
        return EMPTY
    if len(grids) == 1 and not (closed or grids[0].pinched):
        return Mesh(grids[0].positions, _topology((_shape(grids[0]),), ()))
    mesh, targets, slivers = stitching(grids, closed)
    return welded(mesh, targets, dropped=slivers)


def stitching(grids: Sequence[Grid], closed: bool) -> Stitching:
    """Finds the vertices that coincide: where one grid meets the next, and where one is pinched."""
    shapes = tuple(map(_shape, grids))
    positions = np.concatenate([grid.positions.reshape(-1, 3) for grid in grids])
    numbers = _vertex_numbers(shapes)
    starts = [0, *accumulate(2 * (rows - 1) * len(edges) for rows, _, edges in shapes)]
    twins, splits = [np.empty((2, 0), int)], []
    for one, other in pairwise([*range(len(grids)), *([0] if closed else [])]):
        leaving, entering = numbers[one][-1], numbers[other][0]
        meet = norm(positions[leaving, None] - positions[entering]) < WELD
        near, far = meet.nonzero()
        twins.append(np.array([leaving[near], entering[far]]))
        # A vertex with no twin may lie on an edge of the other row, which then has to take it in.
        last_edges, first_edges = np.fliplr(leaving[grids[one].edges]), entering[grids[other].edges]
        last_triangle = starts[one + 1] - 2 * len(last_edges) + 1
        splits += _splits(last_triangle, last_edges, entering[~meet.any(axis=0)], positions)
        splits += _splits(starts[other], first_edges, leaving[~meet.any(axis=1)], positions)

    mesh = Mesh(positions, _topology(shapes, tuple(splits)))
    if not any(grid.pinched for grid in grids):
        targets = lowest_twins(len(positions), np.hstack(twins))
        return Stitching(mesh, targets, np.zeros(mesh.topology.triangle_count, bool))
    is_pinched = np.repeat([grid.pinched for grid in grids], [each.size for each in numbers])
    ends = mesh.topology.edge_verts
    ends = ends[is_pinched.take(ends[:, 0]) | is_pinched.take(ends[:, 1])].T
    lengths = norm(np.subtract(*positions.take(ends, axis=0)))
    targets = lowest_twins(len(positions), np.hstack([*twins, ends[:, lengths < WELD]]))
    return Stitching(mesh, targets, _slivers(mesh, targets))


def _shape(grid: Grid) -> _Shape:
    rows, points, _ = grid.positions.shape
    return rows, points, tuple(map(tuple, grid.edges.tolist()))


def _vertex_numbers(shapes: Sequence[_Shape]) -> list[Ints]:
    """(rows, points) for each grid."""
    bounds = pairwise([0, *accumulate(rows * points for rows, points, _ in shapes)])
    return [
        np.arange(first, stop, dtype=np.int32).reshape(rows, points)
        for (first, stop), (rows, points, _) in zip(bounds, shapes, strict=True)
    ]


@shared_while_in_use
def _topology(shapes: tuple[_Shape, ...], splits: tuple[_Split, ...]) -> Topology:
    """Each quad is two triangles: the first begins with its back edge, the second its front."""
    numbers, quads = _vertex_numbers(shapes), []
    for vertices, (_, _, edges) in zip(numbers, shapes, strict=True):
        starts, ends = (vertices[:, points] for points in np.transpose(edges))
        back, front = (starts[:-1], ends[:-1], ends[1:]), (ends[1:], starts[1:], starts[:-1])
        quads.append(np.stack([*back, *front], axis=-1).reshape(-1, 3))
    triangles, fans = np.concatenate(quads), []
    for triangle, added in splits:
        _, end, apex = triangles[triangle]
        triangles[triangle, 1] = added[0]
        fans += [(one, other, apex) for one, other in pairwise([*added, end])]
    count = sum(each.size for each in numbers)
    return Topology.from_faces(count, np.vstack([triangles, *fans]))


def _splits(first: int, edges: Ints, loose: Ints, positions: Floats) -> list[_Split]:
    """The `loose` vertices on a row's `edges`, which begin every second triangle from `first`."""
    if not len(loose):
        return []
    starts = positions[edges[:, :1]]
    chords, offsets = positions[edges[:, 1:]] - starts, positions[loose] - starts
    shares, gaps = onto_chords(offsets, chords)
    on_edge = (gaps < WELD) & (shares > 0) & (shares < 1)
    return [
        (first + 2 * facet, tuple(loose[found][shares[facet, found].argsort()].tolist()))
        for facet, found in enumerate(on_edge)
        if found.any()
    ]


def _slivers(mesh: Mesh, targets: Ints) -> Bools:
    """Only a triangle at a weld can be one. Its height is twice its area over its longest side."""
    triangles, at_weld = mesh.topology.triangles, (np.bincount(targets) > 1).take(targets)
    slivers: Bools = np.logical_or.reduce(at_weld.take(triangles.T))
    a, b, c = mesh.positions[targets[triangles[slivers]].T].astype(float)
    longest = np.max([norm(b - a), norm(c - a), norm(c - b)], axis=0)
    slivers[slivers.nonzero()] = norm(cross(b - a, c - a)) <= SLIVER * longest
    return slivers
