"""Replaces a crowd of tiny segments by the few cubics that its shape needs.

Blender stores knots in single precision. Where they lie close together, that rounding would read
as bends, and the meshes would grow with the number of knots.
"""

import numpy as np

from ..numeric.vectors import Bools, Floats, Ints, angle_between, norm, running_total, unit
from .cubics import GENTLE_CORNER, Cubics, bezier_points

LONGEST = 25.0  # Of a segment in a crowd,
FLAT = 0.05  # and the furthest that its handles, or a kink beside it, may stand off its chord.
SMALLEST_CROWD = 6
TOLERANCE = 0.01  # How far the new cubics may pass from a knot, over and above its rounding.
TANGENT_ERROR = 5e-4  # Radians. Tangents are measured over a base that keeps rounding below this.
_ERROR_WEIGHTS = np.array([1, 1, 1, 50])  # An error in tilt counts as it would a ball's width out.


def refitted(cubics: Cubics, closed: bool, noise: float) -> Cubics:
    """Fits one cubic to each crowd, and halves those that miss a knot until none does."""
    control, (_, bows) = cubics.control, cubics.handles
    small = (cubics.lengths < LONGEST) & (bows < FLAT)
    if np.count_nonzero(small[1:] & small[:-1]) < SMALLEST_CROWD - 1:
        return cubics
    points = np.concatenate([control[:, 0], control[-1:, 3]])  # At the joints, with their tilts.
    lengths, along = cubics.lengths, running_total(cubics.lengths)
    leaving = unit((bezier_points(control, np.array(1e-4)) - control[:, 0])[:, :3])
    arriving = unit((control[:, 3] - bezier_points(control, np.array(1 - 1e-4)))[:, :3])

    # For each segment: whether it runs smoothly on from the one before, and is one of a crowd.
    kinks = angle_between(np.roll(arriving, 1, axis=0), leaving)
    smooth = (kinks < GENTLE_CORNER) & (kinks * np.minimum(lengths, np.roll(lengths, 1)) < 3 * FLAT)
    smooth[0] &= closed
    kept: Bools = np.concatenate([[True], ~(smooth[1:] & small[1:] & small[:-1]), [True]])
    bounds, run = kept.nonzero()[0], kept[:-1].cumsum() - 1
    limits = np.array([bounds[run], bounds[run + 1]])
    crowded = limits[1] - limits[0] >= SMALLEST_CROWD
    if not crowded.any():
        return cubics
    kept[:-1] |= ~crowded

    # Rates of change with distance. At a smooth joint, a crowd takes after its neighbour.
    (crowd,) = crowded.nonzero()
    starts, ends = np.pad([leaving, arriving], ((0, 0), (0, 0), (0, 1)))
    for rates, joints in ((starts, crowd), (ends, crowd + 1)):
        rates[crowd] = _rates(points, along, joints, limits[:, crowd], noise / TANGENT_ERROR)
    follows, leads = smooth & ~np.roll(crowded, 1), np.roll(smooth, -1)
    starts[follows & crowded, :3] = np.roll(ends, 1, axis=0)[follows & crowded, :3]
    ends[leads, :3] = np.roll(starts, -1, axis=0)[leads, :3]

    while True:
        bounds, owner = kept.nonzero()[0], kept[:-1].cumsum() - 1
        first, last = bounds[:-1], bounds[1:]
        sizes = along[last] - along[first]
        thirds = sizes[:, None] / 3
        handles = points[first] + starts[first] * thirds, points[last] - ends[last - 1] * thirds
        fitted = np.stack([points[first], *handles, points[last]], axis=1)
        shares = (along[:-1] - along[first][owner]) / sizes[owner]
        errors = norm((bezier_points(fitted[owner], shares) - points[:-1]) * _ERROR_WEIGHTS)
        misses = np.maximum.reduceat(errors, first) > TOLERANCE + noise
        if not misses.any():
            fitted = np.where(crowded[first, None, None], fitted, control[first])
            return cubics.joined(bounds, fitted)
        middles = along.searchsorted(along[first] + sizes / 2).clip(first + 1, last - 1)
        kept[middles[misses]] = True


def _rates(points: Floats, along: Floats, joints: Ints, limits: Ints, base: float) -> Floats:
    """The slope at each joint of a parabola through three points, `base` apart within `limits`."""
    low, high = limits

    def after(indices: Ints) -> Ints:
        return np.maximum(along.searchsorted(along[indices] + base), indices + 1)

    def before(indices: Ints) -> Ints:
        return np.minimum(along.searchsorted(along[indices] - base, "right") - 1, indices - 1)

    b = np.minimum(np.maximum(joints, after(low)), before(high)).clip(low + 1, high - 1)
    a, c = np.maximum(before(b), low), np.minimum(after(b), high)
    at_a, at_b, at_c, here = along[[a, b, c, joints], None]
    # Newton's form of the parabola, from divided differences.
    first, second = (points[b] - points[a]) / (at_b - at_a), (points[c] - points[b]) / (at_c - at_b)
    rates: Floats = first + (second - first) / (at_c - at_a) * (2 * here - at_a - at_b)
    return rates
