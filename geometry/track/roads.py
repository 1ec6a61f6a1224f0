"""Splines that share an end point are one road, and a street that ends beside another meets it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..cache import Cache
from ..numeric.neighbours import near_pairs
from ..numeric.vectors import Floats, Ints, lowest_twins, norm
from ..problems import Problem
from ..route.route import NoLengthError, Route
from ..route.spline import Spline
from .chaining import Member, Point, chained
from .slabs import slabs_of
from .spec import TrackSpec
from .streets.section import Street, street_of
from .streets.traces import FREE, Trace, landings
from .underpass import LOOP

NEAR = 0.1  # Of the track's width: ends closer than this are at one point.
SHARPEST_JOINT = np.radians(100)  # Two ends that turn further are the branches of a fork.
IN_PLACE = 1e-3  # An end is not moved by less.


class Road(NamedTuple):
    """What is swept as one: a route, or several end to end."""

    route: Route
    members: tuple[tuple[int, bool], ...]  # Each one's index, and whether it runs backwards.
    street: Street | None
    meets: tuple[bool, bool] = FREE  # Whether its start and end are on other streets.

    @property
    def is_first(self) -> bool:
        """Whether it has the first spline's strips."""
        return any(number == 0 for number, _ in self.members)

    def placed(self, problem: Problem, start: float, routes: Sequence[Route]) -> Problem:
        """A problem of the part from `start` on, on the artist's own route in which it begins."""
        assert problem.stretch is not None
        lengths = np.array([routes[number].length for number, _ in self.members])
        stretch = np.array(self.route.stretch(*np.add(start, problem.stretch)))
        stretch *= lengths.sum() / self.route.length
        index = int(lengths.cumsum()[:-1].searchsorted(stretch[0], "right"))
        number, backwards = self.members[index]
        stretch = (stretch - lengths[:index].sum()).clip(0, lengths[index])
        start, end = (lengths[index] - stretch[::-1] if backwards else stretch).tolist()
        return replace(problem, stretch=(start, end), route=number)


class _Sections:
    """What the first spline and the others are, each indexed by whether it is the first."""

    def __init__(self, spec: TrackSpec) -> None:
        slabs = [slabs_of(spec, is_first) for is_first in (False, True)]
        self.are_alike = slabs[0] == slabs[1]
        self.streets = [street_of(spec, is_first) for is_first in (False, True)]
        self.widths = [np.ptp([(s.left, s.right) for s in each] or [(0, 0)]) for each in slabs]


def roads_of(
    splines: Sequence[Spline], routes: Sequence[Route], spec: TrackSpec, cache: Cache
) -> tuple[Road, ...]:
    """The roads, in the order and direction of their first members. Each spline has a route."""
    sections = cache.get(_Sections, spec)
    streets = [sections.streets[number == 0] for number in range(len(routes))]
    if not routes or (len(routes) == 1 and not may_loop(routes[0])):
        return tuple(Road(route, ((0, False),), streets[0]) for route in routes)
    ends = _Ends(routes, streets, sections, cache)
    roads = []
    for members, closed in ends.chains():
        (first, from_end), (last, to_start) = members[0], members[-1]
        route: Route | None = routes[first]
        if closed or len(members) > 1 or ends.moves_of(first) != (None, None):
            chain = (Member(splines[n], backwards, ends.moves_of(n)) for n, backwards in members)
            route = cache.get(_route_through, tuple(chain), closed)
        if route:
            meets = 2 * first + from_end in ends.meeting, 2 * last + 1 - to_start in ends.meeting
            roads.append(Road(route, members, streets[first], meets))
    return tuple(roads)


def may_loop(route: Route) -> bool:
    """Whether it turns far enough to meet itself."""
    return bool(np.ptp(route.turned(route.node_distances)[0].real) > LOOP)


def _route_through(chain: tuple[Member, ...], closed: bool) -> Route | None:
    try:
        return Route(chained(chain, closed))
    except NoLengthError:
        return None


def _tips(route: Route) -> Floats:
    """(2, 2, 3): at the start and at the end, the point and the way out."""
    frames = route.frames([0, route.length])
    return np.stack([frames.origin, frames.forward * [[-1], [1]]], axis=1)


