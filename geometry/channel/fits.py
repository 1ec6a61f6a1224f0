"""Fits the section again and again while wires move, and finds where it changes kind."""

from collections.abc import Hashable
from functools import cache
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

import numpy as np

from ..numeric.vectors import Complexes, Floats
from ..problems import Level
from .seat import Seat, WireOffsets
from .section import Section, Sizes, section_of

# These three are in units that the fastest wire moves.
SEARCH_STEP = 4.0
LONGEST_STEP = 10.0
RESOLUTION = 5e-4  # To which a change of kind is located.
MAX_SEARCH_STEPS = 64

GRAZE = 0.01  # A cut this shallow is rounding.
DEEP_CUT = 0.1  # Of the ball's diameter.

Wiring = Literal["SOME", "OFF", "TRIMMED", "LEFT_ALONE"]
"""A stretch has some wires, or all are switched off or trimmed, or trims leave one of several."""


class Placing(NamedTuple):
    """All that a section depends on, at one distance."""

    wires: WireOffsets
    clearance: float


class Fit(NamedTuple):
    """The sections over a stretch where they are of one kind: the same facets, joined alike."""

    distances: Floats  # (m,): the outline changes linearly between these.
    outline: Complexes  # (m, points + 1): the profile, then the ball's centre.
    first: Section | None  # Both are None where the ball has no seat.
    last: Section | None
    cut: float = 0.0  # The deepest that a wire cuts into the ball.
    wiring: Wiring = "SOME"

    @property
    def start(self) -> float:
        """The first distance."""
        return float(self.distances[0])

    @property
    def end(self) -> float:
        """The last distance."""
        return float(self.distances[-1])


def unseated_fit(start: float, end: float) -> Fit:
    """A stretch where the ball has no seat."""
    return Fit(np.array([start, end]), np.empty((2, 0), complex), None, None)


def cut_level(cut: float, sizes: Sizes) -> Level | None:
    """How serious it is that a wire cuts so far into the ball."""
    if cut > DEEP_CUT * 2 * sizes.ball_radius:
        return Level.ERROR
    return Level.WARNING if cut > GRAZE else None


def fits_between(
    start: Placing, end: Placing, sizes: Sizes, before: Seat | None, tolerance: float
) -> tuple[Fit, ...]:
    """Fits from distance 0 to 1, for wires that move straight and a ball that arrives `before`."""
    moves = [
        None if a is None or b is None else (a, b - a)
        for a, b in zip(start.wires, end.wires, strict=True)
    ]
    widening = end.clearance - start.clearance
    travel = max([abs(widening), *(abs(move[1]) for move in moves if move)])

    @cache  # Halving a step comes back to its end.
    def section_at(share: float, before: Seat | None) -> Section | None:
        wires = tuple(move and move[0] + share * move[1] for move in moves)
        clearance = start.clearance + share * widening
        return section_of(end.wires if share == 1 else wires, sizes, before, clearance)

    def kind(section: Section | None) -> Hashable:
        return section and (section.structure, cut_level(section.cut, sizes), section.rides_high)

    samples = [(0.0, section_at(0.0, before))]
    if not travel:
        return (_fit([*samples, (1.0, samples[0][1])], tolerance, 1.0),)
    # Each step is halved until it is short, of one kind, and close to linear.
    targets = [1.0]
    while targets:
        (here, section), there = samples[-1], targets[-1]
        before = section.seat if section else before
        halfway, moved = (here + there) / 2, (there - here) * travel
        if moved <= max(SEARCH_STEP, travel / MAX_SEARCH_STEPS):
            middle, final = section_at(halfway, before), section_at(there, before)
            alike = kind(section) == kind(middle) == kind(final)
            if moved < RESOLUTION or (alike and _stray(section, middle, final) < tolerance / 2):
                samples.append((targets.pop(), final))
                continue
        targets.append(halfway)

    groups = [list(group) for _, group in groupby(samples, lambda sample: kind(sample[1]))]
    for group, following in pairwise(groups):
        group.append((following[0][0], group[-1][1]))  # Up to where the next begins.
    longest = LONGEST_STEP / travel
    return tuple(_fit(group, tolerance / 2, longest) for group in groups if len(group) > 1)


def _stray(first: Section | None, middle: Section | None, last: Section | None) -> float:
    """How far the middle profile lies from the mean of the other two."""
    if not (first and middle and last):
        return 0.0
    points = zip(first.points, middle.points, last.points, strict=True)
    return max(abs((a + c) / 2 - b) for a, b, c in points)


def _fit(samples: list[tuple[float, Section | None]], tolerance: float, longest: float) -> Fit:
    along = np.array([at for at, _ in samples])
    sections = [section for _, section in samples if section]
    if not sections:
        return unseated_fit(along[0], along[-1])
    outline = np.array([(*section.points, section.seat.centre) for section in sections])
    kept = _simplified(along, outline, tolerance, longest)
    return Fit(along[kept], outline[kept], sections[0], sections[-1], max(s.cut for s in sections))


def _simplified(along: Floats, outline: Complexes, tolerance: float, longest: float) -> list[int]:
    """The samples to keep, by Douglas and Peucker's method, with no step over `longest`."""
    kept, pending = [0], [len(along) - 1]
    while pending:
        first, last = kept[-1], pending[-1]
        width = along[last] - along[first]
        if last - first > 1 and width > 0:
            shares = (along[first + 1 : last, None] - along[first]) / width
            lines = outline[first] + shares * (outline[last] - outline[first])
            strays = np.abs(outline[first + 1 : last] - lines).max(axis=1)
            if strays.max() > tolerance or width > longest:
                middle = np.abs(shares - 0.5).argmin()
                split = strays.argmax() if strays.max() > tolerance else middle
                pending.append(first + 1 + int(split))
                continue
        kept.append(pending.pop())
    return kept
