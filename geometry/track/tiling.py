"""UVs at one scale. U runs round an outline and V along the route, both counted in tiles."""

import numpy as np

from ..numeric.vectors import Complexes, Floats, Ints, running_total


def tiles_along(lengths: Floats, texture_size: float, closed: bool) -> Floats:
    """V at each row, from the lengths between rows.

    It is stretched to end on a whole number, so a texture runs on over a closed route's seam and
    into the next piece. An open stretch of under half a tile keeps the true scale.
    """
    along = running_total(lengths) / texture_size
    whole = max(round(along[-1]), closed)
    return along * (whole / along[-1]) if whole and along[-1] > 0 else along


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
