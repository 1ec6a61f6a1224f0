"""One ball's ride along one route."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, sqrt
from typing import Literal

import numpy as np

from ..channel.channel import Channel
from ..numeric.vectors import Floats, running_total
from ..problems import Problem
from .grip import Grip
from .lift import Lift
from .limits import speed_limits
from .motion import Motion
from .path import BallPath, durations, seated_runs
from .spec import GRAVITY, Conditions

STILL = 1e-4  # Ball diameters. A ball too slow to rise this far has stopped.

Outcome = Literal["ARRIVES", "STALLS", "LEAVES", "STOPS"]


@dataclass(frozen=True, eq=False)
class Ride:
    """Samples from the entry to where the ride ends; there are at least two."""

    outcome: Outcome
    distances: Floats  # Along the route, in rail units.
    points: Floats  # (n, 3): the ball's centre, in rail units.
    speeds: Floats  # m/s
    times: Floats  # s
    limits: tuple[float, float] | None = None  # Entry speeds that get through, if any do.
    obstacle: Problem | None = None  # What stops it.

    @property
    def arrives(self) -> bool:
        return self.outcome == "ARRIVES"

    @property
    def verdict(self) -> str:
        return self.outcome.title()

    @property
    def stop_distance(self) -> float:
        return float(self.distances[-1])

    @property
    def seconds(self) -> float:
        return float(self.times[-1])

    @property
    def exit_speed(self) -> float:
        return float(self.speeds[-1]) if self.arrives else 0.0


class Rider:
    """Sends balls along a path, at any entry speed."""

    def __init__(self, path: BallPath) -> None:
        self.path, self.grip = path, Grip(path)
        self._motion, self._lift = Motion(self.grip), Lift(self.grip)
        self._still = 2 * GRAVITY * STILL * path.diameter

    @cached_property
    def squares(self) -> Floats:
        """(n,): the speed squared, from the entry speed of the path's conditions."""
        return self._motion.squares(self.path.conditions.entry_speed)

    @cached_property
    def heights(self) -> Floats:
        """The lift after each step that the ball has the energy to complete."""
        steps = np.append(self.squares[1:] <= self._still, True).argmax()
        return self._lift.heights(np.maximum(self.squares, 0))[:steps]

    def _risk(self, entry_speed: float) -> float:
        is_known = entry_speed == self.path.conditions.entry_speed
        squares = self.squares if is_known else self._motion.squares(entry_speed)
        if squares[1:].min() <= self._still:
            return inf
        return float(self._lift.heights(np.maximum(squares, 0)).max())

    def _limits(self) -> tuple[float, float] | None:
        lowest = self.path.gained[1:].min() / self.grip.floor_inertia[0]
        least, scale = sqrt(max(self._still - lowest, 0)), sqrt(GRAVITY * self.path.diameter)
        return speed_limits(self._risk, least, scale, self.path.conditions.entry_speed)

    def ride(self, obstacle: Problem | None = None) -> Ride:
        """The path ends at the `obstacle`, if there is one."""
        path, squares = self.path, np.maximum(self.squares, 0)
        outcome, stop = self._end()
        if outcome == "ARRIVES" and obstacle:
            outcome = "STOPS"

        whole = np.arange(len(squares))
        indices = np.append(whole[: max(int(np.ceil(stop)), 1)], stop)
        travelled, distances, squares, *point = (
            np.interp(indices, whole, values)
            for values in (running_total(path.lengths), path.distances, squares, *path.points.T)
        )
        speeds = np.sqrt(squares)
        if outcome == "STALLS":
            speeds[-1] = 0
        times = running_total(durations(np.diff(travelled), speeds))
        limits = None if obstacle else self._limits()
        ride = Ride(outcome, distances, np.array(point).T, speeds, times, limits)
        return replace(ride, obstacle=obstacle) if outcome == "STOPS" else ride

    def _end(self) -> tuple[Outcome, float]:
        """How the ride ends, and at which fractional sample."""
        heights, squares = self.heights, self.squares
        stalled = len(heights)
        if (heights >= 1).any():
            seated = (heights[: (heights >= 1).argmax()] == 0).nonzero()[0]
            return "LEAVES", float(seated[-1] + 1 if len(seated) else 0)
        if stalled == len(squares) - 1:
            return "ARRIVES", float(stalled)
        before, after = squares[stalled : stalled + 2]
        share = before / (before - min(after, 0)) if before > self._still else 0
        return "STALLS", stalled + float(share)


def ride_of(channel: Channel, conditions: Conditions) -> Ride:
    obstacle = next(iter(channel.obstacles), None)
    if not seated_runs(channel):
        still = np.zeros(2)
        return Ride(
            "STOPS", still, channel.bundle.route.frames(still).origin, still, still, None, obstacle
        )
    end = obstacle.stretch[0] if obstacle and obstacle.stretch else np.inf
    return Rider(BallPath(channel, conditions, end)).ride(obstacle)
