"""Sweeps a run. Where a bend is tighter than the channel is wide, its inside closes to a crease."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..numeric.sampling import merge_stations
from ..numeric.stretches import united
from ..numeric.tolerances import SAME_STATION, TINY, WELD
from ..numeric.vectors import Bools, Floats, Ints, as_pairs, between, dot, norm, runs, unit
from ..problems import Level, Problem
from ..route.folds import Folds, find_folds
from ..route.offset_paths import OffsetPaths
from ..route.pinches import with_legs
from ..route.route import Route
from .grids import Grid
from .runs import Outlines

RAMP_SLOPE = 0.1
BLOCKING_TURN = np.radians(20)  # A ball glances off less.
NEARLY_TIGHT = 2.0  # In reaches: a bend of this radius may be tight somewhere between two nodes.
LEAST_ADVANCE = 0.2  # Of a step's length. With less, a face may lean over its neighbours.
BUFFER = 1.5  # In reaches: a row this far from a crease keeps its mending from tilting a long face.


def broken_channel(route: Route, start: float, end: float) -> Problem:
    """The error for a stretch where a bend leaves no sound channel."""
    cause = "The bend is so tight that the channel breaks, and the ball cannot get round."
    return Problem(Level.ERROR, cause, "Widen the bend.", route.stretch(start, end))


def plain_grid(route: Route, run: Outlines, rows: Floats) -> Grid:
    """The run's one grid, where no bend is nearly tight."""
    return Grid(_swept(route, run, rows), run.edges, rows, run.is_pinched)


def run_grids(route: Route, run: Outlines, rows: Floats) -> tuple[list[Grid], list[Problem]]:
    """The run's grids, which stop either side of a bend that cannot be mended."""
    if not route.tighter_than(NEARLY_TIGHT * run.reach):
        return [plain_grid(route, run, rows)], []
    paths = _paths_at_bends(route, run, rows)
    if paths is None or (folds := find_folds(paths)) is None:
        positions = _swept(route, run, rows)
        strained = _strained(route, rows, positions)
        if not strained.any():
            return [Grid(positions, run.edges, rows, run.is_pinched)], []
        return [Grid(positions, run.edges, rows, True, strained)], []

    creases = _Creases(paths, folds, run)
    rows = creases.with_their_rows(rows)
    swept = _swept(route, run, rows)
    positions = creases.closed_up(swept + creases.lifts_at(rows), rows)
    strained = _strained(route, rows, positions) | (positions != swept).any(axis=2)
    strained[creases.turned_back(rows)] = True
    parts = (slice(first, last + 1) for first, last in zip(*runs(creases.whole(rows)), strict=True))
    grids = [Grid(positions[part], run.edges, rows[part], True, strained[part]) for part in parts]
    return grids, list(creases.problems(rows[0], rows[-1]))


def _swept(route: Route, run: Outlines, rows: Floats) -> Floats:
    """(rows, points, 3): the profile in the route's frames."""
    return route.frames(rows).place(as_pairs(run.at(rows)[:-1])).swapaxes(0, 1)


def _strained(route: Route, rows: Floats, positions: Floats) -> Bools:
    """(rows, points): the ends of each step that hardly advances along the route.

    Elsewhere each row lies ahead of the last one's plane, so their faces cannot cross.
    """
    steps = np.diff(positions, axis=0)
    forward = route.frames((rows[1:] + rows[:-1]) / 2).forward
    sideways = dot(steps, forward[:, None]) < norm(steps) * LEAST_ADVANCE
    strained = np.zeros(positions.shape[:2], bool)
    strained[:-1] |= sideways
    strained[1:] |= sideways
    return strained


def _paths_at_bends(route: Route, run: Outlines, rows: Floats) -> OffsetPaths | None:
    """The path of each point of the profile, and last the ball's, round the tight bends."""
    tight = route.tighter_than(run.reach)
    if tight is None:
        return None
    # A fold may begin in the run before, so the paths go on past this one's ends.
    start, end = route.surroundings(rows[0], rows[-1], run.reach)
    low, high = route.surroundings(*tight, run.reach)
    start, end = max(start, low), min(end, high)
    if start >= end:
        return None
    stations = route.stations_with(run.distances, start, end)
    offsets = np.broadcast_to(run.at(stations), (len(run.outline), len(stations)))
    return OffsetPaths.side_by_side(route, stations, offsets)


