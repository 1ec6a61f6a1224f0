"""Whether the ball is fast enough to jump a hairpin at the exit, instead of dropping through."""

from collections.abc import Iterator
from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from ..channel.channel import Channel
from ..fixtures.ends import Ends
from ..fixtures.fitted import Fitted
from ..fixtures.hairpin import Hairpin
from ..fixtures.spec import title
from ..numeric.vectors import Floats, transformed
from ..problems import Level, Problem
from .channel_lane import ChannelLane
from .ride import Ride

# The sine of the steepest contact that turns the ball back. A steeper one bounces it over.
CATCH = 0.5


class _Loop(NamedTuple):
    """A hairpin, with its tip measured from the ball's last place, in rail units."""

    fixture: int
    distance: float
    half_width: float
    ahead: float
    below: float


def hairpin_problems(ride: Ride) -> Iterator[Problem]:
    """A warning for each hairpin under the exit that the ball is too fast for."""
    leg, distance = ride.stop_place
    if not (ride.arrives and isinstance(leg.lane, ChannelLane)):
        return
    channel, conditions = leg.lane.channel, leg.conditions
    reach, frame = channel.profiles.sizes.reach, channel.bundle.route.frames(distance)
    ball = transformed(ride.points[-1], np.linalg.inv(leg.matrix))
    loops = list(_loops(channel, ball, frame.forward[0], frame.up[0]))
    weight = max(-float(frame.up[0] @ conditions.gravity), 0) * conditions.unit_size
    backstop = min((each.ahead for each in loops if abs(each.below) <= CATCH * reach), default=inf)
    for loop in loops:
        in_the_way = CATCH * reach < loop.below < 2 * reach and loop.ahead > 0
        if not in_the_way or backstop < loop.ahead + reach:
            continue
        limit = _catching_speed(loop, reach, weight)
        if ride.exit_speed > limit:
            yield Problem(
                Level.WARNING,
                f"At {ride.exit_speed:.2f} m/s the ball may jump {title(Hairpin(), loop.fixture)}, "
                f"which catches it up to {limit:.2f} m/s.",
                "Add a hairpin on the upper wires as a backstop, or raise Lead Length.",
                (loop.distance, loop.distance),
                fixture=loop.fixture,
            )


def _loops(channel: Channel, ball: Floats, forward: Floats, up: Floats) -> Iterator[_Loop]:
    """Hidden hairpins count, since the collider has them."""
    for pair in Ends(channel.bundle.route, channel.bundle.spec).pairs:
        if isinstance(pair.shape, Hairpin) and pair.end == "END":
            line = Fitted(pair, channel).extensions[0] - ball
            ahead, height = line[np.argmax(line @ forward)] @ np.array([forward, up]).T
            yield _Loop(pair.number, pair.distance, pair.shape.loop_diameter / 2, ahead, -height)


def _catching_speed(loop: _Loop, reach: float, weight: float) -> float:
    """The ball must have fallen far enough when it meets the tip. `weight` is g × Unit Size.

    A fall of h takes √(2h / g), so it may cover a flight of d at d · √(g / 2h).
    """
    flight = max(loop.ahead - reach * sqrt(1 - CATCH**2), 0)
    limit = flight * sqrt(weight / (2 * (loop.below - CATCH * reach)))
    if loop.half_width < reach:  # It rides on top of so narrow a loop, and only has to climb out.
        return min(limit, sqrt(2 * weight * (reach - sqrt(reach**2 - loop.half_width**2))))
    return limit
