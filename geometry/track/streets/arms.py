"""A street's stretch in a junction, as bands that are convex in plan."""

from cmath import phase
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, dist, pi, tau
from typing import NamedTuple

import numpy as np

from ...numeric.vectors import Complexes, Floats
from ...route.route import SHARP_RADIUS, Route
from ..stations import MAX_TURNS
from .clipping import HalfPlane, Polygon, edges_of
from .section import Range, Street
from .traces import Trace, plan, stations_within

LONGEST_BAND = 4.0  # Of the half width.
TILE = 0.5  # Of the half width: the largest tile on ground that is not flat.
TOLERANCE = 5e-5  # Of the half width: a corner this near to an edge is on it.
LEAST_TOLERANCE = SHARP_RADIUS / 4  # The rows of a sharp corner drift by less.
SAME_POINT = 5e-3
_STRAIGHT = 1e-5  # Radians.
_SIDE_BY_SIDE = np.radians(1)  # Roads that leave a point closer than this are one, drawn twice.


class Tip(NamedTuple):
    """An end of a road."""

    row: int  # 0 or -1
    point: Floats
    inward: complex


class Arm:
    """One road's stretch in a junction. Each end is a mouth, or else a tip."""

    def __init__(self, part: Route, street: Street, tips: tuple[bool, bool], is_ring: bool) -> None:
        """`tips` says whether its start and its end are the road's. A ring has no ends at all."""
        self.street, self.length = street, part.length
        self.tolerance = max(TOLERANCE * street.half_width, LEAST_TOLERANCE)
        self.most_vertices = 4 * len(street.columns) * part.length / (TILE * street.half_width)
        self.trace = Trace(part, street.half_width)
        self.stations = stations_within(part, LONGEST_BAND * street.half_width)
        self.rows = part.frames(self.stations)
        self.mouths: list[int] = []
        self.tips: list[Tip] = []
        for row, is_tip, inward in zip((0, -1), tips, (1, -1), strict=True):
            if is_tip:
                forward = complex(plan(self.rows.forward[row]))
                self.tips.append(Tip(row, self.rows.origin[row], inward * forward))
            elif not is_ring:
                self.mouths.append(row)


class Band(NamedTuple):
    """The street from one row to the next, in plan. A rib is one unit of offset to the right."""

    start: complex
    start_rib: complex
    end: complex
    end_rib: complex
    distance: float = 0.0  # Of its start, along the arm.
    swing: float = 0.0  # In a fan round a corner: radians to the left, before this band.

    def polygon(self, offsets: Range) -> Polygon:
        """What lies between two offsets. Inside a tight bend it stops where the two ribs cross."""
        start, near, end, far, _, _ = self
        left, right = offsets
        corners = [start + left * near, start + right * near, end + right * far, end + left * far]
        sine = (near.conjugate() * far).imag  # Positive in a bend to the left.
        if abs(sine) < _STRAIGHT:
            return corners
        crossings = [((end - start).conjugate() * rib).imag / sine for rib in (far, near)]
        apex = start + crossings[0] * near
        if sine > 0 and left < max(crossings):
            return [apex, *corners[1:3]] if right > max(crossings) else []
        if sine < 0 and right > min(crossings):
            return [corners[0], apex, corners[3]] if left < min(crossings) else []
        return corners

    def lengthened(self, length: float) -> "Band":
        """Run straight on at both ends."""
        ahead = 1j * length * (self.start_rib + self.end_rib) / 2
        return self._replace(start=self.start - ahead, end=self.end + ahead)


class ArmBands:
    """An arm's bands, with a fan round the outside of any corner at which its road ends."""

    def __init__(self, arm: Arm, met: tuple[Arm, ...]) -> None:
        """`met` holds the arm and all that it overlaps."""
        self.arm = arm
        columns = plan(arm.rows.origin), plan(arm.rows.right), arm.stations
        rows = list(zip(*(column.tolist() for column in columns), strict=True))
        self.bands = list(_bands(rows))
        tips = [tip for each in met for tip in each.tips]
        for tip in arm.tips:
            point, rib, distance = rows[tip.row]
            swings = _fan(tip, tips)[:: 1 if tip.row else -1].tolist()
            self.bands += _bands([(point, rib * swing, distance) for swing in swings])
        ribs = np.array([band[:4] for band in self.bands]).reshape(-1, 2, 2)
        corners = ribs[..., :1] + ribs[..., 1:] * arm.street.extent
        self.centres = corners.mean(axis=(1, 2))  # Of a circle round each band.
        self.radii = np.abs(corners - self.centres[:, None, None]).max(axis=(1, 2))
        self._edges: dict[tuple[int, Range, float], list[HalfPlane]] = {}

    def edges(self, band: int, offsets: Range, longer: float = 0.0) -> list[HalfPlane]:
        """Those round part of a band, which is made so much `longer` at both ends."""
        key = band, offsets, longer
        if key not in self._edges:
            shape = self.bands[band].lengthened(longer) if longer else self.bands[band]
            self._edges[key] = edges_of(shape.polygon(offsets), self.arm.tolerance)
        return self._edges[key]


def _bands(rows: Sequence[tuple[complex, complex, float]]) -> Iterator[Band]:
    swing = 0.0
    for (start, near, distance), (end, far, _) in pairwise(rows):
        is_fan = abs(end - start) < SAME_POINT
        yield Band(start, near, end, far, distance, swing * is_fan)
        swing = swing + phase(far / near) if is_fan else 0.0


def located(bands: Complexes, points: Complexes, middles: Floats) -> tuple[Floats, Complexes]:
    """Each point's offset in its band, given as a row, and its place on the texture.

    Round a fan, a strip's texture advances by the arc of its middle. One on the route has no such
    arc, and its texture lies flat.
    """
    start, near, end, far, distance, swing = bands.T
    ahead, behind = ((points - start) / near).imag, ((end - points) / far).imag
    share = ahead / np.maximum(ahead + behind, 1e-9)
    offsets = ((points - start - share * (end - start)) / (near + share * (far - near))).real
    is_flat = (np.abs(end - start) < SAME_POINT) & (np.abs(middles) < SAME_POINT)
    flat = (points - start) / near * np.exp(1j * swing)
    return offsets, 1j * distance + np.where(
        is_flat, flat, offsets + 1j * (ahead + swing * middles)
    )


def _fan(tip: Tip, tips: Sequence[Tip]) -> Complexes:
    """The turns of the rows that close the gap to the next road counter-clockwise, past 180°."""
    gaps = [
        phase(other.inward / tip.inward) % tau
        for other in tips
        if other is not tip and dist(other.point, tip.point) < SAME_POINT
    ]
    gap = min((gap for gap in gaps if _SIDE_BY_SIDE < gap < tau - _SIDE_BY_SIDE), default=0.0)
    if gap < pi + _STRAIGHT:
        return np.empty(0, complex)
    return np.exp(1j * np.linspace(0, gap - pi, ceil((gap - pi) / MAX_TURNS["SMOOTH"]) + 1))
