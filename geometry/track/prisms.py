"""The box in which every strip is laid out: rows of four corners."""

import numpy as np

from ..numeric.vectors import Bools, Floats, cross, dot
from .lofts import Outline

BOTTOM_LEFT, BOTTOM_RIGHT, TOP_RIGHT, TOP_LEFT = range(4)  # A row's corners.
BOTTOM, TOP = slice(0, 2), slice(2, 4)
LEFT, RIGHT = slice(0, 4, 3), slice(1, 3)  # Each side's bottom corner, then its top one.
BOX = Outline((0j, 1, 1 + 1j, 1j), ((0, 1), (1, 2), (2, 3), (3, 0)), ((0, 1, 2, 3),), (True,) * 4)
MOST_WARP = 0.25  # Of a box's thickness, for the faces of a profile in it to keep apart.


def volumes(corners: Floats) -> Floats:
    """The volumes of boxes, (boxes, 2, 4, 3), as their faces are split; negative if inside out.

    A box is six tetrahedra round its long diagonal, each with two of the six other corners.
    """
    near, far = (corners - corners[:, :1, :1]).transpose(1, 2, 0, 3)
    diagonal = far[TOP_RIGHT]
    around = np.array([
        far[BOTTOM_RIGHT], far[BOTTOM_LEFT], far[TOP_LEFT],
        near[TOP_LEFT], near[TOP_RIGHT], near[BOTTOM_RIGHT],
    ])  # fmt: skip
    return dot(diagonal, cross(around, np.roll(around, -1, axis=0)).sum(axis=0)) / 6


def diagonal_rows(corners: Floats, is_tall: bool) -> tuple[Bools, Floats]:
    """Which bands between these rows are warped, and a row along the diagonal of each band.

    A warped face is folded along its diagonal. A profile's faces have other widths, so they would
    fold elsewhere, and in a thin box cut through each other. Such a row leaves two flat wedges.
    """
    near, far = corners[:-1], corners[1:]
    side, broad_face = (TOP, LEFT) if is_tall else (RIGHT, TOP)
    diagonals = np.array([near, far])
    diagonals[0][:, side], diagonals[1][:, side] = far[:, side], near[:, side]
    # Both diagonals lie square to the face's normal, and pass each other along it.
    middles = diagonals.mean(axis=2)
    normals = cross(*(diagonals[:, :, side].mean(axis=2) - middles))
    warps = dot(middles[0] - middles[1], normals)
    thicknesses = dot((near + far)[:, broad_face].mean(axis=1) - middles.sum(axis=0), normals)
    # In a dart, one diagonal runs outside, and leaves a wedge that is inside out.
    least = [
        np.minimum(volumes(np.stack([near, row], axis=1)), volumes(np.stack([row, far], axis=1)))
        for row in diagonals
    ]
    rows = diagonals[np.argmax(least, axis=0), np.arange(len(near))]
    return np.abs(warps) > MOST_WARP * np.abs(thicknesses), rows
