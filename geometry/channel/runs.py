"""Joins fits into runs, each of which is swept as one grid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..numeric.tolerances import SAME_PLACE, WELD
from ..numeric.vectors import Complexes, Floats, Ints
from .fits import Fit
from .section import Section


@dataclass(frozen=True, eq=False)
class Outlines:
    """A profile that keeps its points and edges, as it changes along a route."""

    distances: Floats  # (m,); the last is infinite if nothing ends the run
    outline: Complexes  # (points + 1, m): the profile, then the ball's centre
    edges: Ints  # (facets, 2) points
    guard_tops: Sequence[int]  # The points whose creases are out of the ball's way.
    reach: float  # The furthest that the outline lies from the route.
    is_steady: bool  # The outline never changes.
    is_pinched: bool  # A facet shrinks to nothing somewhere.

    def at(self, distances: Floats) -> Complexes:
        """The outline, (points + 1, n), or (points + 1, 1) if steady. It holds beyond the ends."""
        if self.is_steady:
            return self.outline[:, :1]
        return np.array([np.interp(distances, self.distances, point) for point in self.outline])


@dataclass(frozen=True, eq=False)
class Run(Outlines):
    """A stretch over which the channel keeps its facets, and changes with no jump."""

    section: Section  # The first.


def runs_of(fits: Iterable[Fit]) -> tuple[Run, ...]:
    """The runs of fits in order of distance. Those with no seat leave a gap."""
    groups: list[list[Fit]] = []
    for fit in fits:
        if fit.first and groups and _continues(groups[-1][-1], fit):
            groups[-1].append(fit)
        elif fit.first:
            groups.append([fit])
    return tuple(map(_run, groups))


def _continues(fit: Fit, following: Fit) -> bool:
    return (
        fit.last is not None
        and following.first is not None
        and fit.last.structure == following.first.structure
        and following.start - fit.end < SAME_PLACE / 2
        and np.abs(fit.outline[-1] - following.outline[0]).max() < WELD
    )


def _run(fits: list[Fit]) -> Run:
    section = fits[0].first
    assert section
    distances = np.concatenate([fits[0].distances[:1], *(fit.distances[1:] for fit in fits)])
    outline = np.concatenate([fits[0].outline[:1], *(fit.outline[1:] for fit in fits)])
    still = (outline[1:] == outline[:-1]).all(axis=1)
    # A sample in the midst of an unchanging stretch, or on top of the next, adds nothing.
    needed = ~(still[1:] & still[:-1]) & (np.diff(distances)[1:] > WELD)
    kept = np.concatenate([[True], needed, [True]])
    outline, edges = outline[kept].T, np.array(section.edges, np.int32)
    reach, narrowest = np.abs(outline).max(), np.abs(np.subtract(*outline[edges.T])).min()
    is_steady, is_pinched = bool(still.all()), narrowest < WELD
    return Run(
        distances[kept], outline, edges, section.guard_tops, reach, is_steady, is_pinched, section
    )
