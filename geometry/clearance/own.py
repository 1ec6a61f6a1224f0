"""The ball's gaps to its own rail: other stretches, other splines, supports and guards."""

from collections.abc import Sequence

import numpy as np

from ..numeric.neighbours import near_pairs
from ..numeric.vectors import Bools, Floats, Ints, norm
from ..route.route import Route
from .obstacles import Gaps
from .spheres import GROUP, Spheres

PAIRS_AT_ONCE = 20_000
SAME_STRETCH = 8  # Times the distance from the ball's centre to that of a wire which touches it.


def is_elsewhere(
    routes: Sequence[Route], ball: Spheres, balls: Ints, metal: Spheres, parts: Ints
) -> Bools:
    """Whether each two groups lie on different stretches. On one, the section has placed them."""
    balls, parts = first_members(balls), first_members(parts)
    own = ball.routes[balls]
    laps = np.array([route.length if route.closed else np.inf for route in routes])[own]
    apart = np.abs(ball.distances[balls] - metal.distances[parts])
    nearby = SAME_STRETCH * (ball.radius + metal.radius)
    return (own != metal.routes[parts]) | (np.minimum(apart, laps - apart) > nearby)


def near_groups(ball: Spheres, metal: Spheres, within: float) -> tuple[Ints, Ints]:
    """The pairs of groups between which some gap may be under `within`."""
    (middles, radii), (other_middles, other_radii) = ball.groups, metal.groups
    if not (len(radii) and len(other_radii)):
        return np.empty(0, int), np.empty(0, int)
    reach = ball.radius + metal.radii.max() + within
    one, other = near_pairs(middles, other_middles, reach + radii.max() + other_radii.max())
    near = norm(middles[one] - other_middles[other]) < reach + radii[one] + other_radii[other]
    return one[near], other[near]


def gaps_between(ball: Spheres, balls: Ints, metal: Spheres, parts: Ints) -> Gaps:
    """Each ball's gap to the nearest metal, among these pairs of groups."""
    least = np.full(len(ball.centres), np.inf)
    points: Floats = np.empty_like(ball.centres)
    for start in range(0, len(balls), PAIRS_AT_ONCE):
        own = ball.members(balls[start : start + PAIRS_AT_ONCE])
        members = metal.members(parts[start : start + PAIRS_AT_ONCE])
        others = metal.centres[members]
        lengths = norm(ball.centres[own][:, :, None] - others[:, None])
        nearest = np.take_along_axis(others, lengths.argmin(axis=2)[..., None], axis=1)
        lengths = lengths.min(axis=2) - metal.radii[members[:, :1]]
        np.minimum.at(least, own, lengths)
        won = lengths == least[own]
        points[own[won]] = nearest[won]
    (found,) = np.isfinite(least).nonzero()
    return Gaps(found, least[found] - ball.radius, points[found])


def first_members(groups: Ints) -> Ints:
    """A sphere that stands for each group: they share its line."""
    return groups * GROUP
