"""Coulomb friction on a ball that touches two wires.

Slips and impulses are complex: the real part runs along the route, and the imaginary part across.
"""

from math import sqrt

import numpy as np

from ..numeric.vectors import Complexes, Floats
from .grip import SPIN_SHARE

_YIELD = 1 + 1 / SPIN_SHARE  # How much an impulse along the route changes its own contact's slip.

Seat = tuple[complex, complex, float, float]
"""One ball's share of `seat_columns`."""


def seat_columns(
    one: Complexes, other: Complexes, apart: Floats, coefficients: Floats
) -> tuple[Complexes, Complexes, Floats, Floats]:
    """For contacts so many radians apart, about whose axes `one` and `other` the ball rolls."""
    coupling = 1 + np.cos(apart) / SPIN_SHARE  # As _YIELD, but for the other contact's slip.
    return one.conj(), other.conj(), coefficients / np.sin(apart), coupling


def friction(
    seat: Seat, pressing: complex, speed: float, spin: complex, swirl: float
) -> tuple[complex, complex]:
    """The impulse at each contact, while the impulse `pressing` holds the ball in its seat."""
    one, other, grip, coupling = seat
    most, most_other = -(pressing * other).real * grip, (pressing * one).real * grip
    slip, slip_other = speed - (spin * one).real, speed - (spin * other).real

    scale = _YIELD * _YIELD - coupling * coupling
    along = (coupling * slip_other - _YIELD * slip) / scale
    along_other = (coupling * slip - _YIELD * slip_other) / scale
    if -most < along < most and -most_other < along_other < most_other:
        across, spare = -SPIN_SHARE * swirl, sqrt(most * most - along * along)
        spares = spare + sqrt(most_other * most_other - along_other * along_other)
        if -spares < across < spares:  # It rolls.
            share = across * spare / spares
            return along + share * 1j, along_other + (across - share) * 1j

    # It skids. The contact with the greater load has the last word.
    if most < most_other:
        first = _against(slip, swirl, most)
        return first, _against(
            slip_other + coupling * first.real, swirl + first.imag / SPIN_SHARE, most_other
        )
    second = _against(slip_other, swirl, most_other)
    return _against(slip + coupling * second.real, swirl + second.imag / SPIN_SHARE, most), second


def _against(along: float, across: float, most: float) -> complex:
    """The impulse that opposes this slip, and does not reverse it."""
    if most <= 0:
        return 0j
    slip = along + across * 1j
    size = abs(slip)
    return slip * (-most / size if size > most * _YIELD else -1 / _YIELD)
