"""Rings of four corners as watertight prisms, crisp along their length and at their caps."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..mesh import EMPTY, Mesh, Topology, shared_while_in_use
from ..sweep import Profile, Skin, skin, sweep, unwrap
from ..vectors import Bools, Floats, Ints, cross, dot, norm, ragged_range, runs, unit
from .slabs import Slab

WELD = 0.002  # Corners closer than this along an edge are one.
_NO_AREA = 1e-6


@shared_while_in_use
def _prism_skin(counts: tuple[int, ...], closed: tuple[bool, ...]) -> Skin:
    """The sweep's skin, with a quad for each cap in place of a fan."""
    tube = skin(counts, closed, 4, 1)
    assert tube.sharp_edges is not None
    vertices, quads = 4 * sum(counts), 4 * len(tube.bands)
    # An edge of a ring has the number of its first vertex.
    starts, ends = 4 * tube.cap_rings.reshape(2, -1, 1).astype(np.int32)
    cap_verts = [(starts + (0, 1, 2, 3)).ravel(), (ends + (3, 2, 1, 0)).ravel()]
    cap_edges = [cap_verts[0], (ends + (2, 1, 0, 3)).ravel()]
    sharp_edges = tube.sharp_edges[: vertices + quads].copy()
    sharp_edges[vertices:] = True
    return replace(
        tube,
        vertex_count=vertices,
        face_starts=4 * np.arange(quads + len(tube.cap_rings), dtype=np.int32),
        corner_verts=np.concatenate([tube.corner_verts[: 4 * quads], *cap_verts], dtype=np.int32),
        corner_edges=np.concatenate([tube.corner_edges[: 4 * quads], *cap_edges], dtype=np.int32),
        edge_verts=tube.edge_verts[: vertices + quads],
        sharp_edges=sharp_edges,
    )


@lru_cache(maxsize=256)
def _profile(slab: Slab) -> Profile:
    profile = Profile.of(slab.outline)
    outline = slab.outline - slab.outline.mean(axis=0)
    caps = np.array([outline, outline[::-1] * (-1, 1)]) / profile.perimeter + 0.5
    return replace(profile, cap_uvs=caps.reshape(2, -1).astype(np.float32))


