"""Where a ball rests in a cross-section, whose -Z is down."""

from itertools import combinations
from math import sqrt
from typing import NamedTuple

WireOffsets = tuple[complex | None, ...]
"""Each wire's offset as X + iZ, or None where it is absent."""

ROUNDING = 1e-6  # Lengths or angles in a section that differ by less are equal.
MAX_LEDGE = 0.5  # A ball rolls up a step this high without noticing.


class Seat(NamedTuple):
    """Where the ball rests, and on which wires."""

    centre: complex
    pair: tuple[int, int]  # Left wire, right wire; a lone wire twice.
    overhead: frozenset[int] = frozenset()  # The wires above the ball's centre.


def find_seat(wires: WireOffsets, reach: float, before: Seat | None = None) -> Seat | None:
    """The ball's seat, if it has one. It keeps the pair that it had `before` while they hold it.

    `reach` is the ball's radius plus the wire's.
    """
    present = {index: wire for index, wire in enumerate(wires) if wire is not None}
    if len(present) == 1:
        ((index, wire),) = present.items()
        return Seat(wire + 1j * reach, (index, index))
    seat = _resting_on(wires, before.pair, reach) if before else None
    if not (seat and _clear(wires, seat, reach)):
        seat = _new_seat(wires, reach, before)
    if seat is None:
        return None
    overhead = (index for index, wire in present.items() if wire.imag > seat.centre.imag)
    return Seat(seat.centre, seat.pair, frozenset(overhead))


def _new_seat(wires: WireOffsets, reach: float, before: Seat | None) -> Seat | None:
    """The nearest seat that the ball can get down to, or with none `before`, the lowest."""
    seats = [seat for seat in _candidates(wires, reach) if _clear(wires, seat, reach)]
    seats.sort(key=lambda seat: _rank(wires, seat))
    if before is None:
        return next(iter(seats), None)
    reachable = [seat for seat in seats if seat.centre.imag < before.centre.imag + MAX_LEDGE]
    if reachable:
        return min(reachable, key=lambda seat: round(abs(seat.centre - before.centre), 4))
    # A ball that loses its floor does not get on top of its roof.
    return next((seat for seat in seats if not before.overhead.issuperset(seat.pair)), None)


def rides_high(wires: WireOffsets, seat: Seat, reach: float) -> bool:
    """Whether two wires below the seat would hold the ball, if only it fitted down to them."""
    underside = min(_offset(wires, index).imag for index in seat.pair) - ROUNDING
    lower = tuple(wire if wire is not None and wire.imag < underside else None for wire in wires)
    return lower.count(None) < len(lower) - 1 and any(
        not _clear(wires, other, reach) and abs(other.centre.real - seat.centre.real) < reach
        for other in _candidates(lower, reach)
    )


def _offset(wires: WireOffsets, index: int) -> complex:
    return wires[index] or 0j


def _candidates(wires: WireOffsets, reach: float) -> list[Seat]:
    present = (index for index, wire in enumerate(wires) if wire is not None)
    seats = (_resting_on(wires, pair, reach) for pair in combinations(present, 2))
    return [seat for seat in seats if seat]


def _resting_on(wires: WireOffsets, pair: tuple[int, int], reach: float) -> Seat | None:
    left, right = wires[pair[0]], wires[pair[1]]
    if left is None or right is None:
        return None
    if left.real > right.real:
        left, right, pair = right, left, (pair[1], pair[0])
    gap = abs(right - left)
    if not ROUNDING < gap < 2 * reach - ROUNDING:
        return None
    # The apex of a triangle on the two wires, whose other sides are both `reach`.
    centre = (left + right) / 2 + 1j * (right - left) * sqrt((reach / gap) ** 2 - 0.25)
    # Two wires can only push, so they hold up a ball that lies between them.
    between = left.real - ROUNDING <= centre.real <= right.real + ROUNDING
    return Seat(centre, pair) if between else None


def _clear(wires: WireOffsets, seat: Seat, reach: float) -> bool:
    """No wire cuts into the ball's lower half."""
    centre = seat.centre
    return not any(
        wire is not None and wire.imag < centre.imag and abs(wire - centre) < reach - ROUNDING
        for wire in wires
    )


def _rank(wires: WireOffsets, seat: Seat) -> tuple[float, ...]:
    """Lowest pair first, then the most central. It never depends on the wires' numbers."""
    left, right = (_offset(wires, index) for index in seat.pair)
    x = seat.centre.real
    return round(left.imag + right.imag, 4), round(abs(x), 4), round(x, 4), left.real
