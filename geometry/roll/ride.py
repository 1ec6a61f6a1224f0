"""One ball's ride along one route, and how far its outcome can be trusted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf, sqrt
from typing import Literal, NamedTuple

import numpy as np

from ..channel.channel import Channel
from ..numeric.vectors import Floats, running_total
from ..problems import Problem
from .contacts import Contacts
from .lift import Lift
from .limits import speed_limits
from .motion import Motion
from .path import BallPath, durations, seated_runs
from .spec import BAD, GOOD, GRAVITY, LIKELY, Conditions, Luck

STILL = 1e-4  # Ball diameters. A ball too slow to rise this far has stopped.
# Lifts, as shares of an escape. Between the two, the ball may fall back in, or land further on.
SAFE_LIFT, LOST_LIFT = 0.5, 8.0
SAFE_HEADROOM = 0.018  # Ball diameters. With less, a bend's facets can wedge the ball.

Outcome = Literal["ARRIVES", "STALLS", "LEAVES", "STOPS"]
_DOUBTS = {"STALLS": "may stall", "LEAVES": "may leave", "STOPS": "may jam"}


class Ending(NamedTuple):
    """How a ride ends, and at which distance along the route."""

    outcome: Outcome
    distance: float


@dataclass(frozen=True, eq=False)
class Ride:
    """The likeliest ride, at two or more stations from the entry to where it ends."""

    outcome: Outcome
    distances: Floats  # Along the route, in rail units.
    points: Floats  # (n, 3): the ball's centre, in rail units.
    speeds: Floats
    times: Floats
    stop: Problem | None = None  # What stops it.
    doubt: Ending | None = None  # How it may fail, if it may also arrive.
    limits: tuple[float, float] | None = None  # Entry speeds that are sure to arrive, if any are.

    @property
    def arrives(self) -> bool:
        """Whether the ball is sure to get to the end."""
        return self.outcome == "ARRIVES" and not self.doubt

    @property
    def may_leave(self) -> bool:
        """Whether the ball leaves the rail, or it is in doubt that it stays on."""
        return (self.doubt or self).outcome == "LEAVES"

    @property
    def verdict(self) -> str:
        """The outcome, in the artist's words."""
        return f"Cannot tell: {_DOUBTS[self.doubt.outcome]}" if self.doubt else self.outcome.title()

    @property
    def stop_distance(self) -> float:
        """Where the ride ends, or else where it may."""
        return self.doubt.distance if self.doubt else float(self.distances[-1])

    @property
    def seconds(self) -> float:
        """The time until `stop_distance`."""
        return float(np.interp(self.stop_distance, self.distances, self.times))

    @property
    def exit_speed(self) -> float:
        """The last speed of a ball that is sure to arrive, and otherwise 0."""
        return float(self.speeds[-1]) if self.arrives else 0.0


class Ball(NamedTuple):
    """A ball that is taken along the path for as long as it has the energy, whatever it lifts."""

    squares: Floats  # Its speed squared, at each station.
    heights: Floats  # Its lift, after each step that it completes.