def swept(slab: Slab, axes: Floats, lengths: Floats, lines: int = 1, closed: bool = False) -> Mesh:
    """So many prisms of equal ring counts, from the sweep's `axes` (9, rings)."""
    if not lines:
        return EMPTY
    topology = _prism_skin((axes.shape[1] // lines,) * lines, (closed,) * lines)
    return sweep(topology, _profile(slab), axes, lengths, EMPTY.positions)


def boxes(slab: Slab, corners: Floats) -> Mesh:
    """From (boxes, 2, 4, 3)."""
    count = len(corners)
    return _skinned(slab, corners.reshape(-1, 4, 3), (2,) * count, False) if count else EMPTY


def _skinned(slab: Slab, corners: Floats, counts: tuple[int, ...], closed: bool) -> Mesh:
    topology = _prism_skin(counts, (closed,) * len(counts))
    middles = (corners[:, 0] + corners[:, 2]) / 2
    uvs = unwrap(topology, _profile(slab), norm(np.roll(middles, -1, axis=0) - middles))
    return Mesh(corners.reshape(-1, 3).astype(np.float32), topology, uvs)


class Ribbon:
    """One slab's rings after squaring, when edges may stand still or even cross."""

    def __init__(self, slab: Slab, corners: Floats, squared: Bools) -> None:
        self.slab, self.corners = slab, corners  # (rings, 4, 3)
        self.squared = squared  # (bands,), like the flags below
        self.edges = corners[1:] - corners[:-1]
        self.lengths = norm(self.edges)
        self.moves = (self.lengths > WELD).any(axis=1)
        self.sound, self.inverted = np.ones_like(squared), np.zeros_like(squared)
        if squared.any():
            self._check(squared.nonzero()[0])

    def _check(self, bands: Ints) -> None:
        """A band is sound if one diagonal or the other cuts its faces into upright triangles."""
        rings = self.corners[np.array([bands, bands + 1])]
        ribs = rings[:, :, [1, 2]] - rings[:, :, [0, 3]]  # Left to right: (ends, bands, levels, 3)
        ups = unit((rings[:, :, 2:] - rings[:, :, :2]).sum(axis=(0, 2)))
        ahead = cross(np.broadcast_to(ups[:, None], ribs.shape), ribs)
        edges = self.edges[bands] * (self.lengths[bands] > WELD)[..., None]
        left, right = dot(ahead, edges[:, [0, 3]]), dot(ahead, edges[:, [1, 2]])
        worst = np.minimum(left, right[::-1]).max(axis=0).min(axis=1)
        has_area = (left + right).sum(axis=(0, 2)) > _NO_AREA
        has_width = norm(ribs).min(axis=(0, 2)) > 2 * WELD
        self.inverted[bands] = has_width & (worst < -WELD * self.slab.width)
        self.sound[bands] = has_width & (has_area | ~self.moves[bands]) & ~self.inverted[bands]

    def prisms(self, wanted: Bools, closed: bool) -> Mesh:
        """One for each run of sound bands among the `wanted`."""
        starts, stops = runs(wanted & self.sound)
        moved = np.append(0, self.moves.cumsum())
        starts, stops = (ends[moved[stops] > moved[starts]] for ends in (starts, stops))
        if not len(starts):
            return EMPTY
        counts = stops - starts + 1
        closed &= bool(counts[0] == len(self.corners))
        line, step = ragged_range(counts)
        rings = starts[line] + step
        mesh = _skinned(self.slab, self.corners[rings], tuple(counts.tolist()), closed)

        # Each corner that has not moved on from the ring before is welded to it.
        fresh = (self.lengths[rings - 1] > WELD) | (step == 0)[:, None]
        targets = np.maximum.accumulate(np.arange(fresh.size).reshape(-1, 4) * fresh)
        targets[0] = np.arange(4)
        targets = np.maximum(targets, targets[0])
        if closed:
            targets = np.where(targets == targets[-1], targets[0], targets)
        crisp = (np.append(self.squared, False) & np.append(False, self.squared))[rings]
        return _welded(mesh, targets.ravel(), crisp.repeat(4))


def _welded(mesh: Mesh, targets: Ints, crisp: Bools) -> Mesh:
    """Moves each vertex to its target, and drops what collapses. `crisp` marks rings' edges."""
    old, count = mesh.topology, len(targets)
    assert old.sharp_edges is not None
    assert mesh.uvs is not None
    ends = targets[old.edge_verts]
    low, high = np.minimum(*ends.T), np.maximum(*ends.T)
    kept = (low != high)[old.corner_edges].reshape(-1, 4)
    sizes = kept.sum(axis=1)
    kept = (kept & (sizes > 2)[:, None]).ravel()
    sizes = sizes[sizes > 2]

    keys = low * count + high
    edges, corner_edges = np.unique(keys[old.corner_edges[kept]], return_inverse=True)
    corner_verts = targets[old.corner_verts[kept]]
    used = np.bincount(corner_verts, minlength=count) > 0
    renumbered = (used.cumsum() - 1).astype(np.int32)
    sharp = old.sharp_edges | np.append(crisp, np.zeros(len(keys) - count, bool))
    topology = Topology(
        int(used.sum()),
        (sizes.cumsum() - sizes).astype(np.int32),
        renumbered[corner_verts],
        corner_edges.astype(np.int32),
        renumbered[np.stack(np.divmod(edges, count), axis=1)],
        np.isin(edges, keys[sharp]),
    )
    return Mesh(mesh.positions[used], topology, mesh.uvs[kept])
