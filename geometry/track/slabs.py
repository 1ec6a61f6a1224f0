"""Strips as they are swept: stepped apart so that no faces share a plane, and split in lanes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

import numpy as np

from ..cache import read_only
from ..numeric.vectors import Complexes, Floats
from .lofts import LoftProfile
from .prisms import BOX
from .spec import Strip, TrackSpec

STEP = 0.01  # Parts two faces that would otherwise flicker.
LANE_WIDTH = 1.2
WIDEST_SINGLE_LANE = 1.5
MAX_LANES = 31
BULGE = 2**0.5 - 1  # How much further out a square corner reaches than its arc, for each radius.
MOST_INSET = 0.35  # Of a strip's size, from each face.
_ROUNDING = 1e-4


@dataclass(frozen=True)
class Slab:
    """A strip, or one lane of it."""

    slot: int  # The strip's index, which is its material slot.
    strip: Strip
    left: float
    right: float
    bottom: float
    top: float
    texture_size: float = TrackSpec.texture_size
    levels: int = 1  # How many steps of inset its boxes take up.
    end_inset: float = 0.0
    undercut: bool = False  # Whether its ends lean, which parts them from the next lane's.

    @property
    def width(self) -> float:
        """Its size across the route."""
        return self.right - self.left

    @property
    def height(self) -> float:
        """From its bottom to its top."""
        return self.top - self.bottom

    @property
    def middle(self) -> complex:
        """Its offset, as X + iZ."""
        return complex(self.left + self.right, self.bottom + self.top) / 2

    @property
    def is_shaped_solid(self) -> bool:
        """Whether the artist's profile fills it, and has an inside."""
        return bool(self.strip.outline and self.strip.outline.caps)

    @cached_property
    def corners(self) -> Floats:
        """(4, 2): its box in the cross-section, counter-clockwise from the bottom left."""
        left, right, bottom, top = self.left, self.right, self.bottom, self.top
        return read_only(np.array([(left, bottom), (right, bottom), (right, top), (left, top)]))

    @cached_property
    def profile(self) -> LoftProfile:
        """Its box, or the artist's profile in that, ready to sweep."""
        return LoftProfile.of(self.strip.outline or BOX, self.profile_points, self.texture_size)

    @cached_property
    def profile_points(self) -> Complexes:
        """Its profile's points, as offsets. A level line lies on top of the box."""
        points = np.array((self.strip.outline or BOX).points)
        x, z = (
            np.interp(values, (values.min(), values.max()), bounds)
            for values, bounds in (
                (points.real, (self.left, self.right)),
                (points.imag, (self.bottom, self.top)),
            )
        )
        return read_only((x if np.ptp(x) else self.middle.real) + 1j * z)

    def filled(self, corners: Floats) -> Floats:
        """(rows, points, 3): its profile in rows of the box, as bilinear blends of the corners.

        So a profile is squared off and stepped apart just as a plain strip is.
        """
        if not self.strip.outline:
            return corners
        points = self.profile_points
        s, t = (points.real - self.left) / self.width, (points.imag - self.bottom) / self.height
        return np.column_stack([(1 - s) * (1 - t), s * (1 - t), s * t, (1 - s) * t]) @ corners

    def gap_beside(self, other: "Slab") -> float:
        """The room between the two in plan, which is negative where they overlap."""
        return max(self.left - other.right, other.left - self.right) + _ROUNDING

    def is_level_with(self, other: "Slab") -> bool:
        """Whether their ranges of height overlap."""
        return max(self.bottom, other.bottom) + _ROUNDING < min(self.top, other.top)


def slabs_of(spec: TrackSpec, first_spline: bool) -> tuple[Slab, ...]:
    """The strips along one route, just as they were given."""
    size = spec.texture_size
    return tuple(
        Slab(slot, s, s.offset - s.width / 2, s.offset + s.width / 2, s.bottom, s.top, size)
        for slot, s in enumerate(spec.strips)
        if s.is_solid and s.runs_along(first_spline)
    )


