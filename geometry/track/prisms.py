"""Rows of four corners as watertight prisms, crisp along their length and at their caps."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..cache import shared_while_in_use
from ..mesh.arrays import EMPTY, Mesh
from ..mesh.sweep import Profile, Skin, Swept, skin
from ..numeric.vectors import Floats, cross, dot, multiply_into
from .tiling import tiles_around

BOTTOM_LEFT, BOTTOM_RIGHT, TOP_RIGHT, TOP_LEFT = range(4)  # A row's corners.
BOTTOM, TOP = slice(0, 2), slice(2, 4)
LEFT, RIGHT = slice(0, 4, 3), slice(1, 3)  # Each side's bottom corner, then its top one.
_SIDES = np.array([(0, 1), (1, 2), (2, 3), (3, 0)])

# Opposite faces start at opposite corners, so that they split along the same diagonal and a thin
# strip that twists never cuts through itself.
_CORNER_ORDER = [0, 1, 2, 3, 4, 5, 6, 7, 11, 8, 9, 10, 15, 12, 13, 14]


@shared_while_in_use
def _prism_skin(counts: tuple[int, ...], closed: tuple[bool, ...]) -> Skin:
    """The sweep's skin, with a quad for each cap in place of a fan."""
    tube = skin(counts, closed, 4, 1)
    assert tube.sharp_edges is not None
    vertices, quads = 4 * sum(counts), 4 * len(tube.bands)
    # An edge of a row has the number of its first vertex.
    starts, ends = 4 * tube.cap_rows.reshape(2, -1, 1).astype(np.int32)
    around = np.arange(4)
    cap_verts = [(starts + around).ravel(), (ends + around[::-1]).ravel()]
    cap_edges = [cap_verts[0], (ends + np.roll(around[::-1], -1)).ravel()]
    sharp_edges = tube.sharp_edges[: vertices + quads].copy()
    sharp_edges[vertices:] = True
    band_verts, band_edges = (
        corners[: 4 * quads].reshape(-1, 16)[:, _CORNER_ORDER].ravel()
        for corners in (tube.corner_verts, tube.corner_edges)
    )
    return replace(
        tube,
        vertex_count=vertices,
        face_starts=4 * np.arange(quads + len(tube.cap_rows), dtype=np.int32),
        corner_verts=np.concatenate([band_verts, *cap_verts], dtype=np.int32),
        corner_edges=np.concatenate([band_edges, *cap_edges], dtype=np.int32),
        edge_verts=tube.edge_verts[: vertices + quads],
        sharp_edges=sharp_edges,
    )


def prism_profile(outline: Floats, texture_size: float) -> Profile:
    """The sweep's profile for a (4, 2) outline, with the UVs of a prism's faces."""
    profile, tiles = Profile.of(outline), outline / texture_size
    unwrapping = profile.unwrapping.reshape(3, 4, 4, 2).copy()
    # A quad's first two corners lie at the start of its side, and the others at the end.
    unwrapping[2, ..., 0] = tiles_around(tiles[None] @ (1, 1j), _SIDES)[0].repeat(2, axis=1)
    caps = np.array([tiles, tiles[::-1] * (-1, 1)], np.float32).reshape(2, -1)
    unwrapping = unwrapping.reshape(3, 16, 2)[:, _CORNER_ORDER].reshape(3, -1)
    return replace(profile, unwrapping=unwrapping, cap_uvs=caps)


class _Tiled(NamedTuple):
    """A prism's UVs."""

    topology: Skin
    profile: Profile
    along: Floats  # V at each row, and on a closed line once more at its end.

    def write(self, out: Floats, _scale: float) -> None:
        topology, profile, along = self
        bands = np.ones((3, len(topology.bands)), np.float32)
        bands[0], bands[1] = along[topology.bands], along.take(topology.bands + 1, mode="clip")
        quad_corners = 16 * len(topology.bands)
        multiply_into(out[:quad_corners], bands.T, profile.unwrapping)
        out[quad_corners:].reshape(2, -1, 8)[:] = profile.cap_uvs[:, None]


def swept(profile: Profile, axes: Floats, along: Floats, closed: bool) -> Mesh:
    """One prism, from the sweep's `axes` (9, rows) and V `along` it."""
    topology = _prism_skin((axes.shape[1],), (closed,))
    positions = Swept(axes, topology.row_count, profile.placing)
    return Mesh(positions, topology, _Tiled(topology, profile, along))


def framed_boxes(profile: Profile, axes: Floats, along: Floats) -> Mesh:
    """Boxes from `axes` (12, boxes): the sweep's at each one's middle, then the way to its end."""
    if not len(along):
        return EMPTY
    # A box is two rows: the profile less that way, and the profile plus it.
    shift = profile.placing[:3]
    placing = np.block([[profile.placing, profile.placing], [-shift, shift]])
    topology, positions = _box_skin(len(along)), Swept(axes, len(along), placing)
    return Mesh(positions, topology, _Tiled(topology, profile, along.ravel()))


def boxes(profile: Profile, corners: Floats, along: Floats) -> Mesh:
    """Boxes from their corners, (boxes, 2, 4, 3), and V at both their ends."""
    if not len(corners):
        return EMPTY
    topology = _box_skin(len(corners))
    return Mesh(corners.reshape(-1, 4, 3), topology, _Tiled(topology, profile, along.ravel()))


def prisms(
    profile: Profile, corners: Floats, counts: tuple[int, ...], closed: bool, along: Floats
) -> Mesh:
    """Prisms from their corners, (rows, 4, 3), with so many rows in each, and V at each row."""
    topology = _prism_skin(counts, (closed,) * len(counts))
    return Mesh(corners, topology, _Tiled(topology, profile, along))


def volumes(corners: Floats) -> Floats:
    """Of boxes, (boxes, 2, 4, 3), as their faces are split; negative for one that is inside out.

    A box is six tetrahedra round its long diagonal, each with two of the six other corners.
    """
    near, far = (corners - corners[:, :1, :1]).transpose(1, 2, 0, 3)
    diagonal = far[TOP_RIGHT]
    around = np.array([
        far[BOTTOM_RIGHT], far[BOTTOM_LEFT], far[TOP_LEFT],
        near[TOP_LEFT], near[TOP_RIGHT], near[BOTTOM_RIGHT],
    ])  # fmt: skip
    return dot(diagonal, cross(around, np.roll(around, -1, axis=0)).sum(axis=0)) / 6


@shared_while_in_use
def _box_skin(count: int) -> Skin:
    return _prism_skin((2,) * count, (False,) * count)
