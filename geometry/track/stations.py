"""The places along a route at which all its strips have a row."""

from functools import cached_property

import numpy as np

from ..numeric.sampling import Spread, chords_needed, sudden_changes
from ..numeric.vectors import Bools, Floats, Ints, running_total
from ..route.offset_paths import OffsetPaths
from ..route.route import Route
from .slabs import STEP, Slab
from .spec import Style

MAX_TURNS = {"SMOOTH": np.radians(5), "BLOCKS": np.radians(9)}
MAX_SAG = 0.02  # Sleepers stand on the true route, so the bed must keep close to it.
MAX_CREASE = 0.03  # Along the diagonal of a twisted face.
CLOSEST_ROWS = 0.02
STRAIGHT = 1e-4  # Radians over a band.
UNDERCUT = 2 * STEP


def centre_path(route: Route) -> OffsetPaths:
    if not route.closed:
        return path_along(route, route.node_distances)
    return path_along(route, route.stations(route.seam, route.seam + route.length))


def path_along(route: Route, stations: Floats) -> OffsetPaths:
    return OffsetPaths.side_by_side(route, stations, np.zeros((1, len(stations)), complex))


def spread_rows(centre: OffsetPaths, style: Style, widest: float) -> Spread:
    turns = np.abs(centre.bends)
    needs = chords_needed(turns, centre.route_lengths, MAX_TURNS[style], MAX_SAG)
    needs = np.maximum(needs, np.abs(centre.twists) * (widest / (4 * MAX_CREASE)))
    spread = Spread(needs, sudden_changes(needs, centre.route_lengths))
    spread.steady()
    return spread


class Rows:
    """The last row of a closed route lies on its first."""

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
        middles = ends[firsts >= stops].mean(axis=1)
        added = np.unique(np.append(ends, middles))
        after = rows.searchsorted(added).clip(1, len(rows) - 1)
        apart = np.minimum(added - rows[after - 1], rows[after] - added) > CLOSEST_ROWS
        apart &= np.diff(added, prepend=-np.inf) > CLOSEST_ROWS / 2
        more = np.interp(added[apart], self._travel, self.centre.distances)
        self.distances = np.sort(np.append(self.distances, more))

    def nearest(self, distances: Floats) -> Ints:
        rows = self._travelled(self.distances)
        return ((rows[1:] + rows[:-1]) / 2).searchsorted(self._travelled(distances))

    @cached_property
    def axes(self) -> Floats:
        """(9, rows), as the sweep takes them."""
        return self.frames.rings.astype(np.float32)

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
        """(rows, 4, 3): the slab's outline in every frame."""
        corners = self.frames.place(slab.outline[:, None]).swapaxes(0, 1)
        forward = self.frames.forward
        if slab.undercut:
            corners[:-1, :2] += UNDERCUT * forward[:-1, None]
            corners[-1, :2] -= UNDERCUT * forward[-1]
        if not self.centre.route.closed:
            corners[0] += slab.end_inset * forward[0]
            corners[-1] -= slab.end_inset * forward[-1]
        return corners
