"""Refits the section while wires move in straight lines, and finds where it changes kind."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ..mesh.arrays import shared_while_in_use
from ..numeric.vectors import Complexes, Floats
from ..problems import Level
from .seat import Seat, WireOffsets
from .section import Section, Sizes, section_of

# These three are in units that the fastest wire moves.
SEARCH_STEP = 4.0
LONGEST_ROW = 10.0
RESOLUTION = 5e-4
MAX_SEARCH_STEPS = 64

GRAZE = 0.01  # A cut this shallow is rounding.
DEEP_CUT = 0.1  # Of the ball's diameter.


class Fit(NamedTuple):
    """A stretch over which the section keeps its kind. With no seat, it has no sections."""

    along: Floats  # (m,): the section changes linearly between these.
    outline: Complexes  # (m, points + 1): the profile, then the ball's centre.
    first: Section | None
    last: Section | None
    cut: float = 0.0


def cut_level(cut: float, sizes: Sizes) -> Level | None:
    if cut > DEEP_CUT * 2 * sizes.ball_radius:
        return Level.ERROR
    return Level.WARNING if cut > GRAZE else None


def steady_fit(section: Section | None) -> Fit:
    return _fit([(0.0, section), (1.0, section)], np.inf, 1.0)


@dataclass(frozen=True, eq=False)
class Refit:
    fits: tuple[Fit, ...]  # They run from 0 to 1.


@shared_while_in_use
def refit(
    start: WireOffsets, end: WireOffsets, sizes: Sizes, before: Seat | None, tolerance: float
) -> Refit:
    """For a ball that arrives in the seat `before`."""
    moves = [
        None if a is None or b is None else (a, b - a) for a, b in zip(start, end, strict=True)
    ]
    travel = max((abs(move[1]) for move in moves if move), default=0.0)
    samples = [(0.0, section_of(start, sizes, before))]
    if not travel:
        return Refit((steady_fit(samples[0][1]),))

    def fit(along: float) -> Section | None:
        wires = tuple(move and move[0] + along * move[1] for move in moves)
        return section_of(end if along == 1 else wires, sizes, before)

    def kind(section: Section | None) -> Hashable:
        return section and (section.joins, cut_level(section.cut, sizes), section.rides_high)

    targets = [1.0]
    while targets:
        (here, section), there = samples[-1], targets[-1]
        before = section.seat if section else before
        halfway = (here + there) / 2
        moved = (there - here) * travel
        if moved <= max(SEARCH_STEP, travel / MAX_SEARCH_STEPS):
            middle, final = fit(halfway), fit(there)
            alike = kind(section) == kind(middle) == kind(final)
            if moved < RESOLUTION or (alike and _stray(section, middle, final) < tolerance / 2):
                samples.append((targets.pop(), final))
                continue
        targets.append(halfway)

    groups = [list(group) for _, group in groupby(samples, lambda sample: kind(sample[1]))]
    for group, following in pairwise(groups):
        group.append((following[0][0], group[-1][1]))  # Up to where the next begins.
    longest = LONGEST_ROW / travel
    return Refit(tuple(_fit(group, tolerance / 2, longest) for group in groups if len(group) > 1))


def _stray(first: Section | None, middle: Section | None, last: Section | None) -> float:
    if not (first and middle and last):
        return 0.0
    rows = zip(first.points, middle.points, last.points, strict=True)
    return max(abs((a + c) / 2 - b) for a, b, c in rows)


def _fit(samples: list[tuple[float, Section | None]], tolerance: float, longest: float) -> Fit:
    along = np.array([at for at, _ in samples])
    sections = [section for _, section in samples if section]
    if not sections:
        return Fit(along[[0, -1]], np.empty((2, 0), complex), None, None)
    outline = np.array([(*section.points, section.seat.centre) for section in sections])
    kept = _simplified(along, outline, tolerance, longest)
    return Fit(along[kept], outline[kept], sections[0], sections[-1], max(s.cut for s in sections))


def _simplified(along: Floats, outline: Complexes, tolerance: float, longest: float) -> list[int]:
    """The rows to keep, by halving until the rest lie close to the lines between them."""
    kept, pending = [0], [len(along) - 1]
    while pending:
        first, last = kept[-1], pending[-1]
        width = along[last] - along[first]
        if last - first > 1 and width > 0:
            shares = (along[first + 1 : last, None] - along[first]) / width
            lines = outline[first] + shares * (outline[last] - outline[first])
            strays = np.abs(outline[first + 1 : last] - lines).max(axis=1)
            if strays.max() > tolerance or width > longest:
                worst = (
                    strays.argmax() if strays.max() > tolerance else np.abs(shares - 0.5).argmin()
                )
                pending.append(first + 1 + int(worst))
                continue
        kept.append(pending.pop())
    return kept
