"""Checks a wire rail against itself and the scene, and says what it finds."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..channel.fits import DEEP_CUT
from ..fixtures.spec import Support, title
from ..numeric.vectors import Bools, Floats, Ints, norm
from ..problems import Level, Problem
from ..rail import RailModel
from .meant import (
    end_points,
    is_foot,
    is_landing,
    is_left_behind,
    is_near,
    is_planted,
    joints,
    junction_paths,
    landings,
)
from .obstacles import NO_GAPS, Gaps, Obstacle, gaps_to
from .own import first_members, gaps_between, is_elsewhere, near_groups
from .spheres import NO_FIXTURE, Spheres, ball_spheres, metal_spheres

NOTICED_CUT = 0.25  # Less is the chain's scallops, or a tube's flat sides.
STOPPING_CUT = 0.5  # More stops a Test Roll.
NOTICED_METAL = 0.45  # How deep a wire must be in something, a little under the ball's 0.5.
LOOKOUT = 1.0  # Of the ball's diameter: how far the tightest gap is looked for.
MOST_FINDINGS = 3  # For one thing. Any more are told as one.
MOVE_ONE = "Move one of the two, or leave it out of Obstacles."


class Gap(NamedTuple):
    """The room between the ball and something, at a distance along a route."""

    size: float
    name: str
    route: int
    distance: float

    @property
    def as_problem(self) -> Problem:
        """For the button that frames its place."""
        return Problem(Level.NOTE, self.name, "", (self.distance, self.distance), self.route)


@dataclass
class Clearance:
    """What the check has found."""

    problems: list[Problem] = field(default_factory=list)
    stops: list[Problem] = field(default_factory=list)  # Each from where its cut stops a ball.
    tightest: Gap | None = None  # None if nothing comes within `LOOKOUT`.


class BallCheck:
    """A ball along its path, and the wording of what cuts into it."""

    def __init__(self, ball: Spheres) -> None:
        self._ball, self._lookout = ball, LOOKOUT * 2 * ball.radius
        self.ends = end_points(ball)

    def _tightest(self, found: Clearance) -> float:
        return found.tightest.size if found.tightest else self._lookout

    def _is_handed_over(self, gaps: Gaps, meeting: Floats) -> Bools:
        """Near a joint the next rail's wires come up to the ball, and that is no tight spot."""
        reach = self._lookout + 2 * self._ball.radius
        at_joint = is_near(self._ball.centres[gaps.spheres], meeting, reach)
        return at_joint & (gaps.gaps > -NOTICED_CUT)

    def _report(
        self,
        found: Clearance,
        gaps: Gaps,
        name: str,
        fix: str,
        *,
        deep: Level = Level.WARNING,
        fixture: int | None = None,
    ) -> None:
        """Adds the ball's gaps to one thing. A cut past `DEEP_CUT` has the level `deep`."""
        if not len(gaps.gaps):
            return
        ball, least = self._ball, gaps.gaps.argmin()
        if gaps.gaps[least] < self._tightest(found):
            at = gaps.spheres[least]
            place = int(ball.routes[at]), float(ball.distances[at])
            found.tightest = Gap(float(gaps.gaps[least]), name.rstrip(","), *place)
        if gaps.gaps[least] > -NOTICED_CUT:
            return
        cuts = self._cuts(gaps, NOTICED_CUT, name, fix, deep)
        found.problems += [replace(cut, fixture=fixture) for cut in cuts]
        ahead = gaps.only(~is_left_behind(ball, gaps))
        found.stops += self._cuts(ahead, STOPPING_CUT, name, fix)

    def _cuts(
        self, gaps: Gaps, least: float, name: str, fix: str, deep: Level = Level.WARNING
    ) -> Iterator[Problem]:
        """A problem for each stretch on which one thing cuts more than `least` into the ball."""
        cutting = gaps.only(gaps.gaps < -least)
        for route, start, end, depth in _stretches(self._ball, cutting, self._ball.radius):
            level = deep if depth > DEEP_CUT * 2 * self._ball.radius else Level.WARNING
            yield Problem(
                level, f"{name} cuts {depth:.1f} into the ball.", fix, (start, end), route
            )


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
        elsewhere = is_elsewhere(model, ball, first_members(balls), metal, first_members(parts))
        fixtures = metal.fixtures[first_members(parts)]
        # Where two of its splines meet, each end is near itself and one more.
        meeting = norm(self.ends[:, None] - self.ends) < ball.radius
        own_joints = self.ends[meeting.sum(axis=1) > 1]

        def gaps_among(chosen: Bools) -> Gaps:
            gaps = gaps_between(ball, balls[chosen], metal, parts[chosen])
            return gaps.only(~self._is_handed_over(gaps, own_joints))

        wires = gaps_among(elsewhere & (fixtures == NO_FIXTURE))
        fix = "Move the two stretches apart."
        self._report(found, wires, "A wire on another stretch", fix, deep=Level.ERROR)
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
        if not (len(to_ball.gaps) or len(to_metal.gaps)):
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

        self._report(found, to_ball, obstacle.name, MOVE_ONE)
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
            for route, start, end, depth in _stretches(self._metal, cutting, 2 * self._ball.radius):
                # A sphere's depth stops growing once its centre is through.
                how = "through" if depth > 0.7 * radius else f"{depth:.1f} into"
                cause = f"{part} runs {how} {name}."
                yield Problem(Level.WARNING, cause, fix, (start, end), route, fixture)

    def _title(self, number: int) -> str:
        return title(self._model.spec.fixtures[number].shape, number)


def _stretches(
    spheres: Spheres, gaps: Gaps, apart: float
) -> Iterator[tuple[int, float, float, float]]:
    """Each run of cut spheres, as (route, start, end, depth). Runs under `apart` apart are one."""
    routes = spheres.routes[gaps.spheres]
    for route in np.unique(routes).tolist():
        own = gaps.only(routes == route)
        order = spheres.distances[own.spheres].argsort()
        distances, depths = spheres.distances[own.spheres][order], -own.gaps[order]
        breaks: Ints = (np.diff(distances) > apart).nonzero()[0][: MOST_FINDINGS - 1] + 1
        for along, deep in zip(np.split(distances, breaks), np.split(depths, breaks), strict=True):
            yield route, float(along[0]), float(along[-1]), float(deep.max())
