"""The wires along one route: where each runs, and at what offset."""

from functools import cached_property
from itertools import groupby
from math import ceil, inf
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..cache import Cache
from ..numeric.tolerances import SAME_PLACE
from ..numeric.vectors import Bools, Floats, as_pairs
from ..problems import Level, Problem
from ..route.route import Route
from ..spec import RailSpec
from .strands import Strand, strands_of

Trims = tuple[tuple[float, float], ...]
"""For each wire, the extents cut from the route's start and from its end."""


class WireGap(NamedTuple):
    """A stretch in which a wire is left out, although the channel has it."""

    wire: int
    start: float
    end: float


class Extent(NamedTuple):
    """The part of a strand that is on the route and not trimmed off."""

    strand: Strand
    start: float
    end: float  # On a closed route it may lie in the next lap.
    closed: bool = False


class Bundle:
    """All the wires of one route: its layouts placed along it, as strands, less any trims."""

    def __init__(
        self,
        route: Route,
        spec: RailSpec,
        trims: Trims = (),
        cache: Cache | None = None,
        gaps: tuple[WireGap, ...] = (),
    ) -> None:
        self.route, self.spec, self.cache, self.gaps = route, spec, cache or Cache(), gaps
        self.wire_count = len(spec.layouts[0].wires)
        self.trims = trims if trims and not route.closed else ((0.0, 0.0),) * self.wire_count
        length = route.length
        distances = [0.0] + [
            length - layout.distance if layout.from_end else layout.distance
            for layout in spec.layouts[1:]
        ]
        self.layout_distances = tuple(
            0.0 if abs(at) < SAME_PLACE else length if abs(at - length) < SAME_PLACE else at
            for at in distances
        )
        # (distance, index) in order of distance, for all but those before the route's start.
        self.layout_order = sorted((at, n) for n, at in enumerate(self.layout_distances) if at >= 0)

        # An open route still moves toward a layout past its end, so shortening it bends nothing.
        order = self.layout_order
        if route.closed:  # With a lap before and after, the seam is a boundary like any other.
            order = [
                (at + lap * length, n) for lap in (-1, 0, 1) for at, n in order if at <= length
            ]
            order.append((2 * length, 0))
        self.boundaries = tuple(at for at, _ in order)
        layouts = tuple(spec.layouts[n] for _, n in order)
        # Strands that do not depend on the route's length stay cached through a drag.
        horizon = length if length in self.boundaries and not route.closed else inf
        self.strands = self.cache.get(
            strands_of, layouts, self.boundaries, horizon, spec.wire_diameter, self.cache
        )

    @cached_property
    def extents(self) -> tuple[Extent, ...]:
        """The wires that are built, in order of wire, then of distance."""
        route, extents = self.route, []
        for strand in self.strands:
            if not route.closed:
                from_start, from_end = self.trims[strand.wire]
                start, end = max(strand.start, from_start), min(strand.end, route.length - from_end)
                extents.append(Extent(strand, start, end))
            elif strand.start < 0 and strand.end == inf:
                extents.append(Extent(strand, 0.0, route.length, closed=True))
            elif 0 <= strand.start < route.length:
                extents.append(Extent(strand, strand.start, strand.end))
        for gap in self.gaps:
            extents = [part for each in extents for part in self._without(each, gap)]
        return tuple(each for each in extents if each.end - each.start > SAME_PLACE)

    def _without(self, extent: Extent, gap: WireGap) -> list[Extent]:
        """What a gap leaves of an extent. On a closed route, it may meet it in the next lap."""
        lap = self.route.length if self.route.closed else 0.0
        if extent.strand.wire != gap.wire:
            return [extent]
        if extent.closed:
            return [Extent(extent.strand, gap.end, gap.start + lap)]
        start, end = (at + lap * (gap.end <= extent.start) for at in gap[1:])
        if end <= extent.start or extent.end <= start:
            return [extent]
        return [extent._replace(end=start), extent._replace(start=end)]

    @property
    def abreast(self) -> list[tuple[tuple[float, float, bool], list[Strand]]]:
        """The extents in groups that start and end together: (start, end, closed), and strands."""
        groups = groupby(self.extents, lambda each: (each.start, each.end, each.closed))
        return [(extent, [each.strand for each in group]) for extent, group in groups]

    @cached_property
    def span_bounds(self) -> Floats:
        """0, the layouts' distances inside the route, and its length."""
        length = self.route.length
        return np.array([0.0, *(at for at in self.boundaries if 0 < at < length), length])

    @cached_property
    def breakpoints(self) -> Floats:
        """Distances inside the route where a span or a wire starts or ends, or an offset turns."""
        length = self.route.length
        ends = {at % length for each in self.extents for at in (each.start, each.end)}
        # Beside a gap another rail's ball rides these wires, so their chords must not sag into it.
        step = self.spec.ball_diameter / 2
        for _, start, end in self.gaps:
            ends.update(step * np.arange(ceil(start / step + 0.25), end / step - 0.25))
        breakpoints = np.array([at for at in (*ends, *self.boundaries) if 0 < at < length])
        moving = [strand.distances for strand in self.strands if len(strand.distances) > 1]
        if not moving:
            return breakpoints
        breakpoints = np.concatenate([breakpoints, *moving])
        return breakpoints[(breakpoints > 0) & (breakpoints < length)]

    @cached_property
    def reach(self) -> float:
        """How far the furthest wire lies from the route."""
        return max((strand.reach for strand in self.strands), default=0.0)

    @cached_property
    def steepest_transition(self) -> float:
        """The most that any wire moves across the section for a unit of route."""
        return max((strand.steepest for strand in self.strands), default=0.0)

    @property
    def coverage(self) -> float:
        """How many wires there are, on average along the route."""
        return sum(each.end - each.start for each in self.extents) / self.route.length

    @property
    def problems(self) -> tuple[Problem, ...]:
        """A warning for each layout that lies off the route."""
        return tuple(
            Problem(
                Level.WARNING,
                f"Layout {number} lies beyond the {'start' if at < 0 else 'end'} of the route.",
                "Move it, or lengthen the route.",
            )
            for number, at in enumerate(self.layout_distances, start=1)
            if not 0 <= at <= self.route.length
        )

    def offsets(self, distances: ArrayLike) -> Floats:
        """Each wire's offset, (wires, n, 2). Where one is off, that which its layout gives it."""
        along = self.route.within(distances)
        starts, order = zip(*self.layout_order, strict=True)
        laid = [[complex(*wire.offset) for wire in self.spec.layouts[n].wires] for n in order]
        offsets = np.array(laid)[np.searchsorted(starts, along, "right") - 1].T
        for strand in self.strands:
            if strand.start <= 0 and strand.end >= self.route.length:
                offsets[strand.wire] = strand.at(along)
            elif strand.start < self.route.length:
                on = (strand.start <= along) & (along <= strand.end)
                offsets[strand.wire, on] = strand.at(along[on])
        return as_pairs(offsets)

    def active(self, distances: ArrayLike) -> Bools:
        """(wires, n): whether the wire really is there, after trims."""
        along = self.route.within(distances)
        active = np.zeros((self.wire_count, len(along)), bool)
        for strand, start, end, _ in self.extents:
            past = along - start
            if self.route.closed:
                past %= self.route.length
            active[strand.wire] |= (past >= 0) & (past <= end - start)
        return active