def lane_count(slab: Slab) -> int:
    """How many lanes Blocks splits it in: odd, so that every other lane is hidden between two."""
    if slab.strip.spaced or slab.strip.outline or slab.width <= WIDEST_SINGLE_LANE:
        return 1
    count = ceil(slab.width / LANE_WIDTH - _ROUNDING)
    return min(count if count % 2 else count + 1, MAX_LANES)


def lanes_of(slab: Slab, overlap: float) -> tuple[Slab, ...]:
    """The slab in lanes, which overlap each other and never its edges, so no curve widens it."""
    count = lane_count(slab)
    overlap = min(overlap, slab.width / (2 * count - 1))  # Only neighbours may overlap.
    pitch = (slab.width - overlap) / count
    return tuple(
        replace(
            slab,
            left=slab.left + lane * pitch,
            right=slab.right - (count - 1 - lane) * pitch,
            undercut=bool(lane % 2),
        )
        for lane in range(count)
    )


def bulge_reach(spec: TrackSpec) -> float:
    """How far a squared corner can reach over the strips beside it."""
    return BULGE * (spec.min_sweep_radius + 2 * LANE_WIDTH)


def stepped_apart(
    slabs: Iterable[Slab], spec: TrackSpec, squared: bool, crossed: frozenset[Slab]
) -> tuple[Slab, ...]:
    """The slabs, each inset until it shares no plane with another, nor with those `crossed`.

    `squared` says that corners may be squared off, and so reach over their neighbours.
    """
    reach = bulge_reach(spec) if squared else 0.0
    placed: list[Slab] = []
    # The outermost strips are the ones that show, so the others give way to them.
    for given in sorted(slabs, key=lambda slab: -max(-slab.left, slab.right)):
        slab = replace(given, levels=_levels(given, spec, squared))
        near = [other for other in placed if slab.gap_beside(other) < reach]
        inside = [other for other in near if slab.gap_beside(other) < 0]
        inside = [other for other in inside if slab.is_level_with(other)]
        inside += [other for other in crossed if other.slot == slab.slot]
        placed.append(_inset(slab, [*near, *crossed], inside))
    return tuple(sorted(placed, key=lambda slab: slab.slot))


def _levels(slab: Slab, spec: TrackSpec, squared: bool) -> int:
    if spec.style == "SMOOTH" or slab.strip.spaced or slab.strip.outline:
        return 1
    return 2 if lane_count(slab) == 1 else 6 if squared else 4


def _inset(slab: Slab, near: list[Slab], inside: list[Slab]) -> Slab:
    """Tops and bottoms clear those of `near` slabs; sides and ends those it lies `inside`."""
    up, across = MOST_INSET * slab.height, MOST_INSET * slab.width
    return replace(
        slab,
        left=_clear(slab.left, 1, ((other.left, 1) for other in inside), across),
        right=-_clear(-slab.right, 1, ((-other.right, 1) for other in inside), across),
        bottom=_clear(slab.bottom, slab.levels, ((o.bottom, o.levels) for o in near), up),
        top=-_clear(-slab.top, slab.levels, ((-o.top, o.levels) for o in near), up),
        end_inset=_clear(0.0, 1, ((other.end_inset, _end_levels(other)) for other in inside), 0.1),
    )


def _end_levels(slab: Slab) -> int:
    return 3 if slab.levels > 2 else 1  # An undercut lane's end leans over two more.


def _clear(plane: float, levels: int, taken: Iterable[tuple[float, int]], most: float) -> float:
    """The first place from `plane` on with room for so many levels, among those `taken`."""
    place = plane
    for start, count in sorted(taken):
        if start - levels * STEP + _ROUNDING < place < start + count * STEP - _ROUNDING:
            place = start + count * STEP
    return min(place, plane + most)
