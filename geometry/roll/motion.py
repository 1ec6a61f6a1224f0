"""The ball's speed along its path: what gravity gives, less what facets and skids take.

A ball's spin keeps its axis in space, and only friction at its two contacts can change it. Where a
bend, a steep slope or a change of wires asks for more than friction can give, the ball skids.
"""

from bisect import bisect
from cmath import phase
from math import exp, sqrt, tau

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import Floats, running_total
from .contacts import SPIN_SHARE, Contacts, spin_ratio
from .friction import friction
from .play import Play
from .spec import GRAVITY, Luck
from .ticks import tick_ends, ticks_of


class Motion:
    """Finds the speeds of a ball that stays between the wires."""

    def __init__(self, contacts: Contacts, play: Play) -> None:
        self._rolled = running_total(2 * np.diff(contacts.path.work) / contacts.floor_inertia[1:])
        self._ends = tick_ends(contacts)
        self._ticks = ticks_of(contacts, play, self._ends)
        left, right = contacts.angles[-2:, [0, -1]]
        self._rolling = float(spin_ratio(right - left)[0])
        self._first_axis, self._last_axis = np.exp(0.5j * (left + right)).tolist()

    def squares(self, speed: float, spin: float | None, luck: Luck) -> tuple[Floats, float]:
        """The speed squared at each station, which is 0 or less in a stall, and the last spin.

        A spin is the speed of the ball's surface, about its seat's axis. With None it is rolling.
        """
        spin = speed * self._rolling if spin is None else spin
        found, last_spin = self._after_ticks(float(speed), spin * self._first_axis, luck)
        ends, stations = self._ends[: len(found)], np.arange(len(self._rolled))
        # Within a tick, the speed follows the height.
        squares = np.interp(stations, ends, found - self._rolled[ends]) + self._rolled
        squares[ends[-1] + 1 :] = 0
        return squares, (last_spin / self._last_axis).real

    def _after_ticks(self, speed: float, spin: complex, luck: Luck) -> tuple[list[float], complex]:
        """A loop, since each tick's friction depends on the spin that the last one left."""
        squares = [speed * speed]
        swirl = 0.0  # The spin about the route. `spin` is that about axes in the section.
        sideways = 0j  # Friction's force in the section.
        resistance = luck.resistance * GRAVITY
        for tick in self._ticks:
            mean = (speed + sqrt(max(squares[-1] + tick.rolled, 0))) / 2
            if mean < TINY:
                break
            seconds, bend = tick.length / mean, tick.bend
            pressing = (tick.gravity + sideways) * seconds + bend * mean
            gap = bisect(tick.borders, phase(pressing * tick.from_first) % tau)
            pair = tick.pairs[gap]
            # Each knock takes its share of what the last has left, so they leave exp(-knocks).
            knocks = luck.warp_drag * tick.warp_drag + luck.rattle * tick.rattle_drag
            drag = luck.kink_drag * tick.kink_drags[gap] + (1 - exp(-2 * knocks)) / 2
            work = tick.work - luck.rattle * tick.rattle_work - resistance * tick.length
            change = work / mean - drag * mean  # Of speed, but for friction.

            # The section turns under the spin: a twist within it, and a bend to and from the swirl.
            spin *= tick.twist
            swirl -= spin.real * bend.real + spin.imag * bend.imag
            first, second = friction(pair, luck.grip * pressing, speed + change, spin, swirl)
            swirl += (first.imag + second.imag) / SPIN_SHARE
            spin += (
                swirl * bend - (first.real * pair.first + second.real * pair.second) / SPIN_SHARE
            )
            sideways = (first.imag * pair.first + second.imag * pair.second) / seconds

            squares.append(squares[-1] + 2 * mean * (change + first.real + second.real))
            if squares[-1] <= 0:
                break
            speed = sqrt(squares[-1])
        return squares, spin
