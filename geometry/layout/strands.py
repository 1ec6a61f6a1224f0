"""Layouts as strands: each unbroken length of wire, with its offset at every distance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import inf

import numpy as np

from ..cache import Cache
from ..numeric.tolerances import SAME_PLACE
from ..numeric.vectors import Complexes, Floats
from ..spec import Layout, Wire
from .transitions import transition


@dataclass(frozen=True, eq=False)
class Strand:
    """One wire for as long as its layouts keep it unbroken."""

    wire: int  # Index into a layout's wires.
    start: float
    end: float  # Infinite after the last layout.
    distances: Floats  # The offset is linear between these, and holds beyond them.
    offsets: Complexes

    @cached_property
    def reach(self) -> float:
        """The furthest that the wire lies from the route."""
        return float(np.abs(self.offsets).max())

    @cached_property
    def steepest(self) -> float:
        """The most that the wire moves across the section for a unit of route."""
        return float((np.abs(np.diff(self.offsets)) / np.diff(self.distances)).max(initial=0))

    def at(self, distances: Floats) -> Complexes:
        """The offset at each distance."""
        if len(self.offsets) == 1:
            return self.offsets.repeat(len(distances))
        return np.interp(distances, self.distances, self.offsets)


def offsets_of(strands: Sequence[Strand], distances: Floats) -> Complexes:
    """Offsets (strands, n), or (strands, 1) if none of them moves."""
    if any(len(strand.offsets) > 1 for strand in strands):
        return np.array([strand.at(distances) for strand in strands])
    return np.array([strand.offsets for strand in strands])


def strands_of(
    layouts: tuple[Layout, ...],
    distances: tuple[float, ...],
    horizon: float,
    diameter: float,
    cache: Cache,
) -> tuple[Strand, ...]:
    """The strands of layouts in order of distance. One that reaches the `horizon` ends there."""
    strands = []
    for index in range(len(layouts[0].wires)):
        wires = [layout.wires[index] for layout in layouts]
        chain: list[tuple[float, Wire]] = []
        for number, (distance, wire) in enumerate(zip(distances, wires, strict=True)):
            if not wire.active:
                continue
            if chain and distance - chain[0][0] < SAME_PLACE:
                chain.clear()  # Nothing comes before this jump, so the wire starts after it.
            chain.append((distance, wire))
            is_last = number == len(wires) - 1
            if is_last or not (wire.continuous and wires[number + 1].active):
                end = inf if is_last else distances[number + 1]
                strands.append(_strand(index, chain, end, min(end, horizon), diameter, cache))
                chain = []
    return tuple(strands)


def _strand(
    index: int,
    chain: list[tuple[float, Wire]],
    end: float,
    horizon: float,
    diameter: float,
    cache: Cache,
) -> Strand:
    """From a `chain` of the wire's settings at each layout's distance."""
    start = chain[0][0]
    moves = []
    for (here, wire), (there, target) in pairwise(chain):
        shift = complex(*target.offset) - complex(*wire.offset)
        if abs(shift) < 1e-6 or here >= horizon:
            continue
        first, last = (here + (there - here) * t for t in sorted((wire.move_start, wire.move_end)))
        free_ends = (first - start < SAME_PLACE, abs(horizon - last) < SAME_PLACE)
        along, progress = cache.get(
            transition, round(last - first, 6), abs(shift), wire.easing, diameter, free_ends
        )
        moves.append((first + along, progress * shift))

    # Rounded corners can overlap, so the moves are summed.
    distances = np.unique(np.concatenate([(start,), *(along for along, _ in moves)]).round(6))
    changes = np.zeros(len(distances), complex)
    changes[0] = complex(*chain[0][1].offset)
    for along, shifts in moves:
        low, high = distances.searchsorted((along[0] - 1e-6, along[-1] + 1e-6))
        made = np.interp(distances[low:high], along, shifts)
        made[0], made[-1] = 0, shifts[-1]  # Exactly, though the distances were rounded.
        changes[low + 1 : high] += made[1:] - made[:-1]
    return Strand(index, start, end, distances, changes.cumsum())
