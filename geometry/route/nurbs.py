"""NURBS splines, with Blender's knot vectors, as cubic segments."""

import numpy as np

from ..numeric.vectors import Floats, Ints, ragged_range
from .spline import Spline

# Where one cubic cannot match a span exactly. Uneven weights take more.
PIECES_PER_SPAN = 6
MOST_PIECES_PER_SPAN = 36


def nurbs_cubics(spline: Spline, points: Floats) -> tuple[Floats, Floats]:
    """Control points (segments, 4, 4), and how many segments along each knot lies."""
    count = len(points)
    order = min(max(spline.order, 2), count)
    weights = np.ones(count) if spline.weights is None else np.maximum(spline.weights, 1e-4)
    weighted = np.column_stack([points, np.ones(count)]) * weights[:, None]
    knots = _knot_vector(spline, count, order)
    spans = np.arange(order - 1, len(knots) - order)
    spans = spans[knots[spans + 1] > knots[spans]]
    if not len(spans):
        return np.empty((0, 4, 4)), np.zeros(count)

    unevenness = weights.max() / weights.min()
    pieces = min(round(PIECES_PER_SPAN * unevenness**1.5), MOST_PIECES_PER_SPAN)
    if order <= 4 and unevenness == 1:
        pieces = 1
    span, piece = ragged_range(np.full(len(spans), pieces))
    span = spans[span]
    width = (knots[span + 1] - knots[span]) / pieces
    starts = knots[span] + piece * width
    start, leaving = _evaluate(weighted, knots, order, span, starts)
    end, arriving = _evaluate(weighted, knots, order, span, starts + width)
    third = width[:, None] / 3
    control = np.stack([start, start + leaving * third, end - arriving * third, end], axis=1)

    pulls = np.convolve(knots[1:], np.ones(order - 1) / (order - 1), "valid")[:count]
    bounds = np.append(starts, starts[-1] + width[-1])
    if spline.closed:
        pulls = bounds[0] + (pulls - bounds[0]) % (bounds[-1] - bounds[0])
    return control, np.interp(pulls, bounds, np.arange(len(bounds)))


def _knot_vector(spline: Spline, count: int, order: int) -> Floats:
    repeats = order - 1 if spline.use_bezier else 1
    total = count + order + (order - 1 if spline.closed else 0)
    lead = int(spline.use_endpoint and spline.closed)
    head = order - lead if spline.use_endpoint else min(2, repeats)
    tail = 2 * order - 1 if spline.closed else order * spline.use_endpoint
    places = np.arange(total - tail + 1) - lead
    body = np.where(places < head, np.minimum(places, 0), (places - head) // repeats + 1) + lead
    knots = body[:-1].tolist()
    for index in range(tail):  # The tail repeats the spacing of the head.
        knots.append(body[-1] + knots[index] - knots[0])
    return np.array(knots, float)


def _evaluate(
    weighted: Floats, knots: Floats, order: int, span: Ints, at: Floats
) -> tuple[Floats, Floats]:
    """Values and derivatives, by de Boor's algorithm."""
    degree = order - 1
    rows = span[:, None] + np.arange(-degree, 1)
    blend = weighted[rows % len(weighted)]
    for level in range(1, order):
        low, high = knots[rows[:, level:]], knots[rows[:, level:] + order - level]
        steps = (blend[:, 1:] - blend[:, :-1]) / (high - low)[..., None]
        blend = blend[:, :-1] + steps * (at[:, None] - low)[..., None]
    value, rate = blend[:, 0], degree * steps[:, 0]
    points = value[:, :-1] / value[:, -1:]
    return points, (rate[:, :-1] - rate[:, -1:] * points) / value[:, -1:]
