"""The stretches of rail that a ball rides in turn, from one toe or joint to the next."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from ..channel.channel import Channel
from ..junction.meeting import Meeting, accepted, on_route
from ..numeric.vectors import Floats
from ..problems import Problem
from ..rail import RailModel
from .spec import Conditions


@dataclass(frozen=True)
class Leg:
    """A stretch of one route with no toe inside it. Equal legs give equal rides."""

    channel: Channel
    conditions: Conditions
    stops: tuple[Problem, ...] = ()  # Its route's, besides the channel's own.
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
            for each in (*self.channel.stops, *self.stops)
            if not each.stretch or (each.stretch[0] <= self.end and each.stretch[1] >= self.start)
        )
        return min(ahead, key=lambda each: each.stretch or (), default=None)


def legs_of(
    model: RailModel, route: int, conditions: Conditions, stops: Iterable[Problem] = ()
) -> Iterator[Leg]:
    """Those of one route from end to end, whichever way its diverters point."""
    meetings, errors = accepted(on_route(model.spec.meetings, route))
    own = (*(stop for stop in stops if stop.route == route), *errors)
    leg = Leg(model.channels[route], conditions, own)
    for meeting in meetings:
        assert meeting.junction
        split, merge = (meeting, None) if meeting.junction.is_split else (None, meeting)
        if meeting.is_trunk:
            yield replace(leg, end=meeting.toe, merge=merge)
            leg = replace(leg, start=meeting.toe, split=split)
        else:  # The toe is at one of the route's ends.
            leg = replace(leg, split=split or leg.split, merge=merge)
    yield leg
