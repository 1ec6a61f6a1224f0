"""One ball's ride along one route and on from it, and how far its outcome can be trusted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf, sqrt
from typing import Literal, NamedTuple

import numpy as np

from ..numeric.vectors import Floats, running_total
from ..problems import Problem
from .legs import Leg
from .limits import speed_limits
from .path import durations
from .runway import Ball, Launch, Runway, still_speed_squared
from .spec import BAD, GOOD, GRAVITY, LIKELY, WILD, Luck

# Lifts, as shares of an escape. Between the two, the ball may fall back in, or land further on.
SAFE_LIFT, LOST_LIFT = 0.5, 8.0

Outcome = Literal["ARRIVES", "STALLS", "LEAVES", "STOPS"]
_DOUBTS = {"STALLS": "may stall", "LEAVES": "may leave", "STOPS": "may jam"}


class Ending(NamedTuple):
    """How a ride ends, and at which distance along the route."""

    outcome: Outcome
    distance: float


class Ridden(NamedTuple):
    """A leg, among a ride's distances."""

    leg: Leg
    end: float
    shift: float  # From its route's distances to the ride's.


@dataclass(frozen=True, eq=False)
class Ride:
    """The likeliest ride, at two or more stations from the entry to where it ends."""

    outcome: Outcome
    distances: Floats  # Along the route, in rail units. They run on across joints.
    points: Floats  # (n, 3): the ball's centre, in rail units.
    levers: Floats  # (n, 3): from the line that the ball rolls on up to its centre.
    speeds: Floats
    times: Floats
    legs: tuple[Ridden, ...]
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
    def stop_place(self) -> tuple[Leg, float]:
        """The leg that holds `stop_distance`, and the distance along its own route."""
        at = self.stop_distance
        reaching = (each for each in self.legs if each.end >= at and not self.stop)
        leg, _, shift = next(reaching, self.legs[-1])
        return leg, at - shift

    @property
    def seconds(self) -> float:
        """The time until `stop_distance`."""
        return float(np.interp(self.stop_distance, self.distances, self.times))

    @property
    def exit_speed(self) -> float:
        """The last speed of a ball that is sure to arrive, and otherwise 0."""
        return float(self.speeds[-1]) if self.arrives else 0.0


