"""Where the ball is at each moment, for the viewport."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from ..numeric.vectors import Floats, unit
from .ride import Ride
from .spec import GRAVITY, Conditions

FALL = 4.0  # Ball diameters that a lost ball is seen to fall.
_FLIGHT_POINTS = 16


class Flight(NamedTuple):
    """Where the ball goes once its ride is over."""

    times: Floats  # (n,): seconds since the entry
    points: Floats  # (n, 3), in rail units


def flight_of(ride: Ride, conditions: Conditions, ball_diameter: float) -> Flight:
    """The arc of a ball that leaves the rail, through anything in its way; else its last place."""
    if ride.outcome != "LEAVES":
        return Flight(ride.times[-1:], ride.points[-1:])
    seconds = sqrt(2 * FALL * ball_diameter * conditions.unit_size / GRAVITY)
    times = np.linspace(0, seconds, _FLIGHT_POINTS)[:, None]
    velocity = ride.speeds[-1] * unit(ride.points[-1] - ride.points[-2])
    flown = times * (velocity + times / 2 * np.array(conditions.gravity))
    return Flight(ride.times[-1] + times[:, 0], ride.points[-1] + flown / conditions.unit_size)


def centre_at(ride: Ride, flight: Flight, seconds: float) -> Floats:
    """The ball's centre, (3,), so long after the entry. It stays where it ends."""
    if seconds >= ride.times[-1]:
        return np.array([np.interp(seconds, flight.times, axis) for axis in flight.points.T])
    step = int(ride.times.searchsorted(seconds, "right")) - 1
    (start, end), (before, after) = ride.times[step : step + 2], ride.speeds[step : step + 2]
    share = (seconds - start) / (end - start)
    # Under a steady force, the share of the way is that of the time × the mean speeds' ratio.
    share *= (2 * before + share * (after - before)) / (before + after + 1e-9)
    return ride.points[step] + share * (ride.points[step + 1] - ride.points[step])
