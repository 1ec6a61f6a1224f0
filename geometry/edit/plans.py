"""Bézier routes from a plan of straights and arcs."""

from cmath import rect
from math import ceil, radians, sin, tan
from typing import NamedTuple

import numpy as np

from ..numeric.vectors import Floats
from ..route.spline import Spline


class PlanArc(NamedTuple):
    """A straight or a circular arc, in plan."""

    length: float
    degrees: float = 0.0  # To the left.


def bend(radius: float, degrees: float) -> PlanArc:
    """An arc of this radius, to the left for positive degrees."""
    return PlanArc(radius * radians(abs(degrees)), degrees)


def handle_length(length: float, turn: float) -> float:
    """For the cubic that follows an arc of `turn` radians: 4/3 · radius · tan(turn / 4)."""
    return 4 / 3 * length / turn * tan(turn / 4) if turn else length / 3


def descent(height: float, slope: float, *arcs: PlanArc) -> Spline:
    """Sets off along +Y from above the origin, and falls by `slope` for each unit in plan."""
    plan, headings, heights, handles = [0j], [1j], [height], []  # In plan, a vector is X + iY.
    for arc in arcs:
        segments = max(ceil(abs(arc.degrees) / 90), 1)
        length, turn = arc.length / segments, radians(arc.degrees) / segments
        chord = 2 * length / turn * sin(turn / 2) if turn else length
        for _ in range(segments):
            plan.append(plan[-1] + headings[-1] * rect(chord, turn / 2))
            headings.append(headings[-1] * rect(1, turn))
            heights.append(heights[-1] - slope * length)
            handles.append(handle_length(length, turn))
    points = np.column_stack([np.real(plan), np.imag(plan), heights])
    tangents = np.column_stack([np.real(headings), np.imag(headings), np.full(len(plan), -slope)])
    return bezier(points, tangents, handles)


def bezier(points: Floats, tangents: Floats, handles: list[float]) -> Spline:
    """`handles` has one length for each segment."""
    left = points - tangents * np.array([handles[0], *handles])[:, None]
    right = points + tangents * np.array([*handles, handles[-1]])[:, None]
    return Spline("BEZIER", points, np.zeros(len(points)), False, left, right)
