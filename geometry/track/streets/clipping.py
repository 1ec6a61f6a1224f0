"""Convex polygons in plan, and what is left of one when others are taken from it.

Points are X + iY, counter-clockwise. A junction has few and small polygons, on which plain Python
is quicker than numpy. Each test has a tolerance, so edges that lie along each other need no care.
"""

from collections.abc import Iterable, Iterator
from math import ceil
from typing import NamedTuple

Polygon = list[complex]


class HalfPlane(NamedTuple):
    """The edge of a half plane."""

    point: complex
    turn: complex  # Turns the edge to run along +X, so that the half plane lies above it.

    @classmethod
    def along(cls, point: complex, direction: complex) -> "HalfPlane":
        """With the half plane on its left."""
        return cls(point, direction.conjugate() / abs(direction))


def sides(polygon: Polygon) -> Iterator[tuple[complex, complex]]:
    """Each edge's start and end."""
    return zip(polygon, polygon[1:] + polygon[:1], strict=True)


def thickness(polygon: Polygon) -> float:
    """Twice the area over the perimeter, which is the width of a sliver."""
    first = polygon[0]
    doubled_area = sum(((a - first).conjugate() * (b - first)).imag for a, b in sides(polygon))
    return doubled_area and doubled_area / sum(abs(b - a) for a, b in sides(polygon))


def edges_of(polygon: Polygon, tolerance: float) -> list[HalfPlane]:
    """The half planes that a polygon lies in. One too thin to have an inside has none."""
    if not polygon or thickness(polygon) < tolerance:
        return []
    return [HalfPlane.along(a, b - a) for a, b in sides(polygon) if abs(b - a) > tolerance]


def split(polygon: Polygon, line: HalfPlane, tolerance: float) -> tuple[Polygon, Polygon]:
    """The part in the half plane, and the part outside it. One may be empty."""
    point, turn = line
    depths = [((corner - point) * turn).imag for corner in polygon]
    if max(depths) <= tolerance:
        return [], polygon
    if min(depths) >= -tolerance:
        return polygon, []
    inside, outside = [], []
    last, last_depth = polygon[-1], depths[-1]
    for corner, depth in zip(polygon, depths, strict=True):
        if min(depth, last_depth) < -tolerance and max(depth, last_depth) > tolerance:
            crossing = last + (corner - last) * (last_depth / (last_depth - depth))
            inside.append(crossing)
            outside.append(crossing)
        if depth >= -tolerance:
            inside.append(corner)
        if depth <= tolerance:
            outside.append(corner)
        last, last_depth = corner, depth
    return inside, outside


def overlaps(polygon: Polygon, cutter: list[HalfPlane], tolerance: float) -> bool:
    """Whether any of the polygon lies inside all of the cutter's edges."""
    for line in cutter:
        polygon, _ = split(polygon, line, tolerance)
        if not polygon:
            return False
    return bool(cutter)


def without(
    polygon: Polygon, cutters: Iterable[list[HalfPlane]], tolerance: float
) -> list[Polygon]:
    """Convex parts that together are the polygon, less each of the cutters."""
    parts = [polygon]
    for cutter in filter(None, cutters):
        parts = [left for part in parts for left in _less(part, cutter, tolerance)]
        if not parts:
            break
    return parts


def _less(polygon: Polygon, cutter: list[HalfPlane], tolerance: float) -> list[Polygon]:
    parts, rest = [], polygon
    for line in cutter:
        rest, outside = split(rest, line, tolerance)
        if not rest:
            return [polygon]
        if outside:
            parts.append(outside)
    return parts


def sliced(polygon: Polygon, axis: complex, size: float, tolerance: float) -> list[Polygon]:
    """The polygon in even slices along the axis, each about `size` wide at most."""
    along = [(corner / axis).real for corner in polygon]
    low, span = min(along), max(along) - min(along)
    count, slices = ceil(span / size - 0.01), []
    for number in range(1, count):
        cut = HalfPlane.along(axis * (low + span * number / count), -1j * axis)
        polygon, outside = split(polygon, cut, tolerance)
        slices.append(outside)
    return [*slices, polygon]
