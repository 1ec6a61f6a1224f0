"""UVs at one scale. U runs round an outline and V along the route, both counted in tiles."""

import numpy as np

from ..numeric.vectors import Bools, Complexes, Floats, Ints, running_total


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


def tiles_around(points: Complexes, edges: Ints) -> Floats:
    """(edges, 2): U at both ends of each edge, for an outline's points in tiles.

    U falls as an outline runs on, so that a texture reads unmirrored from outside. On the widest
    edge that faces up, it is the offset from the route, so neighbouring strips line up.
    """
    starts, ends = points[edges.T]
    fallen, top = -running_total(np.abs(ends - starts)), (ends - starts).real.argmin()
    around: Floats = np.column_stack([fallen[:-1], fallen[1:]]) + (starts[top].real - fallen[top])
    return around
