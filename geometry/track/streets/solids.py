"""Tiles as watertight solids: those of one height are welded, with walls only round the outside."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...mesh.arrays import EMPTY, Mesh, Topology
from ...mesh.weld import welded
from ...numeric.vectors import (
    Bools,
    Complexes,
    Floats,
    Ints,
    as_pairs,
    cross,
    lowest_twins,
    norm,
    ragged_range,
    unit,
)
from ..tiling import tiles_along
from .loops import Loops, conforming
from .paving import Paving, Tiles

CRISP = np.radians(15)  # Faces that meet at less are shaded smooth.
_GROUND_SHARE = 0.005  # Arms may disagree a little on the ground, so it counts for less in a weld.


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
    tolerance = max(each.arm.tolerance for each in pavings)
    loops = conforming(keys, tiles, places, tolerance)
    if not len(loops.tiles):
        return EMPTY
    rises = as_pairs(heights[loops.points]).T[..., None] * ups[loops.points]
    materials = materials[tiles.searchsorted(loops.tiles)]
    is_blunt = loops.is_blunt(tolerance)
    return _extruded(loops, points[loops.points] + rises, is_blunt, materials, texture_size)


def _textured(paving: Paving, texture_size: float) -> Tiles:
    """Its tiles, with V stretched to end on a whole number as a sweep's does."""
    places, length = paving.tiles.places, paving.arm.length
    stretch = tiles_along(np.array([length]), texture_size, False)[-1] * texture_size / length
    return paving.tiles._replace(places=places.real + 1j * stretch * places.imag)


def _extruded(
    loops: Loops, corners: Floats, is_blunt: Bools, slots: Ints, texture_size: float
) -> Mesh:
    """Tops, undersides and walls, from the loops' bottom and top `corners`, (2, corners, 3)."""
    count, following, twins = len(loops.tiles), loops.following, loops.twins
    (shared,), (free,) = (twins >= 0).nonzero(), (twins < 0).nonzero()
    # Corners are one vertex only across a shared edge, so tiles that just touch stay apart.
    vertices = lowest_twins(count, np.array([shared, following[twins[shared]]]))

    # A triangle or a convex quad is one face, and any other tile a fan round its middle.
    (lasts,) = (following <= np.arange(count)).nonzero()
    firsts = following[lasts]
    sizes = lasts + 1 - firsts
    tile_of, is_fan = ragged_range(sizes)[0], sizes > np.where(is_blunt[firsts], 3, 4)
    (spokes,) = is_fan[tile_of].nonzero()
    middles = count + tile_of[spokes]
    faces = np.concatenate([
        firsts[~is_fan, None] + np.minimum(np.arange(4), sizes[~is_fan, None] - 1),
        np.column_stack([spokes, following[spokes], middles, middles]),
    ])  # fmt: skip
    corners = np.append(corners, np.add.reduceat(corners, firsts, axis=1) / sizes[:, None], axis=1)
    places = np.append(loops.places, np.add.reduceat(loops.places, firsts) / sizes)
    vertices = np.append(vertices, count + np.arange(len(sizes)))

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
