"""A stretch of a route, as a route of its own."""

import numpy as np
from numpy.typing import ArrayLike

from ...numeric.frames import Frames
from ...route.route import Route, Steps


class RoutePart(Route):
    """An open route with the frames of `whole` from `start` to `end`, which may pass its seam."""

    def __init__(self, whole: Route, start: float, end: float) -> None:
        self.whole, self.start, self.length, self.closed = whole, start, end - start, False
        stations = whole.stations(start, end)
        lengths, bends, twists = map(np.diff, (stations, *whole.turned(stations)))
        self.node_distances = stations - start
        nodes = whole.node_distances[1:-1].searchsorted(whole.within(stations[:-1] + lengths / 2))
        self._steps = Steps(self.node_distances, lengths, bends, twists, whole._steps.skews[nodes])
        self._curvatures = whole._curvatures[nodes]
        self.tightest_curvature = self._curvatures.max()

    def frames(self, distances: ArrayLike) -> Frames:
        """The whole route's, so that neighbouring parts meet exactly."""
        return self.whole.frames(self.start + self.within(distances))
