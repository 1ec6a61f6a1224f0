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
from .refit import Fit, Refit, refit, steady_fit
from .seat import Seat, WireOffsets, find_seat
from .section import Section, Sizes

PLACES = 7  # Offsets are rounded, so that their sections stay cached through a drag.

Windows = tuple[tuple[float, float], ...]
"""For each wire, the distances between which trims leave it."""

Wiring = Literal["SOME", "OFF", "TRIMMED", "LEFT_ALONE"]


class WiredFit(NamedTuple):
    fit: Fit  # Its `along` holds distances.
    wiring: Wiring

    @property
    def start(self) -> float:
        return float(self.fit.along[0])

    @property
    def end(self) -> float:
        return float(self.fit.along[-1])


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
    stretches: tuple[WiredFit, ...]  # End to end from 0, those with no seat included.
    sizes: Sizes
    refits: tuple[Refit, ...]  # Held, so that an edit refits only the spans that it changes.

    @cached_property
    def runs(self) -> tuple[Run, ...]:
        groups: list[list[Fit]] = []
        for fit, _ in self.stretches:
            if fit.first and groups and _continues(groups[-1][-1], fit):
                groups[-1].append(fit)
            elif fit.first:
                groups.append([fit])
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

    stretches: list[WiredFit] = []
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
            for fit in refits[-1].fits:
                along = (
                    np.array([here, there]) if there == inf else here + fit.along * (there - here)
                )
                stretches.append(WiredFit(fit._replace(along=along), wiring))
                seat = fit.last.seat if fit.last and wiring != "LEFT_ALONE" else seat
    return Profiles(_with_lone_wires(stretches, sizes), sizes, tuple(refits))


def _placings(
    strands: list[Strand], count: int, start: float, end: float
) -> list[tuple[float, WireOffsets]]:
    """The wires at each distance where one of them changes course."""
    turns, placed = _turning_points(tuple(strands), count)
    inner = slice(bisect(turns, start + 1e-3), bisect(turns, end - 1e-3))
    first, last = _placed_at(strands, count, np.array([start, end])) if turns else placed * 2
    return [(start, first), *zip(turns[inner], placed[inner], strict=True), (end, last)]


@lru_cache(maxsize=32)
def _turning_points(
    strands: tuple[Strand, ...], count: int
) -> tuple[list[float], list[WireOffsets]]:
    """Wires that never move have no turns, and one placing."""
    if not any(strand.steepest for strand in strands):
        return [], _placed_at(strands, count, np.zeros(1))
    turns = np.unique(np.concatenate([strand.distances for strand in strands]))
    return turns.tolist(), _placed_at(strands, count, turns)


def _placed_at(strands: Sequence[Strand], count: int, distances: Floats) -> list[WireOffsets]:
    wires: list[list[complex | None]] = [[None] * len(distances)] * count
    for strand in strands:
        wires[strand.wire] = strand.at(distances).round(PLACES).tolist()
    return list(zip(*wires, strict=True))


def _with_lone_wires(stretches: list[WiredFit], sizes: Sizes) -> tuple[WiredFit, ...]:
    """A wire that trims leave alone has a strip only if the ball was resting on it.

    The strip stays at the slant of the floor facet that it continues, so the ball meets no step.
    """
    leans: dict[int, complex] = {}  # From the lone wire to the ball's centre.
    for order, edge in ((range(len(stretches)), 0), (range(len(stretches))[::-1], -1)):
        for previous, index in pairwise(order):
            fit, wiring = stretches[index]
            beside = stretches[previous].fit
            if wiring != "LEFT_ALONE" or index in leans or not (fit.first and beside.first):
                continue
            if previous in leans:
                leans[index] = leans[previous]
            elif stretches[previous].wiring == "SOME" and fit.first.pair[0] in beside.first.pair:
                wire = fit.outline[edge, -1] - 1j * sizes.reach
                leans[index] = beside.outline[-1 - edge, -1] - wire

    for index, (fit, wiring) in enumerate(stretches):
        if wiring == "LEFT_ALONE":
            leaning = _leaning(fit, leans.get(index), sizes)
            stretches[index] = WiredFit(leaning, wiring)
    return tuple(stretches)


def _leaning(fit: Fit, lean: complex | None, sizes: Sizes) -> Fit:
    if lean is None or fit.first is None:
        return steady_fit(None)._replace(along=fit.along[[0, -1]])
    wires = fit.outline[:, -1:] - 1j * sizes.reach
    outline = wires + (fit.outline - wires) * lean / (1j * abs(lean))
    first, last = (
        replace(fit.first, seat=Seat(row[-1], fit.first.pair), points=tuple(row[:-1]))
        for row in outline[[0, -1]].tolist()
    )
    return Fit(fit.along, outline, first, last)


def _continues(fit: Fit, following: Fit) -> bool:
    return (
        fit.last is not None
        and following.first is not None
        and fit.last.joins == following.first.joins
        and following.along[0] - fit.along[-1] < SAME_PLACE / 2
        and np.abs(fit.outline[-1] - following.outline[0]).max() < WELD
    )


def _run(fits: list[Fit]) -> Run:
    assert fits[0].first
    distances = np.concatenate([fits[0].along[:1], *(fit.along[1:] for fit in fits)])
    outline = np.concatenate([fits[0].outline[:1], *(fit.outline[1:] for fit in fits)])
    still = (outline[1:] == outline[:-1]).all(axis=1)
    # Rows in the midst of an unchanging stretch, or on top of the next, add nothing.
    needed = ~(still[1:] & still[:-1]) & (np.diff(distances)[1:] > WELD)
    kept = np.concatenate([[True], needed, [True]])
    return Run(distances[kept], outline[kept].T, fits[0].first)
