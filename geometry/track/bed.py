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
from .prisms import MOST_WARP
from .ribbon import Ribbon
from .slabs import Slab, lanes_of, slabs_of, stepped_apart
from .spaced import Boxes, most_boxes, space_out
from .spec import TrackSpec
from .squaring import Squared, squared_off
from .stations import MAX_CREASE, MAX_TURNS, Rows, centre_path, spread_rows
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
        self._cramped: list[tuple[Slab, list[float]]] = []

    @cached_property
    def vertex_count(self) -> float:
        """About the most vertices that its meshes can take."""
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
        """The boxes of each spaced slab, by its slot."""
        return {slab.slot: self._boxes(slab) for slab in self.slabs if slab.strip.spaced}

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        """Which strips are squared off, and which have no room, each where it first occurs."""
        return tuple(self._problems()) if self.meshes else ()  # Building them finds the latter.

    def _problems(self) -> Iterator[Problem]:
        squared = [
            (lane, stretch)
            for lane, each in self._squared.items()
            for stretch in _first(each.stretches[np.abs(each.bends.real) > MAX_TURNS["SMOOTH"]])
        ]
        for level, found, cause, fix in (
            (Level.NOTE, squared, "Too tight to sweep, so squared off: {}.", ""),
            (Level.WARNING, self._cramped, "The bend leaves no room for {}.", "Widen the bend."),
        ):
            if found:
                names = ", ".join(dict.fromkeys(lane.strip.name for lane, _ in found))
                first = self._route.stretch(*min(stretch for _, stretch in found))
                yield Problem(level, cause.format(names), fix, first)

    def _boxes(self, slab: Slab) -> Boxes:
        solid = joined([self._squared[slab].stretches]) if slab in self._squared else NO_STRETCHES
        boxes = space_out(self._centre, slab, solid)
        return self._underpasses.lower_boxes(boxes) if self._underpasses else boxes

    def _mesh(self, slab: Slab) -> Mesh:
        closed, is_squared = self._route.closed, slab in self._squared
        is_blocks, strip = self._style == "BLOCKS", slab.strip
        if strip.spaced and not is_squared:
            return EMPTY
        if is_blocks and not (strip.spaced or strip.outline):
            lanes = [self._ribbon(lane) for lane in self._lanes[slab]]
            mesh, left_out = blocks(slab, lanes, self._rows.straight, closed)
            self._note_cramped(slab, left_out)
            return mesh
        if is_squared or slab.end_inset or is_blocks or self._may_warp(slab):
            ribbon = self._ribbon(slab)
            along = tiles_along(ribbon.band_lengths, slab.texture_size, closed)
            faceted = is_blocks and not strip.spaced
            return ribbon.prisms(closed, along, only_pads=strip.spaced, faceted=faceted)
        axes = self._rows.axes
        along = tiles_along(self._rows.lengths(slab), slab.texture_size, closed)
        return swept(slab.profile, axes[:, :-1] if closed else axes, along, closed)

    def _may_warp(self, slab: Slab) -> bool:
        """Whether it has a profile that is too thin for the creases of an ordinary twist."""
        is_thin = MOST_WARP * min(slab.width, slab.height) < MAX_CREASE
        return slab.is_shaped_solid and is_thin and bool(self._centre.twists.any())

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
    def _squared(self) -> dict[Slab, Squared]:
        found = self._stretches
        tight = {
            lane: [found.get(limits, NO_STRETCHES) for limits in sides]
            for lane, sides in self._limits.items()
            if any(limits in found for limits in sides)
        }
        return squared_off(self._rows, tight) if tight else {}

    def _ribbon(self, lane: Slab) -> Ribbon:
        if (squared := self._squared.get(lane)) is None:
            corners = self._rows.corners(lane)
            return Ribbon(lane, corners, np.zeros(len(corners) - 1, bool))
        self._cramped += [(lane, each) for each in _first(squared.stretches[squared.cramped])]
        ribbon = Ribbon(lane, squared.corners, squared.bands)
        self._note_cramped(lane, ribbon.inverted)
        return ribbon

    def _note_cramped(self, slab: Slab, bands: Bools) -> None:
        if bands.any():
            first = bands.argmax()
            self._cramped.append((slab, self._rows.distances[first : first + 2].tolist()))


def _first(stretches: Floats) -> list[list[float]]:
    """The one that starts first, or none."""
    return sorted(stretches.tolist())[:1]
