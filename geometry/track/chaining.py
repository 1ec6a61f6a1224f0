"""Splines end to end as one spline."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..edit.knots import knot_vectors, with_knot_vectors
from ..numeric.vectors import Floats, norm, unit
from ..route.cubics import to_cubics
from ..route.spline import Spline

Point = tuple[float, ...]
_PASSED = 1e-3  # A knot must stay this far behind an end that moves.


class Member(NamedTuple):
    """One spline of a chain."""

    spline: Spline
    backwards: bool
    ends: tuple[Point | None, Point | None]  # Where its own start and end move to, if they do.


class _Knots(NamedTuple):
    vectors: Floats  # As `knot_vectors` gives them.
    values: Floats  # (2, knots): the tilt and the bend radius

    def reversed(self) -> "_Knots":
        """Left handles become right ones, and a lean to the right one to the left."""
        vectors = self.vectors[[0, 2, 1][: len(self.vectors)], ::-1]
        return _Knots(vectors, self.values[:, ::-1] * [[-1], [1]])

    def ending_at(self, point: Point | None) -> "_Knots":
        """With the last knot moved, less the knots that would make the route double back to it."""
        if point is None:
            return self
        points = self.vectors[0]
        move, legs = point - points[-1], points[-1] - points[:-1]
        outward = unit(legs[norm(legs) > 0][-1:].sum(axis=0))
        aside = norm(move - outward * (move @ outward))
        (behind,) = (norm(legs) + move @ outward > aside + _PASSED).nonzero()
        kept = [*range(behind.max(initial=0) + 1), -1]
        vectors = self.vectors[:, kept]
        vectors[:, -1] += move
        return _Knots(vectors, self.values[:, kept])


def chained(members: Sequence[Member], closed: bool) -> Spline:
    """One spline through them all: a poly spline if they all are, and else a Bézier."""
    is_poly = all(member.spline.kind == "POLY" for member in members)
    parts = []
    for spline, backwards, (start, end) in members:
        knots = _knots(spline, is_poly).reversed().ending_at(start).reversed().ending_at(end)
        parts.append(knots.reversed() if backwards else knots)
    # At each joint the later knot stays, and takes the earlier one's left handle.
    for before, after in zip(parts, parts[1:] + parts[: int(closed)], strict=False):
        after.vectors[1:2, 0] = before.vectors[1:2, -1]
    stops = [-1] * (len(parts) - 1) + [-1 if closed else None]
    vectors, (tilts, radii) = (
        np.concatenate([array[:, :stop] for array, stop in zip(arrays, stops, strict=True)], axis=1)
        for arrays in zip(*parts, strict=True)
    )
    first = members[0].spline
    joined = Spline("POLY" if is_poly else "BEZIER", vectors[0], tilts, closed)
    joined = replace(joined, tilt_interpolation=first.tilt_interpolation)
    return replace(with_knot_vectors(joined, vectors), bend_radii=radii if radii.any() else None)


def _knots(spline: Spline, as_poly: bool) -> _Knots:
    radii = np.zeros(len(spline.points)) if spline.bend_radii is None else spline.bend_radii
    if as_poly or spline.kind == "BEZIER":
        return _Knots(knot_vectors(spline), np.array([spline.tilts, radii]))
    cubics = to_cubics(spline)
    control = cubics.control
    points = np.concatenate([control[:, 0], control[-1:, 3]])
    left = np.concatenate([points[:1], control[:, 2]])
    right = np.concatenate([control[:, 1], points[-1:]])
    radii = np.interp(np.arange(len(points)), cubics.knots, radii)
    return _Knots(np.array([points, left, right])[..., :3], np.array([points[:, 3], radii]))
