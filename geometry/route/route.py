"""The route: a frame at every distance along a spline."""

from functools import cached_property
from math import nextafter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..numeric.frames import FORWARD, ORIGIN, Frames
from ..numeric.sampling import merge_stations
from ..numeric.tolerances import SAME_STATION, TINY
from ..numeric.upright import LEVEL_UP, make_level, make_upright, rotate_about_forward, turning
from ..numeric.vectors import Bools, Complexes, Floats, columns, cross, norm, running_total, unit
from .cubics import to_cubics
from .nodes import to_nodes
from .spline import Spline

# A sharp corner is a bend this tight, so that each frame has its own distance.
SHARP_RADIUS = 1e-3
LONGEST_FOLD = 30  # Times the offset: how far from a corner of 176° the two sides cross.

# From a step's start, its chord, its first velocity and the change in that.
_HERMITE = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, 3, -3, -1], [0, -2, 2, 1]], float)


class NoLengthError(ValueError):
    """The spline has one knot, or all its knots lie on one spot."""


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

        frames = Frames.facing(points, tangents)
        ends = frames.table[::FORWARD]  # The points and the tangents.
        changes = ends[..., 1:] - ends[..., :-1]
        sizes = norm(changes.swapaxes(1, 2))
        turns = sizes[1]
        excess = turns * turns / 24  # Of an arc over its chord.
        arcs = sizes[0] + sizes[0] * excess
        lengths = np.maximum(arcs, SHARP_RADIUS * turns + 1e-7)
        self.node_distances: Floats = running_total(lengths)
        self.length: float = self.node_distances.item(-1)
        # A hair short at the end, so that the last node belongs to the last step.
        self._indices = np.arange(len(points), dtype=float)
        self._indices[-1] = nextafter(len(lengths), 0)

        self._is_level = make_upright(frames, self.node_distances, self.closed)
        if np.count_nonzero(tilts):
            rotate_about_forward(frames, -tilts)  # Blender's positive tilt lowers the right side.
            self._is_level = False
        self._table = _step_cubics(frames, changes, lengths, arcs < lengths)
        if not self._is_level:
            self._table = np.concatenate([self._table, _up_hints(tangents, frames.up)])

        bulges = norm(self._table[3].T) * 0.5
        skews = np.maximum(bulges / lengths - excess - excess, 0.0) / lengths
        self._steps = Steps(self.node_distances, lengths, *turning(frames), skews)
        self._curvatures = turns / lengths
        self.tightest_curvature = np.max(self._curvatures)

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
        # Horner's rule, in place: the first row becomes the origin and the last the way forward.
        table = columns(self._table, intervals)
        c0, c1, c2, c3 = table[0], table[1], table[2], table[FORWARD]
        c3 *= along
        c2 += c3
        c3 += c2
        table[2:4] *= along
        c1 += c2
        c3 += c1
        c1 *= along
        c0 += c1
        c3 /= norm(c3.T) + TINY
        frames = Frames(table[:4])
        if self._is_level:
            make_level(frames)
        else:
            frames.right[:] = unit(cross(c3.T, (table[4] + along * table[5]).T))
            frames.up[:] = cross(frames.right, c3.T)
        return frames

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
        along = np.array(distances, float, ndmin=1)
        return along % self.length if self.closed else np.clip(along, 0.0, self.length)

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


def _step_cubics(frames: Frames, changes: Floats, lengths: Floats, corners: Bools) -> Floats:
    """(4, 3, steps): the powers' coefficients in cubics that meet the nodes and their tangents."""
    terms = np.empty((4, 3, len(lengths)))
    terms[0], terms[1] = frames.table[ORIGIN, :, :-1], changes[0]
    np.multiply(frames.table[FORWARD, :, :-1], lengths, out=terms[2])
    np.multiply(changes[1], lengths, out=terms[3])
    if np.count_nonzero(corners):  # They have no bulge.
        np.copyto(terms[1], terms[2] + terms[3] / 2, where=corners)
    return _HERMITE.dot(terms.reshape(4, -1)).reshape(terms.shape)


def _up_hints(tangents: Floats, ups: Floats) -> list[Floats]:
    """A vector in the plane of forward and up, (3, steps), and its change over each step.

    Wherever the route is level it is +Z itself, which keeps the frames level between nodes too.
    """
    climbs = tangents[:, 2]
    hints = ups.T + tangents.T * (climbs * ups[:, 2] / np.maximum(1 - climbs**2, LEVEL_UP**2))
    return [hints[:, :-1], hints[:, 1:] - hints[:, :-1]]
