"""Cubic segments as nodes a few degrees apart. A sharp corner is a fan of nodes on the spot."""

from typing import NamedTuple

import numpy as np

from .cubics import POWERS, Cubics
from .problems import RefusedError
from .upright import is_steep
from .vectors import (
    Bools,
    Floats,
    Ints,
    angle_between,
    between,
    cross,
    dot,
    norm,
    ragged_range,
    take,
    unit,
)

MAX_NODES = 300_000
USUAL_NODE_TURN = np.radians(5)
MAX_NODE_TURN = np.radians(9)
SMALLEST_CORNER = 1e-3  # Radians; less is rounding in the handles.
REFINEMENTS = 4  # What still turns too much after these is a cusp.
STEEP_SPACING = 12.0  # A steep route eases back to level, along its straights too.

_BOTH, _ALL = np.ones(2), np.ones(3)  # A product is quicker than a sum over so short an axis.


class Nodes(NamedTuple):
    points: Floats  # (n, 3)
    tangents: Floats  # (n, 3)
    tilts: Floats  # (n,)
    places: Floats  # (n,): how many segments along


def to_nodes(cubics: Cubics, closed: bool) -> Nodes:
    segments, along = _first_samples(cubics)
    coefficients = (POWERS @ cubics.control.transpose(1, 2, 0).reshape(4, -1)).reshape(4, 4, -1)
    for refinement in range(REFINEMENTS + 1):
        values, tangents = _evaluate(coefficients, segments, along)
        turns = angle_between(tangents[1:], tangents[:-1])
        inside = segments[1:] == segments[:-1]
        pieces = turns / MAX_NODE_TURN
        if refinement == 0 and np.count_nonzero(is_steep(tangents)):
            lengths = norm(np.diff(values[:, :3], axis=0))
            pieces = np.maximum(pieces, lengths / max(STEEP_SPACING, lengths.sum() / 20_000))
        pieces *= inside
        if pieces.max() <= 1 or refinement == REFINEMENTS:
            break
        indices = _subdivide(np.ceil(pieces).astype(int))
        segments, along = segments[indices.astype(int)], between(along, indices)

    places = segments + along
    # Each knot was sampled from both sides, and a smooth one needs only the second.
    if closed:
        turns = np.append(turns, angle_between(tangents[-1], tangents[0]))
        inside = np.append(inside, False)
    (kept,) = (inside | (turns > SMALLEST_CORNER)).nonzero()
    rows = np.concatenate([kept, (0 if closed else len(turns),)])
    values = take(values, rows)
    nodes = Nodes(values[:, :3], take(tangents, rows), values[:, 3], places[rows])
    nodes.places[-1] = places[-1]
    corners = turns[kept] > MAX_NODE_TURN
    return _fan_out(nodes, corners) if np.count_nonzero(corners) else nodes


def _first_samples(cubics: Cubics) -> tuple[Ints, Floats]:
    """A cubic turns no more than its control polygon does."""
    legs = cubics.control[:, 1:] - cubics.control[:, :-1]
    directions = unit(legs[:, :, :3])
    turns = (
        angle_between(directions[:, 1:], directions[:, :-1]) @ _BOTH + np.abs(legs[:, :, 3]) @ _ALL
    )
    counts = np.maximum(np.ceil(turns / USUAL_NODE_TURN - 1e-3), 4 - 3 * cubics.straight)
    _check_count(counts.sum())
    segments, steps = ragged_range(counts.astype(int) + 1)
    return segments, steps / counts[segments]


def _check_count(nodes: float) -> None:
    if nodes > MAX_NODES:
        raise RefusedError(
            f"The route bends or twists through {nodes:,.0f} steps of 5°, and the limit is "
            f"{MAX_NODES:,}. Use fewer knots, or less tilt."
        )


def _evaluate(coefficients: Floats, segments: Ints, along: Floats) -> tuple[Floats, Floats]:
    c0, c1, c2, c3 = coefficients.take(segments, axis=2)
    values = c0 + along * (c1 + along * (c2 + along * c3))
    # A hair aside, since the speed is zero at a handle of no length and at a cusp.
    along = along * (1 - 3e-9) + 1e-9
    return values.T, unit((c1[:3] + along * (2 * c2[:3] + 3 * along * c3[:3])).T)


def _subdivide(pieces: Ints) -> Floats:
    """Fractional indices that cut each interval into so many pieces."""
    pieces = np.append(np.maximum(pieces, 1), 1)
    _check_count(pieces.sum())
    intervals, steps = ragged_range(pieces)
    return intervals + steps / pieces[intervals].astype(float)


def _fan_out(nodes: Nodes, corners: Bools) -> Nodes:
    before, after = nodes.tangents[:-1][corners], nodes.tangents[1:][corners]
    headings = np.angle((after[:, 0] + 1j * after[:, 1]) * (before[:, 0] - 1j * before[:, 1]))
    turns = angle_between(before, after)
    # Turning by heading and slope keeps a sloping hairpin from swinging through the vertical.
    level = ~(is_steep(before) | is_steep(after))
    climbs = np.arcsin(after[:, 2].clip(-1, 1)) - np.arcsin(before[:, 2].clip(-1, 1))
    pieces = np.ones(len(corners), int)
    pieces[corners] = np.ceil(np.where(level, np.hypot(headings, climbs), turns) / USUAL_NODE_TURN)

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
