"""How a wire gets from one offset to the next, with no crease at either end."""

from functools import lru_cache
from math import ceil, sqrt

import numpy as np

from ..numeric.vectors import Floats, running_total
from ..spec import Easing

BEND_RADIUS = 1.5  # Of the wire's diameter: the tightest that a glide bends it.
STEP = np.radians(3.5)
TOLERANCE = 0.02

# Polynomials, highest power first.
_EASINGS: dict[Easing, tuple[int, ...]] = {
    "LINEAR": (1, 0),
    "EASE_IN": (1, 0, 0),
    "EASE_OUT": (-1, 2, 0),
    "EASE_IN_OUT": (-2, 3, 0, 0),
}
_AREAS = {easing: np.polyint(curve) for easing, curve in _EASINGS.items()}
_STEEPEST = {
    easing: float(np.polyval(np.polyder(curve), (0, 1)).max()) for easing, curve in _EASINGS.items()
}
_PROBES = np.linspace(0, 1, 65)
_PADDED = np.arange(-1, len(_PROBES) - 1).clip(0, len(_PROBES) - 3)  # End probes turn as the next.


@lru_cache(maxsize=1024)
def transition(
    length: float, travel: float, easing: Easing, diameter: float, free_ends: tuple[bool, bool]
) -> tuple[Floats, Floats]:
    """A polyline of distances from the move's start, and progress from 0 to 1.

    It reaches a little past each end to round the corner, unless the wire itself ends there.
    A move too short for its travel, a jump included, grows about its middle.
    """
    radius = BEND_RADIUS * diameter
    shortest = sqrt(travel * radius)
    start = 0.0
    if length < 2 * shortest:
        easing = "LINEAR"
    if length < shortest:
        start = 0.0 if free_ends[0] else (length - shortest) / (1 if free_ends[1] else 2)
        length = shortest
    areas, steepest = _AREAS[easing], _STEEPEST[easing] * travel / length
    # Averaging over a window, given as a share of the move, rounds each corner into a parabola.
    half = min(max(radius * steepest, diameter / 2) / length, 1.0) / 2
    low, high = (-np.inf if free_ends[0] else 0), (np.inf if free_ends[1] else 1)

    def progress(along: Floats) -> Floats:
        window = np.array([along + half, along - half])
        after, before = np.polyval(areas, np.clip(window, low, high)) + np.maximum(window - high, 0)
        mean: Floats = (after - before) / (2 * half)
        return mean

    corners = {
        *((0,) if free_ends[0] else (-half, half)),
        *((1,) if free_ends[1] else (1 - half, 1 + half)),
    }
    bounds = np.array(sorted(corners), float)
    widths = (bounds[1:] - bounds[:-1])[:, None]
    probes, spacings = bounds[:-1, None] + widths * _PROBES, widths * (length * _PROBES[1])
    turns = np.abs(np.diff(np.arctan(np.diff(progress(probes)) * travel / spacings)))
    needs = np.maximum(turns / STEP, np.sqrt(turns * spacings / (8 * TOLERANCE)))[:, _PADDED]
    samples = [bounds[:1]]
    for places, shares in zip(probes, (needs[:, 1:] + needs[:, :-1]) / 2 + 1e-6, strict=True):
        total = running_total(shares)
        count = max(ceil(total[-1]), 1)
        samples.append(np.interp(np.arange(1, count + 1) / count * total[-1], total, places))
    along = np.concatenate(samples)
    made = progress(along)
    return start + along * length, (made - made[0]) / (made[-1] - made[0])
