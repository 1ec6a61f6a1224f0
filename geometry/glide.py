"""How a wire gets from one offset to the next, with no crease at either end."""

from functools import lru_cache, partial
from itertools import pairwise

import numpy as np

from .spec import Easing
from .vectors import Floats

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
_PROBES = np.linspace(0, 1, 65)


@lru_cache(maxsize=1024)
def glide(
    length: float, travel: float, easing: Easing, diameter: float, free_ends: tuple[bool, bool]
) -> tuple[Floats, Floats]:
    """A polyline of distances from the move's start, and progress from 0 to 1.

    It reaches a little past each end to round the corner, unless the wire itself ends there.
    A move too short for its travel, a jump included, grows about its middle.
    """
    radius = BEND_RADIUS * diameter
    shortest = np.sqrt(travel * radius)
    start = 0.0
    if length < 2 * shortest:
        easing = "LINEAR"
    if length < shortest:
        start = 0.0 if free_ends[0] else (length - shortest) / (1 if free_ends[1] else 2)
        length = shortest
    curve = _EASINGS[easing]
    area, rate = partial(np.polyval, np.polyint(curve)), partial(np.polyval, np.polyder(curve))
    steepest = float(np.max(rate((0, 1)))) * travel / length
    # Averaging over a window, given as a share of the move, rounds each corner into a parabola.
    half = min(max(radius * steepest, diameter / 2) / length, 1.0) / 2
    low, high = (-np.inf if free_ends[0] else 0), (np.inf if free_ends[1] else 1)

    def progress(along: Floats) -> Floats:
        after, before = (
            area(t.clip(low, high)) + np.maximum(t - high, 0) for t in (along + half, along - half)
        )
        mean: Floats = (after - before) / (2 * half)
        return mean

    bounds = np.unique(
        [
            *((0,) if free_ends[0] else (-half, half)),
            *((1,) if free_ends[1] else (1 - half, 1 + half)),
        ]
    )
    samples = [bounds[:1]]
    for first, last in pairwise(bounds):
        probes = first + (last - first) * _PROBES
        spacing = (last - first) * length * _PROBES[1]
        turns = np.abs(np.diff(np.arctan(np.diff(progress(probes)) * travel / spacing)))
        needs = np.pad(
            np.maximum(turns / STEP, np.sqrt(turns * spacing / (8 * TOLERANCE))), 1, "edge"
        )
        total = np.append(0, ((needs[1:] + needs[:-1]) / 2 + 1e-6).cumsum())
        targets = np.linspace(0, total[-1], max(int(np.ceil(total[-1])), 1) + 1)
        samples.append(np.interp(targets[1:], total, probes))
    along = np.concatenate(samples)
    made = progress(along)
    return start + along * length, (made - made[0]) / (made[-1] - made[0])
