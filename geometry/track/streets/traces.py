"""A street's route as short straight steps, on which meetings are searched for."""

from collections.abc import Sequence

import numpy as np

from ...numeric.neighbours import near_pairs
from ...numeric.vectors import (
    Complexes,
    Floats,
    Ints,
    between,
    dot,
    norm,
    ragged_range,
    running_total,
)
from ...route.route import Route
from ..footprints import MOST_SAMPLES, Footprints
from .parts import DIGITS
from .section import LEVEL

SHALLOWEST = np.sin(np.radians(20))  # An end that points along a street does not land on it.
STEEPEST = np.cos(np.radians(30))  # Of slope and bank together, in a junction.
TOUCHING = 0.01
FREE = (False, False)  # Neither end of a route is on another street.
GRADE = 0.1  # How steeply the ground may rise between two routes that are level with each other.


def plan(vectors: Floats) -> Complexes:
    """Seen from above, as X + iY."""
    return vectors[..., 0] + 1j * vectors[..., 1]


def turn(a: Complexes, b: Complexes) -> Floats:
    """The cross product in plan: positive where `b` points to the left of `a`."""
    return (a.conjugate() * b).imag


def near_in_plan(these: Complexes, those: Complexes, reach: float) -> tuple[Ints, Ints]:
    """As `near_pairs`, in the order of `these`."""
    flat = [np.column_stack([each.real, each.imag, 0 * each.real]) for each in (these, those)]
    return near_pairs(flat[0], flat[1], reach)


def stations_within(route: Route, longest: float) -> Floats:
    """The route's nodes, and more between them so that no step is longer than this."""
    nodes = route.node_distances
    lengths = np.diff(nodes).round(DIGITS)
    parts = np.ceil(lengths / max(longest, route.length / MOST_SAMPLES)).astype(int)
    step, part = ragged_range(parts)
    return np.append(between(nodes, step + part / parts[step]), route.length)


class Trace:
    """Steps at most a quarter of the street's width long, each in a box as high as that."""

    def __init__(self, route: Route, half_width: float, meets: tuple[bool, bool] = FREE) -> None:
        """Where its start or end `meets` another street, it leaves room to turn a corner."""
        self.route, self.half_width = route, half_width
        self.stations = stations_within(route, half_width / 2)
        self.lengths = np.diff(self.stations)
        self.turns = np.abs(np.diff(route.turned(self.stations)[0]))
        self.swung = running_total(self.turns)  # At each station: radians so far, whichever way.
        self.middles = self.stations[:-1] + self.lengths / 2
        outline = half_width * np.array([(-1, -0.5), (1, 0.5)])
        half_lengths = (self.lengths + half_width * self.turns) / 2
        half_lengths[0] += half_width * meets[0]
        half_lengths[-1] += half_width * meets[1]
        self.boxes = Footprints.of(route.frames(self.middles), outline, half_lengths)
        self.is_upright = self.boxes.axes[:, 2, 2] > STEEPEST

    def bounds(self, reach: float) -> Floats:
        """Its boxes' bounds, for `near_chains`."""
        return self.boxes.bounds(reach)


def landings(
    traces: Sequence[Trace], owners: Ints, distances: Floats, points: Floats, outward: Floats
) -> tuple[Ints, Floats]:
    """Which ends lie beside a street's middle, and where their own line meets it.

    Each end is on the trace `owners` at `distances`. It may stop short by that street's half
    width, or overshoot by half of that.
    """
    boxes = Footprints.join([trace.boxes for trace in traces])
    street, _ = ragged_range(np.array([len(trace.middles) for trace in traces]))
    middles = np.concatenate([trace.middles for trace in traces])
    lengths = np.concatenate([trace.lengths for trace in traces])
    end, step = near_pairs(points, boxes.centres, 3 * float(norm(boxes.halves).max()))
    width, along = boxes.halves[step, 0], boxes.axes[step, 1]
    apart, sines = boxes.centres[step] - points[end], turn(plan(outward[end]), plan(along))
    is_across = np.abs(sines) > SHALLOWEST
    sines[~is_across] = 1
    # Solves point + ahead × outward = centre + aside × along, in plan.
    ahead, aside = (turn(plan(apart), plan(line)) / sines for line in (along, outward[end]))
    moves, short = apart + aside[:, None] * along, ahead * np.abs(sines)
    (found,) = (
        is_across
        & (np.abs(aside) < lengths[step] / 2 + TOUCHING)
        & (-width / 2 < short)
        & (short < width + TOUCHING)
        & (-ahead < np.array([trace.route.length for trace in traces])[owners[end]] / 3)
        & (np.abs(moves[:, 2] - ahead * outward[end, 2]) < LEVEL * width + GRADE * np.abs(ahead))
        & ((street[step] != owners[end]) | (np.abs(middles[step] - distances[end]) > 4 * width))
    ).nonzero()
    found = found[dot(moves, moves)[found].argsort(kind="stable")]
    landed, nearest = np.unique(end[found], return_index=True)
    return landed, points[landed] + moves[found[nearest]]
