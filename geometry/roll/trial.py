"""A test roll of a whole rail: a ball on each route, and what to tell the artist."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..edit.connect import Carrier
from ..junction.meeting import Meeting
from ..problems import Level, Problem, by_route
from .hairpins import hairpin_problems
from .legs import Leg, legs_of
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
_IN_A_JUNCTION = "Send it in slower, narrow the junction, or give both rails side wires or guards."
_ON_A_RAMP = {
    "LEAVES": "Change its speed, ease the bend or the crest, or raise the walls or their guards.",
    "STOPS": "Raise the Width here, or narrow the ramp more gradually.",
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
        "Test Roll cannot tell whether the ball gets through: it has no room to spare here.",
        "Move the upper wires outward, or lower Ball Diameter.",
    ),
}


@dataclass(frozen=True, eq=False)
class Trial:
    """The result of a test roll."""

    conditions: Conditions
    ways: tuple[tuple[Leg, ...], ...]  # The legs of each ride.
    rides: tuple[Ride, ...]  # One for each route, or for a guide none.
    problems: tuple[Problem, ...]

    @property
    def decisive(self) -> Ride:
        """The first ride that is not sure to arrive, or else the first."""
        return next((ride for ride in self.rides if not ride.arrives), self.rides[0])


def trial_of(model: Carrier, conditions: Conditions, stops: tuple[Problem, ...] = ()) -> Trial:
    """Rolls a ball along each route of one rail, until it meets any of that route's `stops`."""
    routes = range(len(model.routes) if model.spec.carries_ball else 0)
    return trial_along(
        tuple(tuple(legs_of(model, n, conditions, stops)) for n in routes), conditions
    )


def trial_along(ways: tuple[tuple[Leg, ...], ...], conditions: Conditions) -> Trial:
    """Rolls a ball along the legs that lead on from each route of a rail."""
    rides = tuple(map(ride_of, ways))
    problems = ([_told_here(each, ride) for each in _problems(ride)] for ride in rides)
    return Trial(conditions, ways, rides, by_route(problems))


def _problems(ride: Ride) -> Iterator[Problem]:
    """Their stretches are along the route on which the ride ends."""
    leg, distance = ride.stop_place
    place, lane = (distance, distance), leg.lane
    if ride.stop:
        yield Problem(Level.WARNING, f"The ball stops. {ride.stop.cause}", ride.stop.fix, place)
    elif not ride.arrives:
        cause, fix = _DOUBTS[ride.doubt.outcome] if ride.doubt else _FAILURES[ride.outcome]
        if ride.may_leave and any(_is_in(each, distance) for each in (leg.split, leg.merge)):
            fix = _IN_A_JUNCTION
        elif lane.is_flat:
            fix = _ON_A_RAMP.get((ride.doubt or ride).outcome, fix)
        yield Problem(Level.WARNING, cause, fix, place)
    unreached = min(lane.route.length, leg.end) - distance
    if ride.arrives and unreached > lane.ball_diameter:
        yield Problem(Level.NOTE, "The ride ends here, where no wires hold the ball.", "", place)
    yield from hairpin_problems(ride)
    if ride.arrives and leg.rail:
        yield Problem(Level.NOTE, "The ball arrives here.", "", place)


def _is_in(meeting: Meeting | None, distance: float) -> bool:
    return meeting is not None and meeting.stretch[0] <= distance <= meeting.stretch[1]


def _told_here(problem: Problem, ride: Ride) -> Problem:
    """A problem on another rail names that, and is placed where the ball left this one."""
    if not (name := ride.stop_place[0].rail):
        return problem
    left = max((end for leg, end, _ in ride.legs if not leg.rail), default=0.0)
    cause = f'On "{name}", {problem.place.lower()}: {problem.cause}'
    return Problem(problem.level, cause, problem.fix, (left, left))
