"""The path of the ball's centre, in metres."""

from itertools import pairwise
from math import ceil

import numpy as np

from ..channel.channel import Channel
from ..channel.profiles import Run
from ..channel.stations import row_distances
from ..numeric.frames import Frames
from ..numeric.tolerances import TINY, WELD
from ..numeric.vectors import Complexes, Floats, as_pairs, dot, norm, running_total
from .spec import Conditions

SPACING = 0.4  # Ball diameters from one sample to the next.
FEWEST_STEPS, MOST_STEPS = 8, 20_000


def seated_runs(channel: Channel) -> list[Run]:
    furthest = channel.bundle.route.length - WELD
    return [run for run in channel.profiles.runs if run.distances[0] < furthest]


class BallPath:
    """Even samples from the ball's first seat to its last, or to `end`. There must be a seat."""

    def __init__(self, channel: Channel, conditions: Conditions, end: float = np.inf) -> None:
        route, self.bundle = channel.bundle.route, channel.bundle
        self.runs, self.conditions = seated_runs(channel), conditions
        start = self.runs[0].distances[0]
        end = max(min(end, self.runs[-1].distances[-1], route.length), start + WELD)
        count = ceil((end - start) / (SPACING * self.bundle.spec.ball_diameter))
        self.distances = np.linspace(start, end, min(max(count, FEWEST_STEPS), MOST_STEPS) + 1)
        self.diameter = self.bundle.spec.ball_diameter * conditions.unit_size

        self.rows = row_distances(route, channel.profiles, channel.tolerance)  # The collider's.

        frames = route.frames(self.distances)
        self.centres: Complexes = np.interp(
            self.distances,
            np.concatenate([run.distances for run in self.runs]),
            np.concatenate([run.outline[-1] for run in self.runs]),
        )
        self.points = frames.place(as_pairs(self.centres))  # In rail units.
        steps = self._rolled_steps(frames) * conditions.unit_size
        self.lengths = norm(steps) + TINY  # (n - 1,)
        self.directions = steps / self.lengths[:, None]

        gravity = np.array(conditions.gravity)
        self.gained: Floats = running_total(2 * steps @ gravity)  # Twice the work, per kilogram.
        self.gravity = _in_section(frames, gravity)
        swings = self.directions[:-1] - self.directions[1:]
        swings /= (self.lengths[:-1] + self.lengths[1:])[:, None] / 2
        # The centrifugal force at 1 m/s.
        self.outward = _in_section(frames, np.concatenate([swings[:1], swings, swings[-1:]]))
        self.turns = np.abs(self.outward[:-1]) * self.lengths  # Radians of bend in each step.
        # In each step, the section turns so far counter-clockwise about the route.
        right, up = frames.right, frames.up
        self.twists = (dot(right[1:], up[:-1]) - dot(up[1:], right[:-1])) / 2

    def _rolled_steps(self, frames: Frames) -> Floats:
        """A drop to a lower seat is left out: it is no bend, and the landing takes its energy."""
        steps = self.points[1:] - self.points[:-1]
        for run, following in pairwise(self.runs):
            at = following.distances[0]
            if at - run.distances[-1] < WELD and at <= self.distances[-1]:
                drop = following.outline[-1, 0] - run.outline[-1, -1]
                index = max(self.distances.searchsorted(at), 1)
                steps[index - 1] -= drop.real * frames.right[index] + drop.imag * frames.up[index]
        return steps


def durations(lengths: Floats, speeds: Floats) -> Floats:
    """Seconds for each step, from the speeds (..., n) at its ends. Exact under a steady force."""
    return 2 * lengths / (speeds[..., :-1] + speeds[..., 1:] + 1e-9)


def _in_section(frames: Frames, vectors: Floats) -> Complexes:
    return dot(frames.right, vectors) + 1j * dot(frames.up, vectors)
