"""The stretches of rail that a ball rides in turn, from one toe or joint to the next."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from ..edit.connect import Carrier
from ..junction.meeting import Meeting, accepted, on_route
from ..numeric.vectors import Floats
from ..problems import Problem
from ..ramp.model import RampModel
from .channel_lane import ChannelLane
from .chute_lane import ChuteLane
from .lane import Lane
from .spec import Conditions


@dataclass(frozen=True)
class Leg:
    """A stretch of one route with no toe inside it. Equal legs give equal rides."""

    lane: Lane
    conditions: Conditions
    stops: tuple[Problem, ...] = ()  # Its route's, besides the lane's own.
    start: float = -inf
    end: float = inf
    split: Meeting | None = None  # At its start.
    merge: Meeting | None = None  # At its end.
    rail: str = ""  # Its rail's name, once the ball has left the one that it was sent into.
    placing: tuple[float, ...] = tuple(np.eye(4).ravel().tolist())

    @property
    def matrix(self) -> Floats:
        """(4, 4): to the space of the rail that the ball was sent into."""
        return np.reshape(self.placing, (4, 4))

    @property
    def stop(self) -> Problem | None:
        """The first thing on it that stops a ball."""
        ahead = (
            each
            for each in (*self.lane.stops, *self.stops)
            if not each.stretch or (each.stretch[0] <= self.end and each.stretch[1] >= self.start)
        )
        return min(ahead, key=lambda each: each.stretch or (), default=None)


def entry_play(model: Carrier, route: int) -> float:
    """How far a ball that enters this route can be from side to side, in rail units."""
    if isinstance(model, RampModel):
        return float(model.chutes[route].widths.at(np.zeros(1))[0]) - model.spec.ball_diameter
    return 0.0


def legs_of(
    model: Carrier,
    route: int,
    conditions: Conditions,
    stops: Iterable[Problem] = (),
    exit_play: float = inf,
) -> Iterator[Leg]:
    """Those of one route from end to end, whichever way its diverters point.

    `exit_play` is the `entry_play` of the rail that follows it.
    """
    own = tuple(stop for stop in stops if stop.route == route)
    if isinstance(model, RampModel):
        yield Leg(ChuteLane(model.chutes[route], exit_play), conditions, own)
        return
    meetings, errors = accepted(on_route(model.spec.meetings, route))
    leg = Leg(ChannelLane(model.channels[route]), conditions, (*own, *errors))
    for meeting in meetings:
        assert meeting.junction
        split, merge = (meeting, None) if meeting.junction.is_split else (None, meeting)
        if meeting.is_trunk:
            yield replace(leg, end=meeting.toe, merge=merge)
            leg = replace(leg, start=meeting.toe, split=split)
        else:  # The toe is at one of the route's ends.
            leg = replace(leg, split=split or leg.split, merge=merge)
    yield leg
