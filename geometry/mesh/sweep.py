"""The one sweep: a closed profile, carried along rings, as watertight quads with UVs."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..numeric.polylines import links_of
from ..numeric.vectors import Floats, Ints, multiply_into, running_total
from .arrays import Mesh, Topology, shared_while_in_use

_SIDE, _NEXT, _STILL = range(3)  # How an index moves from one side of a ring to the next.


@dataclass(frozen=True, eq=False, kw_only=True)
class Skin(Topology):
    """Vertices run ring by ring, then cap centres; faces run band by band, then cap fans."""

    bands: Ints  # The ring at which each band of quads starts.
    band_firsts: Ints  # The first band of each band's own line.
    cap_rings: Ints  # All the starts, then all the ends.
    ring_count: int
    lines: Ints  # The line of each ring, then of each cap.


@shared_while_in_use
def skin(
    counts: tuple[int, ...], closed: tuple[bool, ...], sides: int, crisp_rings: int | None
) -> Skin:
    """For lines of `counts` rings, smooth but for `crisp_rings` at each cap, or flat if None."""
    links = links_of(counts, closed)
    rings = np.arange(len(links.line))
    bands = rings[links.following != rings]
    starts, ends = links.firsts[links.open], links.lasts[links.open]
    cap_rings = links.caps.points
    ring_vertices, band_count, caps = len(rings) * sides, len(bands), len(cap_rings)

    # Edges run round each ring, then along each band, then from each cap's rim to its centre.
    near, far, rim = bands * sides, links.following[bands] * sides, cap_rings * sides
    along = ring_vertices + np.arange(band_count) * sides
    spoke = ring_vertices + (band_count + np.arange(caps)) * sides
    centre = ring_vertices + np.arange(caps)
    start, end = slice(len(starts)), slice(len(starts), None)

    quads = band_count * sides
    edge_verts = _round_rings(
        sides,
        ((rings * sides, rings * sides), (_SIDE, _NEXT)),
        ((near, far), (_SIDE, _SIDE)),
        ((rim, centre), (_SIDE, _STILL)),
    )
    sharp_edges = None
    if crisp_rings is not None:
        sharp_edges = np.zeros(len(edge_verts) // 2, bool)
        for inward in range(crisp_rings):
            sharp_edges.reshape(-1, sides)[np.concatenate([starts + inward, ends - inward])] = True
    return Skin(
        vertex_count=ring_vertices + caps,
        face_starts=np.concatenate([
            np.arange(0, 4 * quads, 4, dtype=np.int32),
            np.arange(4 * quads, 4 * quads + 3 * caps * sides, 3, dtype=np.int32),
        ]),
        corner_verts=_round_rings(
            sides,
            ((near, far, far, near), (_SIDE, _SIDE, _NEXT, _NEXT)),
            ((rim[start], rim[start], centre[start]), (_SIDE, _NEXT, _STILL)),
            ((rim[end], rim[end], centre[end]), (_NEXT, _SIDE, _STILL)),
        ),
        corner_edges=_round_rings(
            sides,
            ((along, far, along, near), (_SIDE, _SIDE, _NEXT, _SIDE)),
            ((rim[start], spoke[start], spoke[start]), (_SIDE, _NEXT, _SIDE)),
            ((rim[end], spoke[end], spoke[end]), (_SIDE, _SIDE, _NEXT)),
        ),
        edge_verts=edge_verts.reshape(-1, 2),
        sharp_edges=sharp_edges,
        bands=bands,
        band_firsts=bands.searchsorted(links.firsts)[links.line[bands]],
        cap_rings=cap_rings,
        ring_count=len(rings),
        lines=np.concatenate([links.line, links.line[cap_rings]]),
    )  # fmt: skip


def _round_rings(sides: int, *blocks: tuple[tuple[Ints, ...], tuple[int, ...]]) -> Ints:
    """Each block's columns of first indices, repeated for every side and stepped round with it.

    A product is by far the quickest way, and single precision is exact within the vertex limit.
    """
    total = sum(len(columns) * len(columns[0]) for columns, _ in blocks) * sides
    indices, start = np.empty(total, np.float32), 0
    for columns, steps in blocks:
        firsts = np.ones((len(columns) + 1, len(columns[0])), np.float32)
        firsts[:-1] = columns
        block = indices[start : start + len(columns[0]) * len(columns) * sides]
        multiply_into(block, firsts.T, _pattern(sides, steps))
        start += len(block)
    return indices.astype(np.int32)


@lru_cache(maxsize=128)
def _pattern(sides: int, steps: tuple[int, ...]) -> Floats:
    side = np.arange(sides)
    added = np.array([side, (side + 1) % sides, 0 * side])[list(steps)].T.ravel()
    return np.vstack([np.tile(np.eye(len(steps)), sides), added]).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Profile:
    """A closed outline as the matrices that sweep it."""

    sides: int
    perimeter: float
    placing: Floats  # (9, sides * 3): from a ring's centre, X and Z axes to its vertices
    unwrapping: Floats  # (3, sides * 8): from a band's two V values, and 1, to its corners' UVs
    cap_uvs: Floats  # (2, sides * 6): of a start and of an end

    @classmethod
    def of(cls, outline: Floats) -> "Profile":
        """From (sides, 2) points that run counter-clockwise round the origin."""
        sides, following = len(outline), np.roll(outline, -1, axis=0)
        around = running_total(np.hypot(*(following - outline).T))
        perimeter = float(around[-1])
        unwrapping = np.zeros((3, sides, 4, 2), np.float32)
        unwrapping[0, :, (0, 3), 1] = unwrapping[1, :, 1:3, 1] = 1
        # U falls as the outline runs on, so that a texture reads unmirrored from outside.
        unwrapping[2, :, :2, 0] = 1 - around[:-1, None] / perimeter
        unwrapping[2, :, 2:, 0] = 1 - around[1:, None] / perimeter
        start = np.stack([outline, following, 0 * outline], axis=1)
        caps = np.array([start, start[:, (1, 0, 2)] * (-1, 1)]) / perimeter + 0.5
        placing = np.kron(np.vstack([np.ones(sides), outline.T]), np.eye(3))
        return cls(
            sides,
            perimeter,
            placing.astype(np.float32),
            unwrapping.reshape(3, -1),
            caps.reshape(2, -1).astype(np.float32),
        )


@lru_cache(maxsize=32)
def circle(radius: float, sides: int) -> Profile:
    if radius == 1:
        angles = np.arange(sides) * (2 * np.pi / sides)
        return Profile.of(np.column_stack([np.cos(angles), np.sin(angles)]))
    unit = circle(1.0, sides)
    placing = unit.placing.copy()
    placing[3:] *= radius
    return replace(unit, perimeter=unit.perimeter * radius, placing=placing)


class Swept(NamedTuple):
    """A sweep's positions."""

    rings: Floats  # (9, rings + caps) float32: centres, X axes, Z axes. A cap has just a centre.
    ring_count: int
    placing: Floats

    def write(self, out: Floats, scale: float) -> None:
        rings, count = self.rings, self.ring_count
        ring_vertices = count * self.placing.shape[1] // 3
        multiply_into(out[:ring_vertices], rings[:, :count].T, self.placing * scale)
        np.multiply(rings[:3, count:].T, scale, out=out[ring_vertices:])


class Unwrapped(NamedTuple):
    """A sweep's UVs. U goes once round, and V follows true length at the same scale."""

    topology: Skin
    profile: Profile
    lengths: Floats  # From each ring to the next.

    def write(self, out: Floats, _scale: float) -> None:
        topology, profile, lengths = self
        steps = lengths[topology.bands] / profile.perimeter
        along = running_total(steps)
        bands = np.ones((3, len(steps)), np.float32)
        bands[0] = starts = along[:-1] - along[topology.band_firsts]
        bands[1] = starts + steps
        quad_corners = len(steps) * profile.sides * 4
        multiply_into(out[:quad_corners], bands.T, profile.unwrapping)
        out[quad_corners:].reshape(2, -1, profile.cap_uvs.shape[1])[:] = profile.cap_uvs[:, None]


def sweep(topology: Skin, profile: Profile, rings: Floats, lengths: Floats) -> Mesh:
    """`rings` is as `Swept` has them, and `lengths` run on from each."""
    positions = Swept(rings, topology.ring_count, profile.placing)
    return Mesh(positions, topology, Unwrapped(topology, profile, lengths))
