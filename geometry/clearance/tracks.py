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

SAME_HEIGHT = 0.05  # Routes that come this close in height cross on the level.


class BoxChain(NamedTuple):
    """One route's track as a chain of boxes, each with the route's point, distance and turning."""

    boxes: Footprints
    points: Floats
    distances: Floats
    turned: Floats  # Radians since the start, whichever way.
    lap_turn: float  # What a closed route turns in all; infinite for an open one.

    def transformed(self, matrix: Floats) -> "BoxChain":
        linear, shift = matrix[:3, :3], matrix[:3, 3]
        axes = self.boxes.axes @ linear.T
        centres, halves = self.boxes.centres @ linear.T + shift, self.boxes.halves * norm(axes)
        boxes = Footprints(centres, unit(axes), halves)
        return self._replace(boxes=boxes, points=self.points @ linear.T + shift)


def chains_of(model: TrackModel) -> dict[int, BoxChain]:
    """By route, for those that have strips."""
    chains = {}
    for number, route in enumerate(model.routes):
        if slabs := slabs_of(model.spec, number == 0):
            boxes = Footprints.along(route, slabs)
            distances = (np.arange(len(boxes.centres)) + 0.5) * route.length / len(boxes.centres)
            nodes = route.node_distances
            bent, _ = route.turned(nodes)
            turned = running_total(np.abs(np.diff(bent)))
            lap_turn = turned[-1] if route.closed else np.inf
            points = route.frames(distances).origin
            chains[number] = BoxChain(
                boxes, points, distances, np.interp(distances, nodes, turned), lap_turn
            )
    return chains


def track_problems(
    chains: dict[int, BoxChain], others: Sequence[tuple[str, BoxChain]]
) -> list[Problem]:
    """`others` are the other tracks' chains, by name, in this one's space."""
    named = [*(("itself", chain) for chain in chains.values()), *others]
    lows, highs = np.array([_bounds(chain) for _, chain in named]).reshape(-1, 2, 3).swapaxes(0, 1)
    problems = []
    for index, (number, chain) in enumerate(chains.items()):
        near = ((lows < highs[index]) & (highs > lows[index])).all(axis=1)
        near[index + 1 : len(chains)] = False  # Each pair of its own routes is told once.
        for name, other in (named[each] for each in near.nonzero()[0]):
            for stretch, height in _collisions(chain, other):
                side = "above" if height > 0 else "below"
                cause = f"The track runs through {name}, {abs(height):.2f} {side} the other route."
                fix = "Bring the two to one height, or move them apart."
                problems.append(Problem(Level.WARNING, cause, fix, stretch, number))
    return problems


def _bounds(chain: BoxChain) -> tuple[Floats, Floats]:
    margin = norm(chain.boxes.halves).max()
    return chain.boxes.centres.min(axis=0) - margin, chain.boxes.centres.max(axis=0) + margin


def _collisions(chain: BoxChain, other: BoxChain) -> Iterator[tuple[tuple[float, float], float]]:
    """Each stretch that overlaps the other and is never level with it, and the closest height."""
    one, two = overlapping_pairs(chain.boxes, other.boxes)
    if other is chain:  # Only a later pass counts, which also leaves out a box's neighbours.
        between = chain.turned[one] - chain.turned[two]
        later = (between > LOOP) & (between < chain.lap_turn - LOOP)
        one, two = one[later], two[later]
    # Above the other route's plane, so that two routes on one slope are level.
    ups = other.boxes.axes[two, 2]
    heights = dot(chain.points[one] - other.points[two], ups)
    overlaps = np.bincount(one, minlength=len(chain.points)) > 0
    for first, stop in zip(*runs(overlaps), strict=True):
        inside: Ints = ((one >= first) & (one < stop)).nonzero()[0]
        low, high = heights[inside].min(), heights[inside].max()
        if low > SAME_HEIGHT or high < -SAME_HEIGHT:
            stretch = float(chain.distances[first]), float(chain.distances[stop - 1])
            yield stretch, float(low if low > 0 else high)
