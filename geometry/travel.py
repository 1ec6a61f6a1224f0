"""Travel paths: the line that the ball's centre follows along a rail, or a train along a track."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .channel.channel import Channel
from .model import Model
from .numeric.tolerances import WELD
from .numeric.vectors import Floats, cross, norm, unit
from .rail import RailModel
from .ramp.model import RampModel
from .route.route import Route


@dataclass(frozen=True, eq=False)
class TravelPath:
    """Points, (n, 3), with the route's unit axes at each. A closed one repeats no point."""

    points: Floats
    forwards: Floats
    ups: Floats
    closed: bool
    number: int  # Of its route, from 1.

    def transformed(self, matrix: Floats) -> "TravelPath":
        """The path as a (4, 4) matrix places it."""
        linear = matrix[:3, :3].T
        forwards = unit(self.forwards @ linear)
        ups = unit(cross(cross(forwards, self.ups @ linear), forwards))
        points = self.points @ linear + matrix[:3, 3]
        return TravelPath(points, forwards, ups, self.closed, self.number)


def travel_paths(model: Model[Any]) -> Iterator[TravelPath]:
    """One for each route of a track or a ramp, and for each of a wire rail that seats the ball."""
    if isinstance(model, RailModel) and not model.spec.carries_ball:
        return
    for index, route in enumerate(model.routes):
        if isinstance(model, RailModel):
            distances, offsets = _seats_along(model.channels[index])
        else:
            distances = route.stations(0.0, route.length)
            offset = model.spec.seat if isinstance(model, RampModel) else (0.0, 0.0)
            offsets = np.tile(offset, (len(distances), 1))
        if len(distances) > 1:
            yield _path_through(route, distances, offsets, index + 1)


def _seats_along(channel: Channel) -> tuple[Floats, Floats]:
    """The stations at which the ball has a seat, and its centre's offset at each."""
    route, runs = channel.bundle.route, channel.profiles.runs
    changes = np.sort(np.concatenate([(0.0,), *(run.distances for run in runs)]))
    distances = route.stations_with(changes, 0.0, route.length)
    centres = channel.seats(distances).centre
    seated = np.isfinite(centres[:, 0])
    return distances[seated], centres[seated]


def _path_through(route: Route, distances: Floats, offsets: Floats, number: int) -> TravelPath:
    frames = route.frames(distances)
    points = frames.place(offsets)
    # A sharp corner has many stations on one spot, and engines want every step to have length.
    kept = norm(np.roll(points, -1, axis=0) - points) > WELD
    kept[-1] |= not route.closed
    return TravelPath(points[kept], frames.forward[kept], frames.up[kept], route.closed, number)
