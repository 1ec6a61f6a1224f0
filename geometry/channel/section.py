"""The channel's profile round a seated ball: a flat facet for each wire, joined in order."""

from cmath import phase
from dataclasses import dataclass
from functools import lru_cache
from math import cos, pi, sin, sqrt, tan, tau
from typing import Literal, NamedTuple

import numpy as np

from ..numeric.vectors import Bools, Floats, as_pairs
from .seat import ROUNDING, Seat, WireOffsets, find_seat, rides_high

RIM = 5.0
CLEARANCE = 0.09
CORNER_REACH = 10.0
GAP_TOLERANCE = 1e-4  # A gap of exactly the ball is closed, though settings are single precision.

Join = Literal["OPEN", "CORNER", "CUT", "DIRECT"]


class Sizes(NamedTuple):
    wire_radius: float
    ball_radius: float
    clearance: float = CLEARANCE  # Between the ball and a facet pushed out of its way.

    @property
    def reach(self) -> float:
        """From the ball's centre to that of a wire which touches it."""
        return self.wire_radius + self.ball_radius


class _Facet(NamedTuple):
    angle: float  # Counter-clockwise from straight down.
    distance: float  # From the ball's centre to the wire's.
    wire: int
    outward: complex
    height: float  # From the ball's centre to the facet.

    def point(self, along: float) -> complex:
        """Relative to the ball's centre, so far counter-clockwise of the contact."""
        return self.outward * complex(self.height, along)


@dataclass(frozen=True)
class Section:
    seat: Seat
    points: tuple[complex, ...]  # Counter-clockwise about the ball.
    joins: tuple[tuple[int, Join], ...]  # Each facet's wire, and how it meets the next.
    cut: float  # How far the worst wire cuts into the ball.
    rides_high: bool

    @property
    def centre(self) -> Floats:
        return np.array([self.seat.centre.real, self.seat.centre.imag])

    @property
    def pair(self) -> tuple[int, int]:
        return self.seat.pair

    @property
    def edges(self) -> tuple[tuple[int, int], ...]:
        """Pairs of points. The first is the right floor facet and the last the left."""
        edges, point = [], 0
        for _, join in self.joins:
            edges.append(((point - 1) % len(self.points), point))
            if join in {"CUT", "DIRECT"} and point + 2 < len(self.points):
                edges.append((point, point + 1))
            point += 1 if join == "CORNER" else 2
        if self.joins[-1][1] in {"CUT", "DIRECT"}:  # The floor's own join goes between the two.
            edges.insert(1, (point - 2, point - 1))
        return tuple(edges)

    @property
    def openings(self) -> frozenset[tuple[int, int]]:
        """The wires on either side of each gap in the profile."""
        following = self.joins[1:] + self.joins[:1]
        pairs = zip(self.joins, following, strict=True)
        return frozenset((one, other) for (one, join), (other, _) in pairs if join == "OPEN")

    @property
    def outlines(self) -> list[Floats]:
        """The profile as (n, 2) polylines. A closed one repeats its first point."""
        following = dict(self.edges)
        outlines = []
        for start in sorted(following.keys() - following.values()) or [0]:
            chain = [start, following[start]]
            while chain[-1] != start and chain[-1] in following:
                chain.append(following[chain[-1]])
            outlines.append(as_pairs(np.array(self.points)[chain]))
        return outlines


def fit_section(
    offsets: Floats, active: Bools, wire_diameter: float, ball_diameter: float
) -> Section | None:
    """For offsets (wires, 2). None where the wires cannot hold the ball."""
    wires = tuple(complex(*at) if on else None for at, on in zip(offsets, active, strict=True))
    return section_of(wires, Sizes(wire_diameter / 2, ball_diameter / 2))


def section_of(wires: WireOffsets, sizes: Sizes, before: Seat | None = None) -> Section | None:
    seat = find_seat(wires, sizes.reach, before)
    return seat and _section_round(wires, sizes, seat)


