"""Any spline as a chain of cubic Bézier segments, with the slips of hand drawing tidied away."""

from math import isfinite
from typing import NamedTuple

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import Bools, Floats, angle_between, cross, dot, norm, running_total, unit
from ..problems import RefusedError
from .nurbs import nurbs_cubics
from .spline import Spline

MAX_COORDINATE = 1e9
FLOAT32_NOISE = 4e-7  # Of a stored coordinate, relative to its size.
DOUBLED_KNOT_GAP = 0.01
GENTLE_CORNER = np.radians(12)  # A poly spline that turns less at a knot stands for a curve.
GENTLE_CORNER_CUT = 0.2  # The most that smoothing it may move the route.

POWERS = np.array([[1, 0, 0, 0], [-3, 3, 0, 0], [3, -6, 3, 0], [-1, 3, -3, 1]], float)
"""From four Bézier controls to the coefficients of 1, t, t² and t³."""

FIRST_HALF = np.array([[8, 0, 0, 0], [4, 4, 0, 0], [2, 4, 2, 0], [1, 3, 3, 1]]) / 8
"""From four Bézier controls to those of the first half."""

_THIRDS = np.linspace(0, 1, 4)
_INWARD_THIRDS = np.array([1, -1])[:, None, None] / 3
_CHORD_AND_HANDLES = np.array([[-1, 0, 0, 1], [-1, 1, 0, 0], [0, 0, 1, -1]], float)
# A segment's four tilt controls, from the tilts of the knots before, at either end of and after it.
_TILT_BASES = {
    "LINEAR": np.array([[0, 3, 0, 0], [0, 2, 1, 0], [0, 1, 2, 0], [0, 0, 3, 0]]) / 3,
    "EASE": np.array([[0, 1, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 1, 0]], float),
    "CARDINAL": np.array([[0, 3, 0, 0], [-0.71, 3, 0.71, 0], [0, 0.71, 3, -0.71], [0, 0, 3, 0]])
    / 3,
    "BSPLINE": np.array([[1, 4, 1, 0], [0, 4, 2, 0], [0, 2, 4, 0], [0, 1, 4, 1]]) / 6,
}


class Cubics(NamedTuple):
    control: Floats  # (segments, 4, 4): four control points of X, Y, Z and tilt
    straight: Bools  # (segments,)
    knots: Floats  # How many segments along each of the spline's knots lies.


def to_cubics(spline: Spline) -> Cubics:
    """A spline with no length gives no segments."""
    count = len(spline.points)
    if count:
        _check_range(spline)
    if spline.kind == "BEZIER" and count:
        control, knots = _bezier_cubics(spline)
    elif count < 2:
        control, knots = np.empty((0, 4, 4)), np.zeros(count)
    else:
        points = np.column_stack([spline.points, spline.tilts])
        if spline.kind == "NURBS":
            control, knots = nurbs_cubics(spline, points)
        else:
            control, knots = _poly_cubics(points, spline.closed)
    if not len(control):
        return Cubics(control, np.empty(0, bool), knots)
    return _tidy(control, knots)


def bezier_points(control: Floats, along: Floats) -> Floats:
    """Controls (..., 4, 3) at parameters (...) give points (..., 3)."""
    return (along[..., None, None] ** np.arange(4) @ POWERS @ control)[..., 0, :]


def combined(weights: Floats, control: Floats) -> Floats:
    """Sums (k, 4, segments) of each segment's control points, by (k, 4) `weights`."""
    return weights.dot(control.transpose(1, 2, 0).reshape(4, -1)).reshape(len(weights), 4, -1)


def _check_range(spline: Spline) -> None:
    largest = np.max(np.abs(spline.numbers))
    if not isfinite(largest):
        raise RefusedError("The curve has a coordinate that is not finite. Delete that knot.")
    if largest > MAX_COORDINATE:
        raise RefusedError(
            f"The curve reaches over {MAX_COORDINATE:,.0f} units from its origin. "
            "Scale it down, or raise Unit Size."
        )


def _bezier_cubics(spline: Spline) -> tuple[Floats, Floats]:
    assert spline.handles_left is not None
    assert spline.handles_right is not None
    count = len(spline.points)
    segments = count if spline.closed else count - 1
    ends = np.arange(1, count + 1) % count if spline.closed else slice(1, None)
    control = np.zeros((4, 4, segments)).transpose(2, 0, 1)  # Laid out for long inner loops.
    control[:, 0, :3] = spline.points[:segments]
    control[:, 1, :3] = spline.handles_right[:segments]
    control[:, 2, :3] = spline.handles_left[ends]
    control[:, 3, :3] = spline.points[ends]
    if np.count_nonzero(spline.tilts):
        around = np.arange(segments)[:, None] + np.arange(-1, 3)
        tilts = spline.tilts[around % count if spline.closed else around.clip(0, count - 1)]
        control[:, :, 3] = tilts @ _TILT_BASES[spline.tilt_interpolation].T
    return control, np.arange(count, dtype=float)


