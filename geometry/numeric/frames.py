"""Places along a line with their axes, and the one function for "frame, then offset"."""

import numpy as np
from numpy.typing import ArrayLike

from .vectors import Floats, Ints, columns

ORIGIN, RIGHT, UP, FORWARD = range(4)


class Frames:
    """Each origin and unit axis is (n, 3), and a view of one table, so a product can take all."""

    __slots__ = ("table",)

    def __init__(self, table: Floats) -> None:
        self.table = table  # (4, 3, n)

    @classmethod
    def facing(cls, origins: Floats, forwards: Floats, dtype: type = float) -> "Frames":
        """Right and up are left for `upright` to fill in."""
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
    def rings(self) -> Floats:
        """(9, n): origin, right and up, as the sweep takes them."""
        return self.table[:FORWARD].reshape(9, -1)

    def only(self, rows: Ints | slice) -> "Frames":
        return Frames(
            self.table[..., rows] if isinstance(rows, slice) else columns(self.table, rows)
        )

    def within(self, points: Floats) -> Floats:
        """(n, 3): each point as its frame sees it: to the right, ahead and above."""
        offsets = points.T - self.table[ORIGIN]
        return np.einsum("ain,in->an", self.axes.transpose(1, 2, 0), offsets).T

    def place(self, offsets: ArrayLike) -> Floats:
        """(2,), (n, 2) or (paths, n, 2) in the section gives (n, 3) or (paths, n, 3).

        An offset that is the same in every frame may be given once, which is far quicker.
        """
        offsets = np.asarray(offsets, float)
        paths = offsets if offsets.ndim == 3 else offsets.reshape(1, -1, 2)
        if paths.shape[1] == 1:
            points = paths[:, 0] @ self.across.swapaxes(0, 1)
        else:
            points = self.table[RIGHT, :, None] * paths[..., 0]
            points += self.table[UP, :, None] * paths[..., 1]
        points += self.table[ORIGIN, :, None]
        return points.transpose(1, 2, 0) if offsets.ndim == 3 else points[:, 0].T
