"""The path of the ball's centre, and the forces on a ball that follows it."""

from math import ceil

import numpy as np

from ..numeric.frames import Frames
from ..numeric.tolerances import TINY, WELD
from ..numeric.vectors import Complexes, Floats, as_pairs, dot, norm, running_total
from .lane import Lane
from .spec import Conditions

SPACING = 0.4  # Ball diameters from one station to the next.
FEWEST_STEPS, MOST_STEPS = 8, 20_000


class BallPath:
    """The ball's centre at n even stations, from its entry to its last seat, or within limits."""

    def __init__(
        self, lane: Lane, conditions: Conditions, start: float = -np.inf, end: float = np.inf
    ) -> None:
        assert lane.extent
        self.lane, self.conditions = lane, conditions
        self.diameter = lane.ball_diameter * conditions.unit_size

        # At each station, in rail units.
        start = max(start, lane.extent[0])
        end = max(min(end, lane.extent[1]), start + WELD)
        count = ceil((end - start) / (SPACING * lane.ball_diameter))
        self.distances = np.linspace(start, end, min(max(count, FEWEST_STEPS), MOST_STEPS) + 1)
        frames, self.offsets = lane.seats(self.distances)
        self.frames = frames
        self.points = frames.place(as_pairs(self.offsets))

        steps = self._rolled_steps(frames) * conditions.unit_size
        self.lengths = norm(steps) + TINY
        gravity = np.array(conditions.gravity)
        # At each station: gravity's work since the entry, and the two forces in the section.
        self.work: Floats = running_total(steps @ gravity)
        self.gravity = _in_section(frames, gravity)
        self.centrifugal = _in_section(frames, -_curvatures(steps, self.lengths))  # At 1 m/s.
        # Radians in each step: the path's bend, and the section's counter-clockwise twist.
        self.turns = np.abs(self.centrifugal[:-1]) * self.lengths
        right, up = frames.right, frames.up
        self.twists = (dot(right[1:], up[:-1]) - dot(up[1:], right[:-1])) / 2

    @property
    def warps(self) -> Floats:
        """For each step, the angle between the two triangles of a facet as wide as the ball."""
        return np.abs(self.twists) / self.lengths * self.diameter

    def _rolled_steps(self, frames: Frames) -> Floats:
        """A drop to a lower seat is left out: it is no bend, and the landing takes its energy."""
        steps = np.diff(self.points, axis=0)
        for at, drop in self.lane.drops:
            if self.distances[0] <= at <= self.distances[-1]:
                index = max(int(self.distances.searchsorted(at)), 1)
                steps[index - 1] -= drop.real * frames.right[index] + drop.imag * frames.up[index]
        return steps


def durations(lengths: Floats, speeds: Floats) -> Floats:
    """Seconds for each step: its length over its ends' mean speed. Exact under a steady force."""
    return 2 * lengths / (speeds[:-1] + speeds[1:] + 1e-9)


def _curvatures(steps: Floats, lengths: Floats) -> Floats:
    """The change of direction for each metre, at each station. An end takes its neighbour's."""
    inner = np.diff(steps / lengths[:, None], axis=0) / ((lengths[:-1] + lengths[1:]) / 2)[:, None]
    return np.concatenate([inner[:1], inner, inner[-1:]])


def _in_section(frames: Frames, vectors: Floats) -> Complexes:
    return dot(frames.right, vectors) + 1j * dot(frames.up, vectors)
