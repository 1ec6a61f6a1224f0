"""A ride as keyframes: where the ball is, and how it has turned."""

from math import ceil, radians
from typing import NamedTuple

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import Floats, cross, dot, norm, unit
from ..problems import RefusedError
from ..roll.playback import Flight, centre_at
from ..roll.ride import Ride

MAX_KEYS = 100_000
MOST_TURN = radians(45)  # From key to key. A blend takes the short way, and can turn backward.
_MOST_IN_A_FRAME = 50  # Blender merges keys that are within 0.01 frames.


class Keys(NamedTuple):
    """The ball at n moments, in the world."""

    frames: Floats  # (n,), since the entry
    centres: Floats  # (n, 3)
    rotations: Floats  # (n, 4): quaternions, W first


def keys_of(ride: Ride, flight: Flight, to_world: Floats, frames_a_second: float) -> Keys:
    """A key on every frame, and as many between as the ball's spin needs."""
    turns = norm(np.diff(ride.points, axis=0)) / (norm(ride.levers[1:]) + TINY)
    fastest = (turns / (np.diff(ride.times) + TINY)).max() / frames_a_second
    in_a_frame = min(max(ceil(fastest / MOST_TURN), 1), _MOST_IN_A_FRAME)
    count = ceil(flight.times[-1] * frames_a_second * in_a_frame) + 1
    if count > MAX_KEYS:
        raise RefusedError(
            f"The ride would take {count:,} keyframes, and the limit is {MAX_KEYS:,}. "
            "Raise Playback, or Entry Speed."
        )
    frames = np.arange(count) / in_a_frame
    times, linear = np.minimum(frames / frames_a_second, flight.times[-1]), to_world[:3, :3].T
    centres = np.array([centre_at(ride, flight, each) for each in times]) @ linear + to_world[:3, 3]

    # A ball that rolls has v = ω × lever, so ω = lever × v / |lever|². In flight it keeps its ω.
    middles = (times[:-1] + times[1:]) / 2
    levers = np.array([np.interp(middles, ride.times, axis) for axis in ride.levers.T]).T @ linear
    spins = cross(levers, np.diff(centres, axis=0)) / (dot(levers, levers) + TINY)[:, None]
    if ride.outcome == "LEAVES":
        rolled = max(int(times.searchsorted(ride.times[-1], "right")) - 1, 1)
        spins[rolled:] = spins[rolled - 1]
    return Keys(frames, centres, _rotations(spins))


def _rotations(spins: Floats) -> Floats:
    """(n + 1, 4): no rotation, and then each of n rotation vectors applied in turn."""
    halves = norm(spins) / 2
    steps = np.column_stack([np.cos(halves), unit(spins) * np.sin(halves)[:, None]])
    rotations = [(1.0, 0.0, 0.0, 0.0)]
    for a, b, c, d in steps.tolist():  # Each is the product of its step and the one before.
        w, x, y, z = rotations[-1]
        rotations.append(
            (
                a * w - b * x - c * y - d * z,
                a * x + b * w + c * z - d * y,
                a * y - b * z + c * w + d * x,
                a * z + b * y - c * x + d * w,
            )
        )
    return np.array(rotations)
