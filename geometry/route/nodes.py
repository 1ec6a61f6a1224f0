"""Cubic segments as nodes a few degrees apart. A sharp corner is a fan of nodes on the spot."""

from typing import NamedTuple

import numpy as np

from ..numeric.upright import is_steep
from ..numeric.vectors import (
    X_AXIS,
    Bools,
    Complexes,
    Floats,
    angle_between,
    between,
    cross,
    dot,
    norm,
    take,
    unit,
)
from .cubics import Cubics
from .parameters import USUAL_NODE_TURN, Samples, first_samples, legs_of, subdivide

MAX_NODE_TURN = np.radians(9)
SMALLEST_CORNER = 1e-3  # Radians; less is rounding in the handles.
ROUNDING = 1e-6  # So that the last bit decides nothing at a right angle or a reversal.
REFINEMENTS = 4  # What still turns too much after these is a cusp.
STEEP_SPACING = 12.0  # A steep route eases back to level, along its straights too.
MOST_STEEP_STEPS = 20_000


class Nodes(NamedTuple):
    """The places where a route stores its frame. A closed route's last repeats its first."""

    points: Floats  # (n, 3)
    tangents: Floats  # (n, 3)
    tilts: Floats  # (n,)
    places: Floats  # (n,): how many segments along
    samples: Samples  # Those first tried. While they are held, the next route can share them.


def to_nodes(cubics: Cubics, straight: Bools, closed: bool) -> Nodes:
    """Samples the cubics, more finely wherever a step turns too far."""
    legs = legs_of(cubics.control)
    samples = first = first_samples(legs, straight)
    for refinement in range(REFINEMENTS + 1):
        points, tangents = samples.evaluate(legs)
        turns, inside = angle_between(tangents[1:], tangents[:-1]), samples.inside
        parts = turns / MAX_NODE_TURN
        if refinement == 0 and is_steep(tangents).any():
            lengths = norm(np.diff(points[:, :3], axis=0))
            spacing = max(STEEP_SPACING, lengths.sum() / MOST_STEEP_STEPS)
            parts = np.maximum(parts, lengths / spacing)
        parts *= inside
        if parts.max() <= 1 or refinement == REFINEMENTS:
            break
        samples = samples.subdivided(parts)

    if closed:  # One more step, across the seam.
        turns = np.append(turns, angle_between(tangents[-1], tangents[0]))
        inside = np.append(inside, False)
    # A step across a smooth knot goes nowhere, so it is left out.
    (steps,) = (inside | (turns > SMALLEST_CORNER)).nonzero()
    kept = np.concatenate([steps, [0 if closed else len(turns)]])
    points, places = take(points, kept), samples.places[kept]
    places[-1] = len(cubics.control)
    nodes = Nodes(points[:, :3], take(tangents, kept), points[:, 3], places, first)
    return _fan_out(nodes, turns[steps] > MAX_NODE_TURN) if turns.max() > MAX_NODE_TURN else nodes


def _fan_out(nodes: Nodes, corners: Bools) -> Nodes:
    """Cuts the steps that are `corners` into small turns."""
    before, after = nodes.tangents[:-1][corners], nodes.tangents[1:][corners]
    (heading, slope), (new_heading, new_slope) = _bearings(before), _bearings(after)
    veers, climbs = np.angle(new_heading / heading), new_slope - slope
    veers[np.abs(veers) > np.pi - ROUNDING] = np.pi  # A route that reverses turns left.
    turns = angle_between(before, after)
    level = ~(is_steep(before) | is_steep(after))
    parts = np.ones(len(corners), int)
    swings = np.where(level, np.hypot(veers, climbs), turns)
    parts[corners] = np.ceil(swings / USUAL_NODE_TURN - ROUNDING)

    indices = subdivide(parts)
    sources = indices.astype(int)
    added = indices > sources
    share, corner = (indices - sources)[added], (corners.cumsum() - 1)[sources[added]]

    # Turning by heading and slope keeps a sloping hairpin from swinging through the vertical.
    slopes = slope[corner] + share * climbs[corner]
    plan = np.cos(slopes) * heading[corner] * np.exp(1j * share * veers[corner])
    by_heading = np.column_stack([plan.real, plan.imag, np.sin(slopes)])
    # A steep corner has no heading to speak of, and turns in its own plane.
    toward = after - before * dot(before, after)[:, None]
    reverses = norm(toward) < ROUNDING
    toward[reverses] = cross(before[reverses], X_AXIS)
    swing = (share * turns[corner])[:, None]
    in_plane = before[corner] * np.cos(swing) + unit(toward)[corner] * np.sin(swing)

    points, tangents = take(nodes.points, sources), take(nodes.tangents, sources)
    tangents[added] = np.where(level[corner, None], by_heading, in_plane)
    tilts, places = between(nodes.tilts, indices), between(nodes.places, indices)
    return Nodes(points, tangents, tilts, places, nodes.samples)


def _bearings(tangents: Floats) -> tuple[Complexes, Floats]:
    """Each direction seen from above, as a unit X + iY, and its slope in radians."""
    x, y, z = tangents.T
    return np.exp(1j * np.arctan2(y, x)), np.arcsin(z.clip(-1, 1))
