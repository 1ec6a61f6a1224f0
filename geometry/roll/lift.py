"""How far the ball lifts out of its seat where the wires cannot supply the force to hold it."""

from math import pi
from typing import NamedTuple

import numpy as np

from ..numeric.vectors import Bools, Complexes, Floats, Ints
from .grip import SPIN_SHARE, WIDEST_PAIR, Grip
from .path import durations

# Ball diameters, toward the middle of the opening. It takes as much energy to rise this far as to
# climb over one wire of a default pair.
ESCAPE = 0.3
UNSEATED_WEIGHT = 2.0  # A ball that sinks in a gap hits the far edge, which it forgives less.
CAGED = -1e3  # m/s²: any lift ends at once.


class _Rim(NamedTuple):
    """The forces at a wire beside an opening, each as (steady, per speed squared), (n,)."""

    outward: tuple[Floats, Floats]  # Along the wire's facet, toward the opening.
    pressing: tuple[Floats, Floats]  # The most that friction can supply.
    turning: Floats  # For each unit of speed squared: what it takes to swing the ball's spin round.

    def push(self, squares: Floats) -> Floats:
        grip = np.maximum(self.pressing[0] + squares * self.pressing[1], 0)
        turning = np.minimum(np.maximum(squares * self.turning, -grip), grip)
        return self.outward[0] + squares * self.outward[1] + turning


class Lift:
    """`squares` are the ball's speed squared at each sample, (n,)."""

    def __init__(self, grip: Grip) -> None:
        self.grip, self.path = grip, grip.path
        ranks = grip.is_open.cumsum(axis=0)
        self._openings = []
        for rank in range(1, ranks.max() + 1):
            gaps, present = (ranks >= rank).argmax(axis=0), ranks[-1] >= rank
            self._openings.append((present, *self._rims(gaps)))

    def _rims(self, gaps: Ints) -> tuple[Bools, _Rim, _Rim]:
        angles, columns = self.grip.angles, np.arange(len(gaps))
        apart = np.diff(angles, axis=0)
        width, first = apart[gaps, columns], angles[gaps, columns]
        # The pair before an opening may be across the repeated angles, and a wire may stand alone.
        before = np.where(apart[gaps - 1, columns] > 0, gaps - 1, -1)
        pairs = (
            np.where(self.grip.is_open[beside, columns], 0, apart[beside, columns])
            for beside in (before, (gaps + 1) % len(apart))
        )
        scale = 1 / np.maximum(np.abs(np.sin(width / 2)), 1e-3)
        return (
            width > pi,
            self._rim(first, 1, next(pairs), scale),
            self._rim(first + width, -1, next(pairs), scale),
        )

    def _rim(self, angle: Floats, side: int, pair: Floats, scale: Floats) -> _Rim:
        """`side` is 1 where the opening lies counter-clockwise of the wire."""
        path, half = self.path, np.minimum(pair / 2, WIDEST_PAIR)
        # Turned so that the real part runs counter-clockwise, and the imaginary part off the wire.
        turn: Complexes = np.exp(-1j * angle) * scale
        steady, bending = path.gravity * turn, path.outward * turn
        across_pair = (bending * np.exp(1j * side * half)).real
        friction = -path.conditions.friction
        return _Rim(
            (side * steady.real, side * bending.real),
            (friction * steady.imag, friction * bending.imag),
            side * SPIN_SHARE / np.cos(half) * across_pair,
        )

    def _pushes(self, squares: Floats) -> Floats:
        """Acceleration toward the opening that most invites the ball; negative where it is held."""
        pushes = np.full(squares.shape, CAGED)
        for present, is_wide, one, other in self._openings:
            first, second = one.push(squares), other.push(squares)
            # It can roll over either rim of a wide opening, but must clear both of a narrow one.
            push = np.where(is_wide, np.maximum(first, second), np.minimum(first, second))
            np.maximum(pushes, push, out=pushes, where=present)
        if not self.grip.seated.all():
            loose, path = ~self.grip.seated, self.path
            falling = path.gravity[loose] + squares[loose] * path.outward[loose]
            pushes[loose] = UNSEATED_WEIGHT * np.abs(falling)
        return pushes

    def heights(self, squares: Floats) -> Floats:
        """After each step, (n - 1,), as a share of the lift at which the ball is lost.

        It is 0 wherever the ball is not rising, so each hop is measured from its take-off.
        """
        seconds = durations(self.path.lengths, np.sqrt(squares))
        impulses = (self._pushes(squares)[:-1] * seconds).cumsum()
        rising = impulses - np.minimum.accumulate(np.minimum(impulses, 0))
        risen = (rising * seconds).cumsum()
        risen -= np.maximum.accumulate(risen * (rising == 0))
        return risen / (ESCAPE * self.path.diameter)
