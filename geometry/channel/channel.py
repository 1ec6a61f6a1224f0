"""The ball channel along one route."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..layout.bundle import Bundle
from ..numeric.tolerances import WELD
from ..numeric.vectors import Floats, Ints, as_pairs
from ..problems import Level, Problem, merged
from .creases import NEARLY_TIGHT
from .diagnostics import seat_problems
from .grids import Grid
from .profiles import profiles_of
from .stations import FIT_SHARE, row_distances
from .sweeping import pinches_of, swept

COARSEST_FIT = 0.8  # Divided by Curvature Detail: how far a facet may stray from the ball.
_WITH_GUARDS = "Widen the bend, or lower Guard Height."


def _in_order(problems: list[Problem]) -> tuple[Problem, ...]:
    return tuple(sorted(problems, key=lambda problem: problem.stretch or ()))


class Seats(NamedTuple):
    """The ball's seat at each of n distances."""

    centre: Floats  # (n, 2) in the section; NaN where the ball has no seat
    pair: Ints  # (n, 2): the left and right wire under it, or -1


class Channel:
    """The surface that a ball rolls on in place of a bundle's wires.

    Its profiles are fitted at once, and swept along the route only when the grids are asked for.
    """

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.tolerance = COARSEST_FIT / bundle.spec.curvature_detail
        self.profiles = profiles_of(bundle, FIT_SHARE * self.tolerance)

    @property
    def grids(self) -> tuple[Grid, ...]:
        """The vertices in order of travel, for `stitch`."""
        return self._swept[0]

    @property
    def problems(self) -> tuple[Problem, ...]:
        """Those of the seats and of the bends, in order of distance."""
        return _in_order([*seat_problems(self.bundle.route, self.profiles), *self._swept[1]])

    @property
    def stops(self) -> tuple[Problem, ...]:
        """What stops a ball, in order. The channel is swept only if a bend may be too tight."""
        route = self.bundle.route
        found = [each for each in seat_problems(route, self.profiles) if each.level == Level.ERROR]
        if any(route.tighter_than(NEARLY_TIGHT * run.reach) for run in self.profiles.runs):
            found += self._swept[1]
        return _in_order(found)

    def seats(self, distances: ArrayLike) -> Seats:
        """Where the ball rests at each distance."""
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
        """The grids, and the problems of the bends."""
        route = self.bundle.route
        runs = [
            run
            for run in self.profiles.runs
            if min(run.distances[-1], route.length) - run.distances[0] > WELD / 2
        ]
        if not runs:
            return (), []
        found = pinches_of(route, runs)
        rows = row_distances(route, self.profiles, self.tolerance, found)
        grids, problems = swept(route, runs, rows, found, self.bundle.cache)
        if any(run.section.guard_tops for run in runs):  # They make the channel wider and taller.
            problems = [replace(each, fix=_WITH_GUARDS) for each in problems]
        return tuple(grids), merged(problems)
