"""The ball's path in ticks. A tick is several steps, which its motion takes in one go."""

from math import tau
from typing import NamedTuple

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import Complexes, Floats, Ints, running_total
from .contacts import WIDEST_PAIR, Contacts, inertia
from .friction import WirePair, wire_pairs
from .lane import LONE_CONTACT
from .path import BallPath
from .play import Play

TICK_TURN = 0.3  # Radians. Ticks a tenth as long change an exit speed by a few percent at most.
TICK_STEPS = 16
SEAT_WEIGHT = 5  # A change of seat counts as this much more turn, as a sudden one would cost speed.
WARPS_PER_DIAMETER = 1.8  # Fitted to the worst rides on twisted rails in Rapier.
MOST_ELASTICITY = 0.9


class Tick(NamedTuple):
    """What the ball meets in one tick, in plain numbers. A drag is a share of its speed."""

    length: float
    work: float  # Gravity's.
    rolled: float  # What that adds to a rolling ball's speed squared.
    gravity: complex
    bend: complex  # Radians, pointing outward.
    twist: complex  # Turns a direction from the last section's axes to this one's.
    warp_drag: float
    rattle_drag: float
    rattle_work: float
    from_first: complex  # Turns a force so that its phase counts from the first wire.
    borders: list[float]  # Between the gaps, counted likewise.
    pairs: list[WirePair]  # For each gap: what a ball pressed into it rolls on.
    kink_drags: list[float]  # For each gap.


def tick_ends(contacts: Contacts) -> Ints:
    """The stations between ticks, with the first and the last."""
    path = contacts.path
    reseating = np.abs(np.diff(np.exp(1j * contacts.angles[-2:]))).max(axis=0)
    turns = path.turns + np.abs(path.twists) + SEAT_WEIGHT * reseating
    numbers = running_total(np.maximum(turns / TICK_TURN, 1 / TICK_STEPS)).astype(int)
    return np.concatenate([[0], np.diff(numbers[:-1]).nonzero()[0] + 1, [len(turns)]])


def ticks_of(contacts: Contacts, play: Play, ends: Ints) -> list[Tick]:
    """The ticks between these stations. Each has the wires of its last one."""
    path, starts, stops = contacts.path, ends[:-1], ends[1:]
    forces = np.array([path.gravity, path.centrifugal])
    per_step = (forces[:, 1:] + forces[:, :-1]) / 2 * path.lengths
    gravity, bends = np.add.reduceat(per_step, starts, axis=1)
    knocks = _squared_kinks(path), _squared_warps(path), play.drags, play.climbs
    per_step = np.array([path.lengths, path.twists, *knocks])
    lengths, twists, kinks, warps, rattles, climbs = np.add.reduceat(per_step, starts, axis=1)
    work, angles = np.diff(path.work[ends]), contacts.angles[:, stops]

    # A ball pressed toward an opening stays on the nearer pair, or the floor, until it has left.
    widths, is_pair = np.diff(angles, axis=0), contacts.is_pair[:, stops]
    halves = widths * contacts.is_open[:, stops] / 2
    borders = angles[1:-1] + halves[1:] * is_pair[:-1] - halves[:-1] * is_pair[1:]
    first = np.where(is_pair, angles[:-1], angles[-2])
    apart = np.where(is_pair, widths, widths[-1])
    middles, apart = first + apart / 2, apart.clip(LONE_CONTACT, WIDEST_PAIR)
    warps *= contacts.has_wall[stops]  # A knock costs speed where a wall knocks the ball back.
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
            warps.tolist(),
            rattles.tolist(),
            climbs.tolist(),
            np.exp(1j * (tau / 4 - angles[0])).tolist(),
            (borders - angles[0]).T.tolist(),
            [pairs[tick :: len(stops)] for tick in range(len(stops))],
            (kinks * _kink_costs(bends, middles, apart, path.conditions.elasticity)).T.tolist(),
        )
    )


def _squared_kinks(path: BallPath) -> Floats:
    """For each step. The collider bends only at its rows, so it has turn / d kinks of d radians."""
    rows = path.lane.rows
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


def _squared_warps(path: BallPath) -> Floats:
    """For each step. Some engines knock the ball at a twisted facet's edges, and some do not.

    It rebounds from wall to wall, with impulses that add up to (1 + e) / (1 - e) of the knock's.
    """
    e = min(path.conditions.elasticity, MOST_ELASTICITY)
    return WARPS_PER_DIAMETER * path.lengths / path.diameter * path.warps**2 * (1 + e) / (1 - e)
