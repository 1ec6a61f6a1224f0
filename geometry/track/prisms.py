"""The box in which every strip is laid out: rows of four corners."""

import numpy as np

from ..numeric.vectors import Floats, cross, dot
from .lofts import Outline

BOTTOM_LEFT, BOTTOM_RIGHT, TOP_RIGHT, TOP_LEFT = range(4)  # A row's corners.
BOTTOM, TOP = slice(0, 2), slice(2, 4)
LEFT, RIGHT = slice(0, 4, 3), slice(1, 3)  # Each side's bottom corner, then its top one.
BOX = Outline((0j, 1, 1 + 1j, 1j), ((0, 1), (1, 2), (2, 3), (3, 0)), ((0, 1, 2, 3),), (True,) * 4)


def volumes(corners: Floats) -> Floats:
    """Of boxes, (boxes, 2, 4, 3), as their faces are split; negative for one that is inside out.

    A box is six tetrahedra round its long diagonal, each with two of the six other corners.
    """
    near, far = (corners - corners[:, :1, :1]).transpose(1, 2, 0, 3)
    diagonal = far[TOP_RIGHT]
    around = np.array([
        far[BOTTOM_RIGHT], far[BOTTOM_LEFT], far[TOP_LEFT],
        near[TOP_LEFT], near[TOP_RIGHT], near[BOTTOM_RIGHT],
    ])  # fmt: skip
    return dot(diagonal, cross(around, np.roll(around, -1, axis=0)).sum(axis=0)) / 6
