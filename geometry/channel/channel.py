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
from ..route.pinches import Pinch
from .creases import NEARLY_TIGHT
from .diagnostics import seat_problems
from .grids import Grid
from .profiles import profiles_of
from .runs import Run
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
    def rows(self) -> Floats:
        """The distances at which it has a row of vertices, besides those of creases."""
        return row_distances(self.bundle.route, self.profiles, self.tolerance, self._pinches)

    @cached_property
    def _runs(self) -> list[Run]:
        """Those that lie on the route."""
        length, runs = self.bundle.route.length, self.profiles.runs
        return [run for run in runs if min(run.distances[-1], length) - run.distances[0] > WELD / 2]

    @cached_property
    def _pinches(self) -> list[Pinch]:
        return pinches_of(self.bundle.route, self._runs) if self._runs else []

    @cached_property
    def _swept(self) -> tuple[tuple[Grid, ...], list[Problem]]:
        """The grids, and the problems of the bends."""
        bundle, runs = self.bundle, self._runs
        if not runs:
            return (), []
        grids, problems = swept(bundle.route, runs, self.rows, self._pinches, bundle.cache)
        if any(run.section.guard_tops for run in runs):  # They make the channel wider and taller.
            problems = [replace(each, fix=_WITH_GUARDS) for each in problems]
        return tuple(grids), merged(problems)
