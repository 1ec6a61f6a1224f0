"""A throat: the last stretch of a ramp's collider, eased into the mouth that it meets.

A flat floor and a V that seat the ball at one height share no edge, so the ball would hit the V's,
or climb its side. So a throat has three stages, and the ball's centre keeps its height in all:

1. The walls bring the ball to the middle or, for another ramp, to within that one's floor. Low ones
   rise to do so.
2. The mouth's facets rise out of the floor until they touch it. Any sooner, they would kick it.
3. The rest moves out to the mouth: the floor sinks away, and the walls open as far as it needs.

A point goes to the mouth along its ray from the ball's centre.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from ..channel.grids import Grid
from ..numeric.tolerances import SAME_STATION, TINY, WELD
from ..numeric.vectors import Bools, Complexes, Floats, between, eased, norm, weights_between
from ..route.route import Route
from .spec import RampSpec

LENGTH = 8.0  # Ball diameters.
SHORTEST = 1.0
SHARES = np.linspace(0, 1, 17)  # Of its length, at which it has rows.
STAGES = (0.0, 0.5, 0.875, 1.0)  # The shares at which they begin and end.
PLAY = 0.05  # Between the ball and each wall, on top of what a chord may stray.
EXIT_PLAY = 0.02  # Ball diameters more at their ends, for a ball that rolls back.
LEAST_WALL = 0.8  # Ball diameters. The edge of a lower one would trip the ball that it turns.
MOST_LEAN = np.radians(60)  # To clear the ball, a wall that lay flat would slide out for ever.
NARROWEST_FACET = 0.2
PAST_RIM = 0.02  # Radians.
_HAIR = 1e-4  # Of an edge, by which a ray may miss its end.


class Handover(NamedTuple):
    """The open end of another collider, at one end of one of a ramp's routes."""

    route: int
    at_start: bool
    edges: Floats  # (edges, 2, 3), in the ramp's space.


def throat_length(route: Route, spec: RampSpec, reach: float, *, at_start: bool) -> float:
    """It stops short of a bend that is tighter than `reach`, and of the middle of the route."""
    first, last = route.tighter_than(reach) or (route.length, 0.0)
    room = first if at_start else route.length - last
    return min(LENGTH * spec.ball_diameter, route.length / 3, room / 2)


