"""Sleepers and planks: boxes spaced evenly along their own offset path."""

from typing import NamedTuple

import numpy as np

from ..mesh.arrays import Mesh
from ..mesh.sweep import Swept
from ..numeric.frames import FORWARD, Frames
from ..numeric.sampling import Spread, merge_stations
from ..numeric.vectors import Bools, Floats, running_total
from ..route.offset_paths import OffsetPaths
from .footprints import Footprints
from .lofts import boxes
from .slabs import STEP, Slab
from .stations import advances, path_along

BOX_GAP = 5 * STEP  # The least between a box and those of other track.
SHORTEST = 0.3  # Of its length; a box that a bend squeezes more is left out.


class Boxes(NamedTuple):
    """The boxes of one spaced slab, each centred on a frame."""

    slab: Slab
    distances: Floats
    frames: Frames
    half_lengths: Floats

    @property
    def footprints(self) -> Footprints:
        """The space that each box takes up."""
        return Footprints.of(self.frames, self.slab.corners, self.half_lengths)

    def only(self, kept: Bools) -> "Boxes":
        """The chosen boxes."""
        frames = self.frames.only(kept.nonzero()[0])
        return Boxes(self.slab, self.distances[kept], frames, self.half_lengths[kept])

    def mesh(self) -> Mesh:
        """All the boxes as one mesh."""
        profile, reaches = self.slab.profile, self.half_lengths[:, None] * (-1, 1)
        along = (self.distances[:, None] + reaches) / self.slab.texture_size
        # A box is two rows: the profile less the way from its middle to its end, and plus that.
        table, shift = self.frames.table.astype(np.float32), profile.placing[:3]
        table[FORWARD] *= self.half_lengths
        placing = np.block([[profile.placing, profile.placing], [-shift, shift]])
        return boxes(profile, Swept(table.reshape(12, -1), len(along), placing), along)


def most_boxes(centre: OffsetPaths, slab: Slab) -> float:
    """How many boxes there would be if no bend thinned them out."""
    return float(advances(centre, slab.middle).clip(0).sum()) / slab.strip.spacing + 1


def space_out(centre: OffsetPaths, slab: Slab, solid: Floats) -> Boxes:
    """Lays boxes between the `solid` stretches. Each run starts and ends with half a gap."""
    strip = slab.strip
    if len(solid):
        centre = path_along(centre.route, merge_stations(centre.distances, solid.ravel()))
    stations = centre.distances
    # A step is free if an even number of the stretches' ends come before its middle.
    free = solid.ravel().searchsorted(stations[:-1] + centre.route_lengths / 2) % 2 == 0
    # Boxes close up on the inside of a bend, and thin out rather than run into each other.
    lengths = advances(centre, slab.middle).clip(0) * free
    squeezes = np.abs(centre.bends.real) * slab.width + np.abs(centre.bends.imag) * slab.height
    rooms = np.maximum(lengths - squeezes / 2, 0)
    needs = np.minimum(lengths / strip.spacing, rooms / min(strip.length, strip.spacing))

    spread = Spread(needs, np.concatenate([[True], free[1:] != free[:-1], [True]]))
    spread.steady()
    spread.halve()  # A sample at the middle of each box, and one between each two.
    behind, ahead = np.diff(spread.sample(running_total(rooms))).reshape(-1, 2).T
    halves = np.minimum(np.minimum(behind, ahead) - 2 * STEP, strip.length / 2)
    kept = halves > SHORTEST * min(strip.length, strip.spacing) / 2
    halves = np.maximum(halves - slab.end_inset, halves / 2)
    distances = spread.sample(stations)[1::2][kept]
    return Boxes(slab, distances, centre.route.frames(distances), halves[kept])
