"""A ramp's two cross-sections: the solid that is seen, and the faces that the ball meets."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..numeric.vectors import Complexes, Floats
from ..track.lofts import LoftProfile, Outline
from .spec import LOWEST_WALL, RampSpec, Width


class ChuteSection(NamedTuple):
    """An outline at the default width. Its two halves move apart as the width grows."""

    outline: Outline

    def at(self, widths: Floats) -> Complexes:
        """(points, widths)."""
        points = np.array(self.outline.points)[:, None]
        return points + np.sign(points.real) * (widths - Width.width) / 2


def ball_section(spec: RampSpec) -> ChuteSection:
    """Down the left wall, across the floor and up the right: as a channel runs, round the ball."""
    edge = Width.width / 2
    left, right = (wall.ball_height for wall in (spec.left_wall, spec.right_wall))
    points = [
        *[complex(-edge, left)] * (left >= LOWEST_WALL),
        complex(-edge),
        complex(edge),
        *[complex(edge, right)] * (right >= LOWEST_WALL),
    ]
    edges = tuple(pairwise(range(len(points))))
    return ChuteSection(Outline(tuple(points), edges, (), (True,) * len(points)))


def seen_section(spec: RampSpec) -> ChuteSection:
    """The thickness lies under the floor and outside the walls, and so takes none of the width."""
    right = _side(spec.right_wall.height, spec.thickness)
    left = [-point.conjugate() for point in _side(spec.left_wall.height, spec.thickness)]
    points = (*right, *reversed(left))
    count = len(points)
    # The floor is a quad, and so is each wall.
    quads = [(0, len(right) - 1, len(right), count - 1)]
    sides = (range(len(right)), range(len(right), count))
    quads += [(a, b, c, d) for a, b, c, d in (side for side in sides if len(side) == 4)]
    caps = tuple(each for a, b, c, d in quads for each in ((a, b, c), (a, c, d)))
    edges = tuple(pairwise([count - 1, *range(count)]))
    return ChuteSection(Outline(points, edges, caps, (True,) * count))


def seen_profiles(spec: RampSpec) -> tuple[LoftProfile, ...]:
    """The solid at the default width, and at twice that."""
    section = seen_section(spec)
    both = section.at(Width.width * np.array([1, 2])).T
    return tuple(LoftProfile.of(section.outline, points, spec.texture_size) for points in both)


def _side(height: float, thickness: float) -> list[complex]:
    """The right side, from the underside up and over to the floor."""
    inner = Width.width / 2
    if height < LOWEST_WALL:
        return [complex(inner, -thickness), complex(inner)]
    outer = inner + thickness
    return [complex(outer, -thickness), complex(outer, height), complex(inner, height), inner + 0j]