class Rider:
    """Sends balls along a path."""

    def __init__(self, path: BallPath) -> None:
        self.path, self.contacts = path, Contacts(path)
        self._motion, self._lift = Motion(self.contacts), Lift(self.contacts)
        self._still = 2 * GRAVITY * STILL * path.diameter

    def ball(self, entry_speed: float, luck: Luck = LIKELY) -> Ball:
        """One ball's speeds and lifts."""
        squares = self._motion.squares(entry_speed, luck)
        steps = np.append(squares[1:] <= self._still, True).argmax()
        heights = self._lift.heights(np.maximum(squares, 0))
        heights[self.contacts.has_wall[1:]] *= luck.lift_at_walls
        return Ball(squares, heights[:steps])

    def ride(self, stop: Problem | None = None) -> Ride:
        """The ride at the entry speed of the path's conditions. The path ends at `stop`."""
        path, ball = self.path, self.ball(self.path.conditions.entry_speed)
        ending = self._ending(ball, most_lift=1)
        passed = max(int(path.distances.searchsorted(ending.distance)), 1)
        distances = np.append(path.distances[:passed], ending.distance)
        travelled, squares, *point = (
            np.interp(distances, path.distances, values)
            for values in (running_total(path.lengths), np.maximum(ball.squares, 0), *path.points.T)
        )
        speeds = np.sqrt(squares)
        if ending.outcome == "STALLS":
            speeds[-1] = 0
        times = running_total(durations(np.diff(travelled), speeds))
        record = distances, np.array(point).T, speeds, times
        if stop:
            is_stopped = ending.outcome == "ARRIVES"
            return Ride("STOPS", *record, stop) if is_stopped else Ride(ending.outcome, *record)
        return Ride(ending.outcome, *record, None, self._doubt(ball, ending), self._limits())

    def _ending(self, ball: Ball, most_lift: float) -> Ending:
        distances, steps = self.path.distances, len(ball.heights)
        is_whole = steps == len(distances) - 1
        lost = ball.heights >= most_lift
        if not is_whole:  # A ball that runs out of speed off its seat falls out.
            lost[-1:] = ball.heights[-1:] > 0
        if lost.any():
            seated = np.flatnonzero(ball.heights[: lost.argmax()] == 0)
            return Ending("LEAVES", float(distances[seated[-1] + 1 if len(seated) else 0]))
        if is_whole:
            return Ending("ARRIVES", float(distances[-1]))
        before, after = ball.squares[steps : steps + 2]
        share = before / (before - min(after, 0)) if before > self._still else 0
        return Ending("STALLS", float(np.interp(share, (0, 1), distances[steps : steps + 2])))

    def _doubt(self, ball: Ball, ending: Ending) -> Ending | None:
        """An arrival is sure if it would be with bad luck, and a failure if it would with good."""
        speed = self.path.conditions.entry_speed
        balls = ball, self.ball(speed, BAD)
        if ending.outcome == "ARRIVES":
            worst = *self._jams(), *(self._ending(each, SAFE_LIFT) for each in balls)
            return next((each for each in worst if each.outcome != "ARRIVES"), None)
        best = (self._ending(each, LOST_LIFT) for each in (*balls, self.ball(speed, GOOD)))
        return ending if any(each.outcome == "ARRIVES" for each in best) else None

    def _jams(self) -> Iterator[Ending]:
        """The first place, if any, where the path is not straight and the ball has no room."""
        path = self.path
        is_tight = (
            self.contacts.headroom * path.conditions.unit_size < SAFE_HEADROOM * path.diameter
        )
        is_bent = path.turns + np.abs(path.twists) > 1e-4
        for step in np.flatnonzero(is_tight[1:] & is_bent)[:1]:
            yield Ending("STOPS", float(path.distances[step]))

    def _risk(self, entry_speed: float) -> float:
        """The greatest lift with bad luck, as a share of the safe one. A stall is infinite."""
        heights = self.ball(entry_speed, BAD).heights
        if len(heights) < len(self.path.lengths):
            return inf
        if heights.max() >= SAFE_LIFT or self._lift.is_caged:
            return heights.max() / SAFE_LIFT
        # The likely ball is the faster, so it may lift more.
        return np.append(heights, self.ball(entry_speed).heights).max() / SAFE_LIFT

    def _limits(self) -> tuple[float, float] | None:
        if any(self._jams()):
            return None
        # No ball gets over the highest point with less energy than it takes to climb there.
        climb = -2 * self.path.work[1:].min() / self.contacts.floor_inertia[0]
        least, scale = sqrt(max(self._still + climb, 0)), sqrt(GRAVITY * self.path.diameter)
        return speed_limits(self._risk, least, scale, self.path.conditions.entry_speed)


def ride_of(channel: Channel, conditions: Conditions, stops: Iterable[Problem] = ()) -> Ride:
    """A ball's ride along a channel, as far as the first of its own stops or of these."""
    stop = min((*channel.stops, *stops), key=lambda each: each.stretch or (), default=None)
    if not seated_runs(channel):
        still = np.zeros(2)
        return Ride("STOPS", still, channel.bundle.route.frames(still).origin, still, still, stop)
    end = stop.stretch[0] if stop and stop.stretch else np.inf
    return Rider(BallPath(channel, conditions, end)).ride(stop)
