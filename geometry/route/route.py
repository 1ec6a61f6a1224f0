"""The route: a frame at every distance along a spline."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..cache import read_only
from ..numeric.frames import Frames
from ..numeric.sampling import merge_stations
from ..numeric.tolerances import SAME_STATION
from ..numeric.upright import LEVEL_UP, make_level, make_upright, rotate_about_forward, turning
from ..numeric.vectors import (
    Complexes,
    Floats,
    between,
    columns,
    cross,
    norm,
    onto_chords,
    running_total,
    unit,
)
from .corners import NO_CORNERS, rounded
from .cubics import to_cubics
from .nodes import to_nodes
from .spline import Spline
from .tidy import tidied

# A sharp corner is a bend this tight, so that each frame has its own distance.
SHARP_RADIUS = 1e-3
LONGEST_FOLD = 30  # Times the offset: how far from a corner of 176° the two sides cross.
MOST_COMPARISONS = 500_000  # Of points with nodes, to place one problem.


class NoLengthError(ValueError):
    """The spline has one knot, or all its knots lie on one spot."""


class Steps(NamedTuple):
    """Stations (n + 1,), and what the route does from each to the next (n,)."""

    stations: Floats
    lengths: Floats  # Along the route.
    bends: Complexes  # Radians toward X + iZ.
    twists: Floats  # Radians counter-clockwise.
    skews: Floats  # Radians per unit of length by which the chord strays from an even bend's.


class Route:
    """The curve that a rail follows, with a frame at every distance.

    It stores frames at nodes a few degrees apart, and follows the spline between them with cubics.
    """

    def __init__(self, spline: Spline) -> None:
        self._cubics, straight = tidied(to_cubics(spline), spline.closed)
        if not len(self._cubics.control):
            raise NoLengthError("The spline has no length.")
        self.closed, self._corners = spline.closed, NO_CORNERS
        if (radii := spline.bend_radii) is not None:
            self._cubics, straight, self._corners = rounded(
                self._cubics, straight, radii, self.closed
            )
        self._nodes = to_nodes(self._cubics, straight, spline.closed)
        points, tangents, tilts, _, _ = self._nodes

        chords, swings = points[1:] - points[:-1], tangents[1:] - tangents[:-1]
        turns = norm(swings)
        excess = turns * turns / 24  # An arc is longer than its chord by this share of it.
        arcs = norm(chords) * (1 + excess)
        lengths = np.maximum(arcs, SHARP_RADIUS * turns + 1e-7)
        self.node_distances: Floats = running_total(lengths)
        self.length = float(self.node_distances[-1])
        self._curvatures = turns / lengths
        self.tightest_curvature = self._curvatures.max()

        frames = Frames.facing(points, tangents)
        is_level = make_upright(frames, self.node_distances, self.closed)
        if tilts.any():
            rotate_about_forward(frames, -tilts)  # Blender's positive tilt lowers the right side.
            is_level = False
        self._up_hints = None if is_level else _up_hints(tangents, frames.up)

        # Hermite's cubic for each step, in powers of the share of it. Its cubic term is twice
        # the gap between the chord and the mean tangent. A corner goes nowhere, and has none.
        leaving, change = tangents[:-1].T * lengths, swings.T * lengths
        cubic = (2 * (leaving - chords.T) + change) * (arcs >= lengths)
        self._powers = np.array([points[:-1].T, leaving, (change - 3 * cubic) / 2, cubic])
        # An even bend has a gap too, of turn² / 12 of its length. The rest is skew.
        skews = np.maximum(norm(cubic.T) / (2 * lengths) - 2 * excess, 0.0) / lengths
        self._steps = Steps(self.node_distances, lengths, *turning(frames), skews)

    @cached_property
    def _turned(self) -> tuple[Complexes, Floats]:
        return read_only((running_total(self._steps.bends), running_total(self._steps.twists)))

    @cached_property
    def knot_distances(self) -> Floats:
        """Where each of the spline's knots lies; for NURBS, where it pulls hardest."""
        return np.interp(self._cubics.knots, self._nodes.places, self.node_distances)

    @cached_property
    def as_drawn(self) -> tuple[Floats, Floats]:
        """Distances from 0 to the end, and what they would be if no corner were rounded."""
        drawn = np.diff(self._joint_distances)
        drawn[self._corners.segments] = self._corners.cuts.repeat(2, axis=1) / 2
        return read_only((self._joint_distances, running_total(drawn)))

    @property
    def cramped_corners(self) -> list[tuple[float, float]]:
        """The distance and radius of each corner whose legs are too short for its Bend Radius."""
        segments, _, radii, is_cramped = self._corners
        if not is_cramped.any():
            return []
        middles = self._joint_distances[segments[is_cramped, 2]]
        return list(zip(middles.tolist(), radii[is_cramped].tolist(), strict=True))

    @cached_property
    def _joint_distances(self) -> Floats:
        joints = np.arange(len(self._cubics.control) + 1)
        return np.interp(joints, self._nodes.places, self.node_distances)

    @cached_property
    def seam(self) -> float:
        """A place far from tight bends, where a sweep round a closed route can begin and end."""
        longest = np.diff(self.node_distances).round(3).argmax()
        return float(self.node_distances[longest : longest + 2].mean())

    def frames(self, distances: ArrayLike) -> Frames:
        """The frame at each distance, which wraps round a closed route or stops at an end."""
        along = np.array(distances, ndmin=1)
        nodes = np.arange(len(self.node_distances), dtype=float)
        place = np.interp(along % self.length if self.closed else along, self.node_distances, nodes)
        step = np.minimum(place.astype(int), len(nodes) - 2)
        t = place - step
        constant, linear, square, cubic = columns(self._powers, step)
        # Horner's rule, whose partial sums give the derivative too.
        first = t * cubic
        second = square + first
        third = linear + t * second
        forwards = unit((third + t * (second + first)).T)
        frames = Frames.facing((constant + t * third).T, forwards)
        if self._up_hints is None:
            make_level(frames)
        else:
            hints = columns(self._up_hints, step) * (1 - t) + columns(self._up_hints, step + 1) * t
            frames.right[:] = unit(cross(forwards, hints.T))
            frames.up[:] = cross(frames.right, forwards)
        return frames

    def nearest(self, points: Floats) -> Floats:
        """For each point, the distance at which the route passes nearest, judged by its chords."""
        nodes = self._nodes.points
        chords, offsets = nodes[1:] - nodes[:-1], points[:, None] - nodes[:-1]
        shares, gaps = onto_chords(offsets, chords)
        steps = gaps.argmin(axis=1)
        return between(self.node_distances, steps + shares[np.arange(len(points)), steps])

    def stretch_beside(self, points: Floats) -> tuple[float, float]:
        """The stretch that holds the nearest place to each point."""
        most = max(MOST_COMPARISONS // len(self.node_distances), 2)
        if len(points) > most:  # A sample stands for a crowd.
            points = points[np.linspace(0, len(points) - 1, most, dtype=int)]
        nearest = self.nearest(points)
        return float(nearest.min()), float(nearest.max())

    def stations(self, start: float, end: float) -> Floats:
        """`start`, the nodes after it, and `end`: between two, the route bends evenly."""
        nodes = self.node_distances
        if self.closed:
            laps = np.arange(start // self.length, end // self.length + 1)
            nodes = (nodes[:-1] + self.length * laps[:, None]).ravel()
        first, stop = nodes.searchsorted((start + 1e-8, end - 1e-8))
        return np.concatenate([(start,), nodes[first:stop], (end,)])

    def stations_with(self, breakpoints: Floats, start: float, end: float) -> Floats:
        """The stations, and those of the sorted `breakpoints` that lie among them."""
        among = breakpoints[slice(*breakpoints.searchsorted((start, end)))]
        return merge_stations(self.stations(start, end), among)

    def steps(self, breakpoints: Floats) -> Steps:
        """From node to node, stopping at the `breakpoints` too."""
        if not len(breakpoints):
            return self._steps
        stations = merge_stations(self.node_distances, breakpoints)
        lengths, bends, twists = map(np.diff, (stations, *self.turned(stations)))
        nodes = self.node_distances[1:-1].searchsorted(stations[:-1] + SAME_STATION)
        return Steps(stations, lengths, bends, twists, self._steps.skews[nodes])

    def tighter_than(self, radius: float) -> tuple[float, float] | None:
        """The stretch that holds every bend so tight."""
        starts, ends = self.steps_tighter_than(radius)
        return (starts[0], ends[-1]) if len(starts) else None

    def steps_tighter_than(self, radius: float) -> tuple[Floats, Floats]:
        """Where each step that bends so tightly starts, and where it ends."""
        (tight,) = (self._curvatures * radius >= 1).nonzero()
        return self.node_distances[tight], self.node_distances[tight + 1]

    def shape_between(self, start: float, end: float) -> list[Floats]:
        """All that the frames between two nodes are worked out from."""
        first, last = self.node_distances.searchsorted((start, end))
        hints = [] if self._up_hints is None else [self._up_hints[:, first : last + 1]]
        return [self._powers[..., first:last], *hints]

    def surroundings(self, start: float, end: float, reach: float) -> tuple[float, float]:
        """All that a fold in this stretch can involve, for paths within `reach` of the route."""
        margin = min(LONGEST_FOLD * reach, self.length)
        if self.closed:
            return -margin, self.length + margin
        return max(start - margin, 0.0), min(end + margin, self.length)

    def within(self, distances: ArrayLike) -> Floats:
        """Wrapped round a closed route, or held to the ends of an open one."""
        along = np.array(distances, float, ndmin=1)
        return along % self.length if self.closed else along.clip(0.0, self.length)

    def stretch(self, start: float, end: float) -> tuple[float, float]:
        """Distances as the artist knows them: within one lap, and stopping at its end."""
        lap = start // self.length * self.length if self.closed else 0
        return float(start - lap), float(min(end - lap, self.length))

    def turned(self, distances: Floats) -> tuple[Complexes, Floats]:
        """Radians bent toward X + iZ, and twisted counter-clockwise, since the start."""
        nodes, (bent, twisted) = self.node_distances, self._turned
        if distances is nodes:
            return bent, twisted
        if not self.closed:
            return np.interp(distances, nodes, bent), np.interp(distances, nodes, twisted)
        laps, along = np.divmod(distances, self.length)
        return (
            np.interp(along, nodes, bent) + laps * bent[-1],
            np.interp(along, nodes, twisted) + laps * twisted[-1],
        )


def _up_hints(tangents: Floats, ups: Floats) -> Floats:
    """(3, nodes): a vector in the plane of forward and up, to interpolate in place of up itself.

    A level frame has Z = up × up.z + forward × climb, with up.z² = 1 - climb². So its hint is
    along Z, which keeps the frames level between nodes too.
    """
    climbs = tangents[:, 2]
    return ups.T + tangents.T * (climbs * ups[:, 2] / np.maximum(1 - climbs**2, LEVEL_UP**2))
