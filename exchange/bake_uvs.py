"""A UV set for baking: the first one's islands, cut to length and packed into 0–1."""

import bpy
import numpy as np

from ..geometry.numeric.vectors import Floats, Ints, lowest_twins
from ..scene.bulk import read_all

BAKE_UV_MAP = "Bake"
PADDING = 1 / 256
"""The gap between islands, unless there are so many that the gaps would take most of the map."""


def add_bake_uvs(mesh: bpy.types.Mesh) -> None:
    """Adds the packed UVs as another set."""
    if mesh.uv_layers and mesh.polygons:
        packed = _packed(mesh)
        mesh.uv_layers.new(name=BAKE_UV_MAP, do_init=False).uv.foreach_set("vector", packed)


def bake_first_uvs(mesh: bpy.types.Mesh) -> None:
    """Packs the first set itself, for a format that holds only one."""
    if mesh.uv_layers and mesh.polygons:
        mesh.uv_layers[0].uv.foreach_set("vector", _packed(mesh))
        mesh.uv_layers.active_index = 0


def _packed(mesh: bpy.types.Mesh) -> Floats:
    uvs = read_all(mesh.uv_layers[0].uv, "vector", np.float32, 2)
    corner_verts = read_all(mesh.loops, "vertex_index", np.int32)
    face_starts = read_all(mesh.polygons, "loop_start", np.int32)
    areas = read_all(mesh.polygons, "area", np.float32)
    packed = pack_islands(uvs.astype(np.float64), corner_verts, face_starts, areas)
    return packed.astype(np.float32).ravel()


def pack_islands(uvs: Floats, corner_verts: Ints, face_starts: Ints, areas: Floats) -> Floats:
    """New (corners, 2) UVs, in which each island's share follows its faces' true `areas`."""
    face_of = np.repeat(np.arange(len(face_starts)), np.diff(face_starts, append=len(uvs)))
    uv_areas = _signed_areas(uvs, face_starts, face_of)
    # A wire is one long, thin island. Pieces as long as half the map is wide pack well.
    piece = np.sqrt(np.abs(uv_areas).sum()) / 2 or 1.0
    tiles = np.floor(np.minimum.reduceat(uvs, face_starts) / piece)
    # A face that is mirrored in the map would lie over its neighbours.
    keys = np.column_stack([corner_verts, uvs, tiles[face_of], np.sign(uv_areas)[face_of]])
    island_of_face = _islands(keys, face_starts, face_of)
    island = island_of_face[face_of]

    mapped = np.bincount(island_of_face, np.abs(uv_areas))
    density = np.bincount(island_of_face, areas) / np.where(mapped > 0, mapped, np.inf)
    uvs = uvs * np.sqrt(density)[island, None]
    order = np.argsort(island, kind="stable")
    starts = np.searchsorted(island[order], np.arange(len(density)))
    low = np.minimum.reduceat(uvs[order], starts)
    sizes = np.maximum.reduceat(uvs[order], starts) - low
    uvs -= low[island]
    upright = sizes[:, 1] > sizes[:, 0]
    turned = np.column_stack([sizes[island, 1] - uvs[:, 1], uvs[:, 0]])
    uvs = np.where(upright[island, None], turned, uvs)
    places, side = _shelve(np.sort(sizes, axis=1)[:, ::-1])
    return (uvs + places[island]) / side


def _signed_areas(uvs: Floats, face_starts: Ints, face_of: Ints) -> Floats:
    local = uvs - uvs[face_starts][face_of]  # Each face's first corner, at zero, closes the last.
    following = np.roll(local, -1, axis=0)
    crossed = local[:, 0] * following[:, 1] - local[:, 1] * following[:, 0]
    return np.add.reduceat(crossed, face_starts) / 2


def _islands(keys: Floats, face_starts: Ints, face_of: Ints) -> Ints:
    """Numbers the groups of faces that are joined by corners with equal keys."""
    order = np.lexsort(keys.T)
    equal = (keys[order[1:]] == keys[order[:-1]]).all(axis=1)
    links = face_of[np.stack([order[1:][equal], order[:-1][equal]])]
    return np.unique(lowest_twins(len(face_starts), links), return_inverse=True)[1]


def _shelve(sizes: Floats) -> tuple[Floats, float]:
    """The lower left corner of each box, in rows from the tallest down, and the square's side."""
    order = np.argsort(-sizes[:, 1], kind="stable")
    share = min(PADDING, 0.5 / np.sqrt(len(sizes)))
    side = float(np.sqrt(sizes.prod(axis=1).sum())) or 1.0
    while True:
        gap = side * share
        widths, heights = (sizes[order] + gap).T
        rights = np.concatenate([[0], widths.cumsum()])
        places, first, top = np.empty_like(sizes), 0, gap
        while first < len(order):
            last = max(int(np.searchsorted(rights, rights[first] + side - gap)) - 1, first + 1)
            places[order[first:last], 0] = gap + rights[first:last] - rights[first]
            places[order[first:last], 1] = top
            first, top = last, top + heights[first]
        if max(top, gap + widths.max()) <= side:
            return places, side
        side *= 1.03
