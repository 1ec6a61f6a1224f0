"""Places along a line with their axes, and the one function for "frame, then offset"."""

import numpy as np
from numpy.typing import ArrayLike

from .vectors import Floats, Ints, columns

ORIGIN, RIGHT, UP, FORWARD = range(4)


class Frames:
    """An origin and three unit axes at each of n places. Each is an (n, 3) view of one table."""

    def __init__(self, table: Floats) -> None:
        self.table = table  # (4, 3, n)

    @classmethod
    def facing(cls, origins: Floats, forwards: Floats, dtype: type = float) -> "Frames":
        """Frames whose right and up are still to be set, by a function of `upright`."""
        table: Floats = np.empty((4, 3, len(origins)), dtype)
        table[ORIGIN], table[FORWARD] = origins.T, forwards.T
        return cls(table)

    @property
    def origin(self) -> Floats:
        return self.table[ORIGIN].T

    @property
    def right(self) -> Floats:
        return self.table[RIGHT].T

    @property
    def up(self) -> Floats:
        return self.table[UP].T

    @property
    def forward(self) -> Floats:
        return self.table[FORWARD].T

    @property
    def across(self) -> Floats:
        """(2, 3, n): right and up."""
        return self.table[RIGHT:FORWARD]

    @property
    def axes(self) -> Floats:
        """(n, 3, 3): right, forward and up."""
        return self.table.take((RIGHT, FORWARD, UP), axis=0).transpose(2, 0, 1)

    @property
    def rows(self) -> Floats:
        """(9, n): origin, right and up, as the sweep takes them."""
        return self.table[:FORWARD].reshape(9, -1)

    def only(self, rows: Ints | slice) -> "Frames":
        """The chosen frames."""
        table = self.table
        return Frames(table[..., rows] if isinstance(rows, slice) else columns(table, rows))

    def within(self, points: Floats) -> Floats:
        """(n, 3): each point as its frame sees it: to the right, ahead and above."""
        return np.einsum("nai,ni->na", self.axes, points - self.origin)

    def place(self, offsets: ArrayLike) -> Floats:
        """Points at offsets (X, Z): (2,) or (n, 2) gives (n, 3); (paths, n, 2), (paths, n, 3).

        An offset that is the same in every frame may be given once, with n = 1, which is quicker.
        """
        offsets = np.asarray(offsets, float)
        paths = offsets if offsets.ndim == 3 else offsets.reshape(1, -1, 2)
        origin, right, up = self.table[:FORWARD, :, None]  # (3, 1, n), and points (3, paths, n).
        if paths.shape[1] == 1:
            points = paths[:, 0] @ self.across.swapaxes(0, 1)
        else:
            points = right * paths[..., 0] + up * paths[..., 1]
        points += origin
        return points.transpose(1, 2, 0) if offsets.ndim == 3 else points[:, 0].T


def euler(x: float, y: float, z: float) -> Floats:
    """The matrix that turns about X, then Y, then Z."""
    (cx, cy, cz), (sx, sy, sz) = np.cos([x, y, z]), np.sin([x, y, z])
    about_x = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    about_y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    return np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]]) @ about_y @ about_x
