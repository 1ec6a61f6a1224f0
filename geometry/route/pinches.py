"""Pinches: the tight bends of a route, each with all that its folds can involve.

Mending one takes longer than building a whole plain rail. So it is done by itself, and kept for
as long as that part of the route keeps its shape, however far along the route it comes to lie.
"""

from typing import NamedTuple

import numpy as np

from ..numeric.tolerances import SAME_STATION
from ..numeric.vectors import Floats
from .route import LONGEST_FOLD, Route

_DECIMALS = 4  # What the rest of the route does to a pinch's numbers is rounding, and less.


class Pinch(NamedTuple):
    """From node to node. Round a closed route there is one, which reaches into the laps beside."""

    start: float
    end: float

    def key(self, route: Route, *distances: Floats) -> tuple[bytes, ...]:
        """Equal for two pinches of one shape, with these `distances` at the same places in it."""
        numbers = [*route.shape_between(*self), *(each - self.start for each in distances)]
        return tuple((each.round(_DECIMALS) + 0.0).tobytes() for each in numbers)  # No -0.0.


def pinches(route: Route, starts: Floats, ends: Floats, reach: float) -> list[Pinch]:
    """Those round the sorted tight steps from `starts` to `ends`, for paths within `reach`."""
    if not len(starts):
        return []
    if route.closed:
        return [Pinch(*route.surroundings(0.0, route.length, reach))]
    nodes, margin = route.node_distances, LONGEST_FOLD * reach
    firsts = (nodes.searchsorted(starts - margin + SAME_STATION) - 1).clip(min=0)
    lasts = nodes.searchsorted(ends + margin).clip(max=len(nodes) - 1)
    apart = firsts[1:] > lasts[:-1]
    bounds = nodes[firsts[np.append(True, apart)]], nodes[lasts[np.append(apart, True)]]
    return list(map(Pinch, *(each.tolist() for each in bounds)))
