"""Finds where track runs over track, as in a switch or a figure of eight."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..mesh.arrays import check_vertex_budget
from ..numeric.frames import Frames
from ..numeric.vectors import Bools, Floats, Ints, norm, ragged_range
from ..route.route import Route
from .slabs import Slab, slabs_of
from .spec import TrackSpec

MOST_SAMPLES = 20_000
# A grid cell's X, Y and Z, packed in one number. Those of a column of cells are consecutive.
_CELL_KEYS = np.array([1 << 42, 1 << 21, 1])
_COLUMNS = np.array([(x, y, 0) for x in (-1, 0, 1) for y in (-1, 0, 1)]) @ _CELL_KEYS


class Footprints(NamedTuple):
    """Boxes in space, each of which holds a short length of track."""

    centres: Floats  # (n, 3)
    axes: Floats  # (n, 3, 3): right, forward and up
    halves: Floats  # (n, 3): half the size along each

    @classmethod
    def of(cls, frames: Frames, outline: Floats, half_lengths: Floats) -> "Footprints":
        """Each just holds the `outline`, (points, 2), in one frame."""
        low, high = outline.min(axis=0), outline.max(axis=0)
        return cls(
            frames.place((low + high) / 2),
            frames.axes,
            np.insert((high - low) / 2, 1, 0) + half_lengths[:, None] * (0, 1, 0),
        )

    @classmethod
    def along(cls, route: Route, slabs: Sequence[Slab]) -> "Footprints":
        """A chain that covers the track, but stops short of one that only joins it end to end."""
        outline = np.concatenate([slab.outline for slab in slabs])
        count = int(np.clip(2 * route.length / np.ptp(outline, axis=0).max(), 1, MOST_SAMPLES)) + 1
        step = route.length / count
        frames = route.frames((np.arange(count) + 0.5) * step)
        return cls.of(frames, outline, np.full(count, 0.4 * step))

    @classmethod
    def join(cls, parts: Sequence["Footprints"]) -> "Footprints":
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def crossings(routes: Sequence[Route], spec: TrackSpec) -> list[list[int]]:
    """For each route, the earlier ones that its track runs over."""
    crossed: list[list[int]] = [[] for _ in routes]
    if len(routes) < 2:
        return crossed
    slabs = {first: slabs_of(spec, first) for first in (True, False)}
    numbers = [n for n in range(len(routes)) if slabs[n == 0]]
    chains = [Footprints.along(routes[n], slabs[n == 0]) for n in numbers]
    lows = np.array([chain.centres.min(axis=0) - chain.halves[0].sum() for chain in chains])
    highs = np.array([chain.centres.max(axis=0) + chain.halves[0].sum() for chain in chains])
    for index, chain in enumerate(chains):
        near = ((lows[:index] < highs[index]) & (highs[:index] > lows[index])).all(axis=1)
        crossed[numbers[index]] = [
            numbers[other] for other in near.nonzero()[0] if overlapping(chain, chains[other]).any()
        ]
    return crossed


def overlapping(
    these: Footprints,
    those: Footprints,
    gap: float = 0.0,
    counts: Callable[[Ints, Ints], Bools] | None = None,
) -> Bools:
    """Which of `these` come within `gap` of any of `those`, among the pairs that count."""
    found = np.zeros(len(these.centres), bool)
    if len(these.centres) and len(those.centres):
        reach = float(norm(these.halves).max() + norm(those.halves).max()) + gap
        one, other = _near_pairs(these.centres, those.centres, reach)
        if counts is not None:
            counted = counts(one, other)
            one, other = one[counted], other[counted]
        apart = these.centres[one] - those.centres[other]
        axes = np.concatenate([these.axes[one], those.axes[other]], axis=1)
        halves = np.concatenate([these.halves[one], those.halves[other]], axis=1)
        # Two boxes are apart if their shadows on some axis are.
        shadows = np.abs(axes @ axes.swapaxes(1, 2)) @ halves[..., None]
        found[one[(np.abs(axes @ apart[..., None]) < shadows + gap).all(axis=(1, 2))]] = True
    return found


def _near_pairs(these: Floats, those: Floats, reach: float) -> tuple[Ints, Ints]:
    """Pairs of points in the same or neighbouring cells of a grid."""
    cells, other_cells = (
        (points // reach).astype(np.int64) @ _CELL_KEYS for points in (these, those)
    )
    order = other_cells.argsort()
    wanted = (cells[:, None] + _COLUMNS).ravel()
    # In each of the nine columns: from the cell below, to just past the one above.
    firsts, stops = (other_cells[order].searchsorted(wanted + up) for up in (-1, 2))
    check_vertex_budget((stops - firsts).sum(), "the amount of track in one place")
    search, step = ragged_range(stops - firsts)
    return search // len(_COLUMNS), order[firsts[search] + step]
