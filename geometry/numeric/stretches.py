"""Sets of stretches, each given as (n, 2) starts and ends in any order. They may overlap."""

import numpy as np

from .vectors import Bools, Floats


def united(stretches: Floats) -> Floats:
    """The same places, in order and apart: (0, 2), (5, 6), (1, 3) give (0, 3), (5, 6)."""
    starts, ends = np.sort(stretches, axis=0).T
    opens, closes = np.ones((2, len(starts)), bool)
    opens[1:] = closes[:-1] = starts[1:] > ends[:-1]
    return np.column_stack([starts[opens], ends[closes]])


def covered(distances: Floats, stretches: Floats) -> Bools:
    """Which distances lie in a stretch, ends included: more have started there than have ended."""
    starts, ends = np.sort(stretches, axis=0).T
    return starts.searchsorted(distances, "right") > ends.searchsorted(distances)
