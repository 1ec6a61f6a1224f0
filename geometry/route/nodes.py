"""Cubic segments as nodes a few degrees apart. A sharp corner is a fan of nodes on the spot."""

from typing import NamedTuple

import numpy as np

from ..numeric.upright import is_steep
from ..numeric.vectors import (
    X_AXIS,
    Bools,
    Floats,
    angle_between,
    between,
    columns,
    cross,
    dot,
    norm,
    take,
    unit,
)
from .cubics import Cubics
from .parameters import USUAL_NODE_TURN, first_samples, legs_of, subdivide

MAX_NODE_TURN = np.radians(9)
SMALLEST_CORNER = 1e-3  # Radians; less is rounding in the handles.
ROUNDING = 1e-6  # So that the last bit decides nothing at a right angle or a reversal.
REFINEMENTS = 4  # What still turns too much after these is a cusp.
STEEP_SPACING = 12.0  # A steep route eases back to level, along its straights too.


class Nodes(NamedTuple):
    points: Floats  # (n, 3)
    tangents: Floats  # (n, 3)
    tilts: Floats  # (n,)
    places: Floats  # (n,): how many segments along


def to_nodes(cubics: Cubics, closed: bool) -> Nodes:
    legs = legs_of(cubics)
    samples = first_samples(legs, cubics.straight)
    for refinement in range(REFINEMENTS + 1):
        values = samples.evaluate(legs)
        tangents = values[4:7].T
        turns = angle_between(tangents[1:], tangents[:-1])
        pieces = turns / MAX_NODE_TURN
        if refinement == 0 and np.count_nonzero(is_steep(tangents)):
            lengths = norm(np.diff(values[:3]).T)
            pieces = np.maximum(pieces, lengths / max(STEEP_SPACING, lengths.sum() / 20_000))
        pieces *= samples.inside
        if np.max(pieces) <= 1 or refinement == REFINEMENTS:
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
    if np.max(turns) > MAX_NODE_TURN:
        return _fan_out(nodes, turns[kept] > MAX_NODE_TURN)
    return nodes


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

    indices = subdivide(pieces)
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
    toward[reverses] = cross(before[reverses], X_AXIS)
    swing = (share * turns[corner])[:, None]
    by_swing = start * np.cos(swing) + unit(toward)[corner] * np.sin(swing)
    tangents[added] = np.where(level[corner, None], by_heading, by_swing)
    points = take(nodes.points, sources)
    return Nodes(points, tangents, between(nodes.tilts, indices), between(nodes.places, indices))
