"""Coulomb friction on a ball that touches two wires.

Here a slip or an impulse is complex: its real part runs along the route, and the other across.
An impulse J along the route adds J to the ball's speed, and takes J / SPIN_SHARE from its spin
about that contact's axis. So it changes the slip there by J · (1 + 1 / SPIN_SHARE), and at a
contact δ further round by J · (1 + cos δ / SPIN_SHARE).
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from ..numeric.vectors import Floats
from .contacts import SPIN_SHARE

_RESPONSE = 1 + 1 / SPIN_SHARE


class WirePair(NamedTuple):
    """Two neighbouring wires, δ apart round the ball."""

    first: complex  # The axis about which the ball rolls on each: exp(i · its angle).
    second: complex
    grip: float  # Friction / sin δ.
    coupling: float  # 1 + cos δ / SPIN_SHARE.


def wire_pairs(angles: Floats, apart: Floats, coefficients: Floats) -> list[WirePair]:
    """One for each first wire's angle, with its δ and its coefficient of friction."""
    axes = np.exp(1j * angles), np.exp(1j * (angles + apart))
    columns = *axes, coefficients / np.sin(apart), 1 + np.cos(apart) / SPIN_SHARE
    return list(map(WirePair, *(column.tolist() for column in columns)))


def friction(
    pair: WirePair, pressing: complex, speed: float, spin: complex, swirl: float
) -> tuple[complex, complex]:
    """The impulse at each wire, while the impulse `pressing` holds the ball between them."""
    first, second, grip, coupling = pair
    # Dividing by an axis leaves the part along it as the real part. One wire pushes square to its
    # own axis, so what presses along that axis is the other wire's load times sin δ.
    most, most_second = -(pressing / second).real * grip, (pressing / first).real * grip
    slip, slip_second = speed - (spin / first).real, speed - (spin / second).real

    # It rolls if friction can end both slips (two linear equations), and then the swirl too.
    determinant = _RESPONSE * _RESPONSE - coupling * coupling
    along = (coupling * slip_second - _RESPONSE * slip) / determinant
    along_second = (coupling * slip - _RESPONSE * slip_second) / determinant
    if abs(along) < most and abs(along_second) < most_second:
        across, spare = -SPIN_SHARE * swirl, sqrt(most * most - along * along)
        spares = spare + sqrt(most_second * most_second - along_second * along_second)
        if abs(across) < spares:
            share = across * spare / spares
            return complex(along, share), complex(along_second, across - share)

    if most < most_second:
        return _skid(slip, most, slip_second, most_second, swirl, coupling)
    return _skid(slip_second, most_second, slip, most, swirl, coupling)[::-1]


def _skid(
    slip: float, most: float, loaded_slip: float, loaded_most: float, swirl: float, coupling: float
) -> tuple[complex, complex]:
    """Each wire opposes its slip in turn. The one with the greater load has the last word."""
    impulse = _against(complex(slip, swirl), most)
    left = complex(loaded_slip + coupling * impulse.real, swirl + impulse.imag / SPIN_SHARE)
    return impulse, _against(left, loaded_most)


def _against(slip: complex, most: float) -> complex:
    """The impulse, up to `most`, that opposes this slip and does not reverse it."""
    if most <= 0:
        return 0j
    return -slip / max(abs(slip) / most, _RESPONSE)
