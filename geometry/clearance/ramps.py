"""Checks a ramp against itself and the scene: a ball down the middle of its floor."""

from collections.abc import Iterable
from copy import deepcopy
from functools import cached_property

import numpy as np

from ..numeric.vectors import Floats, runs
from ..ramp.model import RampModel
from .check import BallCheck, Clearance
from .meant import FLUSH, is_landing, joints, landings
from .obstacles import Obstacle, gaps_to
from .spheres import Line, spheres_along, stations_along


class RampCheck(BallCheck):
    """There is no ball where the floor is narrower than one, as on a ramp that serves as a wall."""

    def __init__(self, model: RampModel) -> None:
        diameter, lines = model.spec.ball_diameter, []
        for number, chute in enumerate(model.chutes):
            stations = stations_along(chute.route, 0.0, chute.route.length)
            centres = chute.route.frames(stations).place(model.spec.seat)
            wide = zip(*runs(chute.widths.at(stations) >= diameter), strict=True)
            lines += [
                Line(centres[first:stop], stations[first:stop], number) for first, stop in wide
            ]
        super().__init__(spheres_along(lines, diameter / 2))
        self._model = model

    @property
    def bounds(self) -> tuple[Floats, Floats]:
        """The corners of a box round all that the check looks at."""
        centres = self._ball.centres if len(self._ball.centres) else np.zeros((1, 3))
        reach = self._ball.radius + self._lookout
        return centres.min(axis=0) - reach, centres.max(axis=0) + reach

    def against(
        self, obstacles: Iterable[Obstacle], up: Floats, *, has_ball: bool = True
    ) -> Clearance:
        """`up` is the world's, in the ramp's axes."""
        if not has_ball:
            return Clearance()
        found, ball = deepcopy(self._of_own_ramp), self._ball
        for obstacle in obstacles:
            meeting = joints(self.ends, obstacle.ends, ball.radius)
            gaps = gaps_to(obstacle, ball, 0.0)
            gaps = gaps.only(~self._is_handed_over(gaps, meeting))
            for landing in landings(obstacle, ball, up, ball.radius + FLUSH):
                gaps = gaps.only(~is_landing(landing, ball, gaps))
            self._report_obstacle(found, gaps, obstacle, meeting)
        return found

    @cached_property
    def _of_own_ramp(self) -> Clearance:
        found, model = Clearance(), self._model
        self._check_own_collider(found, model.routes, (chute.grids for chute in model.chutes))
        return found
