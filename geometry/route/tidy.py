"""Takes the slips of hand drawing, and the rounding in stored knots, out of a chain of cubics."""

import numpy as np

from ..numeric.vectors import Bools, between, cross, dot, norm, running_total, unit
from .crowds import LONGEST, refitted
from .cubics import THIRDS, Cubics, lines_between

FLOAT32_NOISE = 4e-7  # Of a stored coordinate, relative to its size.
DOUBLED_KNOT_GAP = 0.01


def tidied(cubics: Cubics, closed: bool) -> tuple[Cubics, Bools]:
    """The chain with nothing in it that is not shape, and which of its segments are straight."""
    places = cubics.control[..., :3]
    size = np.abs(places).max(initial=0)
    noise = FLOAT32_NOISE * size
    if len(places) == 1 and norm(cross(*(places[0, 1:3] - places[0, ::3]))) > noise * size:
        return cubics, np.zeros(1, bool)  # It may be a teardrop, from a knot back to itself.
    if cubics.lengths.min(initial=LONGEST) < LONGEST:
        cubics = _without(cubics, cubics.lengths <= noise)
        cubics = refitted(cubics, closed, noise)
        cubics = _without(cubics, cubics.lengths <= min(DOUBLED_KNOT_GAP, 1e-4 * size) + noise)
    cubics, straight = _straightened(cubics, noise)
    if (straight[1:] & straight[:-1]).any():
        return _merge_lines(cubics, straight, 2 * noise)
    return cubics, straight


def _without(cubics: Cubics, dropped: Bools) -> Cubics:
    """The chain less segments that have next to no length."""
    if not dropped.any():
        return cubics
    control = cubics.control[~dropped]
    # Where doubled knots disagree on tilt, the next segment makes up the difference.
    tilts = control[:, :, 3]
    tilts[1:] += (tilts[:-1, 3] - tilts[1:, 0])[:, None] * THIRDS[::-1]
    return Cubics(control, between(running_total((~dropped).astype(float)), cubics.knots))


def _straightened(cubics: Cubics, noise: float) -> tuple[Cubics, Bools]:
    """Handles along the chord make a line, even where they overshoot and the curve doubles back."""
    control = cubics.control.copy("K")
    places = control[..., :3].swapaxes(0, 1)
    ends, handles = places[::3], places[1:3]  # Each (2, segments, 3).
    (arms, bows), slack = cubics.handles, noise + 1e-6 * cubics.lengths
    stubs = arms <= 10 * slack  # Too short to have a direction of their own.
    np.copyto(handles, ends, where=stubs[..., None])
    straight = bows <= slack
    np.copyto(handles, ends[0] + cubics.chords * THIRDS[1:3, None, None], where=straight[:, None])
    return Cubics(control, cubics.knots), straight


def _merge_lines(cubics: Cubics, straight: Bools, noise: float) -> tuple[Cubics, Bools]:
    """Knots along one line become one segment, so rounding in them never reads as bends."""
    control = cubics.control
    starts, ends = control[:, 0, :3], control[:, 3, :3]
    directions = unit(cubics.chords)
    plain = straight & (np.ptp(control[:, :, 3], axis=1) < 1e-9)
    in_line = plain[1:] & plain[:-1] & (dot(directions[1:], directions[:-1]) > 0.9999)
    kept = np.concatenate([[True], ~in_line, [True]])  # For each joint.

    # A run of slight kinks may still add up to a curve, and then keeps all its joints.
    bounds, run = kept.nonzero()[0], kept[:-1].cumsum() - 1
    origins, axes = starts[bounds[:-1]], unit(ends[bounds[1:] - 1] - starts[bounds[:-1]])
    astray = norm(cross(starts - origins[run], axes[run])) > noise
    kept[:-1] |= np.logical_or.reduceat(astray, bounds[:-1])[run]

    (bounds,) = kept.nonzero()
    first, last = bounds[:-1], bounds[1:] - 1
    lines = lines_between(control[first, 0], control[last, 3])
    merged = np.where((last > first)[:, None, None], lines, control[first])
    return cubics.joined(bounds, merged), straight[first]
