"""Widen the Bend: the knots and the radius that rid a stretch of its tight bend."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..model import Model
from ..numeric.vectors import Ints, norm
from ..problems import Problem, RefusedError
from ..route.route import Route
from ..route.spline import Spline

_ROUND_NUMBERS = [step * 10**power for power in range(5) for step in (1, 1.5, 2, 3, 4, 6, 8)]


def asks_for_wider_bend(problem: Problem) -> bool:
    """Whether `widened` may mend it."""
    return problem.stretch is not None and problem.fix.startswith("Widen the bend")


def widened(model: Model[Any], route: int, stretch: tuple[float, float]) -> tuple[int, Ints, float]:
    """The spline's number, the knots to make corners of, and the radius to round those with."""
    index = model.spline_routes.index(model.routes[route])
    spline = model.splines[index]
    knots = _knots_of_bend(spline, model.routes[route], stretch)
    cornered = _cornered(spline, knots)

    def trial(radius: float) -> Model[Any]:
        radii = (
            np.zeros(len(spline.points)) if spline.bend_radii is None else spline.bend_radii.copy()
        )
        radii[knots] = radius
        return type(model)((replace(cornered, bend_radii=radii),), model.spec)

    longest_leg = norm(np.diff(spline.points, axis=0)).max(initial=0)
    radii = _sound_radii(trial, knots, longest_leg)
    least = next(radii, None)
    if least is None:
        raise RefusedError("The legs leave no room for a wider bend. Move the knots further apart.")
    return index, knots, next(radii, least)  # The least one would still throw the ball about.


def _knots_of_bend(spline: Spline, route: Route, stretch: tuple[float, float]) -> Ints:
    """Those in the stretch or, if there are none, the nearest. An end has no corner."""
    numbers = np.arange(len(spline.points))[slice(None) if spline.closed else slice(1, -1)]
    if spline.kind == "NURBS" or not len(numbers):
        raise RefusedError("This bend has no knot to round. Move the knots or their handles apart.")
    at = route.knot_distances[numbers]
    if spline.closed:
        at = np.array([at, at + route.length])
    gaps = np.atleast_2d(np.abs(at - at.clip(*stretch))).min(axis=0)
    return numbers[gaps <= gaps.min() + 1e-6]


def _cornered(spline: Spline, knots: Ints) -> Spline:
    """With Vector handles at these knots, which reach a third of the way to their neighbours."""
    if spline.handles_left is None or spline.handles_right is None:
        return spline
    points, left, right = spline.points, spline.handles_left.copy(), spline.handles_right.copy()
    for handles, side in ((left, -1), (right, 1)):
        handles[knots] = (2 * points[knots] + points.take(knots + side, axis=0, mode="wrap")) / 3
    return replace(spline, handles_left=left, handles_right=right)


def _sound_radii(trial: Callable[[float], Model[Any]], knots: Ints, most: float) -> Iterator[float]:
    """Round numbers, from the least, that leave no tight bend at the knots."""
    for radius in _ROUND_NUMBERS:
        model = trial(radius)
        (route,) = model.routes
        at = route.knot_distances[knots]
        tight = filter(asks_for_wider_bend, (*model.render.problems, *model.collider.problems))
        stretches = [problem.stretch for problem in tight if problem.stretch]
        if not any(
            ((start - radius <= at) & (at <= end + radius)).any() for start, end in stretches
        ):
            yield radius
        if radius > most:
            return
