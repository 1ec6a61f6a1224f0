"""The ball's path in ticks. A tick is several steps, which its motion takes in one go."""

from math import tau
from typing import NamedTuple

import numpy as np

from ..channel.stations import row_distances
from ..numeric.tolerances import TINY
from ..numeric.vectors import Complexes, Floats, Ints, running_total
from .contacts import LONE_WIRE, WIDEST_PAIR, Contacts, inertia
from .friction import WirePair, wire_pairs
from .path import BallPath

TICK_TURN = 0.3  # Radians. Ticks a tenth as long change an exit speed by a few percent at most.
TICK_STEPS = 16
SEAT_WEIGHT = 5  # A change of seat counts as this much more turn, as a sudden one would cost speed.
CREASES_PER_DIAMETER = 4.0  # Fitted to the worst rides on twisted rails in Rapier.
RATTLE = 0.08  # Ball diameters: the play between two guards.


class Tick(NamedTuple):
    """What the ball meets in one tick, in plain numbers. A drag is a share of its speed."""

    length: float
    work: float  # Gravity's.
    rolled: float  # What that adds to a rolling ball's speed squared.
    gravity: complex
    bend: complex  # Radians, pointing outward.
    twist: complex  # Turns a direction from the last section's axes to this one's.
    crease_drag: float
    from_first: complex  # Turns a force so that its phase counts from the first wire.
    wire_angles: list[float]  # The other wires', counted likewise.
    pairs: list[WirePair]  # For each gap: what a ball pressed into it rolls on.
    kink_drags: list[float]  # For each gap.


def tick_ends(contacts: Contacts) -> Ints:
    """The stations between ticks, with the first and the last."""
    path = contacts.path
    reseating = np.abs(np.diff(np.exp(1j * contacts.angles[-2:]))).max(axis=0)
    turns = path.turns + np.abs(path.twists) + SEAT_WEIGHT * reseating
    numbers = running_total(np.maximum(turns / TICK_TURN, 1 / TICK_STEPS)).astype(int)
    return np.concatenate([[0], np.diff(numbers[:-1]).nonzero()[0] + 1, [len(turns)]])


def ticks_of(contacts: Contacts, ends: Ints) -> list[Tick]:
    """The ticks between these stations. Each has the wires of its last one."""
    path, starts, stops = contacts.path, ends[:-1], ends[1:]
    forces = np.array([path.gravity, path.centrifugal])
    per_step = (forces[:, 1:] + forces[:, :-1]) / 2 * path.lengths
    gravity, bends = np.add.reduceat(per_step, starts, axis=1)
    knocks = _squared_creases(path) + _rattles(path)
    per_step = np.array([path.lengths, path.twists, _squared_kinks(path), knocks])
    lengths, twists, kinks, creases = np.add.reduceat(per_step, starts, axis=1)
    work, angles = np.diff(path.work[ends]), contacts.angles[:, stops]

    # A ball pressed toward an opening is taken to stay on the floor, until it has left.
    widths, is_pair = np.diff(angles, axis=0), contacts.is_pair[:, stops]
    first = np.where(is_pair, angles[:-1], angles[-2])
    apart = np.where(is_pair, widths, widths[-1])
    middles, apart = first + apart / 2, apart.clip(LONE_WIRE, WIDEST_PAIR)
    creases *= contacts.has_wall[stops]  # A knock costs speed where a wall knocks the ball back.
    coefficients = np.tile(path.conditions.friction * contacts.is_seated[stops], len(apart))
    pairs = wire_pairs((middles - apart / 2).ravel(), apart.ravel(), coefficients)

    return list(
        map(
            Tick,
            lengths.tolist(),
            work.tolist(),
            (2 * work / contacts.floor_inertia[stops]).tolist(),
            (gravity / lengths).tolist(),
            bends.tolist(),
            np.exp(-1j * twists).tolist(),
            ((1 - np.exp(-2 * creases)) / 2).tolist(),  # So that it cannot take all the speed.
            np.exp(1j * (tau / 4 - angles[0])).tolist(),
            (angles[1:-1] - angles[0]).T.tolist(),
            [pairs[tick :: len(stops)] for tick in range(len(stops))],
            (kinks * _kink_costs(bends, middles, apart, path.conditions.elasticity)).T.tolist(),
        )
    )


def _squared_kinks(path: BallPath) -> Floats:
    """For each step. The collider bends only at its rows, so it has turn / d kinks of d radians."""
    channel = path.channel
    rows = row_distances(channel.bundle.route, channel.profiles, channel.tolerance)
    kinks = np.diff(np.interp(rows, path.distances, running_total(path.turns)))
    middles = (path.distances[:-1] + path.distances[1:]) / 2
    return path.turns * kinks.take(rows.searchsorted(middles) - 1, mode="clip")


def _kink_costs(bends: Complexes, middles: Floats, apart: Floats, elasticity: float) -> Floats:
    """A kink of d radians takes d² times this from the speed, on a pair at the angle `middles`.

    It leaves d² of the ball's energy square to its way. What goes into its seat is a bounce. What
    goes across the seat rattles away, and takes as great a share of the spin.
    """
    across = (bends / (np.abs(bends) + TINY) * np.exp(-1j * middles)).real ** 2
    return (across * inertia(apart) + (1 - across) * max(1 - elasticity**2, 0)) / 2


def _squared_creases(path: BallPath) -> Floats:
    """For each step. A twisted facet is folded along each diagonal, by its width × the twist rate.

    A facet is about as wide as the ball. Some engines knock the ball at each fold, and some do not.
    """
    diameters = path.lengths / path.diameter
    return CREASES_PER_DIAMETER * diameters * (path.twists / diameters) ** 2


def _rattles(path: BallPath) -> Floats:
    """For each step. Where the bend changes, a ball crosses the play between guards, and hits one.

    Crossing a play s in a bend of curvature k gives it the share 2·s·k of its energy sideways.
    """
    if not path.channel.bundle.spec.guard_height:
        return np.zeros(len(path.lengths))
    return RATTLE * path.diameter * np.abs(np.diff(path.centrifugal.real))
