"""Changes to a spline's knots that the route tools share."""

from dataclasses import replace

import numpy as np

from ..numeric.frames import Frames
from ..numeric.upright import twist_between
from ..numeric.vectors import Bools, Floats, cross, dot, norm, unit
from ..route.route import Route
from ..route.spline import Spline


def knot_vectors(spline: Spline) -> Floats:
    """A copy of the points as (1, knots, 3); with the left and right handles, (3, knots, 3)."""
    arrays = (spline.points, spline.handles_left, spline.handles_right)
    return np.array([array for array in arrays if array is not None])


def with_knot_vectors(spline: Spline, vectors: Floats) -> Spline:
    """The spline with these `knot_vectors`."""
    if len(vectors) == 1:
        return replace(spline, points=vectors[0])
    return replace(spline, points=vectors[0], handles_left=vectors[1], handles_right=vectors[2])


def in_line(vectors: Floats, degrees: float = 0.1) -> Bools:
    """Whether the route passes smoothly through each knot's handles; False with none."""
    if len(vectors) == 1:
        return np.zeros(vectors.shape[1], bool)
    points, left, right = vectors
    return dot(unit(points - left), unit(right - points)) > np.cos(np.radians(degrees))


def straight_ends(vectors: Floats) -> Bools:
    """Whether the first segment of an open Bézier spline is straight, and whether the last is."""
    points, left, right = vectors
    starts, ends = [0, -2], [1, -1]
    chords = unit(points[ends] - points[starts])
    arms = np.array([right[starts] - points[starts], points[ends] - left[ends]])
    return (norm(unit(arms) - chords) < 1e-4).all(axis=0)


def banked_to(spline: Spline, route: Route, ups: Floats) -> Spline:
    """The spline of a `route`, tilted until its up at each knot is as near these as can be."""
    frames = route.frames(route.knot_distances)
    right = unit(cross(frames.forward, ups))
    turns = tilt_towards(frames, right, cross(right, frames.forward))
    return replace(spline, tilts=spline.tilts + np.unwrap(turns))


def tilt_towards(frames: Frames, right: Floats, up: Floats) -> Floats:
    """The tilt to add so that each frame takes these axes. Positive tilt turns clockwise."""
    return -twist_between(frames.across, np.array([right.T, up.T]).reshape(2, 3, -1))
