"""The ball's speed along its path: what gravity gives, less what facets and skids take.

A ball's spin keeps its axis in space, and only friction at its two contacts can change it. Where a
bend, a steep slope or a change of wires asks for more than friction can give, the ball skids.
"""

from bisect import bisect
from cmath import phase, rect
from math import cos, sqrt, tau

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import Floats, running_total
from .friction import friction
from .grip import SPIN_SHARE, WIDEST_PAIR, Grip
from .strides import stride_ends, strides_of


class Motion:
    """Spins are the speed of the ball's rim, and forces and impulses are for each kilogram."""

    def __init__(self, grip: Grip) -> None:
        self._rolling = running_total(np.diff(grip.path.gained) / grip.floor_inertia[1:])
        self._ends = stride_ends(grip)
        self._strides = strides_of(grip, self._ends)
        self._samples = np.arange(len(self._rolling))
        left, right = grip.angles[-2:, 0]
        self._entry_spin = rect(1 / cos(min((right - left) / 2, WIDEST_PAIR)), (left + right) / 2)

    def squares(self, entry_speed: float) -> Floats:
        """(n,): the speed squared, which is 0 or less where the ball stalls."""
        found = self._after_strides(float(entry_speed))
        ends = self._ends[: len(found)]
        # Within a stride, the speed follows the height.
        squares = np.interp(self._samples, ends, found - self._rolling[ends]) + self._rolling
        squares[ends[-1] + 1 :] = 0
        return squares

    def _after_strides(self, speed: float) -> list[float]:
        """A loop, since each stride's friction depends on the spin that the last one left."""
        square = speed * speed
        squares = [square]
        # The spin about axes in the section, and about the route; friction's push in the section.
        spin, swirl, push = speed * self._entry_spin, 0.0, 0j
        for length, gain, rolled, gravity, bend, twist, from_first, bounds, pairs in self._strides:
            mean = (speed + sqrt(square + rolled) if square > -rolled else speed) / 2
            if mean < TINY:
                break
            seconds = length / mean
            pressing = (gravity + push) * seconds + bend * mean
            one, other, drag, seat = pairs[bisect(bounds, phase(pressing * from_first) % tau)]
            change = gain / (2 * mean) - drag * mean
            spin *= twist
            swirl -= spin.real * bend.real + spin.imag * bend.imag
            first, second = friction(seat, pressing, speed + change, spin, swirl)
            swirl += (first.imag + second.imag) / SPIN_SHARE
            spin += swirl * bend - (first.real * one + second.real * other) / SPIN_SHARE
            push = (first.imag * one + second.imag * other) / seconds
            square += 2 * mean * (change + first.real + second.real)
            squares.append(square)
            if square <= 0:
                break
            speed = sqrt(square)
        return squares
