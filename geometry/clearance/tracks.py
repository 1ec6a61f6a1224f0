"""Track that runs through track, at a height that is neither a level crossing nor clear of it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..numeric.vectors import Bools, Floats, Ints, dot, norm, running_total, runs, unit
from ..problems import Level, Problem
from ..route.route import Route
from ..track.footprints import Footprints, overlapping_pairs
from ..track.model import TrackModel
from ..track.slabs import Slab, slabs_of
from ..track.streets.cuts import Cut
from ..track.underpass import LOOP

SAME_HEIGHT = 0.05  # Routes that come this close in height cross on the level.


class BoxChain(NamedTuple):
    """One road's track as a chain of boxes, each with the route's point, distance and turning."""

    boxes: Footprints
    points: Floats
    distances: Floats
    turned: Floats  # Radians since the start, whichever way.
    lap_turn: float  # What a closed route turns in all; infinite for an open one.
    is_paved: Bools  # Whether each box is in a street junction.
    placed: Callable[[Problem], Problem]  # Puts a problem on the artist's own route.

    def transformed(self, matrix: Floats) -> "BoxChain":
        linear, shift = matrix[:3, :3], matrix[:3, 3]
        axes = self.boxes.axes @ linear.T
        centres, halves = self.boxes.centres @ linear.T + shift, self.boxes.halves * norm(axes)
        boxes = Footprints(centres, unit(axes), halves)
        return self._replace(boxes=boxes, points=self.points @ linear.T + shift)


def chains_of(model: TrackModel) -> dict[int, BoxChain]:
    """By road, for those that have strips."""
    chains = {}
    slabs = [slabs_of(model.spec, is_first) for is_first in (False, True)]
    for number, (road, cut) in enumerate(zip(model.roads, model.cuts, strict=True)):
        if own := slabs[road.is_first]:
            placed = partial(road.placed, start=0.0, routes=model.routes)
            chains[number] = _chain(road.route, own, cut, placed)
    return chains


def _chain(
    route: Route, slabs: Sequence[Slab], cut: Cut, placed: Callable[[Problem], Problem]
) -> BoxChain:
    boxes = Footprints.along(route, slabs)
    distances = (np.arange(len(boxes.centres)) + 0.5) * route.length / len(boxes.centres)
    nodes = route.node_distances
    bent, _ = route.turned(nodes)
    turned = running_total(np.abs(np.diff(bent)))
    lap_turn = turned[-1] if route.closed else np.inf
    points, is_paved = route.frames(distances).origin, np.zeros(len(distances), bool)
    for arm in cut.arms:
        is_paved |= arm.holds(distances)
    turned = np.interp(distances, nodes, turned)
    return BoxChain(boxes, points, distances, turned, lap_turn, is_paved, placed)


def track_problems(
    chains: dict[int, BoxChain], others: Sequence[tuple[str, BoxChain]]
) -> list[Problem]:
    """`others` are the other tracks' chains, by name, in this one's space."""
    named = [*(("itself", chain) for chain in chains.values()), *others]
    lows, highs = np.array([_bounds(chain) for _, chain in named]).reshape(-1, 2, 3).swapaxes(0, 1)
    problems = []
    for index, chain in enumerate(chains.values()):
        near = ((lows < highs[index]) & (highs > lows[index])).all(axis=1)
        near[index + 1 : len(chains)] = False  # Each pair of its own routes is told once.
        for number in near.nonzero()[0]:
            name, other = named[number]
            for stretch, height in _collisions(chain, other, number < len(chains)):
                side = "above" if height > 0 else "below"
                cause = f"The track runs through {name}, {abs(height):.2f} {side} the other route."
                fix = "Bring the two to one height, or move them apart."
                problems.append(chain.placed(Problem(Level.WARNING, cause, fix, stretch)))
    return problems


def _bounds(chain: BoxChain) -> tuple[Floats, Floats]:
    margin = norm(chain.boxes.halves).max()
    return chain.boxes.centres.min(axis=0) - margin, chain.boxes.centres.max(axis=0) + margin


def _collisions(
    chain: BoxChain, other: BoxChain, is_own: bool
) -> Iterator[tuple[tuple[float, float], float]]:
    """Each stretch that overlaps the other and is never level with it, and the closest height."""
    one, two = overlapping_pairs(chain.boxes, other.boxes)
    if is_own:  # A junction has made its streets level.
        unpaved = ~(chain.is_paved[one] & other.is_paved[two])
        one, two = one[unpaved], two[unpaved]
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
