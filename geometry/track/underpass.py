"""Where a route crosses itself on the level, its later pass sinks a little under the first."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count

import numpy as np

from ..numeric.frames import Frames
from ..numeric.vectors import Bools, Floats, Ints, running_total, runs
from ..route.offset_paths import OffsetPaths
from .footprints import Footprints, overlapping
from .slabs import STEP, Slab
from .spaced import BOX_GAP, Boxes

LOOP = np.radians(185)  # Track that meets itself after turning less is just a tight bend.


class Underpasses:
    """The stretches in which a route lies under its earlier self. False if it has none."""

    def __init__(self, centre: OffsetPaths, slabs: Sequence[Slab]) -> None:
        self._centre, self._slabs = centre, slabs
        self._starts: Floats = np.empty(0)
        self._ends = self._starts
        if not slabs or np.ptp(centre.bent.real) < LOOP:
            return
        route = centre.route
        chain = Footprints.along(route, slabs)
        step = route.length / len(chain.centres)
        starts, stops = runs(self._lie_under(chain, (np.arange(len(chain.centres)) + 0.5) * step))
        laps = np.arange(1 + route.closed) * route.length  # Rows run on to the seam.
        self._starts = np.sort(np.add.outer(laps, (starts - 1) * step), axis=None)
        self._ends = np.sort(np.add.outer(laps, (stops + 1) * step), axis=None)

    def __bool__(self) -> bool:
        return len(self._starts) > 0

    def lower_rows(self, frames: Frames, distances: Floats) -> Frames:
        """Both rows of each band that reaches into an underpass."""
        bands = self._reached(distances[:-1], distances[1:])
        rows = np.append(bands, False) | np.append(False, bands)
        if self._centre.route.closed:
            rows[[0, -1]] = rows[0] | rows[-1]
        return self._lowered(frames, rows)

    def lower_boxes(self, boxes: Boxes) -> Boxes:
        """Those that would lie on the earlier pass's are left out."""
        boxes = boxes.only(~self._lie_under(boxes.footprints, boxes.distances, BOX_GAP))
        under = self._reached(boxes.distances, boxes.distances)
        return boxes._replace(frames=self._lowered(boxes.frames, under))

    def _reached(self, starts: Floats, ends: Floats) -> Bools:
        return self._starts.searchsorted(ends) > self._ends.searchsorted(starts)

    def _lowered(self, frames: Frames, which: Bools) -> Frames:
        lowered = Frames(frames.table.copy())
        lowered.origin[:] -= frames.up * (self._depth * which)[:, None]
        return lowered

    @cached_property
    def _depth(self) -> float:
        """The fewest steps down that leave no top at another's height, and no bottom."""
        levels = [(slab, level * STEP) for slab in self._slabs for level in range(slab.levels)]
        planes = np.array([(slab.top - inset, slab.bottom + inset) for slab, inset in levels])
        drops = planes[:, None] - planes
        return next(n * STEP for n in count(1) if np.abs(drops - n * STEP).min() > 0.9 * STEP)

    def _lie_under(self, boxes: Footprints, distances: Floats, gap: float = 0.0) -> Bools:
        """Which boxes, at these distances along the route, overlap those of an earlier pass."""
        centre, route = self._centre, self._centre.route
        swung = running_total(np.abs(centre.bends.real))
        distances = np.where(distances < centre.distances[0], distances + route.length, distances)
        turned = np.interp(distances, centre.distances, swung)
        most = swung[-1] - LOOP if route.closed else np.inf

        def is_later_pass(one: Ints, other: Ints) -> Bools:
            between = turned[one] - turned[other]
            return (between > LOOP) & (between < most)

        return overlapping(boxes, boxes, gap, is_later_pass)
