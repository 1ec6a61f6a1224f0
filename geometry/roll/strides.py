"""The ball's path in strides of several samples, as plain numbers that a loop is quick to read."""

from typing import NamedTuple

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import Complexes, Floats, Ints, running_total
from .friction import Seat, seat_columns
from .grip import LONE_WIRE, WIDEST_PAIR, Grip, inertia
from .path import BallPath

STRIDE_TURN = 0.3  # Radians. Strides a tenth as long change an exit speed by a few percent at most.
STRIDE_STEPS = 16
SEAT_WEIGHT = 5  # A change of seat counts as this much more turn, as a sudden one would cost speed.

Pair = tuple[complex, complex, float, Seat]
"""Each contact's rolling axis, the share of its speed that facets take from the ball, its seat."""


class Stride(NamedTuple):
    length: float
    gain: float  # Twice gravity's work, for each kilogram.
    rolled: float  # What that adds to a rolling ball's speed squared.
    gravity: complex
    bend: complex  # Radians, pointing outward.
    twist: complex  # Turns a direction from the last section's axes to this one's.
    from_first: complex  # Turns a force so that its angle counts from the first wire.
    bounds: list[float]  # The other wires' angles.
    pairs: tuple[Pair, ...]  # One for each gap.


def stride_ends(grip: Grip) -> Ints:
    """Samples, from the first to the last."""
    path = grip.path
    reseating = np.abs(np.diff(np.exp(1j * grip.angles[-2:]))).max(axis=0)
    turns = path.turns + np.abs(path.twists) + SEAT_WEIGHT * reseating
    marks = running_total(np.maximum(turns / STRIDE_TURN, 1 / STRIDE_STEPS)).astype(int)
    return np.concatenate([[0], np.diff(marks[:-1]).nonzero()[0] + 1, [len(turns)]])


def strides_of(grip: Grip, ends: Ints) -> list[Stride]:
    path, starts, stops = grip.path, ends[:-1], ends[1:]
    forces = np.array([path.gravity, path.outward])
    gravity, bends = np.add.reduceat(
        (forces[:, 1:] + forces[:, :-1]) / 2 * path.lengths, starts, axis=1
    )
    lengths, twists, kinks = np.add.reduceat(
        [path.lengths, path.twists, _squared_kinks(path)], starts, axis=1
    )
    gains, angles = np.diff(path.gained[ends]), grip.angles[:, stops]
    columns = (
        lengths,
        gains,
        gains / grip.floor_inertia[stops],
        gravity / lengths,
        bends,
        np.exp(-1j * twists),
        1j * np.exp(-1j * angles[0]),
        (angles[1:-1] - angles[0]).T,
    )
    pairs = _pairs(grip, stops, bends, kinks)
    return list(map(Stride, *(column.tolist() for column in columns), pairs))


def _squared_kinks(path: BallPath) -> Floats:
    """For each step. The collider bends only at its rows, so it has turn / d kinks of d radians."""
    kinks = np.diff(np.interp(path.rows, path.distances, running_total(path.turns)))
    middles = (path.distances[:-1] + path.distances[1:]) / 2
    return path.turns * kinks.take(path.rows.searchsorted(middles) - 1, mode="clip")


def _pairs(grip: Grip, stops: Ints, bends: Complexes, kinks: Floats) -> list[tuple[Pair, ...]]:
    """A ball pressed toward an opening is taken to stay on the floor, until it has left."""
    conditions, angles = grip.path.conditions, grip.angles[:, stops]
    is_pair = ~grip.is_open[:, stops] & (angles[1:] > angles[:-1])
    first = np.where(is_pair, angles[:-1], angles[-2])
    second = np.where(is_pair, angles[1:], angles[-1])
    apart = (second - first).clip(LONE_WIRE, 2 * WIDEST_PAIR)

    # At a kink, d times the ball's speed is suddenly square to its way. What goes into its seat is
    # a bounce. What goes across the seat rattles away, and takes as great a share of the spin.
    across = (bends / (np.abs(bends) + TINY) * np.exp(-0.5j * (first + second))).real ** 2
    bounce = max(1 - conditions.elasticity**2, 0)
    drags = kinks * (across * inertia(apart) + (1 - across) * bounce) / 2

    one, other = np.exp(1j * first), np.exp(1j * second)
    seats = seat_columns(one, other, apart, conditions.friction * grip.seated[stops])
    ones, others, losses, *rest = (each.ravel().tolist() for each in (one, other, drags, *seats))
    pairs = list(zip(ones, others, losses, zip(*rest, strict=True), strict=True))
    return [tuple(pairs[stride :: len(stops)]) for stride in range(len(stops))]
