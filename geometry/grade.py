"""Grade Heights: one even slope, measured in plan."""

import numpy as np

from .knots import knot_vectors, with_knot_vectors
from .problems import RefusedError
from .route import NoLengthError, Route
from .spline import Spline
from .vectors import dot, norm, unit

_SMOOTH = np.cos(np.radians(0.1))


def graded(spline: Spline, first: int, last: int) -> Spline:
    """Spreads the height from knot `first` to knot `last`. Only Z coordinates change."""
    vectors = knot_vectors(spline)
    plan = vectors * (1, 1, 0)
    try:
        along = Route(with_knot_vectors(spline, plan)).knot_distances[first : last + 1]
    except NoLengthError:
        along = np.zeros(1)
    if along[-1] - along[0] < 1e-3:
        raise RefusedError("These knots lie above one another, so there is no slope to spread.")

    heights = vectors[0, :, 2]
    slope = (heights[last] - heights[first]) / (along[-1] - along[0])
    if spline.kind == "BEZIER":
        points, left, right = vectors
        smooth = dot(unit(points - left), unit(right - points)) > _SMOOTH
    heights[first : last + 1] = heights[first] + slope * (along - along[0])
    if spline.kind == "BEZIER":
        # The handles just outside the stretch tilt too, unless their knot is a corner.
        lefts = slice(first + (not smooth[first]), last + 1)
        rights = slice(first, last + int(smooth[last]))
        left[lefts, 2] = (heights - slope * norm(plan[1] - plan[0]))[lefts]
        right[rights, 2] = (heights + slope * norm(plan[2] - plan[0]))[rights]
    return with_knot_vectors(spline, vectors)
