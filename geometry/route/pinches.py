"""Pinches: the tight bends of a route, each with all that its folds can involve.

Mending one takes longer than building a whole plain rail. So it is done by itself, and kept for
as long as that part of the route keeps its shape, however far along the route it comes to lie.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ..cache import Cache
from ..numeric.stretches import covered, united
from ..numeric.tolerances import SAME_STATION
from ..numeric.vectors import Bools, Floats, norm
from .route import LONGEST_FOLD, Route

_Result = TypeVar("_Result")
_DECIMALS = 4  # What the rest of the route does to a pinch's numbers is rounding, and less.


class Pinch(NamedTuple):
    """From node to node. Round a closed route there is one, which reaches into the laps beside."""

    start: float
    end: float

    def key(self, route: Route, *distances: Floats) -> tuple[bytes, ...]:
        """Equal for two pinches of one shape, with these `distances` at the same places in it."""
        numbers = [*route.shape_between(*self), *(each - self.start for each in distances)]
        return tuple((each.round(_DECIMALS) + 0.0).tobytes() for each in numbers)  # No -0.0.

    def kept(
        self, cache: Cache, key: Hashable, build: Callable[[], _Result]
    ) -> tuple[_Result, float]:
        """What was built for this `key`, and how far along the route the pinch has moved since."""
        start, result = cache.get_by(key, lambda: (self.start, build()))
        return result, self.start - start


def pinches(route: Route, starts: Floats, ends: Floats, reach: float) -> list[Pinch]:
    """Those round the sorted tight steps from `starts` to `ends`, for paths within `reach`."""
    if not len(starts):
        return []
    if route.closed:
        return [Pinch(*route.surroundings(0.0, route.length, reach))]
    nodes, margin = route.node_distances, LONGEST_FOLD * reach
    firsts = (nodes.searchsorted(starts - margin + SAME_STATION) - 1).clip(min=0)
    lasts = nodes.searchsorted(ends + margin).clip(max=len(nodes) - 1)
    return list(map(Pinch._make, united(nodes[np.column_stack([firsts, lasts])]).tolist()))


def in_pinches(stations: Floats, found: Sequence[Pinch]) -> Bools | None:
    """Which steps between the stations lie in a pinch, if there is one."""
    return covered((stations[1:] + stations[:-1]) / 2, np.array(found)) if found else None


def with_legs(route: Route, bends: Floats, reach: float, longest: float) -> Floats:
    """(n, 2) stretches, each widened for as far as its two legs lie within twice `reach`.

    That is as far as paths within `reach` of them can meet. Neither side grows by over `longest`.
    """
    margins = np.append(np.arange(0, longest, reach / 2), longest)
    ends = bends[:, None] + np.outer(margins, (-1, 1))  # (n, margins, 2)
    places = route.frames(ends.ravel()).origin.reshape(*ends.shape, 3)
    apart = norm(places[:, :, 1] - places[:, :, 0]) > 2 * reach
    apart[:, -1] = True
    return ends[np.arange(len(ends)), apart.argmax(axis=1)]
