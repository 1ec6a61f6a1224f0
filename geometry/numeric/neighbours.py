"""Finds the points, or the boxes, that lie near each other."""

import numpy as np

from ..problems import RefusedError
from .vectors import Bools, Floats, Ints, columns, ragged_range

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
    check_pair_count((stops - firsts).sum())
    search, step = ragged_range(stops - firsts)
    return search // len(_COLUMNS), order[firsts[search] + step]


def overlapping_boxes(lows: Floats, highs: Floats, sets: Ints) -> tuple[Ints, Ints]:
    """Each two boxes of one set that overlap, the lower index first. Corners are (3, boxes)."""
    # With the sets end to end along the longest axis, pair a box with those that start inside it.
    sizes = highs.max(axis=1) - lows.min(axis=1)
    axis, shifts = sizes.argmax(), sets * (2 * sizes.max())
    starts, ends = lows[axis] + shifts, highs[axis] + shifts
    order = starts.argsort()
    counts = starts[order].searchsorted(ends[order]) - np.arange(1, len(order) + 1)
    check_pair_count(counts.sum())
    box, step = ragged_range(counts)
    a, b = order[box], order[box + 1 + step]
    meet = overlap(lows, highs, a, b)
    return np.minimum(a, b)[meet], np.maximum(a, b)[meet]


def overlap(lows: Floats, highs: Floats, a: Ints, b: Ints) -> Bools:
    """Whether each box `a` overlaps its box `b`."""
    on_axes = (columns(lows, a) < columns(highs, b)) & (columns(lows, b) < columns(highs, a))
    return on_axes.all(axis=0)


def check_pair_count(pairs: float) -> None:
    """Refuses a search that would take too long."""
    if pairs > MAX_PAIRS:
        raise RefusedError("Too much of the route lies in one place. Spread it out, or shorten it.")
