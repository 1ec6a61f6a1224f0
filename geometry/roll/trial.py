"""A test roll of a whole rail: a ball on each route, and what to tell the artist."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..channel.channel import Channel
from ..problems import Level, Problem, by_route
from ..rail import RailModel
from .hairpins import hairpin_problems
from .ride import Ride, ride_of
from .spec import Conditions

NO_BALL = "No ball rides a guide. To carry one, set Collider Shape to Channel"
_FAILURES = {
    "STALLS": ("The ball stalls.", "Send it in faster, or give it less to climb."),
    "LEAVES": (
        "The ball leaves the rail.",
        "Change its speed, bank or ease the bend, or add wires or guards.",
    ),
}
_DOUBTS = {
    "STALLS": (
        "Test Roll cannot tell whether the ball gets past here: it has too little speed to spare.",
        "Send it in faster, give it less to climb, or ease the bends and the twist before this.",
    ),
    "LEAVES": (
        "Test Roll cannot tell whether the ball stays on: it lifts here, but may come down again.",
        _FAILURES["LEAVES"][1],
    ),
    "STOPS": (
        "Test Roll cannot tell whether the ball gets through: it has no room to spare in a bend.",
        "Move the upper wires outward, or lower Ball Diameter.",
    ),
}


@dataclass(frozen=True, eq=False)
class Trial:
    """The result of a test roll."""

    conditions: Conditions
    stops: tuple[Problem, ...]  # What cuts into the ball, besides the wires beside it.
    rides: tuple[Ride, ...]  # One for each route, or for a guide none.
    problems: tuple[Problem, ...]

    @property
    def decisive(self) -> Ride:
        """The first ride that is not sure to arrive, or else the first."""
        return next((ride for ride in self.rides if not ride.arrives), self.rides[0])


def trial_of(model: RailModel, conditions: Conditions, stops: tuple[Problem, ...] = ()) -> Trial:
    """Rolls a ball along each route of a rail, until it meets any of the `stops` on that route."""
    if not model.spec.carries_ball:
        return Trial(conditions, stops, (), ())
    rides = tuple(
        ride_of(channel, conditions, (stop for stop in stops if stop.route == number))
        for number, channel in enumerate(model.channels)
    )
    problems = (
        (*_problems(channel, ride), *hairpin_problems(channel, ride, conditions))
        for channel, ride in zip(model.channels, rides, strict=True)
    )
    return Trial(conditions, stops, rides, by_route(problems))


def _problems(channel: Channel, ride: Ride) -> Iterator[Problem]:
    place = (ride.stop_distance, ride.stop_distance)
    if ride.stop:
        yield Problem(Level.WARNING, f"The ball stops. {ride.stop.cause}", ride.stop.fix, place)
    elif ride.doubt:
        yield Problem(Level.WARNING, *_DOUBTS[ride.doubt.outcome], place)
    elif not ride.arrives:
        yield Problem(Level.WARNING, *_FAILURES[ride.outcome], place)
    unreached = channel.bundle.route.length - ride.stop_distance
    if ride.arrives and unreached > channel.bundle.spec.ball_diameter:
        yield Problem(Level.NOTE, "The ride ends here, where no wires hold the ball.", "", place)
