"""The ground of a junction, which blends the slopes of the streets that meet in it."""

from collections.abc import Sequence

import numpy as np

from ...numeric.vectors import Bools, Complexes, Floats, dot, unit
from .arms import Arm
from .meetings import MARGIN
from .traces import plan

BLEND = 1.5  # Of the half width: how far from its route a street shapes the ground.
FLAT = 1e-3
_LEAST_UP = 0.5  # A plane that is steeper than this is taken to be less so.
_MOST_PLACES = 300  # That are blended at once, each with all the steps near any of them.


class Terrain:
    """A weighted mean of the planes of every step nearby, which eases into each mouth's plane.

    It depends on the place alone, so arms that overlap agree.
    """

    def __init__(self, arm: Arm, around: Sequence[Arm]) -> None:
        self._arm = arm
        traces = [each.trace for each in around]
        widest = max(trace.half_width for trace in traces)
        self._reach = BLEND * widest
        centres = np.concatenate([trace.boxes.centres for trace in traces])
        own = plan(arm.trace.boxes.centres)
        near = _near(plan(centres), own, self._reach + 2 * widest)
        centres, ups = centres[near], np.concatenate([t.boxes.axes[:, 2] for t in traces])[near]
        self._centres, self._planes = plan(centres), _planes(centres, ups)
        self._lengths = np.concatenate([trace.lengths for trace in traces])[near]
        rises, leans = dot(centres - centres[0], ups[0]), self._reach * np.ptp(ups, axis=0)
        self.is_flat = bool(np.abs(rises).max() < FLAT and leans.max() < FLAT)

    def at(self, places: Complexes) -> tuple[Floats, Floats]:
        """Over each place in plan: the point at the height of the routes, and the way up."""
        planes = self._planes[:1].repeat(len(places), axis=0)
        if not self.is_flat:
            for first in range(0, len(places), _MOST_PLACES):
                some = slice(first, first + _MOST_PLACES)
                planes[some] = self._blended(places[some])
            self._ease(places, planes)
        heights = planes[:, 0] + planes[:, 1] * places.real + planes[:, 2] * places.imag
        return np.array([places.real, places.imag, heights]).T, unit(planes[:, 3:])

    def _blended(self, places: Complexes) -> Floats:
        """A step weighs its length × (1 - (distance / reach)²)², and next to nothing beyond."""
        near = _near(self._centres, places, 2 * self._reach)
        apart = (places[:, None] - self._centres[near]) / self._reach
        falloffs = np.maximum(1 - apart.real**2 - apart.imag**2, 0) ** 2 + 1e-12
        weights = falloffs * self._lengths[near]
        blended: Floats = weights @ self._planes[near] / weights.sum(axis=1, keepdims=True)
        return blended

    def _ease(self, places: Complexes, planes: Floats) -> None:
        width, rows = self._arm.street.half_width, self._arm.rows
        for row in self._arm.mouths:
            rib, apart = plan(rows.right[row]), places - plan(rows.origin[row])
            apart -= rib * (apart / rib).real.clip(-width, width)
            share = np.maximum(1 - np.abs(apart) / (MARGIN * width), 0)[:, None]
            planes += share * (_planes(rows.origin[row], rows.up[row]) - planes)


def _near(places: Complexes, others: Complexes, reach: float) -> Bools:
    """Which places lie within `reach` of the box round the `others`."""
    x, y = (
        np.maximum(theirs.min() - own, own - theirs.max())
        for own, theirs in ((places.real, others.real), (places.imag, others.imag))
    )
    return np.maximum(x, y) < reach


def _planes(origins: Floats, ups: Floats) -> Floats:
    """(..., 6): each plane as the a, b and c of Z = a + bX + cY, and then its normal."""
    slopes = -ups[..., :2] / np.maximum(ups[..., 2:], _LEAST_UP)
    heights = origins[..., 2] - dot(slopes, origins[..., :2])
    return np.concatenate([heights[..., None], slopes, ups], axis=-1)
