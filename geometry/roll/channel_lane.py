"""A wire rail's channel, with any flap at its start, as a lane."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import radians, tau

import numpy as np

from ..channel.channel import Channel
from ..channel.runs import Run
from ..channel.section import Section
from ..fixtures.approaches import course_of
from ..numeric.frames import Frames
from ..numeric.tolerances import WELD
from ..numeric.vectors import Complexes, Floats, shares_along
from ..problems import Problem
from ..route.route import Route
from .lane import LONE_CONTACT, Gap, Lane, Seating, guarded_gaps

FLAP = radians(12)  # A flap is two contacts this far either side: its wings hold the ball.
GUARD_PLAY = 0.08  # Ball diameters.


@dataclass(frozen=True)
class ChannelLane(Lane):
    """The ball touches each wire's facet, and each guard that it can lean on."""

    channel: Channel

    @property
    def route(self) -> Route:
        return self.channel.bundle.route

    @property
    def ball_diameter(self) -> float:
        return self.channel.bundle.spec.ball_diameter

    @property
    def extent(self) -> tuple[float, float] | None:
        if not self._runs:
            return None
        start = self._runs[0].distances[0] - course_of(self.channel).run_up
        return start, min(self._runs[-1].distances[-1], self.route.length)

    @property
    def rows(self) -> Floats:
        return self.channel.rows

    @property
    def stops(self) -> tuple[Problem, ...]:
        return self.channel.stops

    @property
    def drops(self) -> list[tuple[float, complex]]:
        return [
            (following.distances[0], following.outline[-1, 0] - run.outline[-1, -1])
            for run, following in pairwise(self._runs)
            if following.distances[0] - run.distances[-1] < WELD
        ]

    def seats(self, distances: Floats) -> tuple[Frames, Complexes]:
        known = np.concatenate([run.distances for run in self._runs])
        centres = np.concatenate([run.outline[-1] for run in self._runs])
        return course_of(self.channel).frames(distances), np.interp(distances, known, centres)

    def seatings(self, distances: Floats, offsets: Complexes, down: Complexes) -> Iterator[Seating]:
        radius, bundle = self.ball_diameter / 2, self.channel.bundle
        play = GUARD_PLAY * self.ball_diameter if bundle.spec.guard_height else 0.0
        inside = distances.clip(distances[0] + WELD / 4, distances[-1] - WELD / 4)
        angles = np.angle(1j * (bundle.offsets(inside) @ (1, 1j) - offsets))
        # On a flap the ball has nothing overhead, and its one contact is straight below it.
        flap = slice(inside.searchsorted(self._runs[0].distances[0]))
        below = np.angle(1j * down[flap])
        yield Seating(flap, [Gap(below + FLAP, is_open=True), Gap(below + tau - FLAP)])
        for run in self._runs:
            on = slice(*inside.searchsorted(run.distances[[0, -1]]))
            outline = run.at(inside[on])
            profile = outline[:-1] - outline[-1]
            gaps = list(_gaps(run.section, profile, angles[:, on], radius))
            yield Seating(on, gaps, _height_overhead(run, profile) - radius, play)

    @cached_property
    def _runs(self) -> list[Run]:
        """Those that lie on the route."""
        furthest = self.route.length - WELD
        return [run for run in self.channel.profiles.runs if run.distances[0] < furthest]


def _gaps(section: Section, profile: Complexes, angles: Floats, radius: float) -> Iterator[Gap]:
    """One run's gaps, from its profile about the ball's centre and the angle of every wire."""
    wires, joins = zip(*section.joins, strict=True)
    first = angles[wires[0]]
    if len(wires) == 1:
        around = first + np.array([[LONE_CONTACT], [tau - LONE_CONTACT]])
        joins = "OPEN", "CORNER"
    else:
        around = first + (angles[list(wires)] - first) % tau
    rims = iter(section.rims)
    for start, end, join in zip(around, [*around[1:], around[0] + tau], joins, strict=True):
        if join != "OPEN":
            yield Gap(start)
            continue
        before, after = next(rims)
        if before.top == before.foot and after.top == after.foot:
            yield Gap(start, True, 0.0)
        else:
            yield from guarded_gaps((start, end), profile[[*before]], profile[[*after]], radius)


def _height_overhead(run: Run, profile: Complexes) -> Floats:
    """From the ball's centre to the nearest facet that faces down on it."""
    starts, ends = profile[run.edges.T]
    along = ends - starts
    nearest = starts + shares_along(-starts, along).clip(0, 1) * along
    return np.where(nearest.imag > WELD, np.abs(nearest), np.inf).min(axis=0)
