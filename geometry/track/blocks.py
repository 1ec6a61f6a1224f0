"""The Blocks style: a box on every chord of every lane."""

from collections.abc import Sequence

import numpy as np

from ..mesh.arrays import Mesh, join
from ..numeric.tolerances import TINY
from ..numeric.vectors import Bools, Floats, Ints, dot, unit
from .lofts import boxes
from .prisms import RIGHT, TOP_LEFT, TOP_RIGHT, volumes
from .ribbon import Ribbon
from .slabs import MOST_INSET, STEP, Slab
from .tiling import tiles_along, tiles_beside

# Boxes that overlapped at less of an angle, or were shorter, would all but share a side.
GENTLE_JOINT = np.radians(4)
SHORTEST_OVERLAPPED = 0.2
DEEPEST_OVERLAP = 0.45  # Of the next box, so that only neighbours overlap.


def blocks(
    slab: Slab, lanes: Sequence[Ribbon], straight: Bools, closed: bool
) -> tuple[Mesh, Bools]:
    """The mesh, and the bands in which a box is left out because it would be inside out.

    A `straight` band needs no lanes, and a squared stretch is one pad with no steps.
    """
    whole = straight & np.all([lane.moves & ~lane.squared for lane in lanes], axis=0)
    meshes, left_out = [], np.zeros(len(whole), bool)

    size, lengths = slab.texture_size, [lane.band_lengths for lane in lanes]
    along = tiles_along(np.mean(lengths, axis=0), size, closed)
    shared = np.append(True, whole) | np.append(whole, True)

    def add_boxes(owner: Slab, corners: Floats, bands: Ints, levels: Ints, tiles: Floats) -> None:
        corners = _inset(corners, levels, slab)
        if (inside_out := volumes(corners) <= 0).any():
            left_out[bands[inside_out]] = True
            corners, bands = corners[~inside_out], bands[~inside_out]
        meshes.append(boxes(owner.profile, corners, tiles[bands[:, None] + (0, 1)]))

    # Boxes take turns in two levels, lanes in two pairs of those, and pads in a third pair.
    (bands,) = whole.nonzero()
    spanning = lanes[0].corners.copy()
    spanning[:, RIGHT] = lanes[-1].corners[:, RIGHT]
    straights = np.stack([spanning[bands], spanning[bands + 1]], axis=1)
    add_boxes(slab, straights, bands, bands % 2, along)
    for number, lane in enumerate(lanes):
        free = lane.moves & ~lane.squared
        (bands,) = (free & ~whole).nonzero()
        own = tiles_beside(along, lengths[number], size, shared) if len(lanes) > 1 else along
        levels = bands % 2 + 2 * (number % 2)
        add_boxes(lane.slab, _squared_ends(lane, free)[bands], bands, levels, own)
        if lane.squared.any():
            level = np.array(4 + number % 2 if len(lanes) > 1 else 0, int)
            inset = Ribbon(lane.slab, _inset(lane.corners, level, slab), lane.squared)
            meshes.append(inset.prisms(closed, own, only_pads=True))
    return join(meshes), left_out


def _squared_ends(lane: Ribbon, free: Bools) -> Floats:
    """(bands, 2, 4, 3): mitred bands, their inner corners run on into the next to make boxes."""
    corners = np.stack([lane.corners[:-1], lane.corners[1:]], axis=1)
    directions = lane.edges / (lane.lengths + TINY)[..., None]
    chords = unit(lane.edges[:, TOP_RIGHT] + lane.edges[:, TOP_LEFT])
    # At each joint: how far its right corners are ahead of its left, along each of its two bands.
    ribs = lane.corners[1:-1, TOP_RIGHT] - lane.corners[1:-1, TOP_LEFT]
    arriving, leaving = dot(ribs, chords[:-1]), dot(ribs, chords[1:])
    roomy = free & (lane.lengths.min(axis=1) > SHORTEST_OVERLAPPED)
    overlaps = (
        roomy[1:] & roomy[:-1] & (np.abs(leaving - arriving) > GENTLE_JOINT * lane.slab.width)
    )
    leftness = np.array([1, -1, -1, 1]) * overlaps[:, None]
    room = DEEPEST_OVERLAP * lane.lengths
    onward = (arriving[:, None] * leftness).clip(0, room[1:])
    backward = (-leaving[:, None] * leftness).clip(0, room[:-1])
    corners[:-1, 1] += directions[:-1] * onward[..., None]
    corners[1:, 0] -= directions[1:] * backward[..., None]
    return corners


def _inset(corners: Floats, levels: Ints, slab: Slab) -> Floats:
    """Lowers the tops and raises the bottoms of rows, by a step for each level."""
    share = min(STEP / slab.height, MOST_INSET / slab.levels)
    opposite = np.flip(corners, axis=-2)  # The corner above or below each.
    return corners + (opposite - corners) * (share * levels)[..., None, None, None]
