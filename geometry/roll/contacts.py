"""Where the wires can touch the ball, and which gaps between them are openings."""

from math import radians, tau

import numpy as np

from ..channel.runs import Run
from ..numeric.tolerances import TINY, WELD
from ..numeric.vectors import Complexes, Floats
from .path import BallPath

SPIN_SHARE = 0.4  # A solid ball's moment of inertia, over its mass and its radius squared.
WIDEST_PAIR = radians(168)  # Between two contacts. Any wider, and the ball would only spin.
LONE_WIRE = radians(0.5)  # One wire counts as two, this far either side of it.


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
    """

    def __init__(self, path: BallPath) -> None:
        self.path, count = path, len(path.distances)
        gaps = max(2, *(len(run.section.joins) for run in path.runs))
        self.angles = np.linspace(0, tau, gaps + 1)[:, None].repeat(count, axis=1)  # (gaps + 1, n)
        self.angles[-2] = tau - 1  # An ordinary floor, for stretches that have none.
        self.is_open = np.zeros((gaps, count), bool)
        self.is_seated = np.zeros(count, bool)
        self.headroom = np.full(count, np.inf)  # Rail units to the nearest facet overhead.

        inside = path.distances.clip(path.distances[0] + WELD / 4, path.distances[-1] - WELD / 4)
        wires = path.channel.bundle.offsets(inside) @ (1, 1j)
        angles = np.angle(1j * (wires - path.offsets))
        for run in path.runs:
            on = slice(*inside.searchsorted(run.distances[[0, -1]]))
            self._seat(run, on, angles[:, on])
            self.headroom[on] = _height_overhead(run, run.at(inside[on]))
        self.headroom -= path.channel.bundle.spec.ball_diameter / 2
        self.is_pair = ~self.is_open & (np.diff(self.angles, axis=0) > 0)  # Gaps to roll on.
        self.has_wall = self.is_seated & self.is_pair[:-1].any(axis=0)
        self.floor_inertia = inertia(self.angles[-1] - self.angles[-2])

    def _seat(self, run: Run, on: slice, angles: Floats) -> None:
        """Fills in the stations of one run, from the angle of each of the rail's wires there."""
        wires, joins = zip(*run.section.joins, strict=True)
        first = angles[wires[0]]
        if len(wires) == 1:
            around, opens = first + np.array([[LONE_WIRE], [tau - LONE_WIRE]]), [True, False]
        else:
            around = first + (angles[list(wires)] - first) % tau
            opens = [join == "OPEN" for join in joins]
        self.angles[:-1, on], self.angles[-1, on] = around[0], around[0] + tau
        self.angles[-1 - len(opens) : -1, on] = around
        self.is_open[-len(opens) :, on] = np.array(opens)[:, None]
        self.is_seated[on] = True


def _height_overhead(run: Run, outline: Complexes) -> Floats:
    """From the ball's centre to the nearest facet that faces down on it."""
    starts, ends = (outline - outline[-1])[run.edges.T]
    along = ends - starts
    shares = -(starts * along.conj()).real / (np.abs(along) ** 2 + TINY)
    nearest = starts + shares.clip(0, 1) * along
    return np.where(nearest.imag > WELD, np.abs(nearest), np.inf).min(axis=0)