class Throat:
    """The rows at one end of a route, and the shape that they give its grid."""

    def __init__(self, route: Route, spec: RampSpec, reach: float, mouth: Handover) -> None:
        self._route, self._spec, self._mouth = route, spec, mouth
        self._clear = spec.ball_diameter / 2 + PLAY + spec.tolerance  # A wall's nearest.
        length = throat_length(route, spec, reach, at_start=mouth.at_start)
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
        if _is_closed_up(before if at_start else after):
            return [*grids]
        if at_start:
            return [self._eased(before), after, *grids[1:]]
        return [*grids[:-1], before, self._eased(after)]

    def _eased(self, grid: Grid) -> Grid:
        frames, last = self._route.frames(grid.distances), 0 if self._mouth.at_start else -1
        centres, axes = frames.place(self._spec.seat)[:, None], frames.axes
        wide = (grid.positions - centres) @ axes.swapaxes(1, 2)  # As the ball sees them.
        mouth = (self._mouth.edges - centres[last]) @ axes[last].T
        narrow, opened = (self._walled(wide, each) for each in self._half_widths(mouth))

        blend = weights_between(
            _columns(_in_section(narrow[last]), _in_section(mouth)), wide.shape[1]
        )
        wide, narrow, opened = blend @ wide, blend @ narrow, blend @ opened
        targets, is_inward = _targets(narrow[last], mouth)
        moves = np.where(np.isnan(targets), opened, targets) - narrow

        shares = (grid.distances - self._begin) / (self._end - self._begin)
        centring, touching, opening = (
            eased(shares, *stage)[:, None, None] for stage in pairwise(STAGES)
        )
        points = wide + centring * (narrow - wide)
        points += np.where(is_inward[:, None], touching, opening) * moves
        edges = np.array([*pairwise(range(len(blend)))], np.int32)
        return Grid(points @ axes + centres, edges, grid.distances)

    def _half_widths(self, mouth: Floats) -> tuple[float, float]:
        """How near the walls come to the middle, and how far they then open above the mouth.

        They close up to the ball, or to a flat mouth's floor. A ball that leaves by the mouth needs
        them to the last, in a bend. One that comes in by it may be off its seat.
        """
        spec, across, heights = self._spec, np.abs(mouth[..., 0]), mouth[..., 2]
        floor = across[(np.abs(heights + spec.ball_diameter / 2) < spec.tolerance).all(axis=1)]
        nearest = float(floor.max(initial=self._clear))
        furthest = float(across.max(initial=nearest + EXIT_PLAY * spec.ball_diameter))
        return nearest, inf if self._mouth.at_start else furthest

    def _walled(self, points: Floats, half_width: float) -> Floats:
        """(rows, points, 3), with both walls high enough, and at most so far from the middle."""
        points, spec = points.copy(), self._spec
        for top, foot, side in ((0, 1, -1), (3, 2, 1)) if spec.has_both_walls else ():
            wall = points[:, top] - points[:, foot]
            wall *= np.maximum(LEAST_WALL * spec.ball_diameter / norm(wall), 1)[:, None]
            points[:, top] = points[:, foot] + wall
            # Its line passes the ball's centre at foot × way. It may lean, if it is plumb.
            way = np.exp(1j * np.angle(_in_section(wall)))
            distances = side * (_in_section(points[:, foot]).conj() * way).imag
            spare = distances - distances.clip(self._clear, half_width)
            upright = np.abs(way.imag).clip(min=np.cos(MOST_LEAN))
            points[:, (top, foot), 0] -= (side * spare / upright)[:, None]
        return points


def _rows_of(grid: Grid, rows: slice) -> Grid:
    return replace(
        grid, positions=grid.positions[rows], distances=grid.distances[rows], strained=None
    )


def _is_closed_up(grid: Grid) -> bool:
    """Whether a wall or the floor has shrunk to nothing in some row, to undo a tangle."""
    return bool((norm(np.diff(grid.positions, axis=1)) < WELD).any())


def _in_section(points: Floats) -> Complexes:
    return points[..., 0] + 1j * points[..., 2]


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
    """Fractional indices of the ramp's points: its own, and where it faces or crosses the mouth.

    One more stays just past each rim, or the face from that to the next would cut into the ball.
    """
    sides = np.column_stack([own[:-1], own[1:]])
    corners, firsts, uses = np.unique(mouth, return_index=True, return_counts=True)
    outward = np.sign(np.angle(mouth / mouth[:, ::-1])).ravel()[firsts]
    rays = np.append(corners, (corners * np.exp(1j * PAST_RIM * outward))[uses == 1])
    _, facing = _meetings(0 * rays, rays, sides)
    along, crossing = _meetings(mouth[:, 0], mouth[:, 1] - mouth[:, 0], sides)
    found = np.vstack([facing, np.where(along < 1, crossing, np.inf)]) + np.arange(len(sides))
    columns = np.arange(len(own), dtype=float)
    for column in found[np.isfinite(found)]:
        places = between(own, np.append(column, columns))
        if np.abs(places[1:] - places[0]).min() > NARROWEST_FACET:
            columns = np.append(columns, column)
    return np.sort(columns)


def _targets(points: Floats, mouth: Floats) -> tuple[Floats, Bools]:
    """Where each point's ray meets the mouth, or NaN at an opening, and whether that is nearer."""
    rays = _in_section(points)
    along, shares = _meetings(0 * rays, rays, _in_section(mouth))
    nearest = along.argmin(axis=1)
    edges, shares = mouth[nearest], np.take_along_axis(shares, nearest[:, None], 1)
    shares[np.isinf(shares)] = np.nan
    return edges[:, 0] + shares * (edges[:, 1] - edges[:, 0]), along.min(axis=1) < 1 - _HAIR
