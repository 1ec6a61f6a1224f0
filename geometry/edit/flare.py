"""Flare Mouth: a wider section that leaves the ball at the same height."""

from cmath import phase, rect
from dataclasses import replace
from math import copysign, radians

import numpy as np

from ..channel.section import fit_section
from ..problems import RefusedError
from ..spec import Layout, RailSpec

WIDEST_SEAT = radians(50)  # From straight down. Any wider, and two wires wedge the ball.


def flared(layout: Layout, spec: RailSpec, widening: float) -> Layout:
    """The guide wires move `widening` away from the ball; a bare pair slides apart round it."""
    offsets = np.array([wire.offset for wire in layout.wires])
    active = np.array([wire.active for wire in layout.wires])
    section = fit_section(offsets, active, spec.wire_diameter, spec.ball_diameter)
    if section is None or active.sum() < 2:
        raise RefusedError("The ball does not rest on two wires there, so there is no mouth.")
    centre = complex(*section.centre)
    wires = list(layout.wires)
    for index in active.nonzero()[0]:
        spoke = complex(*offsets[index]) - centre
        if index not in section.pair:
            spoke += rect(widening, phase(spoke))
        elif active.sum() == 2:
            angle = phase(spoke * 1j)  # From straight down.
            room = max(WIDEST_SEAT - abs(angle), 0.0)
            spoke *= rect(1, copysign(min(widening / abs(spoke), room), angle))
        else:
            continue
        wires[index] = replace(wires[index], offset=((centre + spoke).real, (centre + spoke).imag))
    return replace(layout, wires=tuple(wires))
