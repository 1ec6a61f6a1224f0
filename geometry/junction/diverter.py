"""A split's diverter: a blade that pivots at the nose, and points at the oncoming ball.

Each rail lacks its inner wall as far as the nose. The blade stands in for the one that the ball
needs, so it has the mean shape of the two, and swings by the widest angle between them.
"""

from dataclasses import dataclass

import numpy as np

from ..mesh.arrays import Mesh
from ..mesh.tubes import build_tubes
from ..numeric.polylines import Polylines
from ..numeric.vectors import Floats, cross, norm, transformed, unit
from .junction import Junction
from .metal import PLATE_THICKNESS, strip

# In ball diameters.
HALF_HEIGHT = 0.3
HEEL, TIP = 0.03, 0.008  # Half the blade's thickness at each end.
POST = 0.13  # The pivot's diameter.
_ROWS = 16


@dataclass(frozen=True, eq=False)
class Hinge:
    """How a blade swings. Each angle turns it from where it is, anticlockwise about the axis."""

    pivot: Floats
    axis: Floats
    straight: float  # Radians, like the next.
    diverted: float

    @property
    def is_diverted(self) -> bool:
        """Which of its two positions the blade is in."""
        return self.diverted == 0

    def transformed(self, matrix: Floats) -> "Hinge":
        """As a (4, 4) matrix places it. In a mirror, the blade turns the other way."""
        linear = matrix[:3, :3]
        sense = float(np.sign(np.linalg.det(linear)))
        pivot, axis = transformed(self.pivot, matrix), unit(linear @ self.axis)
        return Hinge(pivot, axis, sense * self.straight, sense * self.diverted)


class Diverter:
    """The blade of a split, in the branch's space."""

    def __init__(self, junction: Junction) -> None:
        nose, branch = junction.nose, junction.branch
        self._ball, self._spec = branch.ball_diameter, branch.spec
        back = np.linalg.inv(junction.matrix)

        def walls(sign: int) -> Floats:
            """(2, rows, 3): the trunk's and the branch's, from the nose to the toe."""
            ways = junction.trunk, branch
            lines = [junction.place(way, sign * way.halfway[[nose]] + 0j) for way in ways]
            return transformed(np.array(lines)[:, nose::-1], back)

        inner, outer = walls(1), walls(-1)
        self.pivot: Floats = inner[:, 0].mean(axis=0)
        self.axis: Floats = unit(branch.frames.up[: nose + 1].mean(axis=0))
        upstream = inner[:, 1].mean(axis=0) - self.pivot
        self._left = unit(cross(self.axis, upstream))
        self._ahead = cross(self._left, self.axis)

        radii = np.linspace(0, norm(inner[:, -1] - self.pivot).min(), 8 * _ROWS + 1)[1:]
        (trunk_wall, branch_wall), heights = self._polar(inner[:, 1:], radii)
        (trunk_far, branch_far), _ = self._polar(outer, radii)
        sense = np.sign((branch_wall - trunk_wall).mean())
        middle = (trunk_wall + branch_wall) / 2
        swings = np.maximum.accumulate(sense * (branch_wall - trunk_wall) / 2)
        # It is long enough once its tip lies in the far wall, in both positions.
        short = np.maximum(sense * (trunk_far - middle), sense * (middle - branch_far)) > swings
        tip = int(np.flatnonzero(short).max(initial=0)) + 1
        tip = min(tip, len(radii) - 1)
        self._swing = float(sense * swings[tip])
        self._radii = np.linspace(0, radii[tip], _ROWS)
        self._angles = np.interp(self._radii, radii, middle)
        self._heights = np.interp(self._radii, radii, heights.mean(axis=0))

    def hinge(self, *, is_diverted: bool) -> Hinge:
        """That of the blade in one of its positions."""
        straight, diverted = (-2 * self._swing, 0.0) if is_diverted else (0.0, 2 * self._swing)
        return Hinge(self.pivot, self.axis, straight, diverted)

    def centre_line(self, *, is_diverted: bool) -> Floats:
        """(rows, 3): from the pivot to the tip."""
        places = self._radii * np.exp(
            1j * (self._angles + self._swing * (1 if is_diverted else -1))
        )
        axes = np.array([self._ahead, self._left, self.axis])
        return self.pivot + np.column_stack([places.real, places.imag, self._heights]) @ axes

    def blade(self, *, is_diverted: bool) -> Mesh:
        """It is both what is seen and what the ball hits."""
        line = self.centre_line(is_diverted=is_diverted)
        across = unit(cross(np.gradient(line, axis=0), self.axis))
        across *= np.linspace(HEEL, TIP, _ROWS)[:, None] * self._ball
        up = np.tile(self.axis * HALF_HEIGHT * self._ball, (_ROWS, 1))
        return strip(line, across, up, 4 * HALF_HEIGHT * self._ball)

    def post(self) -> Mesh:
        """The pivot, which stands on the plate."""
        heights = np.array([-0.5 - PLATE_THICKNESS, HALF_HEIGHT + HEEL]) * self._ball
        line = Polylines.alike((self.pivot + np.outer(heights, self.axis))[None])
        return build_tubes(line, POST * self._ball, self._spec.tube_sides, self._spec.cap_bevel)

    def _polar(self, lines: Floats, radii: Floats) -> tuple[Floats, Floats]:
        """Each line's angle about the pivot, and its height along the axis, at these radii."""
        offsets = lines - self.pivot
        places = offsets @ self._ahead + 1j * (offsets @ self._left)
        known = np.maximum.accumulate(np.abs(places), axis=1)
        angles, heights = (
            np.array([np.interp(radii, *each) for each in zip(known, values, strict=True)])
            for values in (np.angle(places), offsets @ self.axis)
        )
        return angles, heights
