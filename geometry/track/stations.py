"""The places along a route at which all its strips have a row."""

from functools import cached_property

import numpy as np

from ..numeric.sampling import Spread, chords_needed, sudden_changes
from ..numeric.vectors import Bools, Floats, Ints, running_total
from ..route.offset_paths import OffsetPaths
from ..route.route import Route
from .prisms import BOTTOM
from .slabs import STEP, Slab
from .spec import Style

MAX_TURNS = {"SMOOTH": np.radians(5), "BLOCKS": np.radians(9)}
MAX_SAG = 0.02  # Sleepers stand on the true route, so the bed must keep close to it.
MAX_CREASE = 0.03  # Along the diagonal of a twisted face.
CLOSEST_ROWS = 0.02
STRAIGHT = 1e-4  # Radians over a band.
UNDERCUT = 2 * STEP  # How far the ends of every other lane lean in at the bottom.


def centre_path(route: Route) -> OffsetPaths:
    """The route from end to end, or from its seam once round."""
    if not route.closed:
        return path_along(route, route.node_distances)
    return path_along(route, route.stations(route.seam, route.seam + route.length))


def path_along(route: Route, stations: Floats) -> OffsetPaths:
    """The route itself, as a path with no offset."""
    count = len(stations)
    return OffsetPaths(route, stations, np.zeros(count, complex), np.zeros(count - 1, bool))


def advances(centre: OffsetPaths, offset: complex) -> Floats:
    """How far a path at this offset gets in each step: the route's length, less bend · offset."""
    return centre.route_lengths - (centre.bends * offset.conjugate()).real


def spread_rows(centre: OffsetPaths, style: Style, widest: float) -> Spread:
    """The fewest rows that follow the bends, and keep the widest strip's faces nearly flat."""
    turns = np.abs(centre.bends)
    needs = chords_needed(turns, centre.route_lengths, MAX_TURNS[style], MAX_SAG)
    # The two diagonals of a face that twists pass each other at width × twist / 4.
    needs = np.maximum(needs, np.abs(centre.twists) * (widest / (4 * MAX_CREASE)))
    spread = Spread(needs, sudden_changes(needs, centre.route_lengths))
    spread.steady()
    return spread


class Rows:
    """The distances and frames of a route's rows. On a closed one, the last lies on the first."""

    def __init__(self, centre: OffsetPaths, spread: Spread, stretches: list[Floats], reach: float):
        """Each of the `stretches` gets a row at both ends, and one between."""
        self.centre, self._reach = centre, reach
        self.distances = spread.sample(centre.distances)
        if stretches:
            self._add_rows(np.concatenate(stretches))
        self.frames = centre.route.frames(self.distances)

    @cached_property
    def _travel(self) -> Floats:
        """At each station, how far the outermost strip has gone, even round a sharp corner."""
        return running_total(self.centre.route_lengths + self._reach * np.abs(self.centre.bends))

    def _travelled(self, distances: Floats) -> Floats:
        return np.interp(distances, self.centre.distances, self._travel)

    def _add_rows(self, stretches: Floats) -> None:
        rows, ends = self._travelled(self.distances), self._travelled(stretches)
        firsts, stops = rows.searchsorted(ends + CLOSEST_ROWS * np.array([2, -2])).T
        middles = ends[firsts >= stops].mean(axis=1)  # Of those with no row well inside.
        added = np.unique(np.append(ends, middles))
        after = rows.searchsorted(added).clip(1, len(rows) - 1)
        apart = np.minimum(added - rows[after - 1], rows[after] - added) > CLOSEST_ROWS
        apart &= np.diff(added, prepend=-np.inf) > CLOSEST_ROWS / 2
        more = np.interp(added[apart], self._travel, self.centre.distances)
        self.distances = np.sort(np.append(self.distances, more))

    def nearest(self, distances: Floats) -> Ints:
        """The row that is nearest to each distance."""
        rows = self._travelled(self.distances)
        return ((rows[1:] + rows[:-1]) / 2).searchsorted(self._travelled(distances))

    @cached_property
    def axes(self) -> Floats:
        """(9, rows), as the sweep takes them."""
        return self.frames.rows.astype(np.float32)

    @cached_property
    def _steps(self) -> tuple[Floats, Floats]:
        """From each row to the next: the distance, and the radians turned to the right."""
        turned = np.interp(self.distances, self.centre.distances, self.centre.bent.real)
        return self.distances[1:] - self.distances[:-1], turned[1:] - turned[:-1]

    def lengths(self, slab: Slab) -> Floats:
        """From each row to the next, along the slab's middle."""
        lengths, turns = self._steps
        return lengths - turns * slab.middle.real

    @cached_property
    def straight(self) -> Bools:
        """The bands that neither turn aside nor twist."""
        twists = np.diff(self.centre.route.turned(self.distances)[1])
        return np.maximum(np.abs(self._steps[1]), np.abs(twists)) < STRAIGHT

    def corners(self, slab: Slab) -> Floats:
        """(rows, 4, 3): the slab's corners in every frame."""
        corners = self.frames.place(slab.corners[:, None]).swapaxes(0, 1)
        forward, (start, end) = self.frames.forward[:, None], self.distances[[0, -1]]
        from_start, to_end = self.distances - start, end - self.distances
        if slab.undercut:  # Every bottom moves ahead, but the last, which moves back.
            shifts = UNDERCUT - _drawn_in(2 * UNDERCUT, to_end)
            corners[:, BOTTOM] += shifts[:, None, None] * forward
        if slab.end_inset and not self.centre.route.closed:
            shifts = _drawn_in(slab.end_inset, from_start) - _drawn_in(slab.end_inset, to_end)
            corners += shifts[:, None, None] * forward
        return corners


def _drawn_in(inset: float, from_end: Floats) -> Floats:
    """How far each row moves when an end is inset. Near ones give way, so that none is passed."""
    return np.maximum(inset - from_end / 4, 0)
