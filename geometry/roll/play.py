"""What the play between two walls does to the ball, which crosses it and hits one of them.

Under a force f across the lane, a ball that crosses a play s meets the wall at u² = 2·s·f. Where it
is on its way across depends on how it entered, so these are the worst that it can meet.
"""

from math import radians

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import Bools, Floats
from .contacts import SPIN_SHARE, Contacts
from .path import durations

LEAST_PLAY = 0.08  # Ball diameters. A taper's knocks fade out as the play falls below it.
STEEPEST_GLANCE = radians(45)  # A wall that the ball meets more squarely can turn it back.
MOST_RUB = SPIN_SHARE / (1 + SPIN_SHARE)  # Of a slip: friction that takes this much has ended it.


class Play:
    """The play at each station of a path, in metres."""

    def __init__(self, contacts: Contacts) -> None:
        self._path = path = contacts.path
        self.sizes = contacts.play * path.conditions.unit_size
        self._rub = path.conditions.friction * (1 + path.conditions.elasticity)
        self._narrowing = np.maximum(-np.diff(self.sizes), 0) * path.lane.is_flat
        tapers = np.arctan2(self._narrowing / 2, path.lengths)
        # Each bounce in a funnel turns an angle θ into e·θ + 2·taper, which tends to this.
        self._angles = 2 * tapers / max(1 - path.conditions.elasticity, TINY)
        self._glances = np.sin(np.minimum(self._angles, np.pi / 2))

    @property
    def drags(self) -> Floats:
        """The share of its speed that knocks take from the ball in each step."""
        path = self._path
        # In a bend of curvature κ, u² = 2·s·κ·v². Losing u takes u² / 2v² = s·κ of the speed v. The
        # ball then follows that wall, so only a change of κ counts.
        in_bends = self.sizes[1:] * _changes(path.centrifugal.real)
        # A wall that takes some share of the play meets that share of the balls. A glance at θ
        # takes sin²θ / 2 of the speed, and its friction a share of sin θ.
        hits = self._narrowing / (self.sizes[:-1] + LEAST_PLAY * path.diameter)
        return in_bends + hits * (self._glances**2 / 2 + self._rub * self._glances)

    @property
    def climbs(self) -> Floats:
        """The energy that it costs in each step to have rolled down to the lower wall."""
        return self.sizes[1:] / 2 * _changes(self._path.gravity.real)

    @property
    def is_blocked(self) -> Bools:
        """For each step, whether the walls close in so fast that they may stop the ball."""
        return self._angles > STEEPEST_GLANCE

    def knocks(self, squares: Floats) -> Floats:
        """u², the square of its speed into the wall, after each step at these speeds squared."""
        path, sizes, squares = self._path, self.sizes[1:], squares[1:]
        flung = np.minimum(2 * sizes * np.abs(path.centrifugal.real[1:]) + self._glances**2, 1)
        return squares * flung + 2 * sizes * np.abs(path.gravity.real[1:]) / (1 + SPIN_SHARE)

    def thrown(self, wall: Floats) -> Floats:
        """The ball's speed upward over u, off a wall that it touches at this angle from below.

        The edge of a low wall pushes it up, and its spin climbs any wall as friction allows.
        """
        bounce = 1 + self._path.conditions.elasticity
        return bounce * np.maximum(np.cos(wall), 0) + min(self._rub, MOST_RUB)

    def sway(self, squares: Floats) -> Floats:
        """How far to the right of its path a ball is at each station, if it entered on it."""
        path, sway = self._path, [0.0]
        if not path.lane.is_flat:
            return np.zeros(len(squares))
        seconds = durations(path.lengths, np.sqrt(squares))
        pushes = path.gravity.real / (1 + SPIN_SHARE) + squares * path.centrifugal.real
        across, walls = 0.0, (self.sizes[1:] / 2).tolist()
        for push, time, wall in zip(pushes[:-1].tolist(), seconds.tolist(), walls, strict=True):
            free = sway[-1] + (across + push * time) * time
            sway.append(min(max(free, -wall), wall))
            across = (sway[-1] - sway[-2]) / (time + TINY)
        return np.array(sway)


def _changes(forces: Floats) -> Floats:
    """In each step. The ball may enter at either wall, so the first counts from no force."""
    return np.abs(np.diff(forces[1:], prepend=0))
