"""Rows of four corners as watertight prisms, crisp along their length and at their caps."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..mesh.arrays import EMPTY, Mesh, shared_while_in_use
from ..mesh.sweep import Profile, Skin, Swept, Unwrapped, skin, sweep
from ..numeric.vectors import Floats, norm, take
from .slabs import Slab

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
    starts, ends = 4 * tube.cap_rings.reshape(2, -1, 1).astype(np.int32)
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
        face_starts=4 * np.arange(quads + len(tube.cap_rings), dtype=np.int32),
        corner_verts=np.concatenate([band_verts, *cap_verts], dtype=np.int32),
        corner_edges=np.concatenate([band_edges, *cap_edges], dtype=np.int32),
        edge_verts=tube.edge_verts[: vertices + quads],
        sharp_edges=sharp_edges,
    )


@lru_cache(maxsize=256)
def _profile(slab: Slab) -> Profile:
    profile = Profile.of(slab.outline)
    outline = slab.outline - slab.outline.mean(axis=0)
    caps = np.array([outline, outline[::-1] * (-1, 1)]) / profile.perimeter + 0.5
    unwrapping = profile.unwrapping.reshape(3, 16, 2)[:, _CORNER_ORDER].reshape(3, -1)
    return replace(profile, unwrapping=unwrapping, cap_uvs=caps.reshape(2, -1).astype(np.float32))


def swept(slab: Slab, axes: Floats, lengths: Floats, closed: bool) -> Mesh:
    """One prism, from the sweep's `axes` (9, rows)."""
    topology = _prism_skin((axes.shape[1],), (closed,))
    return sweep(topology, _profile(slab), axes, lengths)


def framed_boxes(slab: Slab, axes: Floats, lengths: Floats) -> Mesh:
    """`axes` is (12, boxes): the sweep's at each box's middle, then the way to its end."""
    if not len(lengths):
        return EMPTY
    topology, profile = _box_skin(len(lengths)), _profile(slab)
    placing = np.block([[profile.placing] * 2, [-profile.placing[:3], profile.placing[:3]]])
    positions = Swept(axes, len(lengths), placing)
    return Mesh(positions, topology, Unwrapped(topology, profile, lengths.repeat(2)))


def boxes(slab: Slab, corners: Floats) -> Mesh:
    """From (boxes, 2, 4, 3)."""
    if not len(corners):
        return EMPTY
    return _unwrapped(slab, corners.reshape(-1, 4, 3), _box_skin(len(corners)))


def prisms(slab: Slab, corners: Floats, counts: tuple[int, ...], closed: bool) -> Mesh:
    """From (rows, 4, 3), so many to each prism."""
    return _unwrapped(slab, corners, _prism_skin(counts, (closed,) * len(counts)))


@shared_while_in_use
def _box_skin(count: int) -> Skin:
    return _prism_skin((2,) * count, (False,) * count)


def _unwrapped(slab: Slab, corners: Floats, topology: Skin) -> Mesh:
    lengths = norm(take(corners, np.arange(1, len(corners) + 1)) - corners).mean(axis=1)
    uvs = Unwrapped(topology, _profile(slab), lengths)
    return Mesh(corners, topology, uvs)
