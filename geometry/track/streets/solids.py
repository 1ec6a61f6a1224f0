"""Tiles as watertight solids: those of one height are welded, with walls only round the outside."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...mesh.arrays import EMPTY, Mesh, Topology
from ...mesh.weld import welded
from ...numeric.neighbours import near_pairs
from ...numeric.vectors import (
    Bools,
    Complexes,
    Floats,
    Ints,
    as_pairs,
    cross,
    lowest_twins,
    norm,
    onto_chords,
    ragged_range,
    unit,
)
from ..tiling import tiles_along
from .paving import Paving, Tiles

WELD = 5  # Tolerances. It closes the gap that a dropped sliver leaves.
CRISP = np.radians(15)  # Faces that meet at less are shaded smooth.
_MOST_EDGES = 2000  # In one search, which bounds its memory.
_GROUND_SHARE = 0.005  # Arms may disagree a little on the ground, so it counts for less in a weld.


class _Loops(NamedTuple):
    """The tiles' corners in order, each the start of an edge."""

    tiles: Ints
    points: Ints  # Corners at one point have the same number.
    places: Complexes

    def only(self, kept: Bools | Ints) -> "_Loops":
        return _Loops(self.tiles[kept], self.points[kept], self.places[kept])

    @property
    def following(self) -> Ints:
        """The next corner round each one's tile."""
        numbers = np.arange(len(self.tiles))
        is_last = np.diff(self.tiles, append=-1) != 0
        return np.where(is_last, self.tiles.searchsorted(self.tiles), numbers + 1)

    def twins(self) -> Ints:
        """The edge that runs back along each, or -1.

        A weld can lay a sliver over its neighbour. The later of the two then shares no edge.
        """
        starts = self.points.astype(np.int64)
        ends, count = starts[self.following], starts.max(initial=0) + 1
        keys = starts * count + ends
        order = keys.argsort(kind="stable")
        is_doubled = np.isin(self.tiles, self.tiles[order[1:][np.diff(keys[order]) == 0]])
        order = order[~is_doubled[order]]
        backwards = ends * count + starts
        twins = np.append(order, -1)[keys[order].searchsorted(backwards)]
        return np.where((keys[twins] == backwards) & ~is_doubled, twins, -1)


def solid_of(pavings: Sequence[Paving], slots: frozenset[int], texture_size: float) -> Mesh:
    """The strips in these `slots` as one mesh, with each face in its slot."""
    parts = (_textured(each, texture_size) for each in pavings)
    counts, *corners = map(np.concatenate, zip(*parts, strict=True))
    kept = np.isin(corners[0], list(slots))
    if not kept.any():
        return EMPTY
    tiles, materials, points, ups, heights, places = (
        each[kept] for each in (ragged_range(counts)[0], *corners)
    )
    # Corners are one where their places, tops and bottoms all agree.
    keys = np.column_stack([(points - points[0]) * (1, 1, _GROUND_SHARE), heights.real])
    keys[:, 2] += heights.imag
    weld = WELD * max(each.arm.tolerance for each in pavings)
    loops, is_split = _conforming(keys, tiles, places, weld)
    if not len(loops.tiles):
        return EMPTY
    rises = as_pairs(heights[loops.points]).T[..., None] * ups[loops.points]
    materials = materials[tiles.searchsorted(loops.tiles)]
    return _extruded(loops, points[loops.points] + rises, is_split, materials, texture_size)


def _textured(paving: Paving, texture_size: float) -> Tiles:
    """Its tiles, with V stretched to end on a whole number as a sweep's does."""
    places, length = paving.tiles.places, paving.arm.end - paving.arm.start
    stretch = tiles_along(np.array([length]), texture_size, False)[-1] * texture_size / length
    return paving.tiles._replace(places=places.real + 1j * stretch * places.imag)


