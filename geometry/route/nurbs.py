"""NURBS splines, with Blender's knot vectors, as cubic segments."""

import numpy as np

from ..numeric.vectors import Floats, Ints, ragged_range
from .spline import Spline

# Cubics for each interval of the knot vector, where one cannot match it. Uneven weights take more.
USUAL_CUBICS = 6
MOST_CUBICS = 36


def nurbs_cubics(spline: Spline, points: Floats) -> tuple[Floats, Floats]:
    """Control points (segments, 4, 4), and how many segments along each knot lies."""
    count = len(points)
    order = min(max(spline.order, 2), count)
    weights = np.ones(count) if spline.weights is None else np.maximum(spline.weights, 1e-4)
    weighted = np.column_stack([points, np.ones(count)]) * weights[:, None]
    breaks = _knot_vector(spline, count, order)
    intervals = np.arange(order - 1, len(breaks) - order)
    intervals = intervals[breaks[intervals + 1] > breaks[intervals]]
    if not len(intervals):
        return np.empty((0, 4, 4)), np.zeros(count)

    unevenness = weights.max() / weights.min()
    parts = min(round(USUAL_CUBICS * unevenness**1.5), MOST_CUBICS)
    if order <= 4 and unevenness == 1:
        parts = 1
    interval, part = ragged_range(np.full(len(intervals), parts))
    interval = intervals[interval]
    width = (breaks[interval + 1] - breaks[interval]) / parts
    starts = breaks[interval] + part * width
    start, leaving = _evaluate(weighted, breaks, order, interval, starts)
    end, arriving = _evaluate(weighted, breaks, order, interval, starts + width)
    third = width[:, None] / 3
    control = np.stack([start, start + leaving * third, end - arriving * third, end], axis=1)

    # A knot pulls hardest at its Greville abscissa: the mean of the next order - 1 breaks.
    pulls = np.convolve(breaks[1:], np.ones(order - 1) / (order - 1), "valid")[:count]
    bounds = np.append(starts, starts[-1] + width[-1])
    if spline.closed:
        pulls = bounds[0] + (pulls - bounds[0]) % (bounds[-1] - bounds[0])
    return control, np.interp(pulls, bounds, np.arange(len(bounds)))


def _knot_vector(spline: Spline, count: int, order: int) -> Floats:
    """The parameters at which the polynomials change, as Blender lays them for each option."""
    repeats = order - 1 if spline.use_bezier else 1
    total = count + order + (order - 1 if spline.closed else 0)
    lead = int(spline.use_endpoint and spline.closed)
    head = order - lead if spline.use_endpoint else min(2, repeats)
    tail = 2 * order - 1 if spline.closed else order * spline.use_endpoint
    places = np.arange(total - tail + 1) - lead
    body = np.where(places < head, np.minimum(places, 0), (places - head) // repeats + 1) + lead
    breaks = body[:-1].tolist()
    for index in range(tail):  # The tail repeats the spacing of the head.
        breaks.append(body[-1] + breaks[index] - breaks[0])
    return np.array(breaks, float)


def _evaluate(
    weighted: Floats, breaks: Floats, order: int, interval: Ints, at: Floats
) -> tuple[Floats, Floats]:
    """Values and derivatives, by de Boor's algorithm."""
    degree = order - 1
    rows = interval[:, None] + np.arange(-degree, 1)
    blend = weighted[rows % len(weighted)]
    for level in range(1, order):
        low, high = breaks[rows[:, level:]], breaks[rows[:, level:] + order - level]
        steps = (blend[:, 1:] - blend[:, :-1]) / (high - low)[..., None]
        blend = blend[:, :-1] + steps * (at[:, None] - low)[..., None]
    value, rate = blend[:, 0], degree * steps[:, 0]
    points = value[:, :-1] / value[:, -1:]
    return points, (rate[:, :-1] - rate[:, -1:] * points) / value[:, -1:]
