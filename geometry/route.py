"""The route: a frame at every distance along a spline."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .cubics import to_cubics
from .nodes import to_nodes
from .sampling import SAME_STATION, merge_stations
from .spline import Spline
from .upright import LEVEL_UP, level_axes, rolled, twists, upright_axes
from .vectors import Complexes, Floats, Ints, cross, norm, running_total, unit

# A sharp corner is a bend this tight, so that each frame has its own distance.
SHARP_RADIUS = 1e-3
LONGEST_FOLD = 30  # Times the offset: how far from a corner of 176° the two sides cross.


class NoLengthError(ValueError):
    """The spline has one knot, or all its knots lie on one spot."""


@dataclass(frozen=True)
class Frames:
    """Unit axes at places along a route, each (n, 3)."""

    origin: Floats
    right: Floats
    forward: Floats
    up: Floats

    @property
    def axes(self) -> Floats:
        """(n, 3, 3): right, forward and up."""
        return np.stack([self.right, self.forward, self.up], axis=1)

    def only(self, rows: Ints | slice) -> "Frames":
        return Frames(self.origin[rows], self.right[rows], self.forward[rows], self.up[rows])

    def place(self, offsets: ArrayLike) -> Floats:
        """Frame, then offset: (2,) or (..., n, 2) in the section gives (..., n, 3)."""
        offsets = np.asarray(offsets)
        x, z = offsets[..., 0], offsets[..., 1]
        batch = max(x.ndim - 1, 0)
        axes_first = (slice(None), *(None,) * batch)
        points: Floats = self.right.T[axes_first] * x
        points += self.up.T[axes_first] * z
        points += self.origin.T[axes_first]
        return points.transpose(*range(1, batch + 2), 0)


class Steps(NamedTuple):
    """Stations (n + 1,), and what the route does from each to the next (n,)."""

    stations: Floats
    spans: Floats
    bends: Complexes  # Radians toward X + iZ.
    twists: Floats  # Radians counter-clockwise.
    skews: Floats  # Radians per unit of length by which the chord strays from an even bend's.


class Route:
    """Holds nodes a few degrees apart, and follows the spline between them with cubics."""

    def __init__(self, spline: Spline) -> None:
        self._cubics = to_cubics(spline)
        if not len(self._cubics.control):
            raise NoLengthError("The spline has no length.")
        self.closed = spline.closed
        points, tangents, tilts, self._places = to_nodes(self._cubics, spline.closed)

        chords, swings = points[1:] - points[:-1], tangents[1:] - tangents[:-1]
        turns = norm(swings)
        arcs = norm(chords) * (1 + turns * turns / 24)
        lengths = np.maximum(arcs, SHARP_RADIUS * turns + 1e-7)
        self.node_distances: Floats = running_total(lengths)
        self.length = float(self.node_distances[-1])

        rights, ups = upright_axes(self.node_distances, points, tangents, self.closed)
        rights, ups = rolled(rights, ups, -tilts)  # Blender's positive tilt lowers the right side.
        self._is_level = not np.count_nonzero(rights[:, 2]) and ups[:, 2].min() > LEVEL_UP

        # Each step is the cubic that meets its nodes and their tangents. A corner has no bulge.
        leaving, swung = tangents[:-1].T * lengths, swings.T * (lengths / 2)
        bulges = (chords.T - leaving - swung) * (arcs == lengths)
        cubic = [points[:-1].T, leaving, swung + 3 * bulges, -2 * bulges]
        self._table = np.array(cubic if self._is_level else cubic + _up_hints(tangents, ups))
        # A hair short at the end, so that the last node belongs to the last step.
        self._indices = np.arange(len(points), dtype=float)
        self._indices[-1] = np.nextafter(self._indices[-1], 0)

        bends = _across(swings, rights, ups)
        skews = np.maximum(norm(bulges.T) / lengths - turns * turns / 12, 0) / lengths
        self._steps = Steps(self.node_distances, lengths, bends, twists(rights, ups), skews)
        self._curvatures = turns / lengths
        self.tightest_curvature = float(self._curvatures.max())

    @cached_property
    def _turned(self) -> tuple[Complexes, Floats]:
        return running_total(self._steps.bends), running_total(self._steps.twists)

    @cached_property
    def knot_distances(self) -> Floats:
        """Where each of the spline's knots lies; for NURBS, where it pulls hardest."""
        return np.interp(self._cubics.knots, self._places, self.node_distances)

    @cached_property
    def seam(self) -> float:
        """A place far from tight bends, where a sweep round a closed route can begin and end."""
        longest = np.diff(self.node_distances).round(3).argmax()
        return float(self.node_distances[longest : longest + 2].mean())

    def frames(self, distances: ArrayLike) -> Frames:
        """Distances wrap round a closed route, and stop at the ends of an open one."""
        along = np.array(distances, ndmin=1)
        if self.closed:
            along = along % self.length
        along = np.interp(along, self.node_distances, self._indices)
        intervals = along.astype(int)
        along -= intervals
        c0, c1, c2, c3, *hints = self._table.take(intervals, axis=2)
        c3 *= along
        c2 += c3
        origin = (c0 + along * (c1 + along * c2)).T
        forward = unit((c1 + along * (c2 + c2 + c3)).T)
        if self._is_level:
            right, up = level_axes(forward)
            return Frames(origin, right, forward, up)
        right = unit(cross(forward, (hints[0] + along * hints[1]).T))
        return Frames(origin, right, forward, cross(right, forward))

    def stations(self, start: float, end: float) -> Floats:
        """`start`, the nodes after it, and `end`: between two, the route bends evenly."""
        nodes = self.node_distances
        if self.closed:
            laps = np.arange(start // self.length, end // self.length + 1)
            nodes = (nodes[:-1] + self.length * laps[:, None]).ravel()
        first, stop = nodes.searchsorted((start + 1e-8, end - 1e-8))
        return np.concatenate([(start,), nodes[first:stop], (end,)])

    def stations_with(self, marks: Floats, start: float, end: float) -> Floats:
        """The stations, and those of the sorted `marks` that lie among them."""
        among = marks[slice(*marks.searchsorted((start, end)))]
        return merge_stations(self.stations(start, end), among)

    def steps(self, marks: Floats) -> Steps:
        """From node to node, stopping at the `marks` too."""
        if not len(marks):
            return self._steps
        stations = merge_stations(self.node_distances, marks)
        spans, bends, twisted = (t[1:] - t[:-1] for t in (stations, *self.turned(stations)))
        nodes = self.node_distances[1:-1].searchsorted(stations[:-1] + SAME_STATION)
        return Steps(stations, spans, bends, twisted, self._steps.skews[nodes])

    def tighter_than(self, radius: float) -> tuple[float, float] | None:
        """The stretch that holds every bend so tight."""
        if self.tightest_curvature * radius < 1:
            return None
        tight = (self._curvatures * radius >= 1).nonzero()[0]
        return self.node_distances[tight[0]], self.node_distances[tight[-1] + 1]

    def surroundings(self, start: float, end: float, reach: float) -> tuple[float, float]:
        """All that a fold in this stretch can involve, for paths within `reach` of the route."""
        margin = min(LONGEST_FOLD * reach, self.length)
        if self.closed:
            return -margin, self.length + margin
        return max(start - margin, 0.0), min(end + margin, self.length)

    def within(self, distances: ArrayLike) -> Floats:
        """Wrapped round a closed route, or held to the ends of an open one."""
        along = np.atleast_1d(np.asarray(distances, float))
        return along % self.length if self.closed else along.clip(0, self.length)

    def stretch(self, start: float, end: float) -> tuple[float, float]:
        """Distances as the artist knows them: within one lap, and stopping at its end."""
        lap = start // self.length * self.length if self.closed else 0
        return float(start - lap), float(min(end - lap, self.length))

    def turned(self, distances: Floats) -> tuple[Complexes, Floats]:
        """Radians bent toward X + iZ, and twisted counter-clockwise, since the start."""
        laps: Floats | float = 0.0
        if self.closed:
            laps, distances = np.divmod(distances, self.length)
        bent = np.interp(distances, self.node_distances, self._turned[0])
        twisted = np.interp(distances, self.node_distances, self._turned[1])
        if self.closed:
            return bent + laps * self._turned[0][-1], twisted + laps * self._turned[1][-1]
        return bent, twisted


def _up_hints(tangents: Floats, ups: Floats) -> list[Floats]:
    """A vector in the plane of forward and up, (3, steps), and its change over each step.

    Wherever the route is level it is +Z itself, which keeps the frames level between nodes too.
    """
    climbs = tangents[:, 2]
    hints = ups.T + tangents.T * (climbs * ups[:, 2] / np.maximum(1 - climbs**2, LEVEL_UP**2))
    return [hints[:, :-1], hints[:, 1:] - hints[:, :-1]]


def _across(vectors: Floats, rights: Floats, ups: Floats) -> Complexes:
    """A vector for each step, as X + iZ in the axes halfway along it."""
    axes, parts = np.array([rights.T, ups.T]), np.empty(len(vectors), complex)
    parts.real, parts.imag = np.einsum("ain,in->an", axes[..., 1:] + axes[..., :-1], vectors.T / 2)
    return parts
