"""A ramp's chute as a lane."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf, tau

import numpy as np

from ..numeric.frames import Frames
from ..numeric.tolerances import TINY
from ..numeric.vectors import Complexes, Floats, eased
from ..problems import Problem
from ..ramp.chute import Chute
from ..ramp.spec import LOWEST_WALL
from ..ramp.throat import PLAY, STAGES, throat_length
from ..route.route import Route
from .lane import LONE_CONTACT, Gap, Lane, Seating, guarded_gaps


@dataclass(frozen=True)
class ChuteLane(Lane):
    """The ball's path runs down the middle. The floor is one contact, and each wall a guard."""

    chute: Chute
    exit_play: float = inf  # That of the rail which follows it, and to which its throat narrows.
    is_flat = True

    @property
    def route(self) -> Route:
        return self.chute.route

    @property
    def ball_diameter(self) -> float:
        return self.chute.spec.ball_diameter

    @property
    def extent(self) -> tuple[float, float]:
        return 0.0, self.route.length

    @property
    def rows(self) -> Floats:
        return self.chute.rows

    @property
    def stops(self) -> tuple[Problem, ...]:
        return self.chute.collider.problems

    def seats(self, distances: Floats) -> tuple[Frames, Complexes]:
        return self.route.frames(distances), np.full(len(distances), complex(*self.chute.spec.seat))

    def seatings(self, distances: Floats, offsets: Complexes, down: Complexes) -> Iterator[Seating]:
        spec, radius = self.chute.spec, self.ball_diameter / 2
        widths, rise = self.chute.widths.at(distances), np.full(len(distances), 1j)
        if spec.plumb_walls:
            frames = self.route.frames(distances)
            rise = frames.right[:, 2] + 1j * frames.up[:, 2]
        right, left = (
            side * widths / 2 - offsets + np.array([[0], [height * (height >= LOWEST_WALL)]]) * rise
            for side, height in ((1, spec.right_wall.ball_height), (-1, spec.left_wall.ball_height))
        )
        floor = np.full(len(distances), LONE_CONTACT)
        gaps = [*guarded_gaps((floor, tau - floor), right, left, radius), Gap(tau - floor)]
        # Walls that lean are nearer to each other than their feet are.
        room = widths * rise.imag / (np.abs(rise) + TINY) - 2 * radius
        if not spec.has_both_walls:  # It rolls off once its middle is past an open edge.
            room = widths
        yield Seating(slice(None), gaps, room, self._in_throat(np.maximum(room, 0), distances))

    def _in_throat(self, play: Floats, distances: Floats) -> Floats:
        """The play that is left as the throat's walls close in."""
        chute = self.chute
        length = throat_length(self.route, chute.spec, chute.reach, at_start=False)
        shares: Floats = 1.0 - (self.route.length - distances) / (length + TINY)
        surplus = np.maximum(play - max(self.exit_play, 2 * PLAY), 0)
        return play - surplus * eased(shares, *STAGES[:2])
