"""An outline of any shape, skinned from row to row and capped, with UVs at one scale."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from ..cache import read_only, shared_while_in_use
from ..mesh.arrays import EMPTY, Mesh, Topology
from ..mesh.deferred import Source
from ..mesh.sweep import Swept
from ..mesh.weld import welded
from ..numeric.vectors import Bools, Complexes, Floats, Ints, as_pairs, dot, multiply_into, norm
from .tiling import tiles_around

SHORTEST_EDGE = 0.002  # Corners closer than this along an edge are one.


@dataclass(frozen=True)
class Outline:
    """A cross-section of one or more lines, each open or closed."""

    points: tuple[complex, ...]  # X + iZ
    edges: tuple[tuple[int, int], ...]  # In order along each line, with the solid on their left.
    caps: tuple[tuple[int, ...], ...]  # Counter-clockwise triangles, or quads, that fill the solid.
    crisp: tuple[bool, ...]  # For each point, whether it is shaded as a corner.

    @cached_property
    def _hash(self) -> int:
        return hash(self.points)

    def __hash__(self) -> int:
        return self._hash  # It is part of many keys, and may be long.

    @cached_property
    def quad_corners(self) -> tuple[Ints, Ints]:
        """(edges, 4) each: 1 where a corner is on the far row, and 1 where it ends its edge.

        Opposite faces start at opposite corners, so that they split along the same diagonal and a
        thin strip that twists never cuts through itself.
        """
        chords = np.diff(np.array(self.points)[np.array(self.edges)])
        order = (np.arange(4) - (chords.real + chords.imag < 0)) % 4
        return np.array([0, 1, 1, 0])[order], np.array([0, 0, 1, 1])[order]

    @cached_property
    def cap_corners(self) -> tuple[Ints, Ints, Ints]:
        """Points and edges, (2, faces, corners) of a start and an end, and the edges that it adds.

        Those diagonals, (n, 2), are numbered after the outline's own edges.
        """
        start = np.array(self.caps, int) if self.caps else np.empty((0, 3), int)
        # An end runs backwards from the same first corner, so both split along one diagonal.
        points = np.array([start, np.roll(start[:, ::-1], 1, axis=1)])
        pairs = np.sort(np.stack([points, np.roll(points, -1, axis=2)], axis=-1)).reshape(-1, 2)
        numbers = {tuple(sorted(edge)): number for number, edge in enumerate(self.edges)}
        edges = [numbers.setdefault(tuple(pair), len(numbers)) for pair in pairs.tolist()]
        diagonals = np.array([*numbers][len(self.edges) :], int).reshape(-1, 2)
        return points, np.array(edges, int).reshape(points.shape), diagonals


class LoftProfile(NamedTuple):
    """An outline at one size, as the matrices that sweep it."""

    outline: Outline
    placing: Floats  # (9, points * 3): from a row's centre, X and Z axes to its vertices
    unwrapping: Floats  # (3, edges * 8): from a band's two V values, and 1, to its corners' UVs
    cap_uvs: Floats  # (2, corners * 2): of a start and of an end

    @classmethod
    def of(cls, outline: Outline, points: Complexes, texture_size: float) -> "LoftProfile":
        """The profile of an outline whose points are moved to `points`."""
        tiles, (is_far, at_end) = points / texture_size, outline.quad_corners
        unwrapping = np.zeros((3, *is_far.shape, 2))
        unwrapping[:2, ..., 1] = 1 - is_far, is_far
        around = tiles_around(tiles, np.array(outline.edges))
        unwrapping[2, ..., 0] = np.take_along_axis(around, at_end, axis=1)
        start, end = tiles[outline.cap_corners[0]]
        caps = as_pairs(np.array([start, -end.conj()]))  # An end is seen from the other side.
        placing = np.kron([np.ones(len(points)), points.real, points.imag], np.eye(3))
        matrices = placing, unwrapping.reshape(3, -1), caps.reshape(2, -1)
        return read_only(cls(outline, *(each.astype(np.float32) for each in matrices)))


@dataclass(frozen=True, eq=False, kw_only=True)
class _Skin(Topology):
    """Vertices run row by row. Faces run band by band, then the starts' caps, then the ends'."""

    sides: Ints  # (edges, 2): the outline's, which come first among the mesh's, row by row.
    bands: Ints  # The row at which each band of quads starts.
    firsts: Ints  # Each line's first row.
    closed: bool


@shared_while_in_use
def _skin(outline: Outline, counts: tuple[int, ...], closed: bool) -> _Skin:
    """For lines of `counts` rows. If `closed` there is one, whose last row leads to its first."""
    size, sides = len(outline.points), np.array(outline.edges)
    rows, lasts = np.arange(sum(counts)), np.cumsum(counts) - 1
    firsts, near = lasts + 1 - counts, rows if closed else np.delete(rows, lasts)
    far, cap_rows = (near + 1) % len(rows), rows[:0] if closed else np.append(firsts, lasts)
    cap_verts, cap_edges, diagonals = outline.cap_corners

    def table(first: int, count: int, width: int) -> Ints:
        return np.arange(first, first + count * width, dtype=np.int32).reshape(count, width)

    # Edges run round each row, then along each band, then across each cap.
    points, around = table(0, len(rows), size), table(0, len(rows), len(sides))
    along = table(around.size, len(near), size)
    across = table(around.size + along.size, len(cap_rows), len(diagonals))
    lengthwise = np.stack([points[near], points[far]], axis=-1)
    edge_verts = points[:, sides], lengthwise, points[cap_rows][:, diagonals]
    is_rim = np.isin(rows, cap_rows).repeat(len(sides))
    sharp_edges = is_rim, np.tile(outline.crisp, len(near)), np.ones(across.size, bool)

    def corners(of_bands: list[Ints], quad: Ints, of_caps: list[Ints], cap: Ints) -> Ints:
        """Each band's and each cap's choice from its own rows of these tables."""
        starts, ends = np.split(np.hstack(of_caps), 2)
        chosen = np.hstack(of_bands)[:, quad], starts[:, cap[0]], ends[:, cap[1]]
        return np.concatenate(chosen, axis=None)

    # From a quad's corner, its edge runs along the band, or else round the corner's own row.
    is_far, at_end = outline.quad_corners
    point, side = np.take_along_axis(sides, at_end, axis=1), np.arange(len(sides))[:, None]
    vertex = is_far * size + point
    edge = np.where(is_far == at_end, point, size + is_far * len(sides) + side)
    face_counts = len(near) * len(sides), len(cap_rows) * len(outline.caps)
    face_sizes = np.repeat((4, cap_verts.shape[2]), face_counts)
    return _Skin(
        points.size,
        (face_sizes.cumsum() - face_sizes).astype(np.int32),
        corners([points[near], points[far]], vertex, [points[cap_rows]], cap_verts),
        corners([along, around[near], around[far]], edge, [around[cap_rows], across], cap_edges),
        np.concatenate(edge_verts, axis=None).reshape(-1, 2),
        np.concatenate(sharp_edges),
        sides=sides,
        bands=near,
        firsts=firsts,
        closed=closed,
    )


@shared_while_in_use
def _pairs_skin(outline: Outline, count: int) -> _Skin:
    return _skin(outline, (2,) * count, False)


class _Tiled(NamedTuple):
    """A loft's UVs."""

    skin: _Skin
    profile: LoftProfile
    along: Floats  # V at each row, and on a closed line once more at its end.

    def write(self, out: Floats, _scale: float) -> None:
        skin, profile, along = self
        bands = np.ones((3, len(skin.bands)), np.float32)
        bands[0], bands[1] = along[skin.bands], along.take(skin.bands + 1, mode="clip")
        quad_corners = 4 * len(skin.sides) * len(skin.bands)
        multiply_into(out[:quad_corners], bands.T, profile.unwrapping)
        if len(caps := out[quad_corners:]):
            caps.reshape(2, len(skin.firsts), -1)[:] = profile.cap_uvs[:, None]


