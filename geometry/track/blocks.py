"""The Blocks style: a box on every chord of every lane."""

from collections.abc import Sequence

import numpy as np

from ..mesh.arrays import Mesh
from ..numeric.tolerances import TINY
from ..numeric.vectors import Bools, Floats, Ints, dot, unit
from .prisms import boxes
from .ribbon import Ribbon
from .slabs import MOST_INSET, STEP, Slab

# Boxes that overlapped at less of an angle, or were shorter, would all but share a side.
GENTLE_JOINT = np.radians(4)
SHORTEST_OVERLAPPED = 0.2
DEEPEST_OVERLAP = 0.45  # Of the next box, so that only neighbours overlap.


def blocks(slab: Slab, lanes: Sequence[Ribbon], straight: Bools, closed: bool) -> list[Mesh]:
    """A `straight` band needs no lanes, and squared stretches are built with no steps."""
    whole = straight & np.all([lane.moves & ~lane.squared for lane in lanes], axis=0)
    bands = whole.nonzero()[0]
    spanning = lanes[0].corners.copy()
    spanning[:, 1:3] = lanes[-1].corners[:, 1:3]
    meshes = [boxes(slab, _inset(spanning[bands[:, None] + (0, 1)], bands % 2, slab))]

    # Boxes take turns in two levels, and lanes in two pairs of those.
    for number, lane in enumerate(lanes):
        free = lane.moves & ~lane.squared
        bands = (free & ~whole).nonzero()[0]
        corners = _squared_ends(lane, free)[bands]
        meshes.append(boxes(lane.slab, _inset(corners, bands % 2 + 2 * (number % 2), slab)))
        if lane.squared.any():
            level = np.array(4 + number % 2 if len(lanes) > 1 else 0, int)
            pads = Ribbon(lane.slab, _inset(lane.corners, level, slab), lane.squared)
            meshes.append(pads.prisms(lane.squared, closed))
    return meshes


def _squared_ends(lane: Ribbon, free: Bools) -> Floats:
    """(bands, 2, 4, 3): mitred bands, their inner corners run on into the next to make boxes."""
    corners = np.stack([lane.corners[:-1], lane.corners[1:]], axis=1)
    directions = lane.edges / (lane.lengths + TINY)[..., None]
    chords = unit(lane.edges[:, 2] + lane.edges[:, 3])
    ribs = lane.corners[1:-1, 2] - lane.corners[1:-1, 3]
    arriving, leaving = dot(ribs, chords[:-1]), dot(ribs, chords[1:])
    roomy = free & (lane.lengths.min(axis=1) > SHORTEST_OVERLAPPED)
    overlaps = (
        roomy[1:] & roomy[:-1] & (np.abs(leaving - arriving) > GENTLE_JOINT * lane.slab.width)
    )
    sides = np.array([1, -1, -1, 1]) * overlaps[:, None]
    room = DEEPEST_OVERLAP * lane.lengths
    corners[:-1, 1] += directions[:-1] * (arriving[:, None] * sides).clip(0, room[1:])[..., None]
    corners[1:, 0] -= directions[1:] * (-leaving[:, None] * sides).clip(0, room[:-1])[..., None]
    return corners


def _inset(corners: Floats, levels: Ints, slab: Slab) -> Floats:
    """Lowers the tops and raises the bottoms of rows, by a step for each level."""
    share = min(STEP / slab.height, MOST_INSET / slab.levels)
    return corners + (corners[..., ::-1, :] - corners) * (share * levels)[..., None, None, None]
