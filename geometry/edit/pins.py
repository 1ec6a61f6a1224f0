"""Finds a curve's knots, and the places between them, again after an edit.

Blender's knots have no identity, so they are known by their order and by where they lie.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..numeric.tolerances import SAME_PLACE
from ..numeric.vectors import Bools, Floats, Ints, running_total
from ..route.route import Route
from ..route.spline import Spline

GONE = -1


class Snapshot(NamedTuple):
    """A curve at one moment. Distances are along its first route."""

    points: Floats  # (n, 3): the knots of all its splines.
    knots: Floats  # (n,): their distances as drawn, or NaN on another spline.
    distances: Floats  # (m,), from 0 to the route's length,
    drawn: Floats  # (m,): and what those would be if no corner were rounded.
    closed: bool

    def __bytes__(self) -> bytes:
        head = (len(self.points), self.closed)
        return np.concatenate([head, self.points.ravel(), *self[1:-1]]).tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Snapshot":
        """The snapshot that `bytes` was taken of."""
        numbers = np.frombuffer(data)
        count, closed = int(numbers[0]), bool(numbers[1])
        points, knots, table = np.split(numbers[2:], (3 * count, 4 * count))
        distances, drawn = table.reshape(2, -1)
        return cls(points.reshape(-1, 3), knots, distances, drawn, closed)


def snapshot(splines: Sequence[Spline], first: int, route: Route) -> Snapshot:
    """The `route` is that of spline number `first`."""
    knots = [np.full(len(spline.points), np.nan) for spline in splines]
    knots[first] = np.interp(route.knot_distances, *route.as_drawn)
    return Snapshot(all_points(splines), np.concatenate(knots), *route.as_drawn, route.closed)


def all_points(splines: Sequence[Spline]) -> Floats:
    """The knots of one spline after another."""
    return np.concatenate([np.empty((0, 3)), *(spline.points for spline in splines)])


def match_knots(before: Floats, after: Floats) -> Ints:
    """For each earlier knot, its number now, or `GONE`."""
    if len(before) == len(after) and not _is_reordered(before, after):
        return np.arange(len(before))
    old, new = ([tuple(point) for point in points.tolist()] for points in (before, after))
    matches, taken = np.full(len(old), GONE), set()
    # A neighbour tells a knot from the twin that extruding puts on top of it.
    for side in (1, -1, 0):
        keys = _with_neighbours(new, side)
        numbers = {keys[n]: n for n in reversed(range(len(new))) if n not in taken}
        for number, key in enumerate(_with_neighbours(old, side)):
            if matches[number] == GONE and key in numbers:
                matches[number] = found = numbers.pop(key)
                taken.add(found)
    # Between two knots that stayed, as many knots as before are the same ones, moved.
    stayed = [(number, match) for number, match in enumerate(matches) if match != GONE]
    for (a, new_a), (b, new_b) in pairwise([(-1, -1), *stayed, (len(old), len(new))]):
        if b - a == new_b - new_a and taken.isdisjoint(range(new_a + 1, new_b)):
            matches[a + 1 : b] = range(new_a + 1, new_b)
    return matches


def _is_reordered(before: Floats, after: Floats) -> bool:
    """Whether knots have taken one another's places, other than by all shifting alike."""
    moved = (before != after).any(axis=1)
    if np.count_nonzero(moved) < 2 or np.ptp((after - before)[moved], axis=0).max() < SAME_PLACE:
        return False
    return not set(map(tuple, before[moved].tolist())).isdisjoint(map(tuple, after[moved].tolist()))


def _with_neighbours(points: list[tuple[float, ...]], side: int) -> list[object]:
    return list(zip(points, points[side:] + points[:side], strict=True))


def carried(
    before: Snapshot, after: Snapshot, matches: Ints, distances: Floats, from_end: Bools
) -> Floats:
    """Where places lie now. Each keeps its share of the way from one surviving knot to the next.

    Outside those it keeps its length from the nearest, and may so come to lie off the route.
    """
    old, new = _fixed_points(before, after, matches)
    if not len(old):
        return distances
    old_lap, new_lap = before.drawn[-1], after.drawn[-1]
    falls = np.diff(new, append=new[0] if before.closed else new[-1]) < -SAME_PLACE
    if np.count_nonzero(falls) > before.closed:
        return distances  # The knots run the other way, and the rail has turned round with them.
    if before.closed:
        new = new + new_lap * running_total(falls.astype(float))[:-1]
        old = np.concatenate([old[-1:] - old_lap, old, old[:1] + old_lap])
        new = np.concatenate([new[-1:] - new_lap, new, new[:1] + new_lap])
    along = np.where(from_end, before.distances[-1] - distances, distances)
    drawn = _mapped(_mapped(along, before.distances, before.drawn), old, new)
    if before.closed:
        wraps = (distances <= before.distances[-1]) & ((drawn < 0) | (drawn > new_lap))
        drawn[wraps] %= new_lap
    along = _mapped(drawn, after.drawn, after.distances)
    return np.where(from_end, after.distances[-1] - along, along)


def _fixed_points(before: Snapshot, after: Snapshot, matches: Ints) -> tuple[Floats, Floats]:
    """The distances, then and now, of the knots that places keep to."""
    (numbers,) = ((matches != GONE) & ~np.isnan(before.knots + after.knots[matches])).nonzero()
    if len(numbers) > 1 and not before.closed:
        # An end that moves while its neighbour stays makes the rail longer, and stretches nothing.
        stays = (before.points[numbers] == after.points[matches[numbers]]).all(axis=1)
        numbers = numbers[int(stays[1] > stays[0]) : len(numbers) - int(stays[-2] > stays[-1])]
    return before.knots[numbers], after.knots[matches[numbers]]


def _mapped(values: Floats, sources: Floats, targets: Floats) -> Floats:
    """As `np.interp`, but running on at a slope of 1 past both ends."""
    return values + np.interp(values, sources, targets - sources)
