"""The strips along one route."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..mesh import Mesh, join
from ..problems import Level, Problem
from ..route import Route
from ..vectors import Floats
from .blocks import blocks
from .limits import Limits, limits_of, reach_of
from .prisms import Ribbon, swept
from .rings import MAX_TURNS, Rings, centre_path, spread_rings
from .slabs import Slab, lanes_of, stepped_apart
from .spaced import Spacing
from .spec import TrackSpec
from .squaring import Squaring
from .tight import NO_STRETCHES, merged, tight_stretches

STRAIGHT = 1e-4  # Radians over a band.
_SIDES = (slice(0, 4, 3), slice(1, 3))  # Of a ring's corners: bottom and top, left and right.


class Course:
    """Nothing large is allocated until after `vertex_count` has been read."""

    def __init__(self, route: Route, number: int, spec: TrackSpec, crossed: frozenset[Slab]):
        self.route, self._spec = route, spec
        self._number = min(number, 1)  # Strips tell only the first spline from the others.
        self._may_be_tight = route.tightest_curvature * reach_of(spec) >= 1
        self.slabs = stepped_apart(spec, self._number, self._may_be_tight, crossed)
        self._centre = centre_path(route)
        widest = max((slab.width for slab in self.slabs), default=0.0)
        self._spread = spread_rings(self._centre, spec.style, widest)
        self._ribbons: dict[Slab, Ribbon] = {}
        self._clashes: list[tuple[Slab, Floats]] = []

    @property
    def vertex_count(self) -> float:
        bands = self._spread.counts.sum()
        per_lane = bands * 8 if self._spec.style == "BLOCKS" else (bands + 1) * 4
        return sum(
            8 * Spacing(self._centre, slab, NO_STRETCHES).count
            if slab.strip.spaced and self._may_be_tight
            else 8 * self.spacing(slab).count
            if slab.strip.spaced
            else per_lane * len(self._lanes(slab))
            for slab in self.slabs
        )

    def spacing(self, slab: Slab) -> Spacing:
        if slab not in self._spacings:
            found = [each.stretches for each in self._squarings_of(slab) if each is not None]
            solid = merged(np.concatenate(found)) if found else NO_STRETCHES
            self._spacings[slab] = Spacing(self._centre, slab, solid)
        return self._spacings[slab]

    @cached_property
    def _spacings(self) -> dict[Slab, Spacing]:
        return {}

    def _lanes(self, slab: Slab) -> tuple[Slab, ...]:
        return lanes_of(slab, self._spec.lane_overlap) if self._spec.style == "BLOCKS" else (slab,)

    @cached_property
    def _stretches(self) -> dict[Limits, Floats]:
        if not self._may_be_tight:
            return {}
        lanes = (lane for slab in self.slabs for lane in self._lanes(slab))
        limits = {each for lane in lanes for each in limits_of(self._spec, self._number, lane)}
        return tight_stretches(self._centre, limits)

    @cached_property
    def _rings(self) -> Rings:
        stretches = list(self._stretches.values())
        return Rings(self._centre, self._spread, stretches, reach_of(self._spec))

    @cached_property
    def _squarings(self) -> dict[Limits, Squaring]:
        found = {limits: Squaring(self._rings, each) for limits, each in self._stretches.items()}
        return {limits: each for limits, each in found.items() if len(each.firsts)}

    def _squarings_of(self, lane: Slab) -> list[Squaring | None]:
        """For its left side and its right."""
        if not self._stretches:
            return [None, None]
        return [self._squarings.get(each) for each in limits_of(self._spec, self._number, lane)]

    def _ribbon(self, lane: Slab) -> Ribbon:
        corners = self._rings.corners(lane)
        squared = np.zeros(len(corners) - 1, bool)
        for side, squaring in zip(_SIDES, self._squarings_of(lane), strict=True):
            if squaring is not None:
                pinched = squaring.apply(corners[:, side].swapaxes(0, 1), lane.outline[side])
                squaring.mark(squared)
                clashes = pinched & ~(squaring.at_start & squaring.at_end)
                self._clashes += [(lane, stretch) for stretch in squaring.stretches[clashes][:1]]
        ribbon = Ribbon(lane, corners, squared)
        for band in ribbon.inverted.nonzero()[0][:1]:
            self._clashes.append((lane, self._rings.distances[band : band + 2]))
        return ribbon

    def continuous(self, slab: Slab) -> Mesh:
        """The slab's prisms or blocks. Of a spaced one, just the stretches too tight for boxes."""
        closed = self.route.closed
        is_squared = any(self._squarings_of(slab))
        if slab.strip.spaced:
            if not is_squared:
                return join([])
            ribbon = self._ribbon(slab)
            return ribbon.prisms(ribbon.squared, closed)
        turns, twists = self._band_turns
        if self._spec.style == "BLOCKS":
            straight = np.maximum(np.abs(turns.real), np.abs(twists)) < STRAIGHT
            lanes = [self._ribbon(lane) for lane in self._lanes(slab)]
            return join(blocks(slab, lanes, straight, closed))
        if self._may_be_tight or slab.end_inset:
            ribbon = self._ribbon(slab)
            return ribbon.prisms(np.ones_like(ribbon.squared), closed)
        axes = self._rings.axes[:, :-1] if closed else self._rings.axes
        lengths = np.diff(self._rings.distances) - (turns * slab.middle.conjugate()).real
        return swept(slab, axes, lengths, closed=closed)

    @cached_property
    def _band_turns(self) -> tuple[Floats, Floats]:
        bent, twisted = self.route.turned(self._rings.distances)
        return np.diff(bent), np.diff(twisted)

    def problems(self) -> Iterator[Problem]:
        """Call once the meshes are built."""
        squared = [
            (lane, stretch)
            for slab in (self.slabs if self._stretches else ())
            for lane in self._lanes(slab)
            for each in self._squarings_of(lane)
            if each is not None
            for stretch in each.stretches[np.abs(each.bends.real) > MAX_TURNS["SMOOTH"]][:1]
        ]
        for level, found, cause, fix in (
            (Level.NOTE, squared, "Too tight to sweep, so squared off: {}.", ""),
            (Level.WARNING, self._clashes, "The bend leaves no room for {}.", "Widen the bend."),
        ):
            if found:
                names = ", ".join(dict.fromkeys(lane.strip.name for lane, _ in found))
                first = self.route.stretch(*min(tuple(stretch) for _, stretch in found))
                yield Problem(level, cause.format(names), fix, first)
