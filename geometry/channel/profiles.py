"""The channel's section at every distance, whatever shape the route has."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from math import inf
from typing import Literal, NamedTuple

import numpy as np

from ..layout.strands import Strand
from ..numeric.tolerances import SAME_PLACE, WELD
from ..numeric.vectors import Complexes, Floats, Ints
from .refit import Piece, Refit, refit, steady_piece
from .seat import Placed, Seat, find_seat
from .section import Section, Sizes

PLACES = 7  # Offsets are rounded, so that their sections stay cached through a drag.

Windows = tuple[tuple[float, float], ...]
"""For each wire, the distances between which trims leave it."""

Wiring = Literal["SOME", "OFF", "TRIMMED", "LEFT_ALONE"]


class Stretch(NamedTuple):
    piece: Piece  # Its `along` holds distances.
    wiring: Wiring

    @property
    def start(self) -> float:
        return float(self.piece.along[0])

    @property
    def end(self) -> float:
        return float(self.piece.along[-1])


@dataclass(frozen=True, eq=False)
class Run:
    """Stretches that one grid of quads can cover."""

    distances: Floats  # (m,); the last is infinite if nothing ends the run
    outline: Complexes  # (points + 1, m): the profile, then the ball's centre
    section: Section

    @cached_property
    def edges(self) -> Ints:
        return np.array(self.section.edges, np.int32)

    @cached_property
    def is_steady(self) -> bool:
        return bool((self.outline == self.outline[:, :1]).all())

    @cached_property
    def is_pinched(self) -> bool:
        """Whether a facet shrinks to nothing somewhere."""
        return bool(np.abs(np.subtract(*self.outline[self.edges.T])).min() < WELD)

    @cached_property
    def reach(self) -> float:
        return float(np.abs(self.outline).max())

    def at(self, distances: Floats) -> Complexes:
        """(points + 1, n), or (points + 1, 1) if it never changes. It holds beyond the ends."""
        if self.is_steady:
            return self.outline[:, :1]
        return np.array([np.interp(distances, self.distances, row) for row in self.outline])


@dataclass(frozen=True, eq=False)
class Profiles:
    stretches: tuple[Stretch, ...]  # End to end from 0, those with no seat included.
    sizes: Sizes
    refits: tuple[Refit, ...]  # Held, so that an edit refits only the spans that it changes.

    @cached_property
    def runs(self) -> tuple[Run, ...]:
        groups: list[list[Piece]] = []
        for piece, _ in self.stretches:
            if piece.first and groups and _continues(groups[-1][-1], piece):
                groups[-1].append(piece)
            elif piece.first:
                groups.append([piece])
        return tuple(_run(group) for group in groups)


@lru_cache(maxsize=16)
def profiles_of(
    strands: tuple[Strand, ...], windows: Windows, end: float, sizes: Sizes, tolerance: float
) -> Profiles:
    """`end` may be infinite, so that a drag which only changes the length finds this cached."""
    changes = {at for s in strands for at in (s.start, s.end)} | {at for w in windows for at in w}
    cuts = [0.0]
    for at in sorted(changes):
        if cuts[-1] + SAME_PLACE < at < end - SAME_PLACE:
            cuts.append(at)

    stretches: list[Stretch] = []
    refits: list[Refit] = []
    seat: Seat | None = None
    for start, stop in pairwise([*cuts, end]):
        inside = min((start + stop) / 2, start + 1)
        laid = [strand for strand in strands if strand.start < inside < strand.end]
        present = [s for s in laid if windows[s.wire][0] < inside < windows[s.wire][1]]
        wiring: Wiring = "SOME" if present else "TRIMMED" if laid else "OFF"
        if len(present) == 1 < len(laid):
            wiring = "LEFT_ALONE"
        if not (seat and laid):  # A ball arrives where it would sit if nothing were trimmed.
            seat = find_seat(_placings(laid, len(windows), start, start)[0][1], sizes.reach)
        for (here, wires), (there, moved) in pairwise(
            _placings(present, len(windows), start, stop)
        ):
            refits.append(refit(wires, moved, sizes, seat, tolerance))
            for piece in refits[-1].pieces:
                along = (
                    np.array([here, there]) if there == inf else here + piece.along * (there - here)
                )
                stretches.append(Stretch(piece._replace(along=along), wiring))
                seat = piece.last.seat if piece.last and wiring != "LEFT_ALONE" else seat
    return Profiles(_with_lone_wires(stretches, sizes), sizes, tuple(refits))


def _placings(
    strands: list[Strand], count: int, start: float, end: float
) -> list[tuple[float, Placed]]:
    """The wires at each distance where one of them changes course."""
    turns, placed = _turning_points(tuple(strands), count)
    inner = slice(bisect(turns, start + 1e-3), bisect(turns, end - 1e-3))
    first, last = _placed_at(strands, count, np.array([start, end])) if turns else placed * 2
    return [(start, first), *zip(turns[inner], placed[inner], strict=True), (end, last)]


@lru_cache(maxsize=32)
def _turning_points(strands: tuple[Strand, ...], count: int) -> tuple[list[float], list[Placed]]:
    """Wires that never move have no turns, and one placing."""
    if not any(strand.steepest for strand in strands):
        return [], _placed_at(strands, count, np.zeros(1))
    turns = np.unique(np.concatenate([strand.distances for strand in strands]))
    return turns.tolist(), _placed_at(strands, count, turns)


def _placed_at(strands: Sequence[Strand], count: int, distances: Floats) -> list[Placed]:
    wires: list[list[complex | None]] = [[None] * len(distances)] * count
    for strand in strands:
        wires[strand.wire] = strand.at(distances).round(PLACES).tolist()
    return list(zip(*wires, strict=True))


def _with_lone_wires(stretches: list[Stretch], sizes: Sizes) -> tuple[Stretch, ...]:
    """A wire that trims leave alone has a strip only if the ball was resting on it.

    The strip stays at the slant of the floor facet that it continues, so the ball meets no step.
    """
    leans: dict[int, complex] = {}  # From the lone wire to the ball's centre.
    for order, edge in ((range(len(stretches)), 0), (range(len(stretches))[::-1], -1)):
        for previous, index in pairwise(order):
            piece, wiring = stretches[index]
            beside = stretches[previous].piece
            if wiring != "LEFT_ALONE" or index in leans or not (piece.first and beside.first):
                continue
            if previous in leans:
                leans[index] = leans[previous]
            elif stretches[previous].wiring == "SOME" and piece.first.pair[0] in beside.first.pair:
                wire = piece.outline[edge, -1] - 1j * sizes.reach
                leans[index] = beside.outline[-1 - edge, -1] - wire

    for index, (piece, wiring) in enumerate(stretches):
        if wiring == "LEFT_ALONE":
            leaning = _leaning(piece, leans.get(index), sizes)
            stretches[index] = Stretch(leaning, wiring)
    return tuple(stretches)


def _leaning(piece: Piece, lean: complex | None, sizes: Sizes) -> Piece:
    if lean is None or piece.first is None:
        return steady_piece(None)._replace(along=piece.along[[0, -1]])
    wires = piece.outline[:, -1:] - 1j * sizes.reach
    outline = wires + (piece.outline - wires) * lean / (1j * abs(lean))
    first, last = (
        replace(piece.first, seat=Seat(row[-1], piece.first.pair), points=tuple(row[:-1]))
        for row in outline[[0, -1]].tolist()
    )
    return Piece(piece.along, outline, first, last)


def _continues(piece: Piece, following: Piece) -> bool:
    return (
        piece.last is not None
        and following.first is not None
        and piece.last.joins == following.first.joins
        and following.along[0] - piece.along[-1] < SAME_PLACE / 2
        and np.abs(piece.outline[-1] - following.outline[0]).max() < WELD
    )


def _run(pieces: list[Piece]) -> Run:
    assert pieces[0].first
    distances = np.concatenate([pieces[0].along[:1], *(piece.along[1:] for piece in pieces)])
    outline = np.concatenate([pieces[0].outline[:1], *(piece.outline[1:] for piece in pieces)])
    still = (outline[1:] == outline[:-1]).all(axis=1)
    # Rows in the midst of an unchanging stretch, or on top of the next, add nothing.
    needed = ~(still[1:] & still[:-1]) & (np.diff(distances)[1:] > WELD)
    kept = np.concatenate([[True], needed, [True]])
    return Run(distances[kept], outline[kept].T, pieces[0].first)
