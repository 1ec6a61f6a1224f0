"""The ball channel along one route."""

from functools import cached_property
from math import ceil, inf
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..layout.bundle import Bundle
from ..numeric.tolerances import SAME_STATION, WELD
from ..numeric.vectors import Floats, Ints, as_pairs
from ..problems import Level, Problem, merged
from .creases import run_grids
from .diagnostics import seat_problems
from .grids import Grid
from .profiles import profiles_of
from .section import CLEARANCE, Sizes
from .stations import REFIT_SHARE, row_distances

MOST_CLEARANCE = 1.0
COARSEST_FIT = 0.8  # Divided by Curvature Detail: how far a facet may stray from the ball.


def _in_order(problems: list[Problem]) -> tuple[Problem, ...]:
    return tuple(sorted(problems, key=lambda problem: problem.stretch or ()))


class Seats(NamedTuple):
    centre: Floats  # (n, 2) in the section; NaN where the ball has no seat
    pair: Ints  # (n, 2): the left and right wire under it, or -1


class Channel:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        route, spec = bundle.route, bundle.spec
        self.tolerance = COARSEST_FIT / spec.curvature_detail
        # A ball rides higher where wires glide than in a flat section, and must not jam for that.
        rise = spec.ball_diameter / 2 * bundle.steepest_transition**2
        clearance = min(CLEARANCE * ceil(1 + rise / CLEARANCE), MOST_CLEARANCE)
        self.profiles = profiles_of(
            bundle.strands,
            tuple((start, route.length - end if end else inf) for start, end in bundle.trims),
            route.length if route.closed else inf,
            Sizes(spec.wire_diameter / 2, spec.ball_diameter / 2, clearance),
            REFIT_SHARE * self.tolerance,
        )

    @property
    def grids(self) -> tuple[Grid, ...]:
        return self._swept[0]

    @property
    def problems(self) -> tuple[Problem, ...]:
        return _in_order([*seat_problems(self.bundle.route, self.profiles), *self._swept[1]])

    @property
    def obstacles(self) -> tuple[Problem, ...]:
        """What stops a ball, in order. The channel is swept only if a bend may be too tight."""
        route = self.bundle.route
        found = [each for each in seat_problems(route, self.profiles) if each.level == Level.ERROR]
        if any(route.tighter_than(run.reach) for run in self.profiles.runs):
            found += self._swept[1]
        return _in_order(found)

    def seats(self, distances: ArrayLike) -> Seats:
        along = self.bundle.route.within(distances)
        centres, pairs = np.full(len(along), complex(np.nan, np.nan)), np.full((len(along), 2), -1)
        for run in self.profiles.runs:
            if run.distances[0] < self.bundle.route.length - WELD:
                on = (run.distances[0] <= along) & (along <= run.distances[-1])
                centres[on] = np.interp(along[on], run.distances, run.outline[-1])
                pairs[on] = run.section.pair
        return Seats(as_pairs(centres), pairs)

    @cached_property
    def _swept(self) -> tuple[tuple[Grid, ...], list[Problem]]:
        route = self.bundle.route
        runs = [
            run
            for run in self.profiles.runs
            if min(run.distances[-1], route.length) - run.distances[0] > WELD / 2
        ]
        if not runs:
            return (), []
        rows = row_distances(route, self.profiles, self.tolerance)
        grids, problems = [], []
        for run in runs:
            first, stop = rows.searchsorted(
                (run.distances[0] - SAME_STATION, run.distances[-1] + SAME_STATION)
            )
            built, found = run_grids(route, run, rows[first:stop])
            grids += built
            problems += found
        return tuple(grids), merged(problems)