def _poly_cubics(points: Floats, closed: bool) -> tuple[Floats, Floats]:
    """A parabola at each knot, of no size at a sharp corner, then the line to the next."""
    ahead = np.roll(points, -1, axis=0) - points
    if not closed:
        ahead[-1] = 0
    behind = np.roll(ahead, 1, axis=0)
    ahead_length, behind_length = norm(ahead[:, :3]), norm(behind[:, :3])
    turn = angle_between(unit(ahead[:, :3]), unit(behind[:, :3]))
    reach = np.minimum(
        4 * GENTLE_CORNER_CUT / (turn + TINY), np.minimum(ahead_length, behind_length)
    )
    reach[turn > GENTLE_CORNER] = 0
    enter = points - behind * np.minimum(reach / (behind_length + TINY), 0.5)[:, None]
    leave = points + ahead * np.minimum(reach / (ahead_length + TINY), 0.5)[:, None]
    corners = np.stack([enter, (enter + 2 * points) / 3, (leave + 2 * points) / 3, leave], axis=1)
    legs = _lines(leave, np.roll(enter, -1, axis=0))
    control = np.stack([corners, legs], axis=1).reshape(-1, 4, 4)
    knots = np.arange(len(points)) * 2 + 0.5
    if not closed:
        return control[:-1], knots
    # Distance 0 is the first knot, halfway through its parabola.
    first = corners[0]
    control[0], knots[0] = (FIRST_HALF @ first[::-1])[::-1], 0
    return np.concatenate([control, [FIRST_HALF @ first]]), knots


def _lines(starts: Floats, ends: Floats) -> Floats:
    return starts[:, None] + (ends - starts)[:, None] * _THIRDS[:, None]


def _tidy(control: Floats, knots: Floats) -> Cubics:
    places = control.transpose(1, 2, 0)[:, :3]
    size = np.max(np.abs(places))
    noise = FLOAT32_NOISE * size
    arms = combined(_CHORD_AND_HANDLES, control)[:, :3]
    if len(control) == 1 and norm(cross(arms[1, :, 0], arms[2, :, 0])) > noise * size:
        return Cubics(control, np.zeros(1, bool), knots)  # A teardrop from one knot.

    products = np.einsum("ain,bin->abn", arms, arms).reshape(9, -1)
    lengths, squares = np.sqrt(products[0]), products[4::4]
    slack = np.square(noise + 1e-6 * lengths)
    # A handle too short to aim has no direction of its own.
    stubs = squares <= 100.0 * slack
    if np.count_nonzero(stubs):
        places[1:3] -= arms[1:] * stubs[:, None]
    # Handles along the chord make a line, even where they overshoot and the curve doubles back.
    aside = squares - np.square(products[1:3] / (lengths + TINY))
    straight = np.maximum(aside[0], aside[1]) <= slack
    np.copyto(places[1:3], places[::3] + arms[0] * _INWARD_THIRDS, where=straight)

    cubics = Cubics(control, straight, knots)
    gap = min(DOUBLED_KNOT_GAP, 1e-4 * size) + noise
    if np.min(lengths) <= gap:
        cubics = _without(cubics, lengths <= gap)
    if np.count_nonzero(cubics.straight[1:] & cubics.straight[:-1]):
        cubics = _merge_lines(cubics, 2 * noise)
    return cubics


def _without(cubics: Cubics, dropped: Bools) -> Cubics:
    control = cubics.control[~dropped]
    # Where doubled knots disagree on tilt, the next segment makes up the difference.
    tilts = control[:, :, 3]
    tilts[1:] += (tilts[:-1, 3] - tilts[1:, 0])[:, None] * _THIRDS[::-1]
    bounds = running_total((~dropped).astype(float))
    knots = np.interp(cubics.knots, np.arange(len(bounds)), bounds)
    return Cubics(control, cubics.straight[~dropped], knots)


def _merge_lines(cubics: Cubics, noise: float) -> Cubics:
    """Knots along one line become one segment, so rounding in them never reads as bends."""
    control, straight, knots = cubics
    starts, ends = control[:, 0, :3], control[:, 3, :3]
    directions = unit(ends - starts)
    plain = straight & (np.ptp(control[:, :, 3], axis=1) < 1e-9)
    joins = np.append(
        False, plain[1:] & plain[:-1] & (dot(directions[1:], directions[:-1]) > 0.9999)
    )

    firsts = (~joins).nonzero()[0]
    line = (~joins).cumsum() - 1
    axes = unit(ends[np.append(firsts[1:], len(joins)) - 1] - starts[firsts])
    astray = norm(cross(starts - starts[firsts][line], axes[line])) > noise
    joins &= ~np.logical_or.reduceat(astray, firsts)[line]

    firsts = (~joins).nonzero()[0]
    stops = np.append(firsts[1:], len(joins))
    merged = control[firsts]
    grown = stops - firsts > 1
    merged[grown] = _lines(control[firsts[grown], 0], control[stops[grown] - 1, 3])
    along = running_total(norm(ends - starts))
    knot_places = np.interp(knots, np.arange(len(along)), along)
    bounds = along[np.append(firsts, len(joins))]
    return Cubics(merged, straight[firsts], np.interp(knot_places, bounds, np.arange(len(bounds))))
