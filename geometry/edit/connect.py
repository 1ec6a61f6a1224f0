"""Connect: steers the end of a route until the ball leaves it exactly where it should."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..numeric.frames import Frames
from ..numeric.vectors import Floats, Ints, cross, norm, unit
from ..problems import RefusedError
from ..rail import RailModel
from ..ramp.model import RampModel
from ..route.spline import Spline
from .knots import knot_vectors, tilt_towards, with_knot_vectors

TOLERANCE = 0.01
AXIS_LENGTH = 10.0  # At which a difference of direction is measured.
_UNTURNED = 1e-5  # Radians of tilt that only rounding asks for.
_ATTEMPTS = 12  # Moving an end changes the route's length, and so perhaps the section there.

Carrier = RailModel | RampModel
"""A model that can carry a ball."""


class RouteEnd(NamedTuple):
    """One end of one of a model's routes."""

    route: int
    is_start: bool


class Pose(NamedTuple):
    """The seated ball's centre at an end, and unit axes there."""

    centre: Floats
    outward: Floats
    up: Floats

    @property
    def axes(self) -> Floats:
        """(3, 3): rows of right, outward and up."""
        return np.array([cross(self.outward, self.up), self.outward, self.up])

    @property
    def reversed(self) -> "Pose":
        """That of an end which meets this one."""
        return self._replace(outward=-self.outward)

    def is_at(self, other: "Pose") -> bool:
        """Whether the two differ by no more than rounding does, in a place and an axis."""
        turn = np.abs(self.axes - other.axes).max()
        return bool(norm(self.centre - other.centre) + AXIS_LENGTH * turn < TOLERANCE)

    def transformed(self, matrix: Floats) -> "Pose":
        """As a (4, 4) matrix places it, with its axes kept square."""
        linear = matrix[:3, :3]
        outward = unit(linear @ self.outward)
        up = unit(cross(cross(outward, linear @ self.up), outward))
        return Pose(linear @ self.centre + matrix[:3, 3], outward, up)


def open_ends(model: Carrier) -> list[RouteEnd]:
    """Both ends of every route that is not closed."""
    routes = (index for index, route in enumerate(model.routes) if not route.closed)
    return [RouteEnd(index, is_start) for index in routes for is_start in (True, False)]


def end_frame(model: Carrier, end: RouteEnd) -> Frames:
    """The route's frame at that end."""
    route = model.routes[end.route]
    return route.frames(0.0 if end.is_start else route.length)


def pose_of(model: Carrier, end: RouteEnd) -> Pose:
    """How the ball leaves that end. It is refused if the ball has no seat there."""
    return model.cache.get(_pose_of, model, end)


def _pose_of(model: Carrier, end: RouteEnd) -> Pose:
    distance = 0.0 if end.is_start else model.routes[end.route].length
    if isinstance(model, RampModel):
        seat = np.array([model.spec.seat])
    else:
        seat = model.channels[end.route].seats(np.array([distance])).centre
    if not np.isfinite(seat).all():
        place = "start" if end.is_start else "end"
        raise RefusedError(
            f"The ball has no seat at its {place}. Remove the trim or fitting there."
        )
    frame = end_frame(model, end)
    return Pose(frame.place(seat)[0], frame.forward[0] * (-1 if end.is_start else 1), frame.up[0])


def spline_number(model: Carrier, end: RouteEnd) -> int:
    """Splines with no length have no route, so the two are numbered differently."""
    return [n for n, route in enumerate(model.spline_routes) if route][end.route]


def connected(model: Carrier, end: RouteEnd, other: Pose) -> tuple[int, Spline]:
    """Which spline changes to lead `end` into `other`, an end in the model's space, and how."""
    wanted = other.reversed
    index = spline_number(model, end)
    spline, alone = model.splines[index], RouteEnd(0, end.is_start)
    now = pose_of(model, end)
    for _ in range(_ATTEMPTS):
        spline = _end_moved(spline, end.is_start, now, wanted)
        frame = end_frame(model.draft_along(spline), alone)
        [turn] = tilt_towards(frame, cross(frame.forward[0], wanted.up), wanted.up)
        if abs(turn) > _UNTURNED:
            tilts = spline.tilts.copy()
            tilts[_end_knots(spline, end.is_start, tilt=True)] += turn
            spline = replace(spline, tilts=tilts)
        now = pose_of(model.draft_along(spline), alone)
        if now.is_at(wanted):
            return index, spline
    raise RefusedError("Its end does not settle there. Move the end closer, and connect again.")


def steered(draft: Carrier, is_start: bool, other: Pose) -> Spline:
    """The draft's one spline, `connected`. It is the same object if its end is there already."""
    end = RouteEnd(0, is_start)
    is_there = pose_of(draft, end).reversed.is_at(other)
    return draft.splines[0] if is_there else connected(draft, end, other)[1]


def _end_moved(spline: Spline, is_start: bool, now: Pose, wanted: Pose) -> Spline:
    """Moves the knots that decide the end as one rigid body."""
    vectors, knots = knot_vectors(spline), _end_knots(spline, is_start)
    if spline.kind == "BEZIER":
        points, lefts, rights = vectors
        inner, knot, neighbour = (rights, 0, 1) if is_start else (lefts, -1, -2)
        if norm(inner[knot] - points[knot]) < TOLERANCE:  # Such a handle could not aim the end.
            inner[knots] -= now.outward * norm(points[neighbour] - points[knot]) / 3
    return moved_rigidly(with_knot_vectors(spline, vectors), knots, now, wanted)


def moved_rigidly(spline: Spline, knots: Ints | slice, now: Pose, wanted: Pose) -> Spline:
    """The spline with these knots moved as one body, as from one pose to the other."""
    vectors = knot_vectors(spline)
    vectors[:, knots] = (vectors[:, knots] - now.centre) @ now.axes.T @ wanted.axes + wanted.centre
    return with_knot_vectors(spline, vectors)


def _end_knots(spline: Spline, is_start: bool, tilt: bool = False) -> slice:
    """The knots that decide the end's place and direction, or its tilt."""
    inward = spline.points if is_start else spline.points[::-1]
    count = int((norm(inward - inward[0]) < TOLERANCE).cumprod().sum())  # Doubled knots are one.
    if spline.kind == "NURBS" and not spline.use_endpoint:
        count = max(count + 1, spline.order - 1 + spline.use_bezier)
    elif spline.kind != "BEZIER" and not tilt:
        count += 1
    return slice(count) if is_start else slice(-count, None)
