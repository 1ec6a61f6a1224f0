"""Which strips make a street, and what each gives way to where streets meet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..slabs import Slab, slabs_of, stepped_apart
from ..spec import TrackSpec
from ..tight import joined
from .columns import Column, columns_of

FLUSH = 1e-3  # Edges or heights this close are the same.
PAINT = 0.05  # What stands no higher than this on the carriageway is a marking.
MIDDLE = 2 / 3  # Of the carriageway, each way from the route: where medians and rails lie.
LEVEL = 0.05  # Of the half width: routes that pass this close in height meet on the level.

Range = tuple[float, float]
"""Offsets from the route, left and right."""


class Street:
    """A cross-section with a carriageway, which opens into another street's."""

    def __init__(self, slabs: tuple[Slab, ...], surface: float) -> None:
        self.slabs, self.surface = slabs, surface  # The latter is the carriageway's height.
        self.carriageway = _extent([slab for slab in slabs if abs(slab.top - surface) < FLUSH])
        self.extent = _extent(slabs)
        self.half_width = max(map(abs, self.extent))  # On its wider side.
        self.columns = [column for slab in slabs for column in columns_of(slab)]
        # A row for each of: slot, the strip's middle, left, width, and bottom and top at each side.
        self.table = np.array([
            (slab.slot, slab.middle.real, left, right - left, a.real, a.imag, b.real, b.imag)
            for slab, left, right, a, b in self.columns
        ]).T  # fmt: skip
        self._setbacks = [self._setback(column) for column in self.columns]
        self._claims: dict[tuple[Street, int, bool], tuple[Range, ...]] = {}

    def is_in_middle(self, slab: Slab) -> bool:
        """Whether it stands on the middle of the carriageway, like a median or a lane marking."""
        left, right = (MIDDLE * edge for edge in self.carriageway)
        return slab.top > self.surface + FLUSH and left < slab.left and slab.right < right

    def is_rail(self, slab: Slab) -> bool:
        """Whether it is raised and unbroken, in the middle but off the route."""
        is_raised = slab.top > self.surface + PAINT and not slab.strip.spaced
        return is_raised and self.is_in_middle(slab) and slab.left * slab.right > 0

    def is_divider(self, slab: Slab) -> bool:
        """Whether it stops short of a junction, where the other strips turn or run on."""
        return self.is_in_middle(slab) and not self.is_rail(slab)

    @property
    def is_railway(self) -> bool:
        """Whether it has rails, other than a tramway's between footways."""
        rails = [slab for slab in self.slabs if self.is_rail(slab)]
        beside = [
            s for s in self.slabs if s.top > self.surface + FLUSH and not self.is_in_middle(s)
        ]
        has_footway = any(slab.width > slab.height and not slab.strip.spaced for slab in beside)
        has_sleepers = any(
            slab.strip.spaced and slab.left < rail.left and rail.right < slab.right
            for slab in self.slabs
            for rail in rails
        )
        return bool(rails) and (has_sleepers or not has_footway)

    def claims(self, column: int, own: "Street", goes_first: bool) -> tuple[Range, ...]:
        """The ranges of this street that are closed to a `column` of the street `own`.

        Strips nearer the carriageway win, which turns kerbs and footways round each corner. Of two
        that are as near and as high, this street's wins if it `goes_first`.
        """
        key = own, column, goes_first
        if key not in self._claims:
            ranges = np.reshape(list(self._closed_to(column, own, goes_first)), (-1, 2))
            slack = np.array([-FLUSH, FLUSH])
            merged = joined([ranges + slack]) - slack if len(ranges) else ranges
            self._claims[key] = tuple(map(tuple, merged.tolist()))
        return self._claims[key]

    def _closed_to(self, column: int, own: "Street", goes_first: bool) -> Iterator[Range]:
        slab, setback = own.columns[column].slab, own._setbacks[column]
        is_middle = own.is_in_middle(slab)
        left, right = self.carriageway[0] - setback, self.carriageway[1] + setback
        if left < right and not is_middle:
            yield max(left, self.extent[0]), min(right, self.extent[1])
        for (other, left, right, _, _), its_setback in zip(
            self.columns, self._setbacks, strict=True
        ):
            is_nearer, is_further = its_setback < setback - FLUSH, its_setback > setback + FLUSH
            is_higher, is_lower = other.top > slab.top + FLUSH, other.top < slab.top - FLUSH
            beats_it = not is_further and (goes_first or is_nearer or is_higher)
            if (
                (goes_first if is_middle else beats_it)
                and not is_lower
                and other.is_level_with(slab)
                and self.is_in_middle(other) == is_middle
                and (slab.strip.spaced or not other.strip.spaced)
            ):
                yield left, right

    def _setback(self, column: Column) -> float:
        """How far beyond the carriageway's edge it begins: negative on the carriageway."""
        if column.left > FLUSH:
            return column.left - self.carriageway[1]
        return self.carriageway[0] - column.right if column.right < -FLUSH else -np.inf


def street_of(spec: TrackSpec, first_spline: bool) -> Street | None:
    """The street along one route. None for a railway, and for strips that leave the route bare."""
    given = slabs_of(spec, first_spline)
    if not given:
        return None
    slabs = stepped_apart(given, replace(spec, style="SMOOTH"), False, frozenset())
    # The carriageway is what lies on top over most of the middle half.
    across = np.linspace(*_extent(slabs), 41)[10:-10] + FLUSH
    tops = np.full(len(across), -np.inf)
    for slab in slabs:
        covered = (slab.left < across) & (across < slab.right) & (not slab.strip.spaced)
        tops[covered] = np.maximum(tops[covered], slab.top)
    surface = float(np.median(tops))
    if surface == -np.inf:
        return None
    street = Street(slabs, surface)
    left, right = street.carriageway
    return street if left < 0 < right and not street.is_railway else None


def _extent(slabs: Sequence[Slab]) -> Range:
    return min(slab.left for slab in slabs), max(slab.right for slab in slabs)
