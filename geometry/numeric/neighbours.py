"""Finds the points of two sets that lie near each other, through a grid."""

import numpy as np

from ..problems import RefusedError
from .vectors import Floats, Ints, ragged_range

MAX_PAIRS = 5_000_000
# A grid cell's X, Y and Z, packed in one number. Those of a column of cells are consecutive.
_CELL_KEYS = np.array([1 << 42, 1 << 21, 1])
_COLUMNS = np.array([(x, y, 0) for x in (-1, 0, 1) for y in (-1, 0, 1)]) @ _CELL_KEYS


def near_pairs(these: Floats, those: Floats, reach: float) -> tuple[Ints, Ints]:
    """Indices of all pairs within `reach`, and of some further apart: those in touching cells."""
    cells, other_cells = (
        (points // reach).astype(np.int64) @ _CELL_KEYS for points in (these, those)
    )
    order = other_cells.argsort()
    wanted = (cells[:, None] + _COLUMNS).ravel()
    # In each of the nine columns: from the cell below, to just past the one above.
    firsts, stops = (other_cells[order].searchsorted(wanted + up) for up in (-1, 2))
    if (stops - firsts).sum() > MAX_PAIRS:
        raise RefusedError("Too much of the route lies in one place. Spread it out, or shorten it.")
    search, step = ragged_range(stops - firsts)
    return search // len(_COLUMNS), order[firsts[search] + step]
