"""The channel's profile round a seated ball: a flat facet for each wire, joined in order."""

from cmath import phase
from collections.abc import Hashable
from dataclasses import dataclass
from math import cos, pi, sin, sqrt, tan, tau
from typing import Literal, NamedTuple

import numpy as np

from ..numeric.vectors import Bools, Floats, as_pairs
from .guards import left_guard, right_guard
from .seat import ROUNDING, Seat, WireOffsets, find_seat, rides_high

RIM = 5.0  # How far a facet runs on past its wire, beside an opening.
CLEARANCE = 0.09  # Between the ball and a facet pushed out of its way.
OVERHEAD = 0.05  # The sine of the elevation from which a facet needs all of the clearance.
PLAY_FOR_CUT = 4.0  # Play grows this much faster than a cut, so the facet makes no jump.
CORNER_REACH = 10.0  # A corner that sticks out further past its facets is cut off.
GAP_TOLERANCE = 1e-4  # A gap of exactly the ball is closed, though settings are single precision.

Join = Literal["OPEN", "CORNER", "CUT", "DIRECT"]
"""How two facets meet: not at all, where their lines cross, with that corner cut off, or by an
edge from contact to contact, where the lines cross behind one of them."""


class Sizes(NamedTuple):
    """The lengths that a section is fitted for."""

    wire_radius: float
    ball_radius: float
    guard_height: float = 0.0
    play: float = 0.0  # More room for the ball, at the facet of a wire that cuts into it.

    @property
    def reach(self) -> float:
        """From the ball's centre to that of a wire which touches it."""
        return self.wire_radius + self.ball_radius


class _Facet(NamedTuple):
    """The flat that stands for one wire, as the ball's centre sees it."""

    angle: float  # Counter-clockwise from straight down.
    distance: float  # From the ball's centre to the wire's.
    wire: int
    outward: complex
    height: float  # From the ball's centre to the facet.

    def point(self, along: float) -> complex:
        """Relative to the ball's centre, so far counter-clockwise of the contact."""
        return self.outward * complex(self.height, along)


class Rim(NamedTuple):
    """The profile's points at one side of an opening. With no guard, the two are the same."""

    foot: int  # Where the facet ends.
    top: int


@dataclass(frozen=True)
class Section:
    """A seat, and the profile round it."""

    seat: Seat
    points: tuple[complex, ...]  # Counter-clockwise about the ball.
    joins: tuple[tuple[int, Join], ...]  # Each facet's wire, and how it meets the next.
    rims: tuple[tuple[Rim, Rim], ...]  # Before and after each opening.
    cut: float  # How far the worst wire cuts into the ball.
    rides_high: bool  # The ball does not fit down to a lower seat.

    @property
    def centre(self) -> Floats:
        """The ball's, as (X, Z)."""
        return np.array([self.seat.centre.real, self.seat.centre.imag])

    @property
    def pair(self) -> tuple[int, int]:
        """The left and right wire under the ball."""
        return self.seat.pair

    @property
    def structure(self) -> Hashable:
        """The same for two sections whose points and edges stand for the same things."""
        return self.joins, self.rims

    @property
    def edges(self) -> tuple[tuple[int, int], ...]:
        """Pairs of points. The first is the right floor facet and, of a pair, the last the left."""
        edges, point, rims = [], 0, iter(self.rims)
        for _, join in self.joins:
            edges.append(((point - 1) % len(self.points), point))
            if join == "OPEN":
                before, after = next(rims)
                walls = (before.foot, before.top), (after.top, after.foot)
                edges += [(start, end) for start, end in walls if start != end]
                point = after.foot + 1
                continue
            if join in {"CUT", "DIRECT"} and point + 2 < len(self.points):
                edges.append((point, point + 1))
            point += 1 if join == "CORNER" else 2
        if self.joins[-1][1] in {"CUT", "DIRECT"}:  # The floor's own join goes between the two.
            edges.insert(1, (point - 2, point - 1))
        return tuple(edges)

    @property
    def guard_tops(self) -> list[int]:
        """The points at which guards end."""
        return [rim.top for opening in self.rims for rim in opening if rim.top != rim.foot]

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
    offsets: Floats,
    active: Bools,
    wire_diameter: float,
    ball_diameter: float,
    guard_height: float = 0.0,
) -> Section | None:
    """The section for offsets (wires, 2), or None where the wires cannot hold the ball."""
    wires = tuple(complex(*at) if on else None for at, on in zip(offsets, active, strict=True))
    return section_of(wires, Sizes(wire_diameter / 2, ball_diameter / 2, guard_height))


