"""Which wires the ball presses on, and which openings it is pressed toward."""

from math import pi, radians, tau

import numpy as np

from ..course import WELD
from ..vectors import Bools, Complexes, Floats, Ints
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
        inertias = inertia(np.diff(self.angles, axis=0))
        self.floor_inertia: Floats = inertias[-1]
        self._inertias = np.where(self.is_open, self.floor_inertia, inertias)
        middles = (self.angles[1:] + self.angles[:-1]) / 2
        # (gaps, n): how far round from the floor each pair lies; 0 for an opening.
        self.leans: Floats = ((middles - middles[-1] + pi) % tau - pi) * ~self.is_open * self.seated
        self.leans[self.angles[1:] == self.angles[:-1]] = 0
        # Sideways, a bend must swing the ball's spin round as well as the ball.
        self._bending = path.outward.real + 1j * path.outward.imag / self.floor_inertia
        self._from_first = 1j * np.exp(-1j * self.angles[0])
        self._bounds = (self.angles[1:-1] - self.angles[0])[:, None]

    def force(self, energies: Floats, samples: slice = slice(None)) -> Complexes:
        """What presses the ball against the wires, for each kilogram."""
        return self.path.gravity[samples] + energies * self._bending[samples]

    def gaps(self, force: Complexes, samples: slice = slice(None)) -> Ints:
        """The gap that each force, (speeds, samples), points into."""
        angles = np.angle(force * self._from_first[samples]) % tau
        return (self._bounds[..., samples] <= angles).sum(axis=0)

    def pressed_inertia(self, energies: Floats) -> Floats:
        """That of the pair which carries a ball with these energies, (n,)."""
        return self._inertias[self.gaps(self.force(energies[None]))[0], np.arange(len(energies))]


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
