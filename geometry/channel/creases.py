"""The channel at bends tighter than it is wide: the inside closes up into a crease."""

from dataclasses import replace

import numpy as np

from ..numeric.sampling import merge_stations
from ..numeric.tolerances import SAME_STATION, TINY, WELD
from ..numeric.vectors import Bools, Floats, Ints, as_pairs, between, dot, norm, runs, unit
from ..problems import Level, Problem
from ..route.folds import Folds, find_folds
from ..route.offset_paths import OffsetPaths
from ..route.route import Route
from .grids import Grid
from .profiles import Run

RAMP_SLOPE = 0.1
BLOCKING_TURN = np.radians(20)  # A ball glances off less.


def _plain_grid(route: Route, run: Run, rows: Floats) -> Grid:
    positions = route.frames(rows).place(as_pairs(run.at(rows)[:-1]))
    return Grid(positions.swapaxes(0, 1), run.edges, rows, run.is_pinched)


def run_grids(route: Route, run: Run, rows: Floats) -> tuple[list[Grid], list[Problem]]:
    """The run's grids, which stop either side of a bend that cannot be mended."""
    tight = route.tighter_than(run.reach)
    if tight is None:
        return [_plain_grid(route, run, rows)], []
    # A fold may begin in the run before, so the search looks past this one's ends.
    start, end = route.surroundings(rows[0], rows[-1], run.reach)
    low, high = route.surroundings(*tight, run.reach)
    start, end = max(start, low), min(end, high)
    if start >= end:
        return [_plain_grid(route, run, rows)], []
    stations = route.stations_with(run.distances, start, end)
    outline = np.broadcast_to(run.at(stations), (len(run.outline), len(stations)))
    paths = OffsetPaths.side_by_side(route, stations, outline)
    folds = find_folds(paths)
    if folds is None:
        return [_plain_grid(route, run, rows)], []

    folds = _within_ends(folds, paths, len(outline) - 1)
    bounds = between(paths.distances, np.array([folds.first, folds.last]))
    columns = folds.first.astype(int) // len(stations)
    of_profile = columns < len(outline) - 1  # The others are the ball's.
    lifts, ramps = _ramps(folds, bounds, columns, (start, end))
    marks = ramps[of_profile].ravel()
    rows = merge_stations(rows, marks[(marks > rows[0]) & (marks < rows[-1])])
    positions = _plain_grid(route, run, rows).positions

    near = slice(*rows.searchsorted((start - SAME_STATION, end + SAME_STATION)))
    every = np.arange(len(outline) - 1)
    if lifts.any():  # The columns are laid end to end, so that one interpolation serves them all.
        lap = end - start + 1
        knots, places = (ramps + lap * columns[:, None]).ravel(), rows[near, None] + lap * every
        for axis, lift in enumerate(lifts.T):
            shifts = np.outer(lift, (0, 1, -1, 0)).ravel()
            positions[near, :, axis] += np.interp(places, knots, shifts)
    indices = np.interp(rows[near], stations, np.arange(len(stations)))[:, None]
    indices = indices + len(stations) * every
    met = replace(folds, entry=folds.entry + lifts, exit=folds.exit - lifts)
    _collapse(positions[near], indices, paths, met)

    middles = folds.covering((indices[1:] + indices[:-1]) / 2)
    whole = np.ones(len(rows) - 1, bool)
    whole[near][: len(middles)] = ((middles < 0) | folds.mended[middles]).all(axis=1)
    grids = [
        Grid(positions[first : stop + 1], run.edges, rows[first : stop + 1], pinched=True)
        for first, stop in zip(*runs(whole), strict=True)
    ]
    return grids, _problems(route, folds, bounds.clip(rows[0], rows[-1]), of_profile)


def _within_ends(folds: Folds, paths: OffsetPaths, points: int) -> Folds:
    """A crease beyond both ends of the route is brought back to halfway between them."""
    if paths.route.closed:  # The search has lapped it, so a fold that reaches its end has none.
        return replace(folds, mended=folds.bridged)
    if not folds.swallowed.any():
        return folds
    if folds.swallowed.sum() >= points:  # No facet would be left.
        return replace(folds, mended=folds.mended & ~folds.swallowed)
    ends = np.concatenate([folds.first, folds.last])
    halfway = paths.locate(ends, np.zeros(len(ends), int))[0].reshape(2, -1, 3).mean(axis=0)
    return replace(folds, exit=np.where(folds.swallowed[:, None], halfway, folds.exit))


def _ramps(
    folds: Folds, bounds: Floats, columns: Ints, limits: tuple[float, float]
) -> tuple[Floats, Floats]:
    """On a slope a fold's two sides pass one above the other, so each ramps to meet halfway.

    Gives the entry's move (folds, 3), and where the ramps in and out start and end (folds, 4).
    """
    gaps = folds.exit - folds.entry
    ahead = unit(folds.entry_direction + folds.exit_direction)
    lifts = (gaps - ahead * dot(gaps, ahead)[:, None]) / 2
    lifts *= (folds.bridged & (norm(lifts) > WELD / 4))[:, None]
    lengths = norm(lifts) / RAMP_SLOPE
    neighbours, halfway = columns[1:] == columns[:-1], (bounds[0, 1:] + bounds[1, :-1]) / 2
    earliest = np.append(limits[0], np.where(neighbours, halfway, limits[0]))
    latest = np.append(np.where(neighbours, halfway, limits[1]), limits[1])
    ramps = (
        np.maximum(bounds[0] - lengths, earliest),
        *bounds,
        np.minimum(bounds[1] + lengths, latest),
    )
    return lifts, np.column_stack(ramps)


def _collapse(positions: Floats, indices: Floats, paths: OffsetPaths, folds: Folds) -> None:
    """Moves the vertices inside each fold on to its crease."""
    # Nudged, so that a path which starts or ends in a fold counts as inside it there.
    fold = np.maximum(folds.covering(indices + 1e-7), folds.covering(indices - 1e-7))
    inside = (fold >= 0) & folds.mended[fold]
    fold = fold[inside]
    turned = np.abs(between(paths.bent, indices[inside]) - between(paths.bent, folds.first)[fold])
    shares = np.minimum(turned / (folds.turn[fold] + TINY), 1)
    shares = np.where(folds.at_start[fold], 1, shares * ~folds.at_end[fold])
    positions[inside] = folds.entry[fold] + shares[:, None] * (folds.exit - folds.entry)[fold]


def _problems(route: Route, folds: Folds, bounds: Floats, of_profile: Bools) -> list[Problem]:
    here = bounds[1] - bounds[0] > SAME_STATION
    broken = of_profile & ~folds.mended
    found = (
        (
            Level.ERROR,
            broken,
            "The bend is so tight that the channel breaks, and the ball cannot get round.",
        ),
        (
            Level.WARNING,
            ~broken & (folds.turn > BLOCKING_TURN),
            "The bend is too tight for the ball to roll round.",
        ),
    )
    return [
        Problem(level, cause, "Widen the bend.", route.stretch(start, end))
        for level, chosen, cause in found
        for start, end in bounds.T[chosen & here]
    ]