def loft(
    profile: LoftProfile, rows: Source, counts: tuple[int, ...], closed: bool, along: Floats
) -> Mesh:
    """Skins lines of `counts` rows that are in place, (rows, points, 3), with V `along` them."""
    skin = _skin(profile.outline, counts, closed)
    return Mesh(rows, skin, _Tiled(skin, profile, along))


def swept(profile: LoftProfile, axes: Floats, along: Floats, closed: bool) -> Mesh:
    """A loft of one line, whose rows lie on the sweep's `axes`, (9, rows)."""
    count = axes.shape[1]
    return loft(profile, Swept(axes, count, profile.placing), (count,), closed, along)


def boxes(profile: LoftProfile, rows: Source, along: Floats) -> Mesh:
    """A loft of lines that have two rows each, with V `along` them, (boxes, 2)."""
    if not len(along):
        return EMPTY
    skin = _pairs_skin(profile.outline, len(along))
    return Mesh(rows, skin, _Tiled(skin, profile, along.ravel()))


def unsheared(mesh: Mesh, middles: Floats, ways: Floats) -> Mesh:
    """A loft with the texture laid square on each band that has a way.

    A row has one V, which shears the texture if the row is a mitre. So each corner's V gains how
    far it lies ahead of its row's middle. Both arrays are (rows, 3), and a way may be 0.
    """
    skin, uvs = cast(_Skin, mesh.topology), cast(Floats, mesh.uvs).copy()
    (bands,) = ways.any(axis=1)[skin.bands].nonzero()
    corners = bands[:, None] * (4 * len(skin.sides)) + np.arange(4 * len(skin.sides))
    offsets = (cast(Floats, mesh.position_source) - middles[:, None]).reshape(-1, 3)
    ahead = offsets.take(skin.corner_verts[corners], axis=0)
    uvs[corners, 1] += dot(ahead, ways[skin.bands[bands], None])
    return replace(mesh, uv_source=uvs)


def closed_up(mesh: Mesh, crisp: Bools) -> Mesh:
    """Welds each vertex of a loft that has not moved on, and a closed line's last row.

    A row gets a sharp edge between any two points that are `crisp`, (rows, points or 1).
    """
    skin, rows = cast(_Skin, mesh.topology), cast(Floats, mesh.position_source)
    moved = np.ones(rows.shape[:2], bool)
    moved[1:] = norm(rows[1:] - rows[:-1]) > SHORTEST_EDGE
    moved[skin.firsts] = True
    one, other = (np.broadcast_to(crisp, moved.shape)[:, ends] for ends in skin.sides.T)
    if moved.all() and not skin.closed:
        return replace(mesh, topology=_sharpened(skin, (one & other).tobytes()))
    numbers = np.arange(moved.size, dtype=np.int32).reshape(moved.shape)
    targets = np.maximum.accumulate(numbers * moved)
    if skin.closed:
        targets = np.where(targets == targets[-1], targets[0], targets)
    return welded(mesh, targets.ravel(), (one & other).ravel())


@shared_while_in_use
def _sharpened(skin: _Skin, crisp: bytes) -> _Skin:
    sharp_edges = cast(Bools, skin.sharp_edges).copy()
    sharp_edges[: len(crisp)] |= np.frombuffer(crisp, bool)
    return replace(skin, sharp_edges=sharp_edges)
