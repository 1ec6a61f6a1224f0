"""The strips along one route."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..mesh.arrays import EMPTY, Mesh, join
from ..numeric.vectors import Floats
from ..problems import Level, Problem
from ..route.route import Route
from .blocks import blocks
from .limits import BendLimits, limits_of, reach_of
from .prisms import swept
from .ribbon import Ribbon
from .slabs import Slab, lanes_of, stepped_apart
from .spaced import Boxes, most_boxes, space_out
from .spec import TrackSpec
from .squaring import Squaring
from .stations import MAX_TURNS, Rows, centre_path, spread_rows
from .tight import NO_STRETCHES, joined, tight_stretches
from .underpass import Underpasses

_SIDES = (slice(0, 4, 3), slice(1, 3))  # Of a row's corners: bottom and top, left and right.


class Bed:
    """Nothing large is allocated until after `vertex_count` has been read."""

    def __init__(
        self, route: Route, number: int, spec: TrackSpec, crossed: frozenset[Slab]
    ) -> None:
        self.route, self._spec = route, spec
        self._is_first = number == 0
        self._may_be_tight = route.tightest_curvature * reach_of(spec) >= 1
        self.slabs = stepped_apart(spec, self._is_first, self._may_be_tight, crossed)
        self._centre = centre_path(route)
        widest = max((slab.width for slab in self.slabs), default=0.0)
        self._spread = spread_rows(self._centre, spec.style, widest)
        self._cramped: list[tuple[Slab, Floats]] = []

    @property
    def vertex_count(self) -> float:
        per_lane = self._spread.count * (8 if self._spec.style == "BLOCKS" else 4)
        return sum(
            8 * most_boxes(self._centre, slab)
            if slab.strip.spaced
            else per_lane * len(self._lanes(slab))
            for slab in self.slabs
        )

    def boxes(self, slab: Slab) -> Boxes:
        """Those of a spaced strip."""
        found = [squaring.stretches for _, squaring in self._squared_sides(slab)]
        boxes = space_out(self._centre, slab, joined(found) if found else NO_STRETCHES)
        return self._underpasses.lower_boxes(boxes) if self._underpasses else boxes

    def continuous(self, slab: Slab) -> Mesh:
        """The slab's prisms or blocks. Of a spaced one, just the stretches too tight for boxes."""
        closed, is_squared = self.route.closed, bool(self._squared_sides(slab))
        if slab.strip.spaced and not is_squared:
            return EMPTY
        if self._spec.style == "BLOCKS" and not slab.strip.spaced:
            lanes = [self._ribbon(lane) for lane in self._lanes(slab)]
            return join(blocks(slab, lanes, self._rows.straight, closed))
        if is_squared or slab.end_inset:
            ribbon = self._ribbon(slab)
            return ribbon.prisms(ribbon.squared | (not slab.strip.spaced), closed)
        axes = self._rows.axes
        return swept(slab, axes[:, :-1] if closed else axes, self._rows.lengths(slab), closed)

    def problems(self) -> Iterator[Problem]:
        """Call once the meshes are built. Each problem is placed where it first occurs."""
        squared = [
            (lane, stretch)
            for slab in (self.slabs if self._stretches else ())
            for lane in self._lanes(slab)
            for _, squaring in self._squared_sides(lane)
            for stretch in squaring.stretches[np.abs(squaring.bends.real) > MAX_TURNS["SMOOTH"]][:1]
        ]
        for level, found, cause, fix in (
            (Level.NOTE, squared, "Too tight to sweep, so squared off: {}.", ""),
            (Level.WARNING, self._cramped, "The bend leaves no room for {}.", "Widen the bend."),
        ):
            if found:
                names = ", ".join(dict.fromkeys(lane.strip.name for lane, _ in found))
                first = self.route.stretch(*min(tuple(stretch) for _, stretch in found))
                yield Problem(level, cause.format(names), fix, first)

    def _lanes(self, slab: Slab) -> tuple[Slab, ...]:
        return lanes_of(slab, self._spec.lane_overlap) if self._spec.style == "BLOCKS" else (slab,)

    @cached_property
    def _stretches(self) -> dict[BendLimits, Floats]:
        if not self._may_be_tight:
            return {}
        lanes = (lane for slab in self.slabs for lane in self._lanes(slab))
        limits = {each for lane in lanes for each in limits_of(self._spec, self._is_first, lane)}
        return tight_stretches(self._centre, limits)

    @cached_property
    def _rows(self) -> Rows:
        stretches = list(self._stretches.values())
        rows = Rows(self._centre, self._spread, stretches, reach_of(self._spec))
        if self._underpasses:
            rows.frames = self._underpasses.lower_rows(rows.frames, rows.distances)
        return rows

    @cached_property
    def _underpasses(self) -> Underpasses:
        return Underpasses(self._centre, self.slabs)

    @cached_property
    def _squarings(self) -> dict[BendLimits, Squaring]:
        found = {limits: Squaring(self._rows, each) for limits, each in self._stretches.items()}
        return {limits: each for limits, each in found.items() if len(each.stretches)}

    def _squared_sides(self, lane: Slab) -> list[tuple[slice, Squaring]]:
        if not self._stretches:
            return []
        sides = zip(_SIDES, limits_of(self._spec, self._is_first, lane), strict=True)
        return [(side, self._squarings[each]) for side, each in sides if each in self._squarings]

    def _ribbon(self, lane: Slab) -> Ribbon:
        corners = self._rows.corners(lane)
        squared = np.zeros(len(corners) - 1, bool)
        for side, squaring in self._squared_sides(lane):
            pinched = squaring.apply(corners[:, side].swapaxes(0, 1), lane.outline[side])
            squaring.mark(squared)
            # A route that is one tight bend just ends at its centre, and runs into nothing.
            cramped = squaring.stretches[pinched & ~(squaring.at_start & squaring.at_end)]
            self._cramped += [(lane, stretch) for stretch in cramped[:1]]
        ribbon = Ribbon(lane, corners, squared)
        if self._may_be_tight and self._spec.style == "BLOCKS" and not lane.strip.spaced:
            ribbon.drop_inside_out()
        for band in ribbon.inverted.nonzero()[0][:1]:
            self._cramped.append((lane, self._rows.distances[band : band + 2]))
        return ribbon
