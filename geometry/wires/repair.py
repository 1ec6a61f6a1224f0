"""Plain bends that stand in for the wires wherever they would fold."""

from typing import NamedTuple

import numpy as np

from ..layout.bundle import Bundle
from ..numeric.vectors import Floats, Ints, between
from ..problems import Level, Problem
from ..route.folds import Folds, find_folds
from ..route.offset_paths import OffsetPaths


class Mends(NamedTuple):
    """A row for each fold in a bundle's wires."""

    folds: Folds
    owners: Ints  # Into the bundle's lengths.
    stretches: Floats  # (folds, 2); on a closed route they may lie in a neighbouring lap

    def problems(self, bundle: Bundle) -> tuple[Problem, ...]:
        broken = ~self.folds.mended | self.folds.swallowed
        return tuple(
            Problem(
                Level.WARNING,
                f"Wire {bundle.lengths[owner].strand.wire + 1} breaks off at a tight bend.",
                "Widen the bend.",
                bundle.route.stretch(start, end),
            )
            for owner, (start, end) in zip(self.owners[broken], self.stretches[broken], strict=True)
        )


def find_mends(bundle: Bundle, first: float, last: float) -> Mends | None:
    """Looks for folds about the stretch from `first` to `last`."""
    route, diameter = bundle.route, bundle.spec.wire_diameter
    low, high = route.surroundings(first, last, bundle.reach + diameter)
    distances, offsets, owners = [], [], []
    for owner, (strand, start, end, closed) in enumerate(bundle.lengths):
        if closed:
            start, end = low, high  # noqa: PLW2901
        elif not route.closed:
            start, end = max(start, low), min(end, high)  # noqa: PLW2901
        if start < end:
            distances.append(route.stations_with(strand.distances, start, end))
            offsets.append(strand.at(distances[-1]))
            owners.append(np.full(len(distances[-1]), owner))
    if not owners:
        return None
    whose = np.concatenate(owners)
    paths = OffsetPaths(
        route, np.concatenate(distances), np.concatenate(offsets), whose[1:] != whose[:-1]
    )
    folds = find_folds(paths, diameter)
    if folds is None:
        return None
    stretches = between(paths.distances, np.array([folds.first, folds.last])).T
    mends = Mends(folds, whose[folds.first.astype(int)], stretches)
    if not route.closed:
        return mends
    # Round a closed wire the search laps itself, and so meets some folds twice.
    endless = np.array([length.closed for length in bundle.lengths])[mends.owners]
    starts, ends = stretches.T
    kept = ~endless | ((starts < route.length) & np.where(folds.mended, starts >= 0, ends > 0))
    return Mends(folds.only(kept), mends.owners[kept], stretches[kept]) if kept.any() else None
