"""The strips along one route."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..cache import Cache
from ..mesh.arrays import EMPTY, Mesh
from ..numeric.vectors import Bools, Floats
from ..problems import Level, Problem
from ..route.route import Route
from .blocks import blocks
from .limits import BendLimits, limits_of, reach_of
from .lofts import swept
from .prisms import LEFT, RIGHT
from .ribbon import Ribbon
from .slabs import Slab, lanes_of, slabs_of, stepped_apart
from .spaced import Boxes, most_boxes, space_out
from .spec import TrackSpec
from .squaring import Squaring
from .stations import MAX_TURNS, Rows, centre_path, spread_rows
from .tight import NO_STRETCHES, joined, tight_stretches
from .tiling import tiles_along
from .underpass import Underpasses


class _CrossSection:
    """What a bed knows without the shape of its route, and so keeps through a drag."""

    def __init__(
        self, spec: TrackSpec, is_first: bool, may_be_tight: bool, crossed: frozenset[Slab]
    ) -> None:
        given = slabs_of(spec, is_first)
        self.slabs = stepped_apart(given, spec, may_be_tight, crossed)
        self.lanes = {
            slab: lanes_of(slab, spec.lane_overlap) if spec.style == "BLOCKS" else (slab,)
            for slab in self.slabs
        }
        tight_lanes = (lane for lanes in self.lanes.values() for lane in lanes if may_be_tight)
        self.limits = {lane: limits_of(spec, given, lane) for lane in tight_lanes}


class Bed:
    """One route's strips. Nothing large is allocated until after `vertex_count` has been read."""

    def __init__(
        self, route: Route, is_first: bool, spec: TrackSpec, crossed: frozenset[Slab], cache: Cache
    ) -> None:
        """`crossed` are the slabs of the earlier routes that this one runs over."""
        self._route, self._style, self._reach = route, spec.style, reach_of(spec)
        may_be_tight = bool(route.tightest_curvature * self._reach >= 1)
        section = cache.get(_CrossSection, spec, is_first, may_be_tight, crossed)
        self.slabs, self._lanes, self._limits = section.slabs, section.lanes, section.limits
        self._centre = centre_path(route)
        widest = max((slab.width for slab in self.slabs), default=0.0)
        self._spread = spread_rows(self._centre, spec.style, widest)
        self._cramped: list[tuple[Slab, Floats]] = []

    @cached_property
    def vertex_count(self) -> float:
        """About the most that it can take."""
        rows = self._spread.count * (2 if self._style == "BLOCKS" else 1)
        return sum(
            (2 * most_boxes(self._centre, slab) if slab.strip.spaced else rows * len(lanes))
            * len(slab.profile_points)
            for slab, lanes in self._lanes.items()
        )

    @cached_property
    def meshes(self) -> list[tuple[int, Mesh]]:
        """Each slab's slot, and its prisms or blocks. A spaced slab has only its pads here."""
        return [(slab.slot, self._mesh(slab)) for slab in self.slabs]

    @cached_property
    def boxes(self) -> dict[int, Boxes]:
        """Those of each spaced slab, by its slot."""
        return {slab.slot: self._boxes(slab) for slab in self.slabs if slab.strip.spaced}

    def problems(self) -> Iterator[Problem]:
        """Call after reading `meshes`. Each problem is placed where it first occurs."""
        squared = [
            (lane, stretch)
            for lane in self._limits
            for _, squaring in self._squared_sides(lane)
            for stretch in squaring.stretches[np.abs(squaring.bends.real) > MAX_TURNS["SMOOTH"]][:1]
        ]
        for level, found, cause, fix in (
            (Level.NOTE, squared, "Too tight to sweep, so squared off: {}.", ""),
            (Level.WARNING, self._cramped, "The bend leaves no room for {}.", "Widen the bend."),
        ):
            if found:
                names = ", ".join(dict.fromkeys(lane.strip.name for lane, _ in found))
                first = self._route.stretch(*min(tuple(stretch) for _, stretch in found))
                yield Problem(level, cause.format(names), fix, first)

    def _boxes(self, slab: Slab) -> Boxes:
        found = [squaring.stretches for _, squaring in self._squared_sides(slab)]
        boxes = space_out(self._centre, slab, joined(found) if found else NO_STRETCHES)
        return self._underpasses.lower_boxes(boxes) if self._underpasses else boxes

    def _mesh(self, slab: Slab) -> Mesh:
        closed, is_squared = self._route.closed, bool(self._squared_sides(slab))
        is_blocks, strip = self._style == "BLOCKS", slab.strip
        if strip.spaced and not is_squared:
            return EMPTY
        if is_blocks and not (strip.spaced or strip.outline):
            lanes = [self._ribbon(lane) for lane in self._lanes[slab]]
            mesh, left_out = blocks(slab, lanes, self._rows.straight, closed)
            self._note_cramped(slab, left_out)
            return mesh
        if is_squared or slab.end_inset or is_blocks:
            ribbon = self._ribbon(slab)
            along = tiles_along(ribbon.band_lengths, slab.texture_size, closed)
            faceted = is_blocks and not strip.spaced
            return ribbon.prisms(closed, along, only_pads=strip.spaced, faceted=faceted)
        axes = self._rows.axes
        along = tiles_along(self._rows.lengths(slab), slab.texture_size, closed)
        return swept(slab.profile, axes[:, :-1] if closed else axes, along, closed)

    @cached_property
    def _stretches(self) -> dict[BendLimits, Floats]:
        limits = {each for sides in self._limits.values() for each in sides}
        return tight_stretches(self._centre, limits) if limits else {}

    @cached_property
    def _rows(self) -> Rows:
        rows = Rows(self._centre, self._spread, list(self._stretches.values()), self._reach)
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
        if lane not in self._limits:
            return []
        sides = zip((LEFT, RIGHT), self._limits[lane], strict=True)
        return [(side, self._squarings[each]) for side, each in sides if each in self._squarings]

    def _ribbon(self, lane: Slab) -> Ribbon:
        corners = self._rows.corners(lane)
        squared = np.zeros(len(corners) - 1, bool)
        for side, squaring in self._squared_sides(lane):
            pinched = squaring.apply(corners[:, side].swapaxes(0, 1), lane.outline[side])
            squared[squaring.bands] = True
            # A route that is one tight bend just ends at its centre, and runs into nothing.
            cramped = squaring.stretches[pinched & ~(squaring.at_start & squaring.at_end)]
            self._cramped += [(lane, stretch) for stretch in cramped[:1]]
        ribbon = Ribbon(lane, corners, squared)
        self._note_cramped(lane, ribbon.inverted)
        return ribbon

    def _note_cramped(self, slab: Slab, bands: Bools) -> None:
        if bands.any():
            first = bands.argmax()
            self._cramped.append((slab, self._rows.distances[first : first + 2]))
