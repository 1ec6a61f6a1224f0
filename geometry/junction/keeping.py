"""Keeps a junction for as long as its stretch of both rails keeps its shape.

An edit elsewhere gives a rail a new channel, and the toe a new distance, but the same junction.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from ..channel.channel import Channel
from ..numeric.tolerances import SAME_PLACE
from ..numeric.vectors import Floats
from .junction import LEAD, Junction
from .toe import toe_distances

UNMOVED = 2e-4  # In rail units, or of a unit vector.


@dataclass(frozen=True, eq=False)
class StretchKey:
    """Equal for two stretches of rail that have one shape, to within `UNMOVED`.

    At each edit Blender aligns every handle again, in float32, so equal bytes are too much to ask.
    """

    exact: Hashable
    numbers: Floats

    def __eq__(self, other: object) -> bool:
        return bool(
            isinstance(other, StretchKey)
            and self.exact == other.exact
            and np.abs(self.numbers - other.numbers).max() < UNMOVED
        )

    def __hash__(self) -> int:
        return hash(self.exact)


def junction_at(
    trunk: Channel, toe: float, branch: Channel, matrix: Floats, *, is_split: bool
) -> Junction:
    """The junction at this toe, from the branch's cache. Its metal is cached under it.

    How far a junction reaches is known only once it is built. So the key starts with the toes
    alone, and widens until it covers the junction that it finds.
    """
    build = cache(partial(Junction, trunk, toe, branch, matrix, is_split=is_split))
    toes, reaches = toe_distances(toe, branch, is_split=is_split), np.zeros((2, 2))
    while True:
        shapes = map(stretch_key, (trunk, branch), toes, *reaches.T.tolist())
        junction = branch.bundle.cache.get_by((*shapes, matrix.tobytes(), is_split), build)
        if (junction.reaches <= reaches).all():
            return junction
        reaches = np.maximum(reaches, junction.reaches)


def stretch_key(channel: Channel, distance: float, behind: float, ahead: float) -> StretchKey:
    """A key for the rail's shape, from so far behind a distance to so far ahead of it."""
    return channel.bundle.cache.get(_stretch_key, channel, distance, behind, ahead)


def _stretch_key(channel: Channel, distance: float, behind: float, ahead: float) -> StretchKey:
    bundle, start, end = channel.bundle, distance - behind, distance + ahead
    route, spec, nodes = bundle.route, bundle.spec, bundle.route.node_distances
    before, after = nodes.searchsorted((start - SAME_PLACE, end + SAME_PLACE))
    first, last = nodes[max(before - 1, 0)], nodes[min(after, len(nodes) - 1)]
    numbers = [*route.shape_between(first, last), np.array([distance - first])]

    # The wires and the profile are linear between these stations.
    runs = [r for r in channel.profiles.runs if r.distances[0] <= end and start <= r.distances[-1]]
    stations = np.concatenate([bundle.breakpoints, *(run.distances for run in runs)])
    stations = np.array([start, *np.sort(stations[(start < stations) & (stations < end)]), end])
    numbers += [stations - distance, bundle.offsets(stations)]
    margin = LEAD * spec.ball_diameter  # A lead's length depends on the room beyond it.
    for run in runs:
        bounds = np.minimum(run.distances[[0, -1]], route.length)
        numbers += [run.at(stations), bounds.clip(start - margin, end + margin) - distance]

    sizes = channel.profiles.sizes, spec.tube_sides, spec.cap_bevel, spec.carries_ball
    exact = *sizes, *(each.shape for each in numbers)
    return StretchKey(exact, np.concatenate([each.ravel() for each in numbers]))
