"""A throat: the last stretch of a ramp's collider, eased into the mouth that it meets.

A flat floor and a V that seat the ball at one height share no edge, so the ball would hit the V's.
In a throat the mouth's facets first close in until they touch the ball, while the floor holds it
up. Then the floor sinks away. Each point moves along its ray from the ball's centre.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..channel.grids import Grid
from ..numeric.tolerances import SAME_STATION, TINY
from ..numeric.vectors import Bools, Complexes, Floats, between
from ..route.route import Route
from .spec import RampSpec

LENGTH = 2.0  # Ball diameters.
SHORTEST = 1.0
SHARES = np.linspace(0, 1, 9)  # Of its length, at which it has rows.
CLOSED_IN = 0.75  # The share at which the facets touch the ball.
NARROWEST_FACET = 0.2
_HAIR = 1e-4  # Of an edge, by which a ray may miss its end.


class Mouth(NamedTuple):
    """The open end of another collider, at one end of one of a ramp's routes."""

    route: int
    at_start: bool
    edges: Floats  # (edges, 2, 3), in the ramp's space.


class Throat:
    """It stops short of a tight bend, and of the middle of the route."""

    def __init__(self, route: Route, spec: RampSpec, reach: float, mouth: Mouth) -> None:
        self._route, self._mouth, self._seat = route, mouth, spec.seat
        first, last = route.tighter_than(reach) or (route.length, 0.0)
        room = first if mouth.at_start else route.length - last
        length = min(LENGTH * spec.ball_diameter, route.length / 3, room / 2)
        self.has_room = length > SHORTEST
        self._end, inward = (0.0, 1) if mouth.at_start else (route.length, -1)
        self._begin = self._end + inward * length
        self.rows: Floats = self._begin + SHARES * (self._end - self._begin)

    def shaped(self, grids: Sequence[Grid]) -> list[Grid]:
        """The ramp's grids, which have its `rows`, with the throat as a grid of its own."""
        if not grids:
            return []
        at_start = self._mouth.at_start
        grid = grids[0 if at_start else -1]
        row = int(grid.distances.searchsorted(self._begin - SAME_STATION))
        if not 0 < row < len(grid.distances) - 1:  # The ramp breaks off before its end.
            return [*grids]
        before, after = (_rows_of(grid, part) for part in (slice(row + 1), slice(row, None)))
        if at_start:
            return [self._eased(before), after, *grids[1:]]
        return [*grids[:-1], before, self._eased(after)]

    def _eased(self, grid: Grid) -> Grid:
        frame = self._route.frames(self._end)
        centre, axes = frame.place(self._seat)[0], frame.axes[0]
        own = (grid.positions[0 if self._mouth.at_start else -1] - centre) @ axes.T
        mouth = (self._mouth.edges - centre) @ axes.T
        columns = _columns(_in_section(own), _in_section(mouth))
        moves, is_inward = _moves(_along(own, columns), mouth)

        shares = (grid.distances - self._begin) / (self._end - self._begin)
        closing = np.minimum(shares / CLOSED_IN, 1)
        sinking = np.maximum((shares - CLOSED_IN) / (1 - CLOSED_IN), 0)
        # Eased at both ends, so that a ball which is off the middle meets no kink.
        weights = np.where(is_inward, (closing**2 * (3 - 2 * closing))[:, None], sinking[:, None])
        positions = _along(grid.positions.swapaxes(0, 1), columns).swapaxes(0, 1)
        positions += weights[..., None] * (moves @ self._route.frames(grid.distances).axes)
        edges = np.array([*pairwise(range(len(columns)))], np.int32)
        return Grid(positions, edges, grid.distances)


def _rows_of(grid: Grid, rows: slice) -> Grid:
    return replace(
        grid, positions=grid.positions[rows], distances=grid.distances[rows], strained=None
    )


def _in_section(points: Floats) -> Complexes:
    return points[..., 0] + 1j * points[..., 2]


def _along(points: Floats, places: Floats) -> Floats:
    """Between the `points`, which lie along the first axis, at fractional indices."""
    indices = np.arange(len(points))
    return np.tensordot(np.maximum(1 - np.abs(places[:, None] - indices), 0), points, 1)


def _meetings(starts: Complexes, chords: Complexes, edges: Complexes) -> tuple[Floats, Floats]:
    """(lines, edges): how many chords on each line meets each edge, and at what share of it.

    Both are infinite where it misses. Crossing start + t × chord = a + s × (b - a) with either
    direction leaves one unknown.
    """
    gaps, ways = edges[:, 0] - starts[:, None], edges[:, 1] - edges[:, 0]
    areas = (chords[:, None].conj() * ways).imag + TINY
    along, shares = (gaps.conj() * ways).imag / areas, (gaps.conj() * chords[:, None]).imag / areas
    meets = (along > 0) & (np.abs(shares - 0.5) < 0.5 + _HAIR)
    return np.where(meets, along, np.inf), np.where(meets, shares.clip(0, 1), np.inf)


def _columns(own: Complexes, mouth: Complexes) -> Floats:
    """Fractional indices of the ramp's points: its own, and where it faces or crosses the mouth."""
    sides, corners = np.column_stack([own[:-1], own[1:]]), np.unique(mouth)
    _, facing = _meetings(0 * corners, corners, sides)
    along, crossing = _meetings(mouth[:, 0], mouth[:, 1] - mouth[:, 0], sides)
    found = np.vstack([facing, np.where(along < 1, crossing, np.inf)]) + np.arange(len(sides))
    columns = np.arange(len(own), dtype=float)
    for column in found[np.isfinite(found)]:
        places = between(own, np.append(column, columns))
        if np.abs(places[1:] - places[0]).min() > NARROWEST_FACET:
            columns = np.append(columns, column)
    return np.sort(columns)


def _moves(points: Floats, mouth: Floats) -> tuple[Floats, Bools]:
    """The way from each point to the mouth, and whether it is toward the ball. One that faces an
    opening stays."""
    rays = _in_section(points)
    along, shares = _meetings(0 * rays, rays, _in_section(mouth))
    edges, nearest = mouth[along.argmin(axis=1)], along.min(axis=1)
    meets = np.isfinite(nearest)[:, None]
    shares = np.where(meets, np.take_along_axis(shares, along.argmin(axis=1)[:, None], 1), 0)
    targets = edges[:, 0] + shares * (edges[:, 1] - edges[:, 0])
    return (targets - points) * meets, nearest < 1
