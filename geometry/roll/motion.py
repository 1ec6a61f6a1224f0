"""The ball's speed along its path: what gravity gives, less what facets and skids take.

A ball's spin keeps its axis in space, and only friction at its two contacts can change it. Where a
bend, a steep slope or a change of wires asks for more than friction can give, the ball skids.
"""

from bisect import bisect
from cmath import phase, rect
from math import sqrt, tau

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import Floats, running_total
from .contacts import SPIN_SHARE, Contacts, spin_ratio
from .friction import friction
from .spec import Luck
from .ticks import tick_ends, ticks_of


class Motion:
    """Finds the speeds of a ball that enters rolling, and stays between the wires."""

    def __init__(self, contacts: Contacts) -> None:
        self._rolled = running_total(2 * np.diff(contacts.path.work) / contacts.floor_inertia[1:])
        self._ends = tick_ends(contacts)
        self._ticks = ticks_of(contacts, self._ends)
        left, right = contacts.angles[-2:, 0]
        self._entry_spin = rect(float(spin_ratio(right - left)), (left + right) / 2)

    def squares(self, entry_speed: float, luck: Luck) -> Floats:
        """The speed squared at each station. It is 0 or less where the ball stalls."""
        found = self._after_ticks(float(entry_speed), luck)
        ends, stations = self._ends[: len(found)], np.arange(len(self._rolled))
        # Within a tick, the speed follows the height.
        squares = np.interp(stations, ends, found - self._rolled[ends]) + self._rolled
        squares[ends[-1] + 1 :] = 0
        return squares

    def _after_ticks(self, speed: float, luck: Luck) -> list[float]:
        """A loop, since each tick's friction depends on the spin that the last one left."""
        squares = [speed * speed]
        # The speed of the ball's surface: about axes in the section, and about the route.
        spin, swirl = speed * self._entry_spin, 0.0
        sideways = 0j  # Friction's force in the section.
        for tick in self._ticks:
            mean = (speed + sqrt(max(squares[-1] + tick.rolled, 0))) / 2
            if mean < TINY:
                break
            seconds, bend = tick.length / mean, tick.bend
            pressing = (tick.gravity + sideways) * seconds + bend * mean
            gap = bisect(tick.wire_angles, phase(pressing * tick.from_first) % tau)
            pair = tick.pairs[gap]
            drag = luck.kink_drag * tick.kink_drags[gap] + luck.crease_drag * tick.crease_drag
            change = tick.work / mean - drag * mean  # Of speed, but for friction.

            # The section turns under the spin: a twist within it, and a bend to and from the swirl.
            spin *= tick.twist
            swirl -= spin.real * bend.real + spin.imag * bend.imag
            first, second = friction(pair, pressing, speed + change, spin, swirl)
            swirl += (first.imag + second.imag) / SPIN_SHARE
            spin += (
                swirl * bend - (first.real * pair.first + second.real * pair.second) / SPIN_SHARE
            )
            sideways = (first.imag * pair.first + second.imag * pair.second) / seconds

            squares.append(squares[-1] + 2 * mean * (change + first.real + second.real))
            if squares[-1] <= 0:
                break
            speed = sqrt(squares[-1])
        return squares
