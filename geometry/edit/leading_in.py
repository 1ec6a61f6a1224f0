"""The branch that leads a rail into a trunk's side, where its own end cannot make a junction."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..channel.channel import Channel
from ..numeric.vectors import Floats, norm, transformed
from ..problems import RefusedError
from ..rail import RailModel
from ..route.route import Route
from .branch import Branch, check_junction, middle_toe, new_branch
from .connect import Pose, RouteEnd, pose_of, spline_number, steered
from .landing import junction_knots, landed, pose_beside

# In ball diameters.
SEARCHED = np.arange(-24, 25, 1.5)  # The toes that are tried, from the place beside the rail's end.
EASY_BEND = 4.0  # The radius at which a bend is worth the length that it takes.
INSIDE = 3.0  # The rail lies on that side of the trunk on which it is so far from its end.


class Arrival(NamedTuple):
    """A rail's end, and the place on a trunk's side that is nearest it."""

    model: RailModel
    end: RouteEnd
    trunk: RailModel
    route: int  # The trunk's.
    distance: float
    to_trunk: Floats  # (4, 4), from the rail's space.

    @property
    def pose(self) -> Pose:
        """What the end meets there, in the trunk's space."""
        pose = pose_beside(self._channel, self.distance)
        return pose if self.end.is_start else pose.reversed

    def makes_junction(self) -> bool:
        """Whether the end, once it has been led to that place, makes a junction that works."""
        model, end, wanted = self.model, self.end, self._in_rail(self.pose)
        try:
            knots = junction_knots(model, end)
            spline = landed(self._alone, end.is_start, knots, wanted, self._channel, self.to_trunk)
            branch = Branch(self.route, self.distance, not end.is_start, model.draft_along(spline))
            check_junction(self.trunk, branch, self.to_trunk)
        except RefusedError:
            return False
        return True

    def branch(self, *, carry: bool) -> Branch | None:
        """The new branch whose free end is best reached; None if the trunk has room for none.

        For a rail that is carried there, that is the nearest. For one whose end is steered there,
        it is the one that leaves it the shortest and smoothest route.
        """
        centre = transformed(pose_of(self.model, self.end).centre, self.to_trunk)
        rated = []
        for branch in self._branches():
            with suppress(RefusedError):
                mouth = free_end(branch)
                rated.append((norm(mouth.centre - centre) if carry else self._cost(mouth), branch))
        for _, branch in sorted(rated, key=lambda each: each[0]):
            with suppress(RefusedError):
                check_junction(self.trunk, branch)
                return branch
        return None

    @property
    def _channel(self) -> Channel:
        return self.trunk.channels[self.route]

    @property
    def _alone(self) -> RailModel:
        return self.model.draft_along(self.model.splines[spline_number(self.model, self.end)])

    def _in_rail(self, pose: Pose) -> Pose:
        return pose.transformed(np.linalg.inv(self.to_trunk))

    def _branches(self) -> Iterator[Branch]:
        own, inside = self.model.routes[self.end.route], INSIDE * self.model.spec.ball_diameter
        point = own.frames(inside if self.end.is_start else own.length - inside).origin
        point, route = transformed(point, self.to_trunk), self._channel.bundle.route
        side = 1 if route.frames(route.nearest(point)).within(point)[0, 0] > 0 else -1
        toes, merge = (
            self.distance + SEARCHED * self.trunk.spec.ball_diameter,
            not self.end.is_start,
        )
        for toe in (*toes.round().tolist(), middle_toe(self.trunk, self.route, merge=merge)):
            with suppress(RefusedError):
                yield new_branch(self.trunk, self.route, toe, side, merge=merge)

    def _cost(self, mouth: Pose) -> float:
        """∫ (1 + r²κ²) ds along the steered route. For a given turn, it is least at radius r."""
        route = Route(steered(self._alone, self.end.is_start, self._in_rail(mouth)))
        steps, radius = route.steps(np.empty(0)), EASY_BEND * self.model.spec.ball_diameter
        return route.length + radius**2 * float((np.abs(steps.bends) ** 2 / steps.lengths).sum())


def free_end(branch: Branch) -> Pose:
    """The end that is not on the trunk, in the trunk's space."""
    return pose_of(branch.model, RouteEnd(0, is_start=branch.merge))