class _Creases:
    """The folds of a run's paths, and what closing each one does to the rows.

    On a slope a fold's two sides pass one above the other. So the entry is lifted by half the gap
    and the exit lowered by as much, each along a ramp.
    """

    def __init__(self, paths: OffsetPaths, folds: Folds, run: Outlines) -> None:
        self.paths, self.route, self.reach = paths, paths.route, run.reach
        self.points = len(run.outline) - 1
        self.stations = paths.distances[: len(paths.distances) // len(run.outline)]
        self.folds = folds = self._within_ends(folds)
        # Each of these has a row for each fold.
        self.point: Ints = folds.first.astype(int) // len(self.stations)
        self.of_profile = self.point < self.points  # The others are the ball's.
        self.of_guard = np.isin(self.point, run.guard_tops)
        self.start, self.end = between(paths.distances, np.array([folds.first, folds.last]))
        gaps, ahead = folds.exit - folds.entry, unit(folds.entry_direction + folds.exit_direction)
        self.lifts = (gaps - ahead * dot(gaps, ahead)[:, None]) / 2
        self.lifts[~folds.bridged | (norm(self.lifts) <= WELD / 4)] = 0
        self.ramps = self._ramps()

    def with_their_rows(self, rows: Floats) -> Floats:
        """`rows`, and one wherever a fold or a ramp starts or ends, and a buffer further out."""
        ramps = self.ramps[self.of_profile]
        buffers = united(ramps[:, (0, -1)] + np.multiply((-BUFFER, BUFFER), self.reach))
        more = np.append(ramps, buffers)
        return merge_stations(rows, more[(more > rows[0]) & (more < rows[-1])])

    def lifts_at(self, rows: Floats) -> Floats:
        """(rows, points, 3): how far the ramps move each vertex."""
        moves = np.zeros((len(rows), self.points, 3))
        for point in np.unique(self.point[self.of_profile & self.lifts.any(axis=1)]):
            own = self.point == point
            for axis, lifts in enumerate(self.lifts[own].T):
                heights = np.outer(lifts, (0, 1, -1, 0))
                moves[:, point, axis] = np.interp(rows, self.ramps[own].ravel(), heights.ravel())
        return moves

    def closed_up(self, positions: Floats, rows: Floats) -> Floats:
        """Moves the vertices inside each fold on to its crease, in step with the turning."""
        folds, indices = self.folds, self._indices(rows)
        # Nudged, so that a path which starts or ends in a fold counts as inside it there.
        fold = np.maximum(folds.covering(indices + 1e-7), folds.covering(indices - 1e-7))
        inside = (fold >= 0) & folds.mended[fold] & self._searched(rows)[:, None]
        fold, bent = fold[inside], self.paths.bent
        turned = np.abs(between(bent, indices[inside]) - between(bent, folds.first)[fold])
        shares = np.minimum(turned / (folds.turn[fold] + TINY), 1)
        shares[folds.at_end[fold]] = 0
        shares[folds.at_start[fold]] = 1
        entries, exits = (folds.entry + self.lifts)[fold], (folds.exit - self.lifts)[fold]
        positions[inside] = entries + shares[:, None] * (exits - entries)
        return positions

    def whole(self, rows: Floats) -> Bools:
        """For each step from row to row, whether it is clear of the folds that have no crease."""
        middles = (rows[1:] + rows[:-1]) / 2
        fold = self.folds.covering(self._indices(middles))
        broken = ((fold >= 0) & ~self.folds.mended[fold]).any(axis=1)
        return ~(broken & self._searched(middles))

    def turned_back(self, rows: Floats) -> Bools:
        """The rows in folds past a right angle, where even the outsides of the legs may meet."""
        fold = self.folds.covering(self._indices(rows))
        inside: Bools = ((fold >= 0) & (self.folds.turn[fold] > np.pi / 2)).any(axis=1)
        return inside

    def problems(self, first: float, last: float) -> Iterator[Problem]:
        """Those of the folds between these two distances."""
        starts, ends = self.start.clip(first, last), self.end.clip(first, last)
        here, broken = ends - starts > SAME_STATION, self.of_profile & ~self.folds.mended
        for start, end in zip(starts[here & broken], ends[here & broken], strict=True):
            yield from self._break(start, end)
        # In a dip, the tops of tall guards fold far above the ball.
        blocking = here & ~broken & ~self.of_guard & (self.folds.turn > BLOCKING_TURN)
        cause = "The bend is too tight for the ball to roll round."
        for start, end in zip(starts[blocking], ends[blocking], strict=True):
            yield Problem(Level.WARNING, cause, "Widen the bend.", self.route.stretch(start, end))

    def _break(self, start: float, end: float) -> Iterator[Problem]:
        """A break's error reaches as far as the two legs of its bend run through each other."""
        route = self.route
        longest = route.length / 2 if route.closed else route.length
        [(start, end)] = with_legs(route, np.array([(start, end)]), self.reach, longest)
        for lap in (-route.length, 0.0, route.length) if route.closed else (0.0,):
            low, high = max(start + lap, 0.0), min(end + lap, route.length)
            if low < high:
                yield broken_channel(route, low, high)

    def _within_ends(self, folds: Folds) -> Folds:
        """A crease beyond both ends of the route is brought back to halfway between them."""
        if self.route.closed:  # The search has lapped it, so a fold that reaches its end has none.
            return replace(folds, mended=folds.bridged)
        if not folds.swallowed.any():
            return folds
        if folds.swallowed.sum() >= self.points:  # No facet would be left.
            return replace(folds, mended=folds.mended & ~folds.swallowed)
        ends = np.concatenate([folds.first, folds.last])
        places, _, _ = self.paths.locate(ends, np.zeros(len(ends), int))
        halfway = places.reshape(2, -1, 3).mean(axis=0)
        return replace(folds, exit=np.where(folds.swallowed[:, None], halfway, folds.exit))

    def _ramps(self) -> Floats:
        """(folds, 4): where the ramps in and out start and end. Two stop halfway to each other."""
        lengths, first, last = norm(self.lifts) / RAMP_SLOPE, self.stations[0], self.stations[-1]
        neighbours = self.point[1:] == self.point[:-1]
        halfway = (self.start[1:] + self.end[:-1]) / 2
        earliest = np.append(first, np.where(neighbours, halfway, first))
        latest = np.append(np.where(neighbours, halfway, last), last)
        foot_in = np.maximum(self.start - lengths, earliest)
        foot_out = np.minimum(self.end + lengths, latest)
        return np.column_stack([foot_in, self.start, self.end, foot_out])

    def _indices(self, distances: Floats) -> Floats:
        """(n, points): each distance as a fractional index of the paths, which lie end to end."""
        count = len(self.stations)
        along = np.interp(distances, self.stations, np.arange(count))
        return along[:, None] + count * np.arange(self.points)

    def _searched(self, distances: Floats) -> Bools:
        """Which distances the paths reach."""
        first, last = self.stations[0] - SAME_STATION, self.stations[-1] + SAME_STATION
        reached: Bools = (first <= distances) & (distances <= last)
        return reached
