"""A stand's foot: where it is, and the Position that puts it somewhere else."""

from dataclasses import replace

import numpy as np

from ..fixtures.spec import Fitting, FixtureLine, Support, diameter_of
from ..fixtures.stand import Stand
from ..numeric.vectors import Floats, cross, norm, running_total, unit
from ..problems import RefusedError
from ..rail import RailModel


def eyes_of(model: RailModel) -> dict[int, Floats]:
    """For each stand that is built, the middle of its first foot's U-turn, where the screw goes."""
    try:
        firsts = {line.fixture: line for line in reversed(model.lines_by_route[0])}
    except RefusedError:
        return {}
    shapes = {index: model.spec.fixtures[index].shape for index in sorted(firsts)}
    return {
        index: _eye(shape, firsts[index])
        for index, shape in shapes.items()
        if isinstance(shape, Stand)
    }


def _eye(stand: Stand, first: FixtureLine) -> Floats:
    line, half_circle = first.points, np.pi * stand.foot_radius(first.diameter)
    turn = stand.free_length + np.array([0, half_circle])  # From the free end of the wire.
    along = running_total(norm(np.diff(line[::-1], axis=0)))
    return np.array([np.interp(turn, along, axis).mean() for axis in line[::-1].T])


class FootPlacer:
    """Finds the Position that puts the eye of a stand's first foot on a point."""

    def __init__(self, model: RailModel, index: int) -> None:
        support = model.spec.fixtures[index]
        if not isinstance(support, Support) or not isinstance(support.shape, Stand):
            raise RefusedError(f"Fixture {index + 1} is not a stand.")
        # Without a ground, the foot is a plain offset in the frame, from a place that stays put.
        free = replace(support, shape=replace(support.shape, ground=None), count=1, fill=False)
        fittings = (each for each in model.spec.fixtures if isinstance(each, Fitting))
        alone = RailModel(model.splines, replace(model.spec, fixtures=(free, *fittings)))
        if (eye := eyes_of(alone).get(0)) is None:
            raise RefusedError(f"Stand {index + 1} is not built, so it has no foot to move.")
        route = model.routes[0]
        distance = route.length - support.distance if support.from_end else support.distance
        self._axes = route.frames(distance).axes[0]
        self._radius = diameter_of(support.wire_diameter, model.spec.wire_diameter) / 2
        self.top: Floats = eye - support.shape.foot_position @ self._axes  # At a Position of 0.

    def on_ground(self, point: Floats, up: Floats) -> Floats:
        """X and Y, which Reach Ground measures on the level."""
        right = self._axes[0]
        forward = cross(up, right)
        forward = unit(forward) if norm(forward) > 1e-6 else self._axes[1]  # A rail on its side.
        return np.array([cross(forward, up), forward]) @ (point - self.top)

    def in_frame(self, point: Floats, up: Floats) -> Floats:
        """X, Y and Z for a foot that does not reach for a ground, and lies on top of the point."""
        return self._axes @ (point + self._radius * up - self.top)
