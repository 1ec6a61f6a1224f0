"""Contacts that are meant: a joint or a junction, a ball that rolls on to the floor, a foot."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..fixtures.elbow import Elbow
from ..numeric.upright import STEEP
from ..numeric.vectors import Bools, Floats, norm, unit
from ..rail import RailModel
from .obstacles import Gaps, Obstacle
from .spheres import NO_FIXTURE, Spheres

FLUSH = 0.5  # Heights, and places in plan, that differ by less are the same.
LEVEL = np.cos(np.radians(15))  # The least rise of a floor's normal.
# A landing sinks the ball by at most this much of its radius, over at most this many radii.
DEEPEST_LANDING, LONGEST_LANDING = 0.5, 16


class Landing(NamedTuple):
    """Where a rail comes down to a floor at one of its ends."""

    route: int
    start: float
    end: float
    point: Floats  # On the floor.
    normal: Floats


def end_points(ball: Spheres) -> Floats:
    """(n, 3): the ball's centre at each end of its path."""
    return ball.centres[[inward[0] for inward in ball.from_ends]]


def joints(ends: Floats, other_ends: Floats, ball_radius: float) -> Floats:
    """The `ends` at which the ball would run on into one of the others."""
    return ends[(norm(ends[:, None] - other_ends) < ball_radius).any(axis=1)]


def junction_paths(model: RailModel, other_ends: Floats, ball_radius: float) -> Iterator[Floats]:
    """Both ball paths of each junction whose toe is among the `other_ends`."""
    for way in (meeting.way for meeting in model.meetings):
        if len(joints(way.centres[:1], other_ends, ball_radius)):
            yield from (way.centres, way.others)


def is_near(points: Floats, places: Floats, reach: float) -> Bools:
    """Which points are within `reach` of any of the `places`."""
    return (norm(points[:, None] - places) < reach).any(axis=1)


def landings(obstacle: Obstacle, ball: Spheres, up: Floats, clear: float) -> Iterator[Landing]:
    """The ends at which the ball comes down on to a level face of the obstacle.

    The ball's centre is `clear` above a floor where the wires no longer touch it. A rail that never
    rises so far, or stays sunk for long, lies in the floor. One that is deep in it must be a shaft.
    """
    for inward in ball.from_ends:
        # From a little above, as the centre of a ball that is kicked up starts in the floor.
        probe = ball.centres[inward[:1]] + FLUSH * up
        point = obstacle.nearest(probe, np.array([clear]))[0]
        if np.isnan(point[0]):
            continue
        normal = (probe[0] - point) / max(float(norm(probe[0] - point)), 1e-9)
        if normal @ up < LEVEL:
            continue
        heights = (ball.centres[inward] - point) @ normal
        (falling,) = (heights < np.maximum.accumulate(heights) - FLUSH).nonzero()
        last = falling[0] - 1 if len(falling) else len(inward) - 1
        sunk = ball.distances[inward[: last + 1]][heights[: last + 1] < ball.radius - FLUSH]
        is_brief = not len(sunk) or np.ptp(sunk) < LONGEST_LANDING * ball.radius
        is_shaft = unit(ball.centres[inward[1]] - ball.centres[inward[0]]) @ normal > STEEP
        is_shallow = heights[0] > (1 - DEEPEST_LANDING) * ball.radius
        if heights[last] > clear and is_brief and (is_shallow or is_shaft):
            start, end = np.sort(ball.distances[inward[[0, last]]]).tolist()
            yield Landing(int(ball.routes[inward[0]]), start, end, point, normal)


def is_landing(landing: Landing, spheres: Spheres, gaps: Gaps) -> Bools:
    """Which gaps are those of the ball or a wire to the flat of that floor, and not to its edge."""
    which = gaps.spheres
    offsets = spheres.centres[which] - gaps.points
    aside = offsets - np.outer(offsets @ landing.normal, landing.normal)
    distances = spheres.distances[which]
    return (
        (spheres.routes[which] == landing.route)
        & (spheres.fixtures[which] == NO_FIXTURE)
        & (distances > landing.start - FLUSH)
        & (distances < landing.end + FLUSH)
        & (np.abs((gaps.points - landing.point) @ landing.normal) < FLUSH)
        & (norm(aside) < FLUSH)
    )


def is_left_behind(ball: Spheres, gaps: Gaps) -> Bools:
    """Which gaps are cuts that the ball enters in, and is out of within its own diameter.

    A test roll begins with the ball there, as where the ramp that feeds a rail overlaps it.
    """
    cuts = np.zeros(len(ball.centres))
    cuts[gaps.spheres] = np.maximum(-gaps.gaps, 0)
    behind = np.zeros(len(cuts), bool)
    for inward in ball.from_ends[::2]:
        first = inward[ball.distances[inward] <= ball.distances[inward[0]] + 2 * ball.radius]
        behind[first] = cuts[first[-1]] == 0 and (np.diff(cuts[first]) < FLUSH).all()
    return behind[gaps.spheres]


def is_planted(model: RailModel, metal: Spheres, gaps: Gaps, up: Floats) -> Bools:
    """Which gaps are those of a guide's elbow, or of the end of its wire, to a level face."""
    spec, which = model.spec, gaps.spheres
    if spec.carries_ball:
        return np.zeros(len(which), bool)
    elbows = [number for number, each in enumerate(spec.fixtures) if isinstance(each.shape, Elbow)]
    lengths, closed = np.array([(each.length, each.closed) for each in model.routes]).T
    routes, along, fixtures = metal.routes[which], metal.distances[which], metal.fixtures[which]
    is_end = (np.minimum(along, lengths[routes] - along) < spec.ball_diameter) & (
        closed[routes] == 0
    )
    offsets = metal.centres[which] - gaps.points
    is_level = norm(offsets - np.outer(offsets @ up, up)) < FLUSH
    return is_level & (np.isin(fixtures, elbows) | (is_end & (fixtures == NO_FIXTURE)))


def is_foot(obstacle: Obstacle, metal: Spheres, gaps: Gaps, up: Floats, reach: float) -> Bools:
    """Which gaps are those of a stand's foot, within `reach` of its lowest point, to its ground."""
    if not obstacle.ground_of:
        return np.zeros(len(gaps.gaps), bool)
    heights = metal.centres @ up
    lowest = np.full(metal.lines.max(initial=0) + 1, np.inf)
    np.minimum.at(lowest, metal.lines, heights)
    which = gaps.spheres
    stands = np.isin(metal.fixtures[which], list(obstacle.ground_of))
    return stands & (heights[which] < lowest[metal.lines[which]] + reach)
