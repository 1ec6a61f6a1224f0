"""Cubic segments as nodes a few degrees apart. A sharp corner is a fan of nodes on the spot."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .cubics import POWERS, Cubics, combined
from .problems import RefusedError
from .upright import is_steep
from .vectors import (
    TINY,
    Bools,
    Floats,
    Ints,
    angle_between,
    between,
    columns,
    cross,
    dot,
    greatest,
    norm,
    ragged_range,
    take,
    unit,
)

MAX_NODES = 300_000
USUAL_NODE_TURN = np.radians(5)
MAX_NODE_TURN = np.radians(9)
SMALLEST_CORNER = 1e-3  # Radians; less is rounding in the handles.
ROUNDING = 1e-6
REFINEMENTS = 4  # What still turns too much after these is a cusp.
STEEP_SPACING = 12.0  # A steep route eases back to level, along its straights too.

_START_AND_LEGS = np.array([[1, 0, 0, 0], [-1, 1, 0, 0], [0, -1, 1, 0], [0, 0, -1, 1]], float)
# From 1, t, t² and t³ to the weights of those four: in a point, and in the way ahead.
_POINT_WEIGHTS = (POWERS @ np.linalg.inv(_START_AND_LEGS)).round().T
_RATE_WEIGHTS = _POINT_WEIGHTS[1:, 1:] * (1, 2, 3)
_HAIR = 1e-9
_FEWEST = np.array([4.0, 1.0])  # Steps in a curved segment, and in a straight one.


class Nodes(NamedTuple):
    points: Floats  # (n, 3)
    tangents: Floats  # (n, 3)
    tilts: Floats  # (n,)
    places: Floats  # (n,): how many segments along


class _Samples:
    """Parameters in a chain of cubics. Each knot is sampled from both sides."""

    def __init__(self, segments: Ints, along: Floats) -> None:
        self.segments, self.along, self.places = segments, along, segments + along
        self.inside: Bools = segments[1:] == segments[:-1]
        # A hair aside, since the speed is zero at a handle of no length and at a cusp.
        aside, ones = along * (1 - 3 * _HAIR) + _HAIR, np.ones(len(along))
        squares = along * along
        self._in_point = _POINT_WEIGHTS @ np.array([ones, along, squares, squares * along])
        self._in_rate = _RATE_WEIGHTS @ np.array([ones, aside, aside * aside])

    def evaluate(self, legs: Floats) -> Floats:
        """(8, n): X, Y, Z and tilt, the unit tangent, and the place."""
        values, terms = np.empty((8, len(self.along))), columns(legs, self.segments)
        np.einsum("kn,kin->in", self._in_point, terms, out=values[:4])
        tangents = np.einsum("kn,kin->in", self._in_rate, terms[1:, :3], out=values[4:7])
        tangents /= norm(tangents.T) + TINY
        values[7] = self.places
        return values

    def subdivided(self, pieces: Floats) -> "_Samples":
        indices = _subdivide(np.ceil(pieces).astype(int))
        return _Samples(self.segments[indices.astype(int)], between(self.along, indices))


def to_nodes(cubics: Cubics, closed: bool) -> Nodes:
    legs = combined(_START_AND_LEGS, cubics.control)
    samples = _even_samples(_first_counts(legs[1:], cubics.straight).tobytes())
    for refinement in range(REFINEMENTS + 1):
        values = samples.evaluate(legs)
        tangents = values[4:7].T
        turns = angle_between(tangents[1:], tangents[:-1])
        pieces = turns / MAX_NODE_TURN
        if refinement == 0 and np.count_nonzero(is_steep(tangents)):
            lengths = norm(np.diff(values[:3]).T)
            pieces = np.maximum(pieces, lengths / max(STEEP_SPACING, lengths.sum() / 20_000))
        pieces *= samples.inside
        if greatest(pieces) <= 1 or refinement == REFINEMENTS:
            break
        samples = samples.subdivided(pieces)

    # A smooth knot needs only its second sample.
    inside = samples.inside
    if closed:
        turns = np.append(turns, angle_between(tangents[-1], tangents[0]))
        inside = np.append(inside, False)
    (kept,) = (inside | (turns > SMALLEST_CORNER)).nonzero()
    values = columns(values, np.concatenate([kept, (0 if closed else len(turns),)]))
    values[7, -1] = samples.places[-1]
    nodes = Nodes(values[:3].T, values[4:7].T, values[3], values[7])
    if greatest(turns) > MAX_NODE_TURN:
        return _fan_out(nodes, turns[kept] > MAX_NODE_TURN)
    return nodes


def _first_counts(legs: Floats, straight: Bools) -> Floats:
    """A cubic turns no more than its control polygon does."""
    directions = unit(legs[:, :3].swapaxes(1, 2))
    bends, twists = angle_between(directions[1:], directions[:-1]), np.abs(legs[:, 3])
    turns = np.add.reduce(np.concatenate([bends, twists]))
    return np.maximum(np.ceil(turns / USUAL_NODE_TURN - 1e-3), _FEWEST.take(straight))


@lru_cache(maxsize=4)
def _even_samples(count_bytes: bytes) -> _Samples:
    """A drag leaves these counts as they are until a bend has changed by a whole step."""
    counts = np.frombuffer(count_bytes)
    _check_count(counts.sum())
    segments, steps = ragged_range(counts.astype(int) + 1)
    return _Samples(segments, steps / counts[segments])


def _check_count(nodes: float) -> None:
    if nodes > MAX_NODES:
        raise RefusedError(
            f"The route bends or twists through {nodes:,.0f} steps of 5°, and the limit is "
            f"{MAX_NODES:,}. Use fewer knots, or less tilt."
        )


def _subdivide(pieces: Ints) -> Floats:
    """Fractional indices that cut each interval into so many pieces."""
    pieces = np.append(np.maximum(pieces, 1), 1)
    _check_count(pieces.sum())
    intervals, steps = ragged_range(pieces)
    return intervals + steps / pieces[intervals].astype(float)


def _fan_out(nodes: Nodes, corners: Bools) -> Nodes:
    before, after = nodes.tangents[:-1][corners], nodes.tangents[1:][corners]
    headings = np.angle((after[:, 0] + 1j * after[:, 1]) * (before[:, 0] - 1j * before[:, 1]))
    headings[np.abs(headings) > np.pi - ROUNDING] = np.pi  # A route that reverses turns left.
    turns = angle_between(before, after)
    # Turning by heading and slope keeps a sloping hairpin from swinging through the vertical.
    level = ~(is_steep(before) | is_steep(after))
    climbs = np.arcsin(after[:, 2].clip(-1, 1)) - np.arcsin(before[:, 2].clip(-1, 1))
    pieces = np.ones(len(corners), int)
    swings = np.where(level, np.hypot(headings, climbs), turns)
    pieces[corners] = np.ceil(swings / USUAL_NODE_TURN - ROUNDING)

    indices = _subdivide(pieces)
    sources = indices.astype(int)
    tangents = take(nodes.tangents, sources)
    added = indices > sources
    share = (indices - sources)[added]
    corner = (corners.cumsum() - 1)[sources[added]]
    start = before[corner]

    slope = np.arcsin(start[:, 2].clip(-1, 1)) + share * climbs[corner]
    plan = np.cos(slope) * np.exp(
        1j * (np.arctan2(start[:, 1], start[:, 0]) + share * headings[corner])
    )
    by_heading = np.column_stack([plan.real, plan.imag, np.sin(slope)])
    toward = after - before * dot(before, after)[:, None]
    reverses = norm(toward) < 1e-6
    toward[reverses] = cross(before[reverses], np.array([1.0, 0, 0]))
    swing = (share * turns[corner])[:, None]
    by_swing = start * np.cos(swing) + unit(toward)[corner] * np.sin(swing)
    tangents[added] = np.where(level[corner, None], by_heading, by_swing)
    points = take(nodes.points, sources)
    return Nodes(points, tangents, between(nodes.tilts, indices), between(nodes.places, indices))
