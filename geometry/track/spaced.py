"""Sleepers and planks: boxes spaced evenly along their own offset path."""

import numpy as np

from ..mesh import Mesh
from ..paths import Paths
from ..sampling import Spread, merge_stations
from ..vectors import Bools, Floats, between, running_total
from .footprints import Footprints
from .prisms import swept
from .rings import frame_axes
from .slabs import STEP, Slab

SHORTEST = 0.3  # Of its length; a box that a bend squeezes more is left out.


class Spacing:
    """Counts a slab's boxes, cheaply, before any is placed. The `solid` stretches get none."""

    def __init__(self, centre: Paths, slab: Slab, solid: Floats) -> None:
        self.slab, strip = slab, slab.strip
        stations = (
            merge_stations(centre.distances, solid.ravel()) if len(solid) else centre.distances
        )
        path = Paths.side_by_side(centre.route, stations, np.full((1, len(stations)), slab.middle))
        # Boxes close up on the inside of a bend, and thin out rather than run into each other.
        squeezes = np.abs(path.bends.real) * slab.width + np.abs(path.bends.imag) * slab.height
        rooms = np.maximum(path.advances - squeezes / 2, 0)
        needs = np.minimum(path.advances / strip.spacing, rooms / min(strip.length, strip.spacing))
        anchors = np.zeros(len(stations), bool)
        anchors[[0, -1]] = True
        if len(solid):
            free = solid.ravel().searchsorted((stations[1:] + stations[:-1]) / 2) % 2 == 0
            anchors[1:-1] = free[1:] != free[:-1]
            needs, rooms = needs * free, rooms * free
        self._path, self._rooms = path, running_total(rooms)
        self._spread = Spread(np.maximum(needs, 0), anchors)
        self._spread.steady(path.gaps)
        self.count = float(self._spread.counts.sum())
        self._spread.counts *= 2  # A sample at the middle of each box, and one between two.

    def place(self) -> "Spaced":
        indices = self._spread.indices()
        rooms = np.diff(between(self._rooms, indices))
        half = self.slab.strip.length / 2
        halves = np.minimum(np.minimum(rooms[::2], rooms[1::2]) - STEP, half)
        kept = halves > SHORTEST * min(half, self.slab.strip.spacing / 2)
        halves = np.maximum(halves - self.slab.end_inset, halves / 2)
        return Spaced(self.slab, self._path, indices[1::2][kept], halves[kept])


class Spaced:
    def __init__(self, slab: Slab, path: Paths, indices: Floats, halves: Floats) -> None:
        self.slab, self._halves = slab, halves
        self._frames = path.route.frames(between(path.distances, indices))

    @property
    def footprints(self) -> Footprints:
        return Footprints.of(self._frames, self.slab.outline, self._halves)

    def mesh(self, kept: Bools | None = None) -> Mesh:
        axes, halves = frame_axes(self._frames), self._halves
        reaches = self._frames.forward.T * halves
        if kept is not None:
            axes, reaches, halves = axes[:, kept], reaches[:, kept], halves[kept]
        axes = axes.repeat(2, axis=1)
        axes[:3, ::2] -= reaches
        axes[:3, 1::2] += reaches
        return swept(self.slab, axes, (2 * halves).repeat(2), len(halves))
