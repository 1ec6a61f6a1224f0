"""Other objects as a rail sees them, and its spheres' gaps to them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from ..numeric.vectors import Bools, Floats, Ints
from .spheres import GROUP, Spheres


class Surface(Protocol):
    """A mesh that can be searched."""

    def nearest(self, points: Floats, limits: Floats, /) -> Floats:
        """(n, 3): the surface's nearest point to each, or NaN if that is beyond its limit."""


@dataclass(frozen=True, eq=False)
class Obstacle:
    """An object, or one instance of it, in a rail's space."""

    name: str  # As a message gives it.
    matrix: Floats  # (4, 4): from the object's coordinates to rail units.
    bounds: Floats  # (2, 3): the corners of a box round it, in rail units.
    # Gives its mesh under a (3, 3) distortion. It is called only if that box is near the rail.
    surface_for: Callable[[Floats], Surface]
    # If it is a rail, the ball's centre at each of its ends.
    ends: Floats = field(default_factory=lambda: np.empty((0, 3)))
    ground_of: frozenset[int] = frozenset()  # The fixtures that stand on it.
    is_drawn: bool = True  # Metal may run through a shape that is there only for the ball.
    collider: "Obstacle | None" = None  # A rail's or a ramp's, with walls that are not drawn.

    @cached_property
    def _polar(self) -> tuple[Floats, float, Floats]:
        """The matrix as a rotation × a scale × a distortion.

        Only the last changes which point is nearest, so moving, turning or evenly scaling an
        object leaves its search tree as it is.
        """
        left, sizes, right = np.linalg.svd(self.matrix[:3, :3])
        distortion = (right.T * (sizes / sizes[0])) @ right
        # Rounded, and with no −0, so that equal ones have equal bytes.
        return left @ right, float(sizes[0]), distortion.round(6) + 0.0

    def nearest(self, points: Floats, limits: Floats) -> Floats:
        """As `Surface.nearest`, in rail units."""
        found = np.full(points.shape, np.nan)
        (near,) = self.may_reach(points, limits).nonzero()
        if len(near):
            (rotation, scale, _), origin = self._polar, self.matrix[:3, 3]
            local = (points[near] - origin) @ rotation / scale
            nearest = self._surface.nearest(local, limits[near] / scale)
            found[near] = scale * nearest @ rotation.T + origin
        return found

    def may_reach(self, points: Floats, limits: Floats) -> Bools:
        """Whether each point is within its limit of the bounds, along every axis."""
        low, high = self.bounds[..., None]
        return ((points.T + limits >= low) & (points.T - limits <= high)).all(axis=0)

    @cached_property
    def _surface(self) -> Surface:
        return self.surface_for(self._polar[2])


class Gaps(NamedTuple):
    """The spheres that come near one thing, each with its gap."""

    spheres: Ints  # Ascending indices.
    gaps: Floats  # Negative where the thing cuts in.
    points: Floats  # (n, 3): the thing's nearest.

    def only(self, chosen: Bools) -> "Gaps":
        return Gaps(self.spheres[chosen], self.gaps[chosen], self.points[chosen])


NO_GAPS = Gaps(np.empty(0, int), np.empty(0), np.empty((0, 3)))


def gaps_to(obstacle: Obstacle, spheres: Spheres, within: float) -> Gaps:
    """Every sphere whose gap to the obstacle is under `within`, or that it cuts halfway into."""
    middles, radii = spheres.groups
    reaches = np.maximum(spheres.radii[::GROUP] + within, spheres.radii[::GROUP] / 2)
    # Something that passes between two thin spheres is up to half a step from both.
    searched = np.maximum(reaches, radii / (GROUP - 1))
    (near,) = obstacle.may_reach(middles, radii + searched).nonzero()
    if not len(near):
        return NO_GAPS
    near = near[np.isfinite(obstacle.nearest(middles[near], (radii + searched)[near])[:, 0])]
    if not len(near):
        return NO_GAPS
    members = spheres.members(near).ravel()
    centres = spheres.centres[members]
    points = obstacle.nearest(centres, searched[near].repeat(GROUP))
    distances = spheres.distances_to(members, points)
    found = Gaps(members, distances - spheres.radii[members], points)
    return found.only(distances <= reaches[near].repeat(GROUP))
