"""The swept ball, the wires and the fixtures, each as chains of spheres.

A sphere's gap to anything is one nearest-point search, so this is all that the stage compares.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from ..channel.grids import Grid
from ..fixtures.approaches import course_of
from ..fixtures.body import Body
from ..fixtures.spec import FixtureLine
from ..layout.bundle import Bundle
from ..numeric.vectors import (
    Floats,
    Ints,
    as_pairs,
    norm,
    onto_chords,
    ragged_range,
    running_total,
    runs,
)
from ..rail import RailModel
from ..route.route import Route
from .contours import SPACING, contours

SCALLOP = 0.1  # How far the chain's surface dips between two spheres.
THINNEST = 1.0  # A thinner wire is spaced like one of this radius, so that its count stays small.
BODY_RADIUS = 0.5  # Of the spheres that line a mesh.
LINING_SPACING = 5.0  # Of the points on a collider. A ball dips 0.25 between four of them.
MOST_LINES = 100  # Of those points, along one face.
GROUP = 8  # Spheres that are ruled out together.
STATION_SPACING = 5.0
MOST_SPHERES = 1_000_000
NO_FIXTURE = -1


class Line(NamedTuple):
    """A centre line, and the distance along its route that each point belongs to."""

    points: Floats
    distances: Floats
    route: int
    fixture: int = NO_FIXTURE


@dataclass(frozen=True, eq=False)
class Spheres:
    """Spheres along lines. Each line has whole groups of `GROUP` of them, all of one size."""

    centres: Floats  # (n, 3)
    radius: float  # The ball's, or that of the rail's wire.
    radii: Floats  # (n,), like the four below
    distances: Floats
    lines: Ints
    routes: Ints
    fixtures: Ints

    @classmethod
    def join(cls, parts: Sequence["Spheres"]) -> "Spheres":
        """All their lines, in order, with the `radius` of the first."""
        firsts = running_total(np.array([each.lines.max(initial=-1) + 1 for each in parts]))
        parts = [replace(p, lines=p.lines + first) for p, first in zip(parts, firsts, strict=False)]
        names = (each.name for each in fields(cls) if each.name != "radius")
        columns = {name: np.concatenate([getattr(p, name) for p in parts]) for name in names}
        return cls(radius=parts[0].radius, **columns)

    @cached_property
    def groups(self) -> tuple[Floats, Floats]:
        """The centre and radius of a sphere round each group's centres."""
        grouped = self.centres.reshape(-1, GROUP, 3)
        middles = (grouped[:, GROUP // 2 - 1] + grouped[:, GROUP // 2]) / 2
        return np.asfortranarray(middles), norm(grouped - middles[:, None]).max(axis=1)

    @cached_property
    def from_ends(self) -> list[Ints]:
        """For the start and then the end of each open line, the spheres from there inward."""
        lines = np.split(np.arange(len(self.lines)), np.diff(self.lines).nonzero()[0] + 1)
        ends = (line for line in lines if len(line))
        opened = (
            line for line in ends if norm(np.subtract(*self.centres[line[[0, -1]]])) > SCALLOP
        )
        return [inward for line in opened for inward in (line, line[::-1])]

    def distances_to(self, which: Ints, points: Floats) -> Floats:
        """From each point to its sphere's share of the line, which reaches halfway to the next.

        To the centre alone, a deep cut would read too shallow: it is far nearer than the radius.
        """
        neighbours = np.clip(which + np.array([[-1], [1]]), 0, len(self.lines) - 1)
        neighbours = np.where(self.lines[neighbours] == self.lines[which], neighbours, which)
        centres = self.centres[which]
        _, gaps = onto_chords(points - centres, self.centres[neighbours] - centres, most=0.5)
        return gaps.min(axis=0)

    @staticmethod
    def members(groups: Ints) -> Ints:
        """(groups, GROUP): the spheres of each."""
        return groups[:, None] * GROUP + np.arange(GROUP)


def ball_spheres(model: RailModel) -> Spheres:
    """The seated ball, wherever the wires or a flap hold it. A guide has none."""
    lines = []
    for number, channel in enumerate(model.channels if model.spec.carries_ball else ()):
        route = channel.bundle.route
        course = course_of(channel)
        stations = course.stations(stations_along(route, 0.0, route.length))
        centres = course.frames(stations).place(course.offsets(stations))
        seated = zip(*runs(np.isfinite(centres[:, 0])), strict=True)
        lines += [Line(centres[first:stop], stations[first:stop], number) for first, stop in seated]
    return spheres_along(lines, model.spec.ball_diameter / 2)


def metal_spheres(model: RailModel) -> Spheres:
    """The wires and fixtures that are shown. No sphere sticks out past a flat end."""
    diameter = model.spec.wire_diameter
    wires = [line for each in enumerate(model.visible_bundles) for line in _wire_lines(*each)]
    by_diameter: dict[float, list[Line]] = defaultdict(list, {diameter: wires})
    by_body: dict[Body, list[tuple[int, FixtureLine]]] = defaultdict(list)
    for number, fixture_lines in enumerate(model.lines_by_route):
        for each in fixture_lines:
            if each.body is None:
                line = Line(
                    each.points, np.full(len(each.points), each.distance), number, each.fixture
                )
                by_diameter[each.diameter or diameter].append(line)
            else:
                by_body[each.body].append((number, each))
    chains = [
        spheres_along(lines, size / 2, inset=max(size / 2, THINNEST))
        for size, lines in by_diameter.items()
    ]
    # Contours s apart along three axes are about 2 / s long for each unit of area.
    wanted = sum(body.area * len(copies) for body, copies in by_body.items()) * 4 / SPACING**2
    spacing = SPACING * sqrt(max(wanted / MOST_SPHERES, 1))
    chains += [
        _copied(model.cache.get(_lining, body, spacing), copies) for body, copies in by_body.items()
    ]
    return Spheres.join(chains)


def _lining(body: Body, spacing: float) -> Spheres:
    """Small spheres just under its surface, along contours that lie so far apart."""
    lines = [Line(each, np.zeros(len(each)), 0) for each in contours(body, BODY_RADIUS, spacing)]
    return spheres_along(lines, BODY_RADIUS, spacing=spacing / 2)


def _copied(own: Spheres, copies: list[tuple[int, FixtureLine]]) -> Spheres:
    """A body's spheres at each of its copies, which come with their routes."""
    placings = np.array([line.placing for _, line in copies])
    centres = own.centres @ placings[:, :3] + placings[:, 3:]
    columns = np.array([(route, line.fixture, line.distance) for route, line in copies])
    routes, fixtures, distances = columns.repeat(len(own.centres), axis=0).T
    lines = own.lines + (own.lines.max(initial=0) + 1) * np.arange(len(copies))[:, None]
    radii, numbers = np.tile(own.radii, len(copies)), (routes.astype(int), fixtures.astype(int))
    return Spheres(centres.reshape(-1, 3), BODY_RADIUS, radii, distances, lines.ravel(), *numbers)


def collider_spheres(grids_by_route: Iterable[Iterable[Grid]]) -> Spheres:
    """Points that line a collider's faces, as spheres of no size."""
    lines = []
    for number, grids in enumerate(grids_by_route):
        for grid in grids:
            for starts, ends in grid.positions.swapaxes(0, 1)[grid.edges]:
                count = min(ceil(norm(ends - starts).max() / LINING_SPACING), MOST_LINES) + 1
                across = np.linspace(starts, ends, count)
                lines += [Line(points, grid.distances, number) for points in across]
    return spheres_along(lines, 0.0, spacing=LINING_SPACING)


def _wire_lines(number: int, bundle: Bundle) -> Iterator[Line]:
    for (start, end, _), strands in bundle.abreast:
        stations = stations_along(bundle.route, start, end)
        offsets = np.array([strand.at(stations) for strand in strands])
        for points in bundle.route.frames(stations).place(as_pairs(offsets)):
            yield Line(points, bundle.route.within(stations), number)


def stations_along(route: Route, start: float, end: float) -> Floats:
    """Close enough that the chords between them keep to the route."""
    count = min(ceil((end - start) / STATION_SPACING), MOST_SPHERES // 10) + 1
    return np.union1d(np.linspace(start, end, count), route.stations(start, end))


def spheres_along(
    lines: Sequence[Line], radius: float, inset: float = 0.0, spacing: float = 0.0
) -> Spheres:
    """Spheres at even steps along each line, from `inset` after its start to as far from its end.

    Between spheres of radius r that lie s apart, the surface dips by s² / 8r.
    """
    if not lines:
        none = np.empty(0, int)
        return Spheres(np.empty((0, 3)), radius, np.empty(0), np.empty(0), none, none, none)
    points = np.concatenate([line.points for line in lines])
    arc_lengths = running_total(norm(np.diff(points, axis=0)))
    bounds = running_total(np.array([len(line.points) for line in lines]))
    starts, ends = arc_lengths[bounds[:-1]], arc_lengths[bounds[1:] - 1]
    insets = np.minimum(inset, (ends - starts) / 2)
    lengths = ends - starts - 2 * insets

    spacing = max(spacing, sqrt(8 * max(radius, THINNEST) * SCALLOP), lengths.sum() / MOST_SPHERES)
    counts = GROUP * np.ceil((lengths / spacing + 1) / GROUP).astype(int)
    line, step = ragged_range(counts)
    along = (starts + insets)[line] + lengths[line] * step / (counts - 1)[line]
    centres = np.column_stack([np.interp(along, arc_lengths, axis) for axis in points.T])
    distances = np.interp(along, arc_lengths, np.concatenate([each.distances for each in lines]))
    routes, fixtures = np.array([(each.route, each.fixture) for each in lines]).T
    radii = np.full(len(centres), radius)
    return Spheres(centres, radius, radii, distances, line, routes[line], fixtures[line])
