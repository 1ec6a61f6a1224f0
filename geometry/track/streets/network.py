"""Cuts roads at their junctions, into stretches that are swept and arms that are paved."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...cache import Cache
from ...mesh.arrays import Mesh, check_vertex_budget
from ...numeric.vectors import lowest_twins
from ...route.route import Route
from ..footprints import near_chains
from ..roads import Road, may_loop
from ..underpass import LOOP
from .arms import Arm, ArmBands
from .meetings import has_cramped_corner, meetings, paved_stretches
from .parts import RoutePart
from .paving import Paving, most_vertices
from .section import Street
from .solids import solid_of
from .traces import Trace

MOST_ARMS = 24  # In one solid. Where junctions run into each other, a drag still rebuilds few.

Stretch = tuple[float, float]


class Cut(NamedTuple):
    """One road, cut at its junctions."""

    swept: tuple[Route, ...]
    arms: tuple[Arm, ...] = ()

    def arm_at(self, distance: float) -> Arm | None:
        """The arm that holds this distance. Before the first, it may be one across the seam."""
        index = bisect_right(self.arms, distance, key=lambda arm: arm.start) - 1
        return self.arms[index] if self.arms and self.arms[index].holds(distance) else None


class Network:
    """The junctions of one track's roads."""

    def __init__(self, roads: Sequence[Road], reach: float, cache: Cache) -> None:
        """No bend with a radius over `reach` is too tight for the strips."""
        self._cache = cache
        found = list(_meetings(roads, cache))
        met: dict[int, list[Stretch]] = defaultdict(list)
        for number, stretch in (side for sides in found for side in sides):
            met[number].append(stretch)
        self.cuts = [
            cache.get(_cut, _trace(road, cache), road.street, tuple(sorted(met[n])), reach, cache)
            if road.street and (n in met or len(road.members) > 1 or _is_cramped(road, cache))
            else Cut((road.route,))
            for n, road in enumerate(roads)
        ]
        # Where two arms overlap, a road that runs through keeps its strips.
        self._arms = sorted((a for cut in self.cuts for a in cut.arms), key=lambda a: len(a.tips))
        vertices = sum(most_vertices(arm) for arm in self._arms)
        check_vertex_budget(vertices, "the length for which streets overlap")
        ranks = {arm: rank for rank, arm in enumerate(self._arms)}
        ends = ([self.cuts[n].arm_at(sum(each) / 2) for n, each in sides] for sides in found)
        pairs = (sorted({ranks[arm] for arm in arms if arm}) for arms in ends)
        self._pairs = sorted({tuple(pair) for pair in pairs if len(pair) == 2})
        self.pavings = self._paved()

    def _paved(self) -> dict[Arm, Paving]:
        arms, get = self._arms, self._cache.get
        before, after = defaultdict(list), defaultdict(list)
        for first, second in self._pairs:
            before[arms[second]].append(arms[first])
            after[arms[first]].append(arms[second])
        met = {arm: (*before[arm], arm, *after[arm]) for arm in arms}
        bands = {arm: get(ArmBands, arm, met[arm]) for arm in arms}
        pavings = {}
        for arm in arms:
            # Two arms must agree on the ground, so each counts the arms that the other meets.
            around = tuple(dict.fromkeys(each for other in met[arm] for each in met[other]))
            pavings[arm] = get(Paving, arm, tuple(bands[each] for each in met[arm]), around)
        return pavings

    def solids(self, slots: frozenset[int], texture_size: float) -> list[Mesh]:
        """These strips of every junction."""
        roots = lowest_twins(len(self._arms), np.array(self._pairs, int).reshape(-1, 2).T)
        junctions = defaultdict(list)
        for root, paving in zip(roots.tolist(), self.pavings.values(), strict=True):
            junctions[root].append(paving)
        return [
            self._cache.get(
                solid_of, tuple(pavings[first : first + MOST_ARMS]), slots, texture_size
            )
            for pavings in junctions.values()
            for first in range(0, len(pavings), MOST_ARMS)
        ]


def _meetings(
    roads: Sequence[Road], cache: Cache
) -> Iterator[tuple[tuple[int, Stretch], tuple[int, Stretch]]]:
    """For each meeting, both roads' indices and stretches."""
    streets = {n: road for n, road in enumerate(roads) if road.street}
    if len(streets) < 2 and not any(
        len(r.members) > 1 or may_loop(r.route) or _is_cramped(r, cache) for r in streets.values()
    ):
        return
    traces = {n: _trace(road, cache) for n, road in streets.items()}
    near = near_chains({n: trace.boxes for n, trace in traces.items()})
    loops = [(n, n) for n, trace in traces.items() if trace.swung[-1] > LOOP]
    for one, other in near + loops:
        for here, there in cache.get(meetings, traces[one], traces[other]):
            yield (one, here), (other, there)


def _is_cramped(road: Road, cache: Cache) -> bool:
    assert road.street is not None
    return cache.get(has_cramped_corner, road.route, road.street.half_width)


def _trace(road: Road, cache: Cache) -> Trace:
    assert road.street is not None
    return cache.get(Trace, road.route, road.street.half_width, road.meets)


def _cut(trace: Trace, street: Street, met: tuple[Stretch, ...], reach: float, cache: Cache) -> Cut:
    route, paved = trace.route, paved_stretches(trace, met, reach)
    if not paved:
        return Cut((route,))
    starts, ends = zip(*paved, strict=True)
    if route.closed:
        between = zip(ends, (*starts[1:], starts[0] + route.length), strict=True)
    else:
        between = zip((0.0, *ends), (*starts, route.length), strict=True)
    return Cut(
        tuple(cache.get(RoutePart, route, start, end) for start, end in between if end > start),
        tuple(cache.get(Arm, route, street, start, end) for start, end in paved),
    )
