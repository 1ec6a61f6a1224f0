"""Where the wires touch the ball, and which gaps between them are openings."""

from math import radians, tau

import numpy as np

from ..numeric.tolerances import WELD
from ..numeric.vectors import Bools, Floats
from .path import BallPath

SPIN_SHARE = 0.4  # A solid ball's moment of inertia, over its mass and its radius squared.
WIDEST_PAIR = radians(84)  # Half the angle between two contacts. Beyond it, the ball only spins.
LONE_WIRE = radians(0.5)  # One wire counts as a pair this narrow.


def inertia(apart: Floats) -> Floats:
    """Kinetic energy over that of a sliding ball, for contacts so many radians apart."""
    return 1 + SPIN_SHARE / np.cos(np.minimum(apart / 2, WIDEST_PAIR)) ** 2


class Grip:
    """The gaps between neighbouring wires at each sample, counter-clockwise about the ball.

    A ball pressed into a closed gap rolls on its two wires. The last gap is the floor.
    """

    def __init__(self, path: BallPath) -> None:
        self.path = path
        self.angles, self.is_open, self.seated = _contacts(path)
        self.floor_inertia = inertia(self.angles[-1] - self.angles[-2])


def _contacts(path: BallPath) -> tuple[Floats, Bools, Bools]:
    """Each wire's angle from straight down, (gaps + 1, n); which gaps are open; where it is seated.

    The first angle is repeated where there are fewer wires, and again a full turn on at the end.
    """
    distances = path.distances
    gaps = max(2, *(len(run.section.joins) for run in path.runs))
    angles = np.linspace(0, tau, gaps + 1)[:, None].repeat(len(distances), axis=1)
    angles[-2] = tau - 1  # An ordinary floor, for stretches that have none.
    is_open, seated = np.zeros((gaps, len(distances)), bool), np.zeros(len(distances), bool)
    inside = distances.clip(distances[0] + WELD / 4, distances[-1] - WELD / 4)
    offsets = path.bundle.offsets(inside)
    spokes = np.angle(1j * (offsets[..., 0] + 1j * offsets[..., 1] - path.centres))
    for run in path.runs:
        on = slice(*inside.searchsorted(run.distances[[0, -1]]))
        wires, joins = zip(*run.section.joins, strict=True)
        right = spokes[wires[0], on]
        if len(wires) == 1:
            around, opens = right + np.array([[LONE_WIRE], [tau - LONE_WIRE]]), [True, False]
        else:
            around = right + (spokes[list(wires), on] - right) % tau
            opens = [join == "OPEN" for join in joins]
        angles[:-1, on], angles[-1, on] = around[0], around[0] + tau
        angles[-1 - len(opens) : -1, on] = around
        is_open[-len(opens) :, on] = np.array(opens)[:, None]
        seated[on] = True
    return angles, is_open, seated
