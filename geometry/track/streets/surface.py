"""The ground of a junction, which blends the slopes of the streets that meet in it."""

from collections.abc import Sequence

import numpy as np

from ...numeric.vectors import Complexes, Floats, as_pairs, dot, unit
from .arms import Arm
from .meetings import MARGIN
from .traces import near_in_plan, plan

BLEND = 1.5  # Of the half width: how far from its route a street shapes the ground.
FLAT = 1e-3
_LEAST_UP = 0.5  # A plane that is steeper than this is taken to be less so.


class Terrain:
    """A weighted mean of the planes of every step nearby, which eases into each mouth's plane.

    It depends on the place alone, so arms that overlap agree.
    """

    def __init__(self, arm: Arm, around: Sequence[Arm]) -> None:
        self._arm = arm
        traces = [each.trace for each in around]
        widest = max(trace.half_width for trace in traces)
        self._reach = BLEND * widest
        centres, own = np.concatenate([t.boxes.centres for t in traces]), arm.trace.boxes.centres
        outside = np.maximum(own.min(axis=0) - centres, centres - own.max(axis=0))
        is_near = outside[:, :2].max(axis=1) < self._reach + 2 * widest
        self._centres = centres[is_near]
        self._ups = np.concatenate([trace.boxes.axes[:, 2] for trace in traces])[is_near]
        self._lengths = np.concatenate([trace.lengths for trace in traces])[is_near]
        rises = dot(self._centres - self._centres[0], self._ups[0])
        leans = self._reach * np.ptp(self._ups, axis=0)
        self.is_flat = bool(np.abs(rises).max() < FLAT and leans.max() < FLAT)

    def at(self, places: Complexes) -> tuple[Floats, Floats]:
        """Over each place in plan: the point at the height of the routes, and the way up."""
        if self.is_flat:
            planes = _planes(places, self._centres[:1], self._ups[:1])
        else:
            distinct, copies = np.unique(places.round(7), return_inverse=True)  # Tiles share them.
            planes = self._eased(distinct, self._blended(distinct))[copies]
        return np.column_stack([as_pairs(places), planes[:, 0]]), unit(planes[:, 1:])

    def _blended(self, places: Complexes) -> Floats:
        place, step = near_in_plan(places, plan(self._centres), self._reach)
        apart = np.abs(places[place] - plan(self._centres)[step]) / self._reach
        weights = self._lengths[step] * (np.maximum(1 - apart**2, 0) ** 2 + 1e-12)
        planes = _planes(places[place], self._centres[step], self._ups[step])
        sums = [np.bincount(place, weights * each, len(places)) for each in planes.T]
        return np.column_stack(sums) / np.bincount(place, weights, len(places))[:, None]

    def _eased(self, places: Complexes, planes: Floats) -> Floats:
        width = self._arm.street.half_width
        for row in self._arm.mouths:
            frame = self._arm.rows.only(np.array([row]))
            rib, apart = plan(frame.right), places - plan(frame.origin)
            apart -= rib * (apart / rib).real.clip(-width, width)
            share = np.maximum(1 - np.abs(apart) / (MARGIN * width), 0)[:, None]
            planes += share * (_planes(places, frame.origin, frame.up) - planes)
        return planes


def _planes(places: Complexes, origins: Floats, ups: Floats) -> Floats:
    """(places, 4): each plane's height over its place, and its normal."""
    falls = ((places - plan(origins)) * plan(ups).conjugate()).real
    heights = origins[:, 2] - falls / np.maximum(ups[:, 2], _LEAST_UP)
    return np.column_stack([heights, np.broadcast_to(ups, (len(places), 3))])
