"""A strip's cross-section as upright trapezoids, each of which can be clipped in plan."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from ..slabs import Slab

THINNEST = 0.004  # A sheet gets this much thickness, and so does a knife edge.
MOST_RISE = 0.02  # Across one column. Where it turns a corner, it has a step this high.
MOST_PARTS = 8  # Into which a sloping column is cut to keep to that.


class Column(NamedTuple):
    """Part of a slab between two offsets. Heights are bottom + i × top, and change linearly."""

    slab: Slab
    left: float
    right: float
    left_heights: complex
    right_heights: complex


def columns_of(slab: Slab) -> list[Column]:
    """The columns that fill a profile. A plain strip, a spaced one or an upright sheet is one."""
    box = complex(slab.bottom, slab.top)
    is_shaped = slab.strip.outline and not slab.strip.spaced
    shaped = [part for whole in _trapezoids(slab) for part in _parts(whole)] if is_shaped else []
    return shaped or [Column(slab, slab.left, slab.right, box, box)]


def _trapezoids(slab: Slab) -> Iterator[Column]:
    """Between each two offsets at which the outline has a point.

    The solid lies to the left of each edge, so one that runs leftward is a top.
    """
    assert slab.strip.outline is not None
    starts, ends = slab.profile_points[np.array(slab.strip.outline.edges).T]
    chords = ends - starts
    for left, right in pairwise(np.unique(slab.profile_points.real.round(4)).tolist()):
        middle = (left + right) / 2
        across = (starts.real < middle) != (ends.real < middle)
        start, chord = starts[across, None], chords[across, None]
        heights = start.imag + ((left, right) - start.real) * (chord.imag / chord.real)
        below = None
        for edge in heights.sum(axis=1).argsort():
            if chord[edge, 0].real > 0:
                below = heights[edge]
                continue
            tops = heights[edge]
            bottoms = np.minimum(tops if below is None else below, tops - THINNEST)
            yield Column(slab, left, right, *(bottoms + 1j * tops).tolist())
            below = None


def _parts(column: Column) -> Iterator[Column]:
    slab, left, right, left_heights, right_heights = column
    rise = abs((right_heights - left_heights).imag)
    count = max(min(ceil(rise / MOST_RISE), int((right - left) / MOST_RISE), MOST_PARTS), 1)
    offsets = np.linspace(left, right, count + 1).tolist()
    heights = np.linspace(left_heights, right_heights, count + 1).tolist()
    for sides, ends in zip(pairwise(offsets), pairwise(heights), strict=True):
        yield Column(slab, *sides, *ends)
