"""The room that supports must leave in a junction, for the other rail's ball."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..numeric.polylines import NO_POLYLINES, Polylines
from ..numeric.vectors import Bools, Floats, Ints, ragged_range
from .way import Way

PLAY = 0.1  # Ball diameters by which the other ball may stray outward.
FINEST_CUT = 1.0
_DECIMALS = 3  # So that the supports stay cached as a drag moves the junction along the route.


class Clearway(NamedTuple):
    """In the section of one copy: the line along which a ball's centre may lie."""

    copy: int
    ball: complex
    other: complex
    ball_radius: float
    missing: tuple[int, ...]  # The wires that the junction has cut away there.

    def depths(self, points: Floats) -> Floats:
        """How far each point, in the copy's frame, lies within a ball on that line."""
        offsets, line = points[:, 0] + 1j * points[:, 2] - self.ball, self.other - self.ball
        return self.ball_radius - np.abs(offsets - (offsets / line).real.clip(0, 1) * line)


def clearways(ways: Iterable[Way], distances: Floats) -> tuple[Clearway, ...]:
    """One for each of the copies at these `distances` that stands in a junction."""
    found = []
    for way in ways:
        (start, end), order = way.stretch, way.distances.argsort()
        balls, sideways = way.outline[-1], way.side * (2 * way.halfway + PLAY * way.ball_diameter)
        others = balls + sideways + 1j * way.to_other[:, 2]
        for copy in np.flatnonzero((start <= distances) & (distances <= end)).tolist():
            at, known = distances[copy], way.distances[order]
            places = np.array([np.interp(at, known, each[order]) for each in (balls, others)])
            ball, other = places.round(_DECIMALS).tolist()
            missing = tuple(gap.wire for gap in way.gaps if gap.start < at < gap.end)
            found.append(Clearway(copy, ball, other, way.ball_diameter / 2, missing))
    return tuple(found)


def with_wires_cut(present: Bools, ways: Iterable[Clearway]) -> Bools:
    """Of the (copies, wires) that are `present`, those that a junction has left."""
    left = present.copy()
    for way in ways:
        left[way.copy, list(way.missing)] = False
    return left


def cut_back(
    lines: Polylines, copies: Ints, ways: tuple[Clearway, ...], diameter: float
) -> tuple[Polylines, Ints]:
    """The supports' centre lines, ended short of the clearways, and the copy of each piece."""
    if not (ways and lines.counts):
        return lines, copies
    by_copy = {way.copy: way for way in ways}
    parts = [
        _cut(line, by_copy[copy], diameter / 2) if copy in by_copy else line
        for line, copy in zip(lines.split(), copies.tolist(), strict=True)
    ]
    return Polylines.join(parts), copies.repeat([len(part.counts) for part in parts])


def _cut(line: Polylines, way: Clearway, radius: float) -> Polylines:
    parts = np.maximum(np.ceil(line.chords[0] / FINEST_CUT).astype(int), 1)
    fine = line.subdivided(parts)
    is_in = way.depths(fine.points) + radius > 1e-3
    if not is_in.any():
        return line
    kept = (ragged_range(parts)[1] == 0) | is_in | np.roll(is_in, 1) | np.roll(is_in, -1)
    fine, is_in = fine.only(kept), is_in[kept]
    pieces = fine.broken(is_in | is_in[fine.links.following]).split()
    return Polylines.join([NO_POLYLINES, *(each for each in pieces if _is_held(each, way))])


def _is_held(piece: Polylines, way: Clearway) -> bool:
    """A piece that is all above the floor, and on the other rail's side, would hang in the air."""
    offsets = piece.points[:, 0] + 1j * piece.points[:, 2] - way.ball
    is_own = (offsets / (way.other - way.ball)).real < 0
    return bool((is_own | (offsets.imag < -way.ball_radius)).any())
