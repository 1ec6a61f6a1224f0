"""One rail's way through a junction."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..channel.channel import Channel
from ..channel.runs import Run
from ..layout.bundle import WireGap
from ..numeric.frames import Frames
from ..numeric.tolerances import SAME_PLACE
from ..numeric.vectors import Complexes, Floats, as_pairs, dot
from ..spec import RailSpec

_MOST_REFINEMENTS = 4
_ON_THE_PATH = 1e-3  # A ball less far across than this is not divided by that.


@dataclass(frozen=True, eq=False)
class Way:
    """One rail's rows in a junction, from the toe on, in that rail's own space."""

    spec: RailSpec
    run: Run
    distances: Floats  # (n,)
    frames: Frames
    outline: Complexes  # (points + 1, n): the channel's profile, then the ball's centre
    offsets: Complexes  # (wires, n)
    centres: Floats  # (n, 3): the ball's
    others: Floats  # (n, 3): the ball's centre on the other rail
    has_walls: bool  # The channel is closed, or open only above the ball's centre.
    is_guarded: bool  # The junction has given it guards, which the rail lacks.
    side: int = 1  # The inner one: 1 for the right, and -1 for the left.
    inset: float = 0.0  # Its inner wires resume this much later, inside the other rail's.

    @cached_property
    def to_other(self) -> Floats:
        """(n, 3): from this ball to the other: to the right, ahead and above."""
        return np.einsum("nai,ni->na", self.frames.axes, self.others - self.centres)

    @cached_property
    def halfway(self) -> Floats:
        """(n,): how far across the section the place lies that is as near the other ball.

        For a ball at x across and y ahead, h² = (x − h)² + y², so h = (x + y² / x) / 2.
        """
        across, ahead, _ = self.to_other.T
        return self.side * (across + ahead**2 * across / (across**2 + _ON_THE_PATH**2)) / 2

    @property
    def stretch(self) -> tuple[float, float]:
        """From the lowest of its distances to the highest."""
        return float(self.distances.min()), float(self.distances.max())

    @property
    def ball_diameter(self) -> float:
        """In this rail's own units."""
        return self.spec.ball_diameter

    @cached_property
    def kerb(self) -> Floats | None:
        """(n,): the X of the junction's own guard on the outer side, as `place` takes it."""
        tops = self.inward(self.outline[list(self.run.guard_tops if self.is_guarded else ())]).real
        return next((each for each in tops if each[0] < 0), None)

    @cached_property
    def wires(self) -> Complexes:
        """(wires, n): each wire's offset, as `place` takes it."""
        return self.inward(self.offsets)

    @property
    def outer_wire(self) -> Complexes:
        """(n,): of the two that carry the ball, the one that is further from the other rail."""
        return self.wires[self.run.section.pair[0 if self.side > 0 else 1]]

    @cached_property
    def gaps(self) -> tuple[WireGap, ...]:
        """Each inner wire stops at the toe, and resumes on its own side, clear of both balls."""
        wires, radius = self.wires, self.spec.wire_diameter / 2
        across, _, above = self.to_other.T
        to_other = np.abs(wires - (self.halfway + np.abs(across) / 2 + 1j * above))
        # The other ball may come as near a wire as this rail's own does.
        too_near = np.minimum(self.ball_diameter / 2 + radius, np.abs(wires)) - to_other
        lacking, gaps = np.maximum(wires.real - self.halfway, too_near), []
        for wire in (wires[:, 0].real > radius).nonzero()[0].tolist():
            last = min(np.flatnonzero(lacking[wire] > 0)[-1], len(self.distances) - 2)
            clear = np.interp(0, -lacking[wire, last : last + 2], self.distances[last : last + 2])
            clear += np.copysign(self.inset, self.distances[1] - self.distances[0])
            gaps.append(WireGap(wire, *sorted((float(self.distances[0]), float(clear)))))
        return tuple(gaps)

    def place(self, offsets: Complexes) -> Floats:
        """(..., n, 3) from (..., n) offsets from the ball's centre, with X toward the other."""
        right, up = self.frames.right * self.side, self.frames.up
        return self.centres + offsets.real[..., None] * right + offsets.imag[..., None] * up

    def inward(self, offsets: Complexes) -> Complexes:
        """Offsets in the section, (..., n), as `place` takes them."""
        relative = offsets - self.outline[-1]
        return self.side * relative.real + 1j * relative.imag


class SeatedPath(NamedTuple):
    """The seated ball at n distances along a route."""

    distances: Floats
    frames: Frames
    centres: Floats  # (n, 3)


def seated_path(channel: Channel, distances: Floats) -> SeatedPath:
    """Past the last seat, and past the route's ends, the path runs straight on."""
    route, runs = channel.bundle.route, channel.profiles.runs
    frames = route.frames(distances)
    known = np.concatenate([run.distances for run in runs])
    seats = np.interp(distances, known, np.concatenate([run.outline[-1] for run in runs]))
    beyond = 0 * distances if route.closed else distances - route.within(distances)
    centres = frames.place(as_pairs(seats)) + frames.forward * beyond[:, None]
    return SeatedPath(distances, frames, centres)


def distance_of(channel: Channel, centre: Floats) -> float:
    """Where the ball's path passes nearest a point."""
    route = channel.bundle.route
    distance = route.nearest(centre[None])
    for _ in range(_MOST_REFINEMENTS if channel.profiles.runs else 0):
        _, frames, centres = seated_path(channel, distance)
        ahead = dot(centre - centres, frames.forward)
        distance = route.within(distance + ahead)
        if abs(ahead[0]) < SAME_PLACE:
            break
    return float(distance[0])
