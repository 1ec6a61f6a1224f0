"""What is found in a ball's way, and its wording, for wire rails and ramps alike."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..channel.fits import DEEP_CUT
from ..channel.grids import Grid
from ..numeric.vectors import Bools, Floats, Ints, norm
from ..problems import Level, Problem
from ..route.route import Route
from .meant import (
    end_points,
    is_left_behind,
    is_near,
)
from .obstacles import Gaps, Obstacle, gaps_to
from .own import gaps_between, is_elsewhere, near_groups
from .spheres import Spheres, collider_spheres

NOTICED_CUT = 0.25  # Less is the chain's scallops, or a tube's flat sides.
STOPPING_CUT = 0.5  # More stops a Test Roll.
LOOKOUT = 1.0  # Of the ball's diameter: how far the tightest gap is looked for.
MOST_FINDINGS = 3  # For one thing. Any more are told as one.
MOVE_ONE = "Move one of the two, or leave it out of Obstacles."
LOWER_GUARDS = "Move the two apart, or lower any Guard Height."


class NearMiss(NamedTuple):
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
    tightest: NearMiss | None = None  # None if nothing comes within `LOOKOUT`.


class BallCheck:
    """A ball along its path, and the wording of what cuts into it."""

    def __init__(self, ball: Spheres) -> None:
        self._ball, self._lookout = ball, LOOKOUT * 2 * ball.radius
        self.ends = end_points(ball)

    def _tightest(self, found: Clearance) -> float:
        return found.tightest.size if found.tightest else self._lookout

    def _is_handed_over(self, gaps: Gaps, meeting: Floats) -> Bools:
        """Near a joint the next rail's wires come up to the ball, and that is no tight spot."""
        return self._is_at_joint(gaps, meeting) & (gaps.gaps > -NOTICED_CUT)

    def _is_at_joint(self, gaps: Gaps, meeting: Floats) -> Bools:
        reach = self._lookout + 2 * self._ball.radius
        return is_near(self._ball.centres[gaps.spheres], meeting, reach)

    @property
    def _own_joints(self) -> Floats:
        """Where two of its splines meet: there an end is near itself and one more."""
        meeting = norm(self.ends[:, None] - self.ends) < self._ball.radius
        return self.ends[meeting.sum(axis=1) > 1]

    def _report_obstacle(
        self, found: Clearance, gaps: Gaps, obstacle: Obstacle, meeting: Floats
    ) -> None:
        """Adds the ball's `gaps` to it, and if those let the ball pass, the cuts of its collider.

        Where the two rails meet, an export makes one collider of both.
        """
        stops = len(found.stops)
        self._report(found, gaps, obstacle.name, MOVE_ONE)
        if obstacle.collider is not None and len(found.stops) == stops:
            gaps = gaps_to(obstacle.collider, self._ball, -NOTICED_CUT)
            gaps = gaps.only(~self._is_at_joint(gaps, meeting))
            self._report(found, gaps, f"The collider of {obstacle.name}", LOWER_GUARDS)

    def _check_own_collider(
        self, found: Clearance, routes: Sequence[Route], grids: Iterable[Iterable[Grid]]
    ) -> None:
        """Adds the cuts of the collider's other stretches. Each route has its `grids`."""
        ball, lining = self._ball, collider_spheres(grids)
        balls, parts = near_groups(ball, lining, 0.0)
        elsewhere = is_elsewhere(routes, ball, balls, lining, parts)
        gaps = gaps_between(ball, balls[elsewhere], lining, parts[elsewhere])
        gaps = gaps.only((gaps.gaps < -NOTICED_CUT) & ~self._is_at_joint(gaps, self._own_joints))
        self._report(found, gaps, "The collider on another stretch", LOWER_GUARDS)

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
            found.tightest = NearMiss(float(gaps.gaps[least]), name.rstrip(","), *place)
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
        for route, start, end, depth in stretches_of(self._ball, cutting, self._ball.radius):
            level = deep if depth > DEEP_CUT * 2 * self._ball.radius else Level.WARNING
            yield Problem(
                level, f"{name} cuts {depth:.1f} into the ball.", fix, (start, end), route
            )


def stretches_of(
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
