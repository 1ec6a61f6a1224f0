"""Checks a wire rail against itself and the scene, and says what it finds."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import cached_property

import numpy as np

from ..fixtures.spec import Support, title
from ..numeric.vectors import Bools, Floats
from ..problems import Level, Problem
from ..rail import RailModel
from .check import STOPPING_CUT, BallCheck, Clearance, stretches_of
from .meant import (
    is_foot,
    is_landing,
    is_near,
    is_planted,
    joints,
    junction_paths,
    landings,
)
from .obstacles import NO_GAPS, Gaps, Obstacle, gaps_to
from .own import first_members, gaps_between, is_elsewhere, near_groups
from .spheres import NO_FIXTURE, Spheres, ball_spheres, metal_spheres

NOTICED_METAL = 0.45  # How deep a wire must be in something, a little under the ball's 0.5.


class Check(BallCheck):
    """One rail's spheres, ready to be checked against any scene."""

    def __init__(self, model: RailModel) -> None:
        super().__init__(ball_spheres(model))
        self._model = model

    @cached_property
    def _metal(self) -> Spheres:
        return metal_spheres(self._model)

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """The corners of a box round all that the check looks at."""
        centres = np.concatenate([self._ball.centres, self._metal.centres])
        reach = self._ball.radius + self._lookout + self._metal.radius
        return centres.min(axis=0) - reach, centres.max(axis=0) + reach

    def against(
        self, obstacles: Iterable[Obstacle], up: Floats, *, has_ball: bool = True
    ) -> Clearance:
        """`up` is the world's, in the rail's axes. Without a ball, only the metal has problems."""
        found, crossings = deepcopy(self._of_own_rail), []
        for obstacle in obstacles:
            crossings += self._check_obstacle(found, obstacle, up)
        if not has_ball:  # A test roll still stops.
            found.problems, found.tightest = [], None
        # Instances may stand in one place.
        found.problems = list(dict.fromkeys([*found.problems, *crossings]))
        return found

    @cached_property
    def _of_own_rail(self) -> Clearance:
        found = Clearance()
        ball, metal, model = self._ball, self._metal, self._model
        balls, parts = near_groups(ball, metal, self._lookout)
        elsewhere = is_elsewhere(model.routes, ball, balls, metal, parts)
        fixtures = metal.fixtures[first_members(parts)]
        own_joints = self._own_joints

        def gaps_among(chosen: Bools) -> Gaps:
            gaps = gaps_between(ball, balls[chosen], metal, parts[chosen])
            return gaps.only(~self._is_handed_over(gaps, own_joints))

        wires = gaps_among(elsewhere & (fixtures == NO_FIXTURE))
        fix = "Move the two stretches apart."
        self._report(found, wires, "A wire on another stretch", fix, deep=Level.ERROR)
        if model.spec.guard_height and model.spec.carries_ball and not found.stops:
            self._check_own_collider(found, model.routes, (each.grids for each in model.channels))
        for number in np.unique(fixtures[fixtures != NO_FIXTURE]).tolist():
            name, fix = self._title(number), "Move it, or lead it round."
            far = gaps_among(elsewhere & (fixtures == number))
            self._report(found, far, f"{name}, on another stretch,", fix, fixture=number)
            if isinstance(model.spec.fixtures[number], Support):  # The build has warned of these.
                near = gaps_among(~elsewhere & (fixtures == number))
                found.stops += self._cuts(near, STOPPING_CUT, name, fix)
        return found

    def _check_obstacle(self, found: Clearance, obstacle: Obstacle, up: Floats) -> list[Problem]:
        """Adds what it does to the ball to `found`, and returns where the metal runs into it."""
        ball, metal, spec = self._ball, self._metal, self._model.spec
        # Only a cut matters, or a gap that is tighter than any so far.
        to_ball = gaps_to(obstacle, ball, max(self._tightest(found), 0.0))
        noticed = min(NOTICED_METAL, metal.radius / 2)
        to_metal = gaps_to(obstacle, metal, -noticed) if obstacle.is_drawn else NO_GAPS
        if not (len(to_ball.gaps) or len(to_metal.gaps) or obstacle.collider):
            return []
        meeting = np.vstack([
            joints(self.ends, obstacle.ends, ball.radius),
            *junction_paths(self._model, obstacle.ends, ball.radius),
        ])  # fmt: skip
        to_ball = to_ball.only(~self._is_handed_over(to_ball, meeting))
        to_metal = to_metal.only(~is_near(to_metal.points, meeting, 1.5 * spec.ball_diameter))
        to_metal = to_metal.only(~is_foot(obstacle, metal, to_metal, up, 2 * spec.wire_diameter))
        to_metal = to_metal.only(~is_planted(self._model, metal, to_metal, up))
        for landing in landings(obstacle, ball, up, ball.radius + spec.wire_diameter):
            to_ball = to_ball.only(~is_landing(landing, ball, to_ball))
            to_metal = to_metal.only(~is_landing(landing, metal, to_metal))

        self._report_obstacle(found, to_ball, obstacle, meeting)
        return list(self._crossings(to_metal, obstacle.name))

    def _crossings(self, gaps: Gaps, name: str) -> Iterator[Problem]:
        fixtures = self._metal.fixtures[gaps.spheres]
        for number in np.unique(fixtures).tolist():
            fixture = None if number == NO_FIXTURE else number
            part = "A wire" if fixture is None else self._title(number)
            mount = "" if fixture is None else self._model.spec.fixtures[number].shape.mount
            fix = "Move one of the two" + f", or make it the {mount}" * bool(mount) + "."
            cutting = gaps.only(fixtures == number)
            radius = self._metal.radii[cutting.spheres].min()
            for route, start, end, depth in stretches_of(
                self._metal, cutting, 2 * self._ball.radius
            ):
                # A sphere's depth stops growing once its centre is through.
                how = "through" if depth > 0.7 * radius else f"{depth:.1f} into"
                cause = f"{part} runs {how} {name}."
                yield Problem(Level.WARNING, cause, fix, (start, end), route, fixture)

    def _title(self, number: int) -> str:
        return title(self._model.spec.fixtures[number].shape, number)