class Rider:
    """Sends balls along legs, each of which starts where the last one ends."""

    def __init__(self, legs: Sequence[Leg]) -> None:
        self._runways = runways = [Runway(leg) for leg in legs]
        paths = [runway.path for runway in runways]
        self._entry_speed = legs[0].conditions.entry_speed
        self._diameter = paths[0].diameter
        self._still = still_speed_squared(self._diameter)
        # Distances start as those of the rail that the ball is sent into, and run on from there.
        ends = np.array([path.distances[[0, -1]] for path in paths])
        first = -ends[0, 0] if legs[0].rail else 0.0
        self._shifts = first + running_total(ends[:-1, 1] - ends[1:, 0])
        pairs = zip(paths, self._shifts, strict=True)
        self._distances = _chained([path.distances + shift for path, shift in pairs])
        self._lengths = np.concatenate([path.lengths for path in paths])

    def ball(self, entry_speed: float, luck: Luck = LIKELY) -> Ball:
        """One ball's speeds and lifts."""
        launch, balls = Launch(entry_speed * luck.entry_speed), []
        for runway in self._runways:
            balls.append(ball := runway.ball(launch, luck))
            launch = ball.onward
            if len(ball.heights) < len(runway.path.lengths):
                break
        squares = _chained([ball.squares for ball in balls])
        squares = np.pad(squares, (0, len(self._distances) - len(squares)))
        return Ball(squares, np.concatenate([ball.heights for ball in balls]), launch)

    def ride(self, stop: Problem | None = None) -> Ride:
        """The ride at the first leg's entry speed. The last leg ends at `stop`."""
        ball = self.ball(self._entry_speed)
        ending = self._ending(ball, most_lift=1)
        passed = max(int(self._distances.searchsorted(ending.distance)), 1)
        distances = np.append(self._distances[:passed], ending.distance)
        places = _chained(list(self._places(ball)))
        travelled, squares, *place = (
            np.interp(distances, self._distances, values)
            for values in (running_total(self._lengths), np.maximum(ball.squares, 0), *places.T)
        )
        speeds = np.sqrt(squares)
        if ending.outcome == "STALLS":
            speeds[-1] = 0
        times = running_total(durations(np.diff(travelled), speeds))
        legs = tuple(
            Ridden(runway.leg, float(runway.path.distances[-1] + shift), float(shift))
            for runway, shift in zip(self._runways, self._shifts, strict=True)
        )
        record = distances, np.array(place[:3]).T, np.array(place[3:]).T, speeds, times, legs
        if stop:
            is_stopped = ending.outcome == "ARRIVES"
            return Ride("STOPS", *record, stop) if is_stopped else Ride(ending.outcome, *record)
        return Ride(ending.outcome, *record, None, self._doubt(ending), self._limits())

    def _places(self, ball: Ball) -> Iterator[Floats]:
        """(n, 6) for each leg: the ball's centre, and its lever."""
        first = 0
        for runway in self._runways:
            last = first + len(runway.path.lengths)
            yield np.hstack([runway.points(ball.squares[first : last + 1]), runway.levers])
            first = last

    def _ending(self, ball: Ball, most_lift: float) -> Ending:
        distances, steps = self._distances, len(ball.heights)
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

    def _doubt(self, ending: Ending) -> Ending | None:
        """An arrival is sure if it would be with bad luck, and a failure if it would with good."""
        speed = self._entry_speed
        if ending.outcome == "ARRIVES":
            balls = (self.ball(speed, luck) for luck in (WILD, BAD))
            worst = *self._jams(), *(self._ending(each, SAFE_LIFT) for each in balls)
            return next((each for each in worst if each.outcome != "ARRIVES"), None)
        balls = (self.ball(speed, luck) for luck in (GOOD, LIKELY, BAD))
        best = (self._ending(each, LOST_LIFT) for each in balls)
        return ending if any(each.outcome == "ARRIVES" for each in best) else None

    def _jams(self) -> Iterator[Ending]:
        """The first place on each leg, if any, where the ball may be wedged."""
        for runway, shift in zip(self._runways, self._shifts, strict=True):
            yield from (Ending("STOPS", float(at + shift)) for at in runway.tight_places[:1])

    def _risk(self, entry_speed: float) -> float:
        """The greatest lift with bad luck, as a share of the safe one. A stall is infinite."""
        heights = self.ball(entry_speed, BAD).heights
        if len(heights) < len(self._lengths):
            return inf
        if heights.max() >= SAFE_LIFT or all(runway.is_caged for runway in self._runways):
            return heights.max() / SAFE_LIFT
        return np.append(heights, self.ball(entry_speed, WILD).heights).max() / SAFE_LIFT

    def _limits(self) -> tuple[float, float] | None:
        if any(self._jams()):
            return None
        # No ball gets over the highest point with less energy than it takes to climb there.
        work = np.concatenate([np.diff(runway.path.work) for runway in self._runways]).cumsum()
        climb = -2 * work.min() / self._runways[0].contacts.floor_inertia[0]
        least, scale = sqrt(max(self._still + climb, 0)), sqrt(GRAVITY * self._diameter)
        return speed_limits(self._risk, least, scale, self._entry_speed)


def _chained(parts: Sequence[Floats]) -> Floats:
    """Values at the stations of several legs, where each one's last stands for the next's first."""
    return np.concatenate([parts[0], *(part[1:] for part in parts[1:])])


def ride_of(legs: Sequence[Leg]) -> Ride:
    """A ball's ride along these legs, as far as the first thing that stops it."""
    ridden, stop = [], None
    for leg in legs:
        stop = leg.stop
        if not leg.lane.extent:
            break
        ridden.append(
            replace(leg, end=stop.stretch[0], merge=None) if stop and stop.stretch else leg
        )
        if stop:
            break
    if not ridden:
        still, first = np.zeros(2), legs[0]
        points = first.lane.route.frames(still).origin
        return Ride("STOPS", still, points, 0 * points, still, still, (Ridden(first, 0, 0),), stop)
    return Rider(ridden).ride(stop)
