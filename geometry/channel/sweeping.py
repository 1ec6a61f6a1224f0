"""Sweeps a channel's runs along the route: plainly where it can, and with creases in a pinch."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from ..cache import Cache
from ..numeric.tolerances import SAME_STATION
from ..numeric.vectors import Floats
from ..problems import Level, Problem
from ..route.pinches import Pinch, pinches
from ..route.route import Route
from .creases import NEARLY_TIGHT, broken_channel, plain_grid, run_grids
from .crossings import untangled
from .grids import Grid
from .runs import Outlines

Swept = tuple[list[Grid], list[Problem]]


def pinches_of(route: Route, runs: Sequence[Outlines]) -> list[Pinch]:
    """Where these runs may need creases."""
    reach = max(run.reach for run in runs)
    return pinches(route, *route.steps_tighter_than(NEARLY_TIGHT * reach), reach)


def swept(
    route: Route, runs: Sequence[Outlines], rows: Floats, found: list[Pinch], cache: Cache
) -> Swept:
    """The grids in order of travel, and the bends' problems. Each pinch's ends are among `rows`."""
    grids: list[Grid] = []
    problems: list[Problem] = []
    bounds = [-np.inf, *(at for pinch in found for at in pinch), np.inf]
    for (start, end), pinch in zip(pairwise(bounds), _with_gaps(found), strict=True):
        parts = [(run, own) for run in runs if len(own := _rows_of(run, rows, start, end)) > 1]
        if pinch is None:
            grids += [plain_grid(route, run, own) for run, own in parts]
        elif parts:
            outlines = tuple((run.at(own).tobytes(), run.edges.tobytes()) for run, own in parts)
            key = pinch.key(route, *(own for _, own in parts)), outlines
            (mended, found_there), shift = pinch.kept(cache, key, partial(_mended, route, parts))
            grids += [replace(grid, distances=grid.distances + shift) for grid in mended]
            problems += [problem.shifted(shift) for problem in found_there]
    return grids, problems


def _with_gaps(found: list[Pinch]) -> list[Pinch | None]:
    return [None, *(each for pinch in found for each in (pinch, None))]


def _rows_of(run: Outlines, rows: Floats, start: float, end: float) -> Floats:
    start, end = max(start, run.distances[0]), min(end, run.distances[-1])
    return rows[slice(*rows.searchsorted((start - SAME_STATION, end + SAME_STATION)))]


def _mended(route: Route, parts: list[tuple[Outlines, Floats]]) -> Swept:
    """What one pinch holds: these runs, each at its rows."""
    built = [run_grids(route, run, rows) for run, rows in parts]
    grids = [grid for each, _ in built for grid in each]
    problems = [problem for _, each in built for problem in each]
    return without_crossings(route, grids, problems, max(r.reach for r, _ in parts))


def without_crossings(
    route: Route, grids: list[Grid], problems: list[Problem], reach: float
) -> Swept:
    """Untangles the creases, and adds an error wherever that fails."""
    broken = [each.stretch for each in problems if each.stretch and each.level == Level.ERROR]
    mended, crossed = untangled(grids, route, reach, broken)
    return [*mended], problems + [broken_channel(route, start, end) for start, end in crossed]
