"""Any spline as a chain of cubic Bézier segments."""

from dataclasses import dataclass
from functools import cached_property
from math import isfinite

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import Floats, Ints, angle_between, between, dot, norm, running_total, unit
from ..problems import RefusedError
from .nurbs import nurbs_cubics
from .spline import Spline

MAX_COORDINATE = 1e9
GENTLE_CORNER = np.radians(12)  # A poly spline that turns less at a knot stands for a curve.
GENTLE_CORNER_CUT = 0.2  # The most that smoothing it may move the route.

POWERS = np.array([[1, 0, 0, 0], [-3, 3, 0, 0], [3, -6, 3, 0], [-1, 3, -3, 1]], float)
"""From four Bézier controls to the coefficients of 1, t, t² and t³."""

FIRST_HALF = np.array([[8, 0, 0, 0], [4, 4, 0, 0], [2, 4, 2, 0], [1, 3, 3, 1]]) / 8
"""From four Bézier controls to those of the first half."""

THIRDS = np.linspace(0, 1, 4)
# A segment's four tilt controls, from the tilts of the knots before, at either end of and after it.
_TILT_BASES = {
    "LINEAR": np.array([[0, 3, 0, 0], [0, 2, 1, 0], [0, 1, 2, 0], [0, 0, 3, 0]]) / 3,
    "EASE": np.array([[0, 1, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 1, 0]], float),
    "CARDINAL": np.array([[0, 3, 0, 0], [-0.71, 3, 0.71, 0], [0, 0.71, 3, -0.71], [0, 0, 3, 0]])
    / 3,
    "BSPLINE": np.array([[1, 4, 1, 0], [0, 4, 2, 0], [0, 2, 4, 0], [0, 1, 4, 1]]) / 6,
}


@dataclass(frozen=True)
class Cubics:
    """Bézier segments end to end. Where two meet is a joint."""

    control: Floats  # (segments, 4, 4): four control points of X, Y, Z and tilt
    knots: Floats  # How many segments along each of the spline's knots lies.

    @cached_property
    def chords(self) -> Floats:
        """(segments, 3): from each one's start to its end."""
        return self.control[:, 3, :3] - self.control[:, 0, :3]

    @cached_property
    def lengths(self) -> Floats:
        """Of the chords."""
        return norm(self.chords)

    @cached_property
    def handles(self) -> tuple[Floats, Floats]:
        """The handles' lengths (2, segments), and how far the further one stands off the chord."""
        places = self.control[..., :3].swapaxes(0, 1)
        arms = places[1:3] - places[::3]
        squares, along = dot(arms, arms), dot(arms, self.chords) / (self.lengths + TINY)
        return np.sqrt(squares), np.sqrt((squares - along * along).max(axis=0, initial=0))

    def joined(self, joints: Ints, control: Floats) -> "Cubics":
        """The chain with one segment of `control` from each of these joints to the next."""
        along = running_total(self.lengths)
        knots = np.interp(between(along, self.knots), along[joints], np.arange(len(joints)))
        return Cubics(control, knots)


def to_cubics(spline: Spline) -> Cubics:
    """The spline's own segments, of which some may have no length."""
    count = len(spline.points)
    if count:
        _check_range(spline)
    if spline.kind == "BEZIER" and count:
        return Cubics(*_bezier_cubics(spline))
    if count < 2:
        return Cubics(np.empty((0, 4, 4)), np.zeros(count))
    points = np.column_stack([spline.points, spline.tilts])
    if spline.kind == "NURBS":
        return Cubics(*nurbs_cubics(spline, points))
    return Cubics(*_poly_cubics(points, spline.closed, spline.bend_radii))


def bezier_points(control: Floats, along: Floats) -> Floats:
    """Controls (..., 4, 3) at parameters (...) give points (..., 3)."""
    return (along[..., None, None] ** np.arange(4) @ POWERS @ control)[..., 0, :]


def lines_between(starts: Floats, ends: Floats) -> Floats:
    """The controls (n, 4, 4) of straight segments."""
    return starts[:, None] + (ends - starts)[:, None] * THIRDS[:, None]


def _check_range(spline: Spline) -> None:
    largest = np.abs(spline.numbers).max()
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


def _poly_cubics(points: Floats, closed: bool, radii: Floats | None) -> tuple[Floats, Floats]:
    """A parabola at each knot, of no size at a sharp corner, then the line to the next."""
    ahead = np.roll(points, -1, axis=0) - points
    if not closed:
        ahead[-1] = 0
    behind = np.roll(ahead, 1, axis=0)
    ahead_length, behind_length = norm(ahead[:, :3]), norm(behind[:, :3])
    turn = angle_between(unit(ahead[:, :3]), unit(behind[:, :3]))
    # A parabola that starts this far from a knot cuts it by reach × turn / 4.
    reach = np.minimum(
        4 * GENTLE_CORNER_CUT / (turn + TINY), np.minimum(ahead_length, behind_length)
    )
    reach[turn > GENTLE_CORNER] = 0
    if radii is not None:  # Where Bend Radius reaches further, the corner is left to its arc.
        reach[radii * turn / 2 > reach] = 0
    enter = points - behind * np.minimum(reach / (behind_length + TINY), 0.5)[:, None]
    leave = points + ahead * np.minimum(reach / (ahead_length + TINY), 0.5)[:, None]
    corners = np.stack([enter, (enter + 2 * points) / 3, (leave + 2 * points) / 3, leave], axis=1)
    legs = lines_between(leave, np.roll(enter, -1, axis=0))
    control = np.stack([corners, legs], axis=1).reshape(-1, 4, 4)
    knots = np.arange(len(points)) * 2 + 0.5
    if not closed:
        return control[:-1], knots
    # Distance 0 is the first knot, halfway through its parabola.
    first = corners[0]
    control[0], knots[0] = (FIRST_HALF @ first[::-1])[::-1], 0
    return np.concatenate([control, [FIRST_HALF @ first]]), knots
