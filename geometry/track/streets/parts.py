"""A stretch of a route, as a route of its own."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ...cache import Cache
from ...numeric.frames import Frames
from ...route.route import Route, Steps

DIGITS = 8  # A drag elsewhere on the route changes its numbers, but only beyond these decimals.


class RoutePart(Route):
    """An open route with the frames of `whole` from `start` to `end`, which may pass its seam."""

    def __init__(self, whole: Route, start: float, end: float) -> None:
        self._whole, self._start, self.closed = whole, start, False
        stations = whole.stations(start, end)
        self.node_distances = (stations - start).round(DIGITS)
        self.length = float(self.node_distances[-1])
        lengths, bends, twists = map(np.diff, (stations, *whole.turned(stations)))
        nodes = whole.node_distances[1:-1].searchsorted(whole.within(stations[:-1] + lengths / 2))
        self._steps = Steps(self.node_distances, lengths, bends, twists, whole._steps.skews[nodes])
        self._curvatures = whole._curvatures[nodes]
        self.tightest_curvature = self._curvatures.max()

    def frames(self, distances: ArrayLike) -> Frames:
        """The whole route's, so that neighbouring parts meet exactly."""
        return self._whole.frames(self._start + self.within(distances))


def part_of(whole: Route, start: float, end: float, cache: Cache) -> RoutePart:
    """The same object for as long as its shape stays, so all that is built on it is kept too."""
    first = float(whole.within(start)[0])
    node = float(whole.node_distances[whole.node_distances.searchsorted(first, "right") - 1])
    last = first + (end - start)
    shape = whole.shape_between(node, last)
    if whole.closed and last > whole.length:
        shape += whole.shape_between(0, last - whole.length)
    place = round(first - node, DIGITS), round(end - start, DIGITS)
    # Adding zero turns -0, which has other bytes, into 0.
    key = RoutePart, place, *((each.round(DIGITS) + 0.0).tobytes() for each in shape)
    return cache.get_by(key, partial(RoutePart, whole, start, end))
