"""UVs at one scale. U runs round an outline and V along the route, both counted in tiles."""

from dataclasses import replace

import numpy as np

from ..mesh.arrays import Mesh
from ..numeric.vectors import Bools, Complexes, Floats, Ints, dot, running_total


def tiles_along(lengths: Floats, texture_size: float, closed: bool) -> Floats:
    """V at each row, from the lengths between rows.

    It is stretched to end on a whole number, so a texture runs on over a closed route's seam and
    into the next piece. An open stretch of under half a tile keeps the true scale.
    """
    along = running_total(lengths) / texture_size
    whole = max(round(along[-1]), closed)
    return along * (whole / along[-1]) if whole and along[-1] > 0 else along


def tiles_beside(along: Floats, lengths: Floats, texture_size: float, shared: Bools) -> Floats:
    """V at each row of a lane with its own `lengths`, in a strip whose V is `along`.

    It keeps its own scale, but is a whole number of tiles from the strip at each `shared` row.
    """
    own = running_total(lengths / texture_size + 1e-9)
    wanted, steps = np.diff(own[shared]), np.diff(along[shared])
    nearest = steps + (wanted - steps).round()
    return np.interp(own, own[shared], running_total(np.where(nearest > 0, nearest, steps)))


def tiles_around(outlines: Complexes, edges: Ints) -> Floats:
    """(outlines, edges, 2): U at both ends of each edge, for outlines (outlines, points) in tiles.

    U falls as an outline runs on, so that a texture reads unmirrored from outside. On the widest
    edge that faces up, it is the offset from the route, so neighbouring strips line up.
    """
    starts, chords = outlines[:, edges[:, 0]], np.diff(outlines[:, edges])[..., 0]
    lengths = np.abs(chords)
    ends, top = -lengths.cumsum(axis=1), chords[0].real.argmin()
    around = np.stack([ends + lengths, ends], axis=-1)
    return around + (starts[:, top].real - around[:, top, 0])[:, None, None]


def unsheared(mesh: Mesh, middles: Floats, ways: Floats) -> Mesh:
    """A mesh of rows and quads, with the texture laid square on each band that has a way.

    A row has one V, which shears the texture if the row is a mitre. So each corner's V gains how
    far it lies ahead of its row's middle. Both arrays are (rows, 3), and a way may be 0.
    """
    assert mesh.uvs is not None
    verts = mesh.topology.corner_verts.reshape(-1, 4)
    rows = verts // (mesh.vertex_count // len(middles))
    bands = np.minimum(rows[:, 0], rows[:, 2])
    (faces,) = (ways.any(axis=1)[bands] & (rows[:, 0] != rows[:, 2])).nonzero()
    uvs, offsets = mesh.uvs.copy(), mesh.positions[verts[faces]] - middles[rows[faces]]
    uvs.reshape(-1, 4, 2)[faces, :, 1] += dot(offsets, ways[bands[faces], None])
    return replace(mesh, uv_source=uvs)