@lru_cache(maxsize=16)  # One stretch starts with the section that the last ended with.
def _section_round(wires: WireOffsets, sizes: Sizes, seat: Seat) -> Section:
    facets = {
        index: _facet(index, wire - seat.centre, sizes, holds=index in seat.pair)
        for index, wire in enumerate(wires)
        if wire is not None
    }
    left, right = (facets[index] for index in seat.pair)
    # The pair bounds the profile even where one of them is straight below the ball.
    right = _Facet((right.angle + pi / 2) % tau - pi / 2, *right[1:])
    left = _Facet((left.angle - pi / 2) % tau + pi / 2, *left[1:])
    above = (f for f in facets.values() if right.angle + ROUNDING < f.angle < left.angle - ROUNDING)
    ordered = (
        [right] if left.wire == right.wire else [right, *sorted(above, key=lambda f: f[:2]), left]
    )

    points, joins = [], []
    for one, other in zip(
        ordered, [*ordered[1:], _Facet(right.angle + tau, *right[1:])], strict=True
    ):
        join, corner = _join(one, other, sizes)
        points += [seat.centre + point for point in corner]
        joins.append((one.wire, join))
    cut = sizes.reach - min(facet.distance for facet in facets.values())
    return Section(seat, tuple(points), tuple(joins), cut, rides_high(wires, seat, sizes.reach))


def _facet(wire: int, from_centre: complex, sizes: Sizes, *, holds: bool) -> _Facet:
    distance = abs(from_centre)
    outward = from_centre / distance if distance else 1j
    # The ball rises, if anything, so only facets above it need the clearance.
    clearance = 0 if holds else sizes.clearance * min(max(20 * outward.imag, 0), 1)
    height = max(distance - sizes.wire_radius, sizes.ball_radius + clearance)
    return _Facet(phase(outward * 1j) % tau, distance, wire, outward, height)


def _join(one: _Facet, other: _Facet, sizes: Sizes) -> tuple[Join, tuple[complex, ...]]:
    apart = other.angle - one.angle
    gap = abs(other.outward * other.distance - one.outward * one.distance)
    if apart >= pi - ROUNDING or gap > 2 * sizes.reach + GAP_TOLERANCE:
        return "OPEN", _rims(one, other, 2 * sizes.ball_radius)
    # From each contact, along its facet, to where the two lines cross.
    ahead = (other.height - one.height * cos(apart)) / max(sin(apart), ROUNDING)
    behind = (one.height - other.height * cos(apart)) / max(sin(apart), ROUNDING)
    if min(ahead, behind) < 0:
        return "DIRECT", (one.point(0), other.point(0))
    furthest = max(one.height, other.height) + CORNER_REACH
    # Keeping a quarter of the angle on each facet keeps the cut clear of the ball.
    quarter = tan(apart / 4)
    keep = max(sqrt(furthest**2 - one.height**2), one.height * quarter)
    keep_other = max(sqrt(furthest**2 - other.height**2), other.height * quarter)
    if keep >= ahead or keep_other >= behind:
        return "CORNER", (one.point(ahead),)
    return "CUT", (one.point(keep), other.point(-keep_other))


def _rims(one: _Facet, other: _Facet, ball_diameter: float) -> tuple[complex, complex]:
    rim = RIM
    apart = other.angle - one.angle
    if apart >= pi:
        return one.point(rim), other.point(-rim)
    opening = other.point(0) - one.point(0)
    closing = -1j * (one.outward + other.outward)  # How the opening changes for each unit of rim.
    approach = -(opening * closing.conjugate()).real
    room = abs(opening) ** 2 - ball_diameter**2
    discriminant = approach**2 - abs(closing) ** 2 * room
    if approach > 0 and discriminant > 0:
        rim = min(rim, max(room / (approach + sqrt(discriminant)), 0))
    # Neither rim passes the other in angle, so the profile cannot cross itself.
    share = tan(apart / 2)
    return one.point(min(rim, one.height * share)), other.point(-min(rim, other.height * share))