class _Ends:
    """How the ends meet. Route n starts at end 2n and stops at end 2n + 1."""

    def __init__(
        self,
        routes: Sequence[Route],
        streets: Sequence[Street | None],
        sections: _Sections,
        cache: Cache,
    ) -> None:
        self._routes, self._streets, self._sections = routes, streets, sections
        tips = np.concatenate([cache.get(_tips, route) for route in routes])
        self._points, self._outward = tips.swapaxes(0, 1)
        self._leaders = list(range(len(tips)))  # The end to whose point each one moves.
        self._partners: dict[int, int] = {}
        self._swallowed: set[int] = set()  # Routes that are no more than a gap in one node.
        self.meeting: set[int] = set()
        loose = []
        for node in self._nodes():
            of_streets = [end for end in node if streets[end // 2]]
            if len(of_streets) == 1:
                loose += of_streets
            elif of_streets:
                for end in of_streets:
                    self._leaders[end] = of_streets[0]
                self.meeting.update(of_streets)
            joinable = node if len(of_streets) < 3 else [e for e in node if e not in of_streets]
            if len(joinable) > 1:
                self._pair(joinable)
        self._targets = self._points[self._leaders]
        if loose:
            self._land(np.array(loose), cache)
        (moved,) = (norm(self._targets - self._points) > IN_PLACE).nonzero()
        self._moves = {end: tuple(self._targets[end].tolist()) for end in moved.tolist()}

    def moves_of(self, number: int) -> tuple[Point | None, Point | None]:
        """Where a route's start and end move to, if they do."""
        return self._moves.get(2 * number), self._moves.get(2 * number + 1)

    def chains(self) -> Iterator[tuple[tuple[tuple[int, bool], ...], bool]]:
        """Each road's members, and whether they close a ring."""
        done = set(self._swallowed)
        for number in range(len(self._routes)):
            if number not in done:
                ahead = list(self._onward(2 * number + 1))
                closed = 2 * number in ahead
                behind = [] if closed else [end ^ 1 for end in self._onward(2 * number)]
                entries = [*behind[::-1], 2 * number, *ahead[: -1 if closed else None]]
                done.update(end // 2 for end in entries)
                yield tuple((end // 2, bool(end % 2)) for end in entries), closed

    def _onward(self, leaving: int) -> Iterator[int]:
        """The ends by which a road enters each route, after it leaves by this one."""
        end = leaving
        while (entry := self._partners.get(end)) is not None:
            yield entry
            if (end := entry ^ 1) == leaving:
                return

    def _nodes(self) -> Iterator[list[int]]:
        """The ends at each point. A short route reaches less far, so a row of them stays a row."""
        lengths = np.array([0 if route.closed else route.length for route in self._routes])
        widths = np.array([self._sections.widths[n == 0] for n in range(len(lengths))])
        reaches = np.minimum(NEAR * widths, lengths / 2).repeat(2)
        if not reaches.any():
            return
        pairs = np.array(near_pairs(self._points, self._points, reaches.max()))
        gaps = norm(self._points[pairs[0]] - self._points[pairs[1]])
        roots = lowest_twins(len(reaches), pairs[:, gaps < reaches[pairs].min(axis=0)])
        is_swallowed = (roots[::2] == roots[1::2]) & (lengths < 3 * NEAR * widths)
        self._swallowed.update(is_swallowed.nonzero()[0].tolist())
        nodes, (ends,) = defaultdict(list), (reaches * ~is_swallowed.repeat(2)).nonzero()
        for end, root in zip(ends.tolist(), roots[ends].tolist(), strict=True):
            nodes[root].append(end)
        yield from nodes.values()

    def _pair(self, node: list[int]) -> None:
        """Joins ends that have the same strips, the straightest two first."""
        pairs = (
            (-self._outward[one] @ self._outward[other], one, other)
            for one, other in combinations(node, 2)
            if self._sections.are_alike or (one < 2) == (other < 2)
        )
        for cosine, one, other in sorted(pairs, reverse=True):
            if cosine > np.cos(SHARPEST_JOINT) and self._partners.keys().isdisjoint((one, other)):
                self._partners.update({one: other, other: one})
                self._leaders[other] = self._leaders[one]

    def _land(self, ends: Ints, cache: Cache) -> None:
        streets = {n: street for n, street in enumerate(self._streets) if street}
        traces = [cache.get(Trace, self._routes[n], s.half_width, FREE) for n, s in streets.items()]
        owners = np.searchsorted(list(streets), ends // 2)
        distances = ends % 2 * np.array([trace.route.length for trace in traces])[owners]
        landed, points = landings(
            traces, owners, distances, self._points[ends], self._outward[ends]
        )
        self._targets[ends[landed]] = points
        self.meeting.update(ends[landed].tolist())
