"""Gathers the arms of all streets into junctions.

Each step of a drag comes through here for the whole map. So a road or a junction that has not
changed costs one look in the cache, and the work for each meeting and arm lies behind that.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...cache import Cache
from ...mesh.arrays import Mesh, check_vertex_budget
from ...numeric.vectors import lowest_twins
from ..footprints import near_chains
from ..roads import Road, may_loop
from .arms import Arm, ArmBands
from .cuts import Cut, cut_among
from .meetings import has_cramped_corner
from .paving import Paving
from .solids import solid_of
from .traces import Trace

MOST_ARMS = 24  # In one solid. Where junctions run into each other, a drag still rebuilds few.


class Network:
    """The junctions of one track's roads."""

    def __init__(self, roads: Sequence[Road], reach: float, cache: Cache) -> None:
        """No bend with a radius over `reach` is too tight for the strips."""
        self._cache = cache
        self.cuts = _cuts(roads, reach, cache)
        self._junctions = [cache.get(_paved, *each, cache) for each in _junctions(self.cuts)]

    @cached_property
    def pavings(self) -> dict[Arm, Paving]:
        """What is left of each arm."""
        return {paving.arm: paving for pavings in self._junctions for paving in pavings}

    def solids(self, slots: frozenset[int], texture_size: float) -> list[Mesh]:
        """These strips of every junction."""
        return [
            self._cache.get(solid_of, pavings[first : first + MOST_ARMS], slots, texture_size)
            for pavings in self._junctions
            for first in range(0, len(pavings), MOST_ARMS)
        ]


def _cuts(roads: Sequence[Road], reach: float, cache: Cache) -> list[Cut]:
    streets = {n: road.street for n, road in enumerate(roads) if road.street}
    paves_corners = {
        n: len(roads[n].members) > 1 or cache.get(has_cramped_corner, roads[n].route, s.half_width)
        for n, s in streets.items()
    }
    if len(streets) < 2 and not any(paves_corners[n] or may_loop(roads[n].route) for n in streets):
        return [Cut.whole(road.route) for road in roads]
    traces = {
        n: cache.get(Trace, roads[n].route, street.half_width, roads[n].meets)
        for n, street in streets.items()
    }
    earlier, later = defaultdict(list), defaultdict(list)
    bounds = {n: cache.get(Trace.bounds, trace, reach) for n, trace in traces.items()}
    for one, other in near_chains(bounds):
        later[one].append(traces[other])
        earlier[other].append(traces[one])

    def cut(n: int) -> Cut:
        near = tuple(earlier[n]), tuple(later[n])
        return cache.get(cut_among, traces[n], streets[n], near, paves_corners[n], reach, cache)

    return [cut(n) if n in streets else Cut.whole(road.route) for n, road in enumerate(roads)]


_Junction = tuple[tuple[Arm, ...], tuple[tuple[Arm, Arm], ...]]
"""Arms, and each two that overlap. In both, one that keeps its strips comes first."""


def _junctions(cuts: Sequence[Cut]) -> list[_Junction]:
    # A road that runs through keeps its strips. Roads that are drawn twice may share an arm.
    distinct = dict.fromkeys(placed.arm for cut in cuts for placed in cut.arms)
    arms = sorted(distinct, key=lambda arm: len(arm.tips))
    if not arms:
        return []
    check_vertex_budget(sum(a.most_vertices for a in arms), "the length for which streets overlap")
    ranks = {arm: rank for rank, arm in enumerate(arms)}
    sides = [side for cut in cuts for side in cut.met]
    last_arms = dict(sides)  # So each meeting's first side is paired with its last.
    ends = np.array([[ranks[a] for _, a in sides], [ranks[last_arms[m]] for m, _ in sides]], int)
    ends = np.sort(ends[:, ends[0] != ends[1]], axis=0)
    pairs = np.array(np.divmod(np.unique(ends[0] * len(arms) + ends[1]), len(arms)))
    roots = lowest_twins(len(arms), pairs).tolist()
    members, overlaps = defaultdict(list), defaultdict(list)
    for root, arm in zip(roots, arms, strict=True):
        members[root].append(arm)
    for first, second in zip(*pairs.tolist(), strict=True):
        overlaps[roots[first]].append((arms[first], arms[second]))
    return [(tuple(each), tuple(overlaps[root])) for root, each in members.items()]


def _paved(
    arms: tuple[Arm, ...], overlaps: tuple[tuple[Arm, Arm], ...], cache: Cache
) -> tuple[Paving, ...]:
    """Each is cached by itself too, since junctions that run into each other are one."""
    before, after = defaultdict(list), defaultdict(list)
    for first, second in overlaps:
        before[second].append(first)
        after[first].append(second)
    met = {arm: (*before[arm], arm, *after[arm]) for arm in arms}
    bands = {arm: cache.get(ArmBands, arm, met[arm]) for arm in arms}
    pavings = []
    for arm in arms:
        # Two arms must agree on the ground, so each counts the arms that the other meets.
        around = tuple(dict.fromkeys(each for other in met[arm] for each in met[other]))
        pavings.append(cache.get(Paving, arm, tuple(bands[each] for each in met[arm]), around))
    return tuple(pavings)
