"""A strip with the artist's profile. It is laid out as a box, and the outline then fills that.

So it is squared off, stepped apart and spaced just as a plain strip is.
"""

import numpy as np

from ..mesh.arrays import Mesh
from ..numeric.vectors import Floats
from .lofts import loft
from .slabs import Slab


def shaped(
    slab: Slab, corners: Floats, counts: tuple[int, ...], closed: bool, along: Floats
) -> Mesh:
    """Lines of `counts` rows, from the box's `corners`, (rows, 4, 3), and each row's V.

    Each point is the bilinear blend of its row's corners.
    """
    assert slab.strip.outline is not None
    points = slab.profile_points
    s, t = (points.real - slab.left) / slab.width, (points.imag - slab.bottom) / slab.height
    rows = np.column_stack([(1 - s) * (1 - t), s * (1 - t), s * t, (1 - s) * t]) @ corners
    tiles = points[None] / slab.texture_size, along
    return loft(slab.strip.outline, rows, counts, closed, tiles)
