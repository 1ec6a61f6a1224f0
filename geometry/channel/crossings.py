"""Mends faces that cut through each other, as they can where a tight bend also twists."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..numeric.stretches import covered, united
from ..numeric.tolerances import TINY
from ..numeric.vectors import Bools, Floats, Ints, cross, dot, norm, ragged_range, unit
from ..route.pinches import with_legs
from ..route.route import LONGEST_FOLD, Route
from .grids import Grid, stitching

MAX_ROUNDS = 40
TOUCH = 5e-4  # Faces that reach no further than this through each other only touch.
BATCH = 40  # Faces that are compared with their neighbours at once.


def untangled(
    grids: Sequence[Grid], route: Route, reach: float, broken: Sequence[tuple[float, float]]
) -> tuple[Sequence[Grid], Floats]:
    """The grids with no faces crossing at strained vertices, and (n, 2) stretches where some do.

    Of each two faces that cross, the shortest edge shrinks to its middle, until none are left. So
    the crease takes in the vertices that are in its way, and the mesh gets no hole. `reach` is the
    profile's, and no edge longer than that is given up. The `broken` stretches are past mending,
    and so are the legs of a tight bend where they run through each other with no strain.
    """
    is_strained = any(grid.strained is not None for grid in grids)
    if not (is_strained or (grids and route.tighter_than(reach))):
        return grids, np.empty((0, 2))
    sizes = [grid.positions.size // 3 for grid in grids]
    distances = np.concatenate([grid.distances.repeat(grid.positions.shape[1]) for grid in grids])
    suspect = np.concatenate([
        np.zeros(size, bool) if grid.strained is None else grid.strained.ravel()
        for grid, size in zip(grids, sizes, strict=True)
    ])  # fmt: skip
    is_whole = ~covered(distances, np.reshape(broken, (-1, 2)))
    suspect &= is_whole
    legs = _legs(route, distances[0], distances[-1], reach)
    points = np.concatenate([grid.positions.reshape(-1, 3) for grid in grids])
    searched = (suspect | _trespassing(points, distances, legs, route)) & is_whole
    if not searched.any():
        return grids, np.empty((0, 2))
    # Faces further along are left alone: they cross only where the route runs into itself.
    around = distances[suspect, None] + (-reach, reach)
    nearby = covered(distances, np.vstack([_in_laps(around, route), legs]))
    for rounds_left in reversed(range(MAX_ROUNDS)):
        mesh, targets, slivers = stitching(grids, route.closed)
        unwelded = mesh.topology.triangles
        unwelded = unwelded[nearby[unwelded].any(axis=1) & ~slivers]
        positions, triangles = mesh.positions.astype(float), targets[unwelded]
        pairs = _crossing_pairs(positions[triangles], searched[unwelded].any(axis=1))
        mendable = triangles[pairs[suspect[unwelded[pairs]].any(axis=(1, 2))]]
        edges = _shortest_edges(positions, mendable, reach)
        if not (len(edges) and rounds_left):
            break
        positions[edges.T] = positions[edges].mean(axis=1)
        moved = np.split(positions[targets], np.cumsum(sizes[:-1], dtype=int))
        grids = [
            replace(grid, positions=points.reshape(grid.positions.shape), pinched=True)
            for grid, points in zip(grids, moved, strict=True)
        ]
        searched, suspect = np.isin(targets, triangles[pairs]), np.isin(targets, mendable)
        nearby |= searched
    along = distances[unwelded[pairs.ravel()]]
    return grids, np.column_stack([along.min(axis=1), along.max(axis=1)])


def _legs(route: Route, first: float, last: float, reach: float) -> Floats:
    """(n, 2): each bend tighter than `reach` between these distances, with its legs."""
    steps = np.column_stack(route.steps_tighter_than(reach))
    if not route.closed:
        steps = steps[(steps[:, 1] >= first) & (steps[:, 0] <= last)]
    return _in_laps(with_legs(route, united(steps), reach, LONGEST_FOLD * reach), route)


def _in_laps(stretches: Floats, route: Route) -> Floats:
    """Round a closed route, with the same stretches a lap before and a lap after."""
    laps = (-route.length, 0.0, route.length) if route.closed else (0.0,)
    return np.concatenate([stretches + lap for lap in laps])


def _trespassing(points: Floats, distances: Floats, legs: Floats, route: Route) -> Bools:
    """Which points of one leg lie on the other's side of a plane between the two.

    Faces that keep to their own sides cannot cross. The plane passes through the middle of the
    bend, square to the line between the legs' far ends.
    """
    middles = legs.mean(axis=1)
    starts, apexes, ends = (route.frames(at).origin for at in (legs[:, 0], middles, legs[:, 1]))
    firsts, stops = distances.searchsorted(legs.T)
    bend, place = ragged_range(stops - firsts)
    inside = firsts[bend] + place
    beyond = dot(points[inside] - apexes[bend], unit(ends - starts)[bend])
    trespassing = np.zeros(len(points), bool)
    trespassing[inside[np.where(distances[inside] < middles[bend], beyond, -beyond) > TOUCH]] = True
    return trespassing


def _crossing_pairs(corners: Floats, suspect: Bools) -> Ints:
    """(n, 2): among triangles (triangles, 3, 3), each suspect and one that it cuts through.

    Two triangles cross if each has corners on both sides of the other's plane, and the two
    segments that they then cut from the line common to both planes overlap.
    """
    a, b, c = corners.swapaxes(0, 1)
    normals = unit(cross(b - a, c - a))
    levels = dot(a, normals)
    lows, highs = np.array([a.T, b.T, c.T]).min(axis=0), np.array([a.T, b.T, c.T]).max(axis=0)
    (suspects,) = suspect.nonzero()
    # Faces come in order of travel, so a box round each block of them rules most out at once.
    blocks = np.arange(0, len(corners), BATCH)
    block_lows, block_highs = (
        np.minimum.reduceat(lows, blocks, 1),
        np.maximum.reduceat(highs, blocks, 1),
    )
    found, is_pending = [np.empty((0, 2), int)], np.ones(len(corners), bool)
    for start in range(0, len(suspects), BATCH):
        batch = suspects[start : start + BATCH]
        low, high = lows[:, batch].min(axis=1)[:, None], highs[:, batch].max(axis=1)[:, None]
        firsts = blocks[((block_lows <= high) & (block_highs >= low)).all(axis=0)]
        near = (firsts[:, None] + np.arange(BATCH)).ravel()
        near = near[near < len(corners)]
        near = near[
            is_pending[near] & ((lows[:, near] <= high) & (highs[:, near] >= low)).all(axis=0)
        ]
        is_pending[batch] = False  # Its pairs with later batches are found now.
        near = near[_in_slab_of(corners[batch], corners[near])]
        cut = _straddles(
            normals[batch] @ corners[near].transpose(1, 2, 0).copy() - levels[batch, None]
        )
        cut &= _straddles(corners[batch].swapaxes(0, 1) @ normals[near].T - levels[near])
        cut &= (lows.take(batch, 1)[..., None] <= highs.take(near, 1)[:, None]).all(axis=0)
        cut &= (highs.take(batch, 1)[..., None] >= lows.take(near, 1)[:, None]).all(axis=0)
        rows, columns = cut.nonzero()
        found.append(np.column_stack([batch[rows], near[columns]]))
    pairs = np.concatenate(found)
    one, other = pairs.T
    line = unit(cross(normals[one], normals[other]))
    starts, ends = zip(
        *(
            _segments(corners[cut].swapaxes(0, 1), normals[plane], levels[plane], line)
            for cut, plane in ((one, other), (other, one))
        ),
        strict=True,
    )
    crossing: Ints = pairs[np.minimum(*ends) - np.maximum(*starts) > TOUCH]
    return crossing


def _in_slab_of(batch: Floats, others: Floats) -> Bools:
    """Which `others` reach between two planes that enclose the `batch`, where it is thinnest.

    Rows that are close together make a thin batch, whose bounding box rules out too little.
    """
    points = batch.reshape(-1, 3)
    spokes = points - points.mean(axis=0)
    thinnest = np.linalg.eigh(spokes.T @ spokes)[1][:, 0]
    own, heights = points @ thinnest, (others.reshape(-1, 3) @ thinnest).reshape(-1, 3).T.copy()
    reaching: Bools = (heights <= own.max()).any(axis=0) & (heights >= own.min()).any(axis=0)
    return reaching


def _straddles(heights: Floats) -> Bools:
    """Whether three corners, (3, ...) high above a plane, lie on both sides of it."""
    straddles: Bools = (heights < -TOUCH).any(axis=0) & (heights > TOUCH).any(axis=0)
    return straddles


def _segments(
    corners: Floats, normal: Floats, level: Floats, line: Floats
) -> tuple[Floats, Floats]:
    """From where to where along `line` each triangle, (3, n, 3), passes through its plane."""
    heights, along = dot(corners, normal) - level, dot(corners, line)
    next_heights, next_along = np.roll(heights, -1, axis=0), np.roll(along, -1, axis=0)
    passes = (heights > 0) != (next_heights > 0)
    meets = along + (next_along - along) * heights / (heights - next_heights + TINY)
    return np.where(passes, meets, np.inf).min(axis=0), np.where(passes, meets, -np.inf).max(axis=0)


def _shortest_edges(positions: Floats, pairs: Ints, longest: float) -> Ints:
    """(n, 2): the shortest edge of each pair of triangles, leaving out any that meets a shorter."""
    edges = np.stack([pairs, np.roll(pairs, -1, axis=2)], axis=-1).reshape(-1, 6, 2)
    lengths = norm(positions[edges[..., 0]] - positions[edges[..., 1]])
    edges, lengths = edges[np.arange(len(edges)), lengths.argmin(axis=1)], lengths.min(axis=1)
    chosen, taken = [], set[int]()
    for length, edge in sorted(zip(lengths.tolist(), edges.tolist(), strict=True)):
        if length < longest and taken.isdisjoint(edge):
            chosen.append(edge)
            taken.update(edge)
    return np.array(chosen, int)
