"""Track that runs through track, at a height that is neither a level crossing nor clear of it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..numeric.vectors import Floats, Ints, dot, norm, running_total, runs, unit
from ..problems import Level, Problem
from ..track.footprints import Footprints, overlapping_pairs
from ..track.model import TrackModel
from ..track.slabs import slabs_of
from ..track.underpass import LOOP

LEVEL = 0.05  # Routes that come this close in height cross on the level.


class Bed(NamedTuple):
    """One route's track as a chain of boxes, each with the route's point, distance and turning."""

    boxes: Footprints
    points: Floats
    distances: Floats
    turned: Floats  # Radians since the start, whichever way.
    lap: float  # What a closed route turns in all; infinite for an open one.

    def transformed(self, matrix: Floats) -> "Bed":
        linear, shift = matrix[:3, :3], matrix[:3, 3]
        axes = self.boxes.axes @ linear.T
        centres, halves = self.boxes.centres @ linear.T + shift, self.boxes.halves * norm(axes)
        boxes = Footprints(centres, unit(axes), halves)
        return self._replace(boxes=boxes, points=self.points @ linear.T + shift)


def beds_of(model: TrackModel) -> dict[int, Bed]:
    """By route, for those that have strips."""
    beds = {}
    for number, route in enumerate(model.routes):
        if slabs := slabs_of(model.spec, number == 0):
            boxes = Footprints.along(route, slabs)
            distances = (np.arange(len(boxes.centres)) + 0.5) * route.length / len(boxes.centres)
            nodes = route.node_distances
            turned = running_total(np.abs(np.diff(route.turned(nodes)[0])))
            lap = turned[-1] if route.closed else np.inf
            points = route.frames(distances).origin
            beds[number] = Bed(boxes, points, distances, np.interp(distances, nodes, turned), lap)
    return beds


def track_problems(beds: dict[int, Bed], others: Sequence[tuple[str, Bed]]) -> list[Problem]:
    """`others` are the other tracks' beds, by name, in this one's space."""
    named = [*(("itself", bed) for bed in beds.values()), *others]
    lows, highs = np.array([_bounds(bed) for _, bed in named]).reshape(-1, 2, 3).swapaxes(0, 1)
    problems = []
    for index, (number, bed) in enumerate(beds.items()):
        near = ((lows < highs[index]) & (highs > lows[index])).all(axis=1)
        near[index + 1 : len(beds)] = False  # Each pair of its own routes is told once.
        for name, other in (named[each] for each in near.nonzero()[0]):
            for stretch, height in _collisions(bed, other):
                side = "above" if height > 0 else "below"
                cause = f"The track runs through {name}, {abs(height):.2f} {side} the other route."
                fix = "Bring the two to one height, or move them apart."
                problems.append(Problem(Level.WARNING, cause, fix, stretch, number))
    return problems


def _bounds(bed: Bed) -> tuple[Floats, Floats]:
    margin = norm(bed.boxes.halves).max()
    return bed.boxes.centres.min(axis=0) - margin, bed.boxes.centres.max(axis=0) + margin


def _collisions(bed: Bed, other: Bed) -> Iterator[tuple[tuple[float, float], float]]:
    """Each stretch that overlaps the other and never comes level with it, and its least height."""
    one, two = overlapping_pairs(bed.boxes, other.boxes)
    if other is bed:
        between = bed.turned[one] - bed.turned[two]
        later = (between > LOOP) & (between < bed.lap - LOOP)
        one, two = one[later], two[later]
    # Above the other route's plane, so that two routes on one slope are level.
    heights = dot(bed.points[one] - other.points[two], other.boxes.axes[two, 2])
    overlaps = np.bincount(one, minlength=len(bed.points)) > 0
    for first, stop in zip(*runs(overlaps), strict=True):
        inside: Ints = ((one >= first) & (one < stop)).nonzero()[0]
        low, high = heights[inside].min(), heights[inside].max()
        if low > LEVEL or high < -LEVEL:
            stretch = float(bed.distances[first]), float(bed.distances[stop - 1])
            yield stretch, float(low if low > 0 else high)
