"""Travel paths: the line that the ball's centre follows along a rail, or a train along a track."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .channel.channel import Channel
from .fixtures.approaches import course_of
from .model import Model
from .numeric.frames import Frames
from .numeric.tolerances import WELD
from .numeric.vectors import Floats, cross, norm, unit
from .rail import RailModel
from .ramp.model import RampModel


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
            frames, offsets = _seats_along(model.channels[index])
        else:
            frames = route.frames(route.stations(0.0, route.length))
            offset = model.spec.seat if isinstance(model, RampModel) else (0.0, 0.0)
            offsets = np.tile(offset, (len(frames.origin), 1))
        if len(offsets) > 1:
            yield _path_through(frames, offsets, route.closed, index + 1)


def _seats_along(channel: Channel) -> tuple[Frames, Floats]:
    """The frames in which the ball has a seat or a flap, and its centre's offset at each."""
    route, runs = channel.bundle.route, channel.profiles.runs
    changes = np.sort(np.concatenate([(0.0,), *(run.distances for run in runs)]))
    course = course_of(channel)
    distances = course.stations(route.stations_with(changes, 0.0, route.length))
    centres = course.offsets(distances)
    seated = np.isfinite(centres[:, 0])
    return course.frames(distances[seated]), centres[seated]


def _path_through(frames: Frames, offsets: Floats, closed: bool, number: int) -> TravelPath:
    points = frames.place(offsets)
    # A sharp corner has many stations on one spot, and engines want every step to have length.
    kept = norm(np.roll(points, -1, axis=0) - points) > WELD
    kept[-1] |= not closed
    return TravelPath(points[kept], frames.forward[kept], frames.up[kept], closed, number)
