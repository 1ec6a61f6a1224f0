"""How a wire gets from one offset to the next, with no crease at either end."""

from math import sqrt

import numpy as np

from ..numeric.sampling import Spread, chords_needed
from ..numeric.vectors import Floats
from ..spec import Easing

BEND_RADIUS = 1.5  # Of the wire's diameter: the tightest that a transition bends it.
MAX_TURN = np.radians(3.5)
MAX_SAG = 0.02
PROBES = 64  # Steps in which the turning of each smooth part is measured.

# Progress as a polynomial in the share of the move, highest power first.
_EASINGS: dict[Easing, tuple[int, ...]] = {
    "LINEAR": (1, 0),
    "EASE_IN": (1, 0, 0),
    "EASE_OUT": (-1, 2, 0),
    "EASE_IN_OUT": (-2, 3, 0, 0),
}


def transition(
    length: float, travel: float, easing: Easing, diameter: float, free_ends: tuple[bool, bool]
) -> tuple[Floats, Floats]:
    """A polyline of distances from the move's start, and progress from 0 to 1.

    It reaches a little past each end to round the corner, unless the wire itself ends there.
    A move too short for its travel, a jump included, grows about its middle.
    """
    radius = BEND_RADIUS * diameter
    shortest = sqrt(travel * radius)  # Two parabolas of that radius cover the travel in twice this.
    start = 0.0
    if length < 2 * shortest:
        easing = "LINEAR"
    if length < shortest:
        start = 0.0 if free_ends[0] else (length - shortest) / (1 if free_ends[1] else 2)
        length = shortest
    curve = _EASINGS[easing]
    # Averaging over a window w rounds a corner of slope m into a parabola of radius w / m.
    end_slope = np.polyval(np.polyder(curve), (0, 1)).max() * travel / length
    half = min(max(radius * end_slope, diameter / 2) / length, 1.0) / 2  # As a share of the move.
    low, high = (-np.inf if free_ends[0] else 0), (np.inf if free_ends[1] else 1)

    def progress(shares: Floats) -> Floats:
        """The mean over the window, from the integral of an easing that holds beyond its ends."""
        window = np.array([shares - half, shares + half])
        areas = np.polyval(np.polyint(curve), window.clip(low, high)) + np.maximum(window - high, 0)
        mean: Floats = (areas[1] - areas[0]) / (2 * half)
        return mean

    # The curvature jumps where an edge of the window passes an end of the move.
    first_corner = (0,) if free_ends[0] else (-half, half)
    last_corner = (1,) if free_ends[1] else (1 - half, 1 + half)
    probes = np.unique(first_corner + last_corner).astype(float)
    probes = np.linspace(probes[:-1], probes[1:], PROBES + 1, axis=1)
    runs, rises = np.diff(probes) * length, np.diff(progress(probes)) * travel
    turns = np.abs(np.gradient(np.arctan2(rises, runs), axis=1))
    needs = chords_needed(turns, runs, MAX_TURN, MAX_SAG).ravel() + 1e-6
    stations = np.append(probes[:, :-1], probes[-1, -1])
    shares = Spread(needs, np.arange(len(stations)) % PROBES == 0).sample(stations)
    made = progress(shares)
    return start + shares * length, (made - made[0]) / (made[-1] - made[0])