def _conforming(keys: Floats, tiles: Ints, places: Complexes, weld: float) -> tuple[_Loops, Bools]:
    """Loops in which tiles that touch share whole edges, and the tiles that gained corners."""
    pairs = np.array(near_pairs(keys[:, :3], keys[:, :3], weld))
    points = lowest_twins(len(keys), pairs[:, norm(keys[pairs[0]] - keys[pairs[1]]) < weld])
    loops = _tidied(_Loops(tiles, points, places))
    is_split = np.zeros(tiles[-1] + 1, bool)
    if not len(loops.tiles):
        return loops, is_split

    # A corner that lies on an unshared edge becomes a corner of that edge's tile too.
    following, (free,) = loops.following, (loops.twins() < 0).nonzero()
    loose, found = np.unique(loops.points[free]), []
    # Each search reaches as far as its longest edge, so like lengths go together.
    free = free[norm(keys[loops.points[free]] - keys[loops.points[following[free]]]).argsort()]
    for edges in np.array_split(free, len(free) // _MOST_EDGES + 1):
        starts, ends = keys[loops.points[edges]], keys[loops.points[following[edges]]]
        edge, point, shares = _on_edges(starts, ends, keys[loose], weld)
        found.append((edges[edge], loose[point], shares))
    edge, point, shares = map(np.concatenate, zip(*found, strict=True))
    places = loops.places[edge] + shares * (loops.places[following[edge]] - loops.places[edge])
    added = _Loops(loops.tiles[edge], point, places)
    is_split[added.tiles] = True
    order = np.append(np.arange(len(following)), edge + shares).argsort()
    merged = _Loops(*map(np.append, loops, added))
    loops = _tidied(merged.only(order))
    # A point may lie on both sides of a sliver, and a loop must not pass it twice.
    _, once = np.unique(loops.tiles * len(keys) + loops.points, return_index=True)
    return _tidied(loops.only(np.sort(once))), is_split


def _on_edges(
    starts: Floats, ends: Floats, points: Floats, weld: float
) -> tuple[Ints, Ints, Floats]:
    """Each edge and point that lies on it, other than at its ends, and the share of the way."""
    chords = ends - starts
    middles = starts + chords / 2
    edge, point = near_pairs(middles[:, :3], points[:, :3], float(norm(chords).max()) / 2)
    shares, gaps = onto_chords(points[point] - starts[edge], chords[edge])
    is_on = (np.abs(shares - 0.5) < 0.5 - 1e-9) & (gaps < weld)
    return edge[is_on], point[is_on], shares[is_on]


def _tidied(loops: _Loops) -> _Loops:
    """Without edges that have no length, or that run out and back round a sliver."""
    while True:
        loops = loops.only(loops.points != loops.points[loops.following])
        following = loops.following
        is_spike = loops.points == loops.points[following[following]]
        if not is_spike.any():
            return loops
        kept = np.ones(len(following), bool)
        kept[following[is_spike]] = False
        loops = loops.only(kept)


def _extruded(
    loops: _Loops, corners: Floats, is_split: Bools, slots: Ints, texture_size: float
) -> Mesh:
    """From the loops' `corners`, (2, corners, 3), at the bottom and the top, and their `slots`."""
    count, following, twins = len(loops.tiles), loops.following, loops.twins()
    (shared,), (free,) = (twins >= 0).nonzero(), (twins < 0).nonzero()
    # Corners are one vertex only across a shared edge, so tiles that just touch stay apart.
    vertices = lowest_twins(count, np.array([shared, following[twins[shared]]]))

    # A triangle or a quad is one face, and any other tile a fan round its middle.
    tiles, firsts, tile_of, sizes = np.unique(
        loops.tiles, return_index=True, return_inverse=True, return_counts=True
    )
    is_fan = is_split[tiles] | (sizes > 4)
    (spokes,) = is_fan[tile_of].nonzero()
    middles = count + tile_of[spokes]
    faces = np.concatenate([
        firsts[~is_fan, None] + np.minimum(np.arange(4), sizes[~is_fan, None] - 1),
        np.column_stack([spokes, following[spokes], middles, middles]),
    ])  # fmt: skip
    corners = np.append(corners, np.add.reduceat(corners, firsts, axis=1) / sizes[:, None], axis=1)
    places = np.append(loops.places, np.add.reduceat(loops.places, firsts) / sizes)
    vertices = np.append(vertices, count + np.arange(len(tiles)))

    undersides = faces[:, (0, 3, 2, 1)]  # Split along the same diagonal as the tops.
    top, ends = len(vertices), vertices[np.column_stack([free, following[free]])]
    walls = np.column_stack([ends, ends[:, ::-1] + top])
    quads = np.concatenate([vertices[faces] + top, vertices[undersides], walls])
    uvs = np.concatenate([
        places[faces],
        -places[undersides].conjugate(),
        _wall_places(places[free], places[following[free]], norm(corners[1] - corners[0])[free]),
    ])  # fmt: skip
    positions = corners.reshape(-1, 3)
    topology = Topology.from_faces(len(positions), quads)
    topology = replace(topology, sharp_edges=_crisp(topology, positions[quads]))
    mesh = Mesh(positions, topology, as_pairs(uvs.ravel()) / texture_size)
    mesh = welded(mesh, np.arange(len(positions)))  # Makes triangles of quads with a corner twice.
    owners = np.concatenate([faces[:, 0], faces[:, 0], free])
    return replace(mesh, topology=replace(mesh.topology, materials=slots[owners]))


def _wall_places(starts: Complexes, ends: Complexes, heights: Floats) -> Complexes:
    """(walls, 4): each wall folded up flat beside the edge of its tile."""
    outward = -1j * heights * (ends - starts) / (np.abs(ends - starts) + 1e-9)
    return np.column_stack([starts + outward, ends + outward, ends, starts])


def _crisp(topology: Topology, quads: Floats) -> Bools:
    """The edges whose two faces meet at an angle: their normals add up to 2 cos(angle / 2)."""
    normals = unit(cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])).repeat(4, axis=0)
    sums = np.column_stack([np.bincount(topology.corner_edges, each) for each in normals.T])
    return np.linalg.norm(sums, axis=1) < 2 * np.cos(CRISP / 2)
