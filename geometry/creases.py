"""The channel at bends tighter than it is wide: the inside closes up into a crease."""

import numpy as np

from .course import Run
from .folds import Folds, find_folds
from .paths import Paths
from .problems import Level, Problem
from .route import Route
from .sampling import SAME_STATION, merge_stations
from .sheets import Sheet
from .vectors import TINY, Bools, Floats, as_pairs, between, runs

LONGEST_FOLD = 30  # Times the offset: how far from a corner of 176° the two sides cross.
BLOCKING_TURN = np.radians(20)  # A ball glances off less.


def plain_sheet(route: Route, run: Run, rows: Floats) -> Sheet:
    positions = route.frames(rows).place(as_pairs(run.at(rows)[:-1]))
    return Sheet(positions.swapaxes(0, 1), run.edges, rows, run.is_pinched)


def creased_sheets(route: Route, run: Run, rows: Floats) -> tuple[list[Sheet], list[Problem]]:
    """The run's sheets, which stop either side of a bend that cannot be mended."""
    # A fold may begin in the run before, so the search looks past this one's ends.
    margin = min(LONGEST_FOLD * run.reach, route.length)
    start, end = rows[0] - margin, rows[-1] + margin
    if not route.closed:
        start, end = max(start, 0), min(end, route.length)
    stations = merge_stations(route.stations(start, end), run.distances[run.distances < end])
    outline = np.broadcast_to(run.at(stations), (len(run.outline), len(stations)))
    paths = Paths.side_by_side(route, stations, outline)
    folds = find_folds(paths)
    if folds is None:
        return [plain_sheet(route, run, rows)], []

    bounds = between(paths.distances, np.array([folds.first, folds.last]))
    of_profile = folds.first < len(stations) * (len(outline) - 1)  # The others are the ball's.
    limits = bounds[:, of_profile].ravel()
    rows = merge_stations(rows, limits[(limits > rows[0]) & (limits < rows[-1])])
    positions = plain_sheet(route, run, rows).positions
    indices = np.interp(rows, stations, np.arange(len(stations)))[:, None]
    indices = indices + len(stations) * np.arange(len(outline) - 1)
    _collapse(positions, indices, paths, folds)

    middles = folds.covering((indices[1:] + indices[:-1]) / 2)
    whole = ((middles < 0) | folds.mended[middles]).all(axis=1)
    sheets = [
        Sheet(positions[first : stop + 1], run.edges, rows[first : stop + 1], pinched=True)
        for first, stop in zip(*runs(whole), strict=True)
    ]
    return sheets, _problems(route, folds, bounds.clip(rows[0], rows[-1]), of_profile)


def _collapse(positions: Floats, indices: Floats, paths: Paths, folds: Folds) -> None:
    """Moves the vertices inside each fold on to its crease."""
    # Nudged, so that a path which starts or ends in a fold counts as inside it there.
    fold = np.maximum(folds.covering(indices + 1e-7), folds.covering(indices - 1e-7))
    inside = (fold >= 0) & folds.mended[fold]
    fold = fold[inside]
    # On a slope the two sides pass one above the other, and the crease steps down as the route turns.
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