def section_of(
    wires: WireOffsets, sizes: Sizes, before: Seat | None = None, clearance: float = CLEARANCE
) -> Section | None:
    """The section for a ball that arrives from the seat `before`, if the wires hold it."""
    seat = find_seat(wires, sizes.reach, before)
    return seat and _section_round(wires, sizes, seat, clearance)


def _section_round(wires: WireOffsets, sizes: Sizes, seat: Seat, clearance: float) -> Section:
    facets = {
        index: _facet(index, wire - seat.centre, sizes, 0 if index in seat.pair else clearance)
        for index, wire in enumerate(wires)
        if wire is not None
    }
    left, right = (facets[index] for index in seat.pair)
    # The pair bounds the profile even where one of them is straight below the ball.
    right = right._replace(angle=(right.angle + pi / 2) % tau - pi / 2)
    left = left._replace(angle=(left.angle - pi / 2) % tau + pi / 2)
    above = (f for f in facets.values() if right.angle + ROUNDING < f.angle < left.angle - ROUNDING)
    ordered = [right] if left.wire == right.wire else [right, *sorted(above), left]

    points: list[complex] = []
    joins, rims = [], []
    for one, other in zip(
        ordered, [*ordered[1:], right._replace(angle=right.angle + tau)], strict=True
    ):
        join, corner = _join(one, other, sizes)
        if join == "OPEN":
            before, after = _guards(one, other, corner, sizes)
            first, corner = len(points), before + after
            middle, last = first + len(before), first + len(corner) - 1
            rims.append((Rim(first, middle - 1), Rim(last, middle)))
        points += [seat.centre + point for point in corner]
        joins.append((one.wire, join))
    cut = sizes.reach - min(facet.distance for facet in facets.values())
    is_high = rides_high(wires, seat, sizes.reach)
    return Section(seat, tuple(points), tuple(joins), tuple(rims), cut, is_high)


def _facet(wire: int, from_centre: complex, sizes: Sizes, clearance: float) -> _Facet:
    distance = abs(from_centre)
    outward = from_centre / distance if distance else 1j
    clearance += min(max(sizes.reach - distance, 0) * PLAY_FOR_CUT, sizes.play)
    # The ball rises, if anything, so only facets above it need the clearance.
    clearance *= min(max(outward.imag / OVERHEAD, 0), 1)
    height = max(distance - sizes.wire_radius, sizes.ball_radius + clearance)
    return _Facet(phase(outward * 1j) % tau, distance, wire, outward, height)


def _join(one: _Facet, other: _Facet, sizes: Sizes) -> tuple[Join, tuple[complex, ...]]:
    """How a facet meets the next, and the profile's points there."""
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


def _guards(
    one: _Facet, other: _Facet, rims: tuple[complex, ...], sizes: Sizes
) -> tuple[tuple[complex, ...], tuple[complex, ...]]:
    """The profile's points at each side of the opening between two facets."""
    before, after = rims
    return (
        right_guard(before, one.outward, after, sizes.ball_radius, sizes.guard_height),
        left_guard(after, other.outward, before, sizes.ball_radius, sizes.guard_height),
    )


def _rims(one: _Facet, other: _Facet, ball_diameter: float) -> tuple[complex, complex]:
    """The ends of two facets beside an opening, which they leave at least a ball wide."""
    rim = RIM
    apart = other.angle - one.angle
    if apart >= pi:
        return one.point(rim), other.point(-rim)
    opening = other.point(0) - one.point(0)
    closing = -1j * (one.outward + other.outward)  # How the opening changes for each unit of rim.
    # The least rim for which |opening + rim × closing| is the ball's diameter: a quadratic.
    approach = -(opening * closing.conjugate()).real
    room = abs(opening) ** 2 - ball_diameter**2
    discriminant = approach**2 - abs(closing) ** 2 * room
    if approach > 0 and discriminant > 0:
        rim = min(rim, max(room / (approach + sqrt(discriminant)), 0))
    # Neither rim passes the other in angle, so the profile cannot cross itself.
    share = tan(apart / 2)
    return one.point(min(rim, one.height * share)), other.point(-min(rim, other.height * share))
