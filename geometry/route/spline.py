"""The curve as the artist drew it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ..numeric.vectors import Floats


@dataclass(frozen=True, eq=False)
class Spline:
    """One spline in rail units, with the object's own scale applied. Arrays are float64."""

    kind: Literal["BEZIER", "POLY", "NURBS"]
    points: Floats  # (n, 3)
    tilts: Floats  # (n,), radians, signed as in Blender
    closed: bool = False
    handles_left: Floats | None = None  # (n, 3), Bézier only
    handles_right: Floats | None = None
    tilt_interpolation: str = "LINEAR"  # Bézier only
    weights: Floats | None = None  # (n,), NURBS only, like the three below
    order: int = 4
    use_endpoint: bool = False
    use_bezier: bool = False
    bend_radii: Floats | None = None  # (n,): what rounds a sharp corner at each knot

    @cached_property
    def numbers(self) -> Floats:
        """All of the arrays, end to end."""
        handles = (self.handles_left, self.handles_right)
        arrays = (self.points, self.tilts, *handles, self.weights, self.bend_radii)
        return np.concatenate([array.ravel() for array in arrays if array is not None])

    @cached_property
    def _key(self) -> tuple[object, ...]:
        options = (self.tilt_interpolation, self.order, self.use_endpoint, self.use_bezier)
        return (self.kind, self.closed, *options, self.numbers.tobytes())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spline) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)
