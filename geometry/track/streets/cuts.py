"""Cuts a street at its junctions, into stretches that are swept and arms that are paved."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ...cache import Cache
from ...numeric.vectors import Bools, Floats
from ...route.route import Route
from ..underpass import LOOP
from .arms import Arm
from .meetings import Overlap, Stretch, meetings, paved_stretches
from .parts import part_of
from .section import Street
from .traces import Trace


class PlacedArm(NamedTuple):
    """An arm, and where it lies on its road."""

    arm: Arm
    start: float
    lap: float  # The road's length.

    def holds(self, distances: Floats | float) -> Bools | bool:
        """Whether each distance along the road is in it."""
        return (distances - self.start) % self.lap < self.arm.length


class Cut(NamedTuple):
    """One road, cut at its junctions."""

    swept: tuple[tuple[float, Route], ...]  # Each stretch between them, after where it starts.
    arms: tuple[PlacedArm, ...] = ()
    met: tuple[tuple[Overlap, Arm], ...] = ()  # Which arm holds its side of each meeting.

    @classmethod
    def whole(cls, route: Route) -> "Cut":
        """A road that has no junction."""
        return cls(((0.0, route),))


def cut_among(
    trace: Trace,
    street: Street,
    neighbours: tuple[tuple[Trace, ...], tuple[Trace, ...]],
    paves_corners: bool,
    reach: float,
    cache: Cache,
) -> Cut:
    """A street, cut where it meets itself or its `neighbours`: the earlier ones and the later.

    One that meets nothing is left whole, unless it `paves_corners`. No bend with a radius over
    `reach` is too tight for the strips.
    """
    sides = list(_sides(trace, *neighbours, cache))
    if not (sides or paves_corners):
        return Cut.whole(trace.route)
    # When a neighbour moves, the stretches of most meetings stay as they were.
    stretches = tuple(sorted(stretch for _, stretch in sides))
    cut = cache.get(_cut_at, trace, street, stretches, reach, cache)
    starts, met = [placed.start for placed in cut.arms], []
    for meeting, (start, end) in sides if starts else ():
        # Before the first arm's start, it may lie in the last, across the seam.
        placed = cut.arms[bisect_right(starts, (start + end) / 2) - 1]
        if placed.holds((start + end) / 2):
            met.append((meeting, placed.arm))
    return cut._replace(met=tuple(met))


def _sides(
    trace: Trace, earlier: tuple[Trace, ...], later: tuple[Trace, ...], cache: Cache
) -> Iterator[tuple[Overlap, Stretch]]:
    """Each meeting, with this trace's stretch of it. Its other side gets the same object."""
    itself = (trace,) if trace.swung[-1] > LOOP else ()
    for other in earlier + itself:
        yield from ((each, each.later) for each in cache.get(meetings, other, trace))
    for other in later + itself:
        yield from ((each, each.earlier) for each in cache.get(meetings, trace, other))


def _cut_at(
    trace: Trace, street: Street, met: tuple[Stretch, ...], reach: float, cache: Cache
) -> Cut:
    route, paved = trace.route, paved_stretches(trace, met, reach)
    if not paved:
        return Cut.whole(route)
    arms = []
    for start, end in paved:
        tips = (False, False) if route.closed else (start == 0, end == route.length)
        is_ring = route.closed and end - start == route.length
        arm = cache.get(Arm, part_of(route, start, end, cache), street, tips, is_ring)
        arms.append(PlacedArm(arm, start, route.length))
    starts, ends = zip(*paved, strict=True)
    if route.closed:
        between = zip(ends, (*starts[1:], starts[0] + route.length), strict=True)
    else:
        between = zip((0.0, *ends), (*starts, route.length), strict=True)
    swept = ((start, part_of(route, start, end, cache)) for start, end in between if end > start)
    return Cut(tuple(swept), tuple(arms))
