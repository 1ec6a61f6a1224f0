"""Grade Heights: one even slope, measured in plan."""

from dataclasses import replace

import numpy as np

from ..numeric.vectors import Floats, norm
from ..problems import RefusedError
from ..route.route import NoLengthError, Route
from ..route.spline import Spline
from .knots import in_line, knot_vectors, with_knot_vectors

_NURBS_NUDGES = 24


def graded(spline: Spline, first: int, last: int) -> Spline:
    """Spreads the height from knot `first` to knot `last`. Only Z coordinates change."""
    vectors = knot_vectors(spline)
    plan = vectors * (1, 1, 0)
    as_drawn = replace(with_knot_vectors(spline, plan), bend_radii=None)  # The legs get one slope.
    try:
        along = Route(as_drawn).knot_distances[first : last + 1]
    except NoLengthError:
        along = np.zeros(1)
    if along[-1] - along[0] < 1e-3:
        raise RefusedError("These knots lie above one another, so there is no slope to spread.")
    if spline.kind == "NURBS":
        return _graded_nurbs(spline, slice(first, last + 1), along)

    (heights, *handle_heights), smooth = vectors[..., 2], in_line(vectors)
    slope = (heights[last] - heights[first]) / (along[-1] - along[0])
    heights[first : last + 1] = heights[first] + slope * (along - along[0])
    if spline.kind == "BEZIER":
        # The handles just outside the stretch tilt too, unless their knot is a corner.
        lefts = slice(first + int(not smooth[first]), last + 1)
        rights = slice(first, last + int(smooth[last]))
        (left_heights, right_heights), (behind, ahead) = handle_heights, norm(plan[1:] - plan[0])
        left_heights[lefts] = (heights - slope * behind)[lefts]
        right_heights[rights] = (heights + slope * ahead)[rights]
    return with_knot_vectors(spline, vectors)


def _graded_nurbs(spline: Spline, knots: slice, along: Floats) -> Spline:
    """The route misses its knots, so each is nudged by the route's error where it pulls."""
    for _ in range(_NURBS_NUDGES):
        route, points = Route(spline), spline.points.copy()
        heights = route.frames(route.knot_distances[knots]).origin[:, 2]
        points[knots, 2] += np.interp(along, along[[0, -1]], heights[[0, -1]]) - heights
        spline = replace(spline, points=points)
    return spline
