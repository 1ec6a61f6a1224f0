"""An arm's strips as convex tiles: its bands, less what other streets claim."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...numeric.frames import Frames
from ...numeric.vectors import Complexes, Floats, Ints, cross, unit
from ..slabs import Slab
from ..spaced import Boxes
from .arms import TILE, Arm, ArmBands, Band, located
from .clipping import HalfPlane, Polygon, overlaps, sliced, without
from .cuts import PlacedArm
from .surface import Terrain
from .traces import near_in_plan, plan


class Tiles(NamedTuple):
    """Convex tiles, with their corners end to end, counter-clockwise."""

    counts: Ints  # Of each tile's corners. The rest have a row for each corner.
    slots: Ints
    points: Floats  # At the height of the route.
    ups: Floats
    heights: Complexes  # Bottom + i × top.
    places: Complexes  # On the texture: U + iV, in rail units.


class Paving:
    """What is left of one arm among the others that it meets."""

    def __init__(self, arm: Arm, outlines: tuple[ArmBands, ...], around: tuple[Arm, ...]) -> None:
        """`outlines` has its own among those that it overlaps, where the earlier go first.

        The arms `around` it shape the ground.
        """
        self.arm, self._surface = arm, Terrain(arm, around)
        self._bands = [(each, band) for each in outlines for band in range(len(each.bands))]
        self._own = [n for n, (outline, _) in enumerate(self._bands) if outline.arm is arm]
        self._centres = np.concatenate([each.centres for each in outlines])
        self._radii = np.concatenate([each.radii for each in outlines])
        nears = zip(
            self._own, self._near(self._centres[self._own], self._radii[self._own]), strict=True
        )
        self.tiles = self._gathered([tile for each in nears for tile in self._tiles_of(*each)])

    def _gathered(self, found: list[tuple[Band, int, Polygon]]) -> Tiles:
        counts = np.array([len(polygon) for _, _, polygon in found], int)
        corners = np.array([corner for _, _, polygon in found for corner in polygon], complex)
        bands = np.array([band for band, _, _ in found], complex).reshape(-1, len(Band._fields))
        columns = np.array([column for _, column, _ in found], int)
        slots, middles, lefts, widths, *ends = self.arm.street.table.take(columns.repeat(counts), 1)
        offsets, places = located(bands.repeat(counts, axis=0), corners, middles)
        left_heights, right_heights = np.reshape(ends, (2, 2, -1))
        shares = ((offsets - lefts) / widths).clip(0, 1)
        bottoms, tops = left_heights + (right_heights - left_heights) * shares
        points, ups = self._surface.at(corners)
        return Tiles(counts, slots.astype(np.int32), points, ups, bottoms + 1j * tops, places)

    def _tiles_of(self, number: int, near: list[int]) -> Iterator[tuple[Band, int, Polygon]]:
        """What is left of each unbroken strip's columns in one of its own bands."""
        street, tolerance = self.arm.street, self.arm.tolerance
        outline, index = self._bands[number]
        band = outline.bands[index]
        if not (whole := band.polygon(street.extent)):
            return
        near.remove(number)
        over = [other for other in near if overlaps(whole, self._all_of(other), tolerance)]
        for column, (slab, left, right, _, _) in enumerate(street.columns):
            if not slab.strip.spaced and (polygon := band.polygon((left, right))):
                cutters = self._cutters(column, near if street.is_divider(slab) else over, number)
                tiles = without(polygon, cutters, tolerance)
                if not self._surface.is_flat:
                    size = TILE * street.half_width
                    for axis in (band.start_rib, 1j * band.start_rib):
                        tiles = [each for t in tiles for each in sliced(t, axis, size, tolerance)]
                yield from ((band, column, tile) for tile in tiles if tile)

    def _near(self, centres: Complexes, radii: Floats) -> list[list[int]]:
        """For each circle, in order, the bands that may come within half a width of it."""
        radii = radii + self.arm.street.half_width
        reach = radii.max() + self._radii.max()
        circle, band = near_in_plan(centres, self._centres, reach)
        is_near = np.abs(centres[circle] - self._centres[band]) < radii[circle] + self._radii[band]
        starts = circle[is_near].searchsorted(np.arange(1, len(centres)))
        return [sorted(each.tolist()) for each in np.split(band[is_near], starts)]

    def _all_of(self, number: int) -> list[HalfPlane]:
        outline, band = self._bands[number]
        return outline.edges(band, outline.arm.street.extent)

    def _cutters(self, column: int, others: list[int], number: int) -> Iterator[list[HalfPlane]]:
        """What those bands take from a column in the band `number`."""
        own = self.arm.street
        is_divider = own.is_divider(own.columns[column].slab)
        for other in others:
            outline, band = self._bands[other]
            street = outline.arm.street
            if is_divider and outline.arm is not self.arm:
                # Run on, a street that ends in the middle of this one clears its whole width.
                yield outline.edges(band, street.carriageway, street.carriageway[1])
            else:
                for offsets in street.claims(column, own, other < number):
                    yield outline.edges(band, offsets)

    def settled(self, boxes: Boxes) -> Boxes:
        """Boxes in this arm, on the junction's ground, less those on what other streets claim."""
        frames, slab = boxes.frames, boxes.slab
        centres, ribs = plan(frames.origin), plan(frames.right)
        halves = plan(frames.forward) * boxes.half_lengths
        middles = centres + ribs * slab.middle.real
        nears = self._near(middles, boxes.half_lengths + slab.width / 2)
        kept = [
            self._is_free(slab, Band(centre - half, rib, centre + half, rib), near)
            for centre, rib, half, near in zip(centres, ribs, halves, nears, strict=True)
        ]
        points, ups = self._surface.at(middles)
        moved = Frames.facing(points, unit(cross(ups, frames.right)))
        moved.up[:], moved.right[:] = ups, cross(moved.forward, ups)
        moved.origin[:] -= moved.right * slab.middle.real
        return boxes._replace(frames=moved).only(np.array(kept))

    def _is_free(self, slab: Slab, box: Band, near: list[int]) -> bool:
        polygon = box.polygon((slab.left, slab.right))
        others = [n for n in near if self._bands[n][0].arm is not self.arm]
        column = [each.slab.slot for each in self.arm.street.columns].index(slab.slot)
        cutters = self._cutters(column, others, self._own[0])
        return not any(overlaps(polygon, cutter, self.arm.tolerance) for cutter in cutters)


def settled(boxes: Boxes, arms: Sequence[tuple[PlacedArm, Paving]]) -> Iterator[Boxes]:
    """A road's boxes: those in each of its arms, as the junction leaves them, and then the rest."""
    rest = np.ones(len(boxes.distances), bool)
    for placed, paving in arms:
        inside = np.asarray(placed.holds(boxes.distances))
        if inside.any():
            rest &= ~inside
            yield paving.settled(boxes.only(inside))
    yield boxes.only(rest)
