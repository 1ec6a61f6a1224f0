"""Where the wires can touch the ball, and which gaps between them are openings."""

from math import radians, tau

import numpy as np

from ..numeric.vectors import Floats
from .lane import Seating
from .path import BallPath

SPIN_SHARE = 0.4  # A solid ball's moment of inertia, over its mass and its radius squared.
WIDEST_PAIR = radians(168)  # Between two contacts. Any wider, and the ball would only spin.


def spin_ratio(apart: Floats) -> Floats:
    """The speed of a rolling ball's surface over its own, on contacts so many radians apart.

    It turns about the chord between them, which lies radius · cos(apart / 2) from its centre.
    """
    return 1 / np.cos(np.minimum(apart, WIDEST_PAIR) / 2)


def inertia(apart: Floats) -> Floats:
    """A rolling ball's kinetic energy over that of a sliding one."""
    return 1 + SPIN_SHARE * np.square(spin_ratio(apart))


class Contacts:
    """The wires round the ball at each station, and the gaps between them, counter-clockwise.

    A ball pressed into a closed gap rolls on its two wires. The last gap is the floor, so the last
    angle is the first a full turn on. Where there are fewer wires, the first gaps have no width.
    A guard that the ball can lean on counts as a wire, and so does a ramp's floor or wall.
    """

    def __init__(self, path: BallPath) -> None:
        self.path, count = path, len(path.distances)
        seatings = list(path.lane.seatings(path.distances, path.offsets, path.gravity))
        gaps = max(len(each.gaps) for each in seatings)
        self.angles = np.linspace(0, tau, gaps + 1)[:, None].repeat(count, axis=1)  # (gaps + 1, n)
        self.angles[-2] = tau - 1  # An ordinary floor, for stretches that have none.
        self.is_open = np.zeros((gaps, count), bool)
        self.is_seated, self.has_guard = np.zeros((2, count), bool)
        self.shelter = np.full(count, np.inf)  # Rail units that the ball can rise between guards.
        self.room, self.play = np.full(count, np.inf), np.zeros(count)  # In rail units too.
        for seating in seatings:
            self._seat(seating)
        self.shelter[~self.is_open.any(axis=0)] = 0
        self.is_pair = ~self.is_open & (np.diff(self.angles, axis=0) > 0)  # Gaps to roll on.
        self.has_wall = self.is_seated & self.is_pair[:-1].any(axis=0)
        self.floor_inertia = inertia(self.angles[-1] - self.angles[-2])

    def _seat(self, seating: Seating) -> None:
        on, gaps = seating.stations, seating.gaps
        self.room[on], self.play[on] = seating.room, seating.play
        self.angles[:-1, on], self.angles[-1, on] = gaps[0].start, gaps[0].start + tau
        for row, gap in enumerate(gaps, start=len(self.is_open) - len(gaps)):
            self.angles[row, on], self.is_open[row, on] = gap.start, gap.is_open
            self.shelter[on] = np.minimum(self.shelter[on], gap.shelter)
        self.is_seated[on], self.has_guard[on] = True, any(gap.is_guarded for gap in gaps)
