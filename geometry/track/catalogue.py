"""Pieces that fill one square cell. Each starts at the origin, heading +Y."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..problems import RefusedError
from ..route.spline import Spline
from .presets import BED_EDGE, PRESET_STRIPS
from .spec import Strip

CELL = 10.0
RADIUS = CELL / 2
_QUARTER_HANDLE = 4 / 3 * np.tan(np.pi / 8) * RADIUS


class Piece(NamedTuple):
    """All that a new track needs to be one piece of the catalogue."""

    splines: tuple[Spline, ...]
    strips: tuple[Strip, ...]


def _bezier(start: complex, leaving: complex, end: complex, arriving: complex) -> Spline:
    """From places and handles in plan, as X + iY."""
    points, handles = (
        np.array([(place.real, place.imag, 0.0) for place in pair])
        for pair in ((start, end), (leaving, arriving))
    )
    return Spline("BEZIER", points, np.zeros(2), False, points - handles, points + handles)


def _line(start: complex, end: complex) -> Spline:
    return _bezier(start, (end - start) / 3, end, (end - start) / 3)


def _quarter(side: int) -> Spline:
    return _bezier(0, 1j * _QUARTER_HANDLE, (side + 1j) * RADIUS, side * _QUARTER_HANDLE)


_STRAIGHT = _line(0, 1j * CELL)
_MIDDLE = 1j * RADIUS
_TO_LEFT, _TO_RIGHT = (_line(_MIDDLE, _MIDDLE + side * RADIUS) for side in (-1, 1))
_SHAPES = {
    "STRAIGHT": (_STRAIGHT,),
    "LEFT": (_quarter(-1),),
    "RIGHT": (_quarter(1),),
    "SWITCH_LEFT": (_STRAIGHT, _quarter(-1)),
    "SWITCH_RIGHT": (_STRAIGHT, _quarter(1)),
    "TEE": (_line(0, _MIDDLE), _TO_LEFT, _TO_RIGHT),
    "TEE_LEFT": (_STRAIGHT, _TO_LEFT),
    "TEE_RIGHT": (_STRAIGHT, _TO_RIGHT),
    "CROSSROADS": (_STRAIGHT, _TO_LEFT, _TO_RIGHT),
}


def _only_preset(shape: str) -> str | None:
    """Only the railway has switches, and only the street junctions."""
    if len(_SHAPES[shape]) == 1:
        return None
    return "RAILWAY" if shape.startswith("SWITCH") else "STREET"


def in_catalogue(preset: str, shape: str) -> bool:
    """Whether there is such a piece."""
    return _only_preset(shape) in (None, preset)


def piece(preset: str, shape: str) -> Piece:
    """The piece of this shape. A straight crossing brings a street from each side."""
    if not in_catalogue(preset, shape):
        if _only_preset(shape) == "RAILWAY":
            raise RefusedError("A switch is railway only. Choose the Railway preset.")
        raise RefusedError("A junction is street only. Choose the Street preset.")
    if (preset, shape) != ("CROSSING", "STRAIGHT"):
        return Piece(_SHAPES[shape], PRESET_STRIPS[preset])
    streets = (_line(side * BED_EDGE + 1j * RADIUS, (side + 1j) * RADIUS) for side in (-1, 1))
    strips = (
        *(replace(strip, splines="FIRST") for strip in PRESET_STRIPS["CROSSING"]),
        *(replace(strip, splines="OTHERS") for strip in PRESET_STRIPS["STREET"]),
    )
    return Piece((_STRAIGHT, *streets), strips)
