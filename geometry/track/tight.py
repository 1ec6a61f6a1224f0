"""Finds the stretches of a route that are too tight to sweep."""

from collections.abc import Collection, Sequence

import numpy as np

from ..mesh.arrays import check_vertex_budget
from ..numeric.vectors import Floats, between, norm, runs
from ..route.folds import HALF_TURN, U_TURN, find_folds
from ..route.offset_paths import OffsetPaths
from ..route.route import Route
from .limits import BendLimits
from .stations import advances

LEAD_IN = 0.06  # Before and after a crease, so that it has a leg on each side.
SHARPEST_CORNER = 2.6  # Radians. A sharper one backs off no further.
NO_STRETCHES: Floats = np.empty((0, 2))


def tight_stretches(
    centre: OffsetPaths, limits: Collection[BendLimits]
) -> dict[BendLimits, Floats]:
    """(stretches, 2) distances, in order and apart, for each of the `limits` that has any."""
    route = centre.route
    centres = _within_reach(route, {offset for each in limits for offset in each.centres})
    edges = _within_reach(route, {offset for each in limits for offset in each.edges})
    check_vertex_budget(
        len(centre.distances) * len(edges), "the number of strips or of tight bends"
    )
    # No face lies at a limit on the bend's centre, so only the core of its fold counts.
    too_near = {
        x: centre.distances[np.column_stack(runs(advances(centre, x) < 0))] for x in centres
    }
    folded = _folded(centre, edges) if edges else {}
    found = {}
    for each in limits:
        stretches = [
            *(too_near.get(offset, NO_STRETCHES) for offset in each.centres),
            *(folded.get(offset, NO_STRETCHES) for offset in each.edges),
        ]
        if any(map(len, stretches)):
            found[each] = _whole_lap(centre, joined(stretches).clip(*centre.distances[[0, -1]]))
    return found


def joined(stretches: Sequence[Floats]) -> Floats:
    """Merges the stretches that overlap. Two that only touch, as in an S-bend, stay two."""
    starts, ends = np.sort(np.concatenate(stretches), axis=0).T
    apart = starts[1:] >= ends[:-1]
    return np.column_stack([starts[np.append(True, apart)], ends[np.append(apart, True)]])


def _within_reach(route: Route, offsets: Collection[complex]) -> list[complex]:
    reached = (offset for offset in offsets if abs(offset) * route.tightest_curvature >= 1)
    return sorted(reached, key=lambda offset: (offset.real, offset.imag))


def _folded(centre: OffsetPaths, offsets: Sequence[complex]) -> dict[complex, Floats]:
    """The folds of each offset's path, with room for a crease."""
    held = np.outer(offsets, np.ones(len(centre.distances)))
    paths = OffsetPaths.side_by_side(centre.route, centre.distances, held)
    folds = find_folds(paths)
    if folds is None:
        return {}
    owners = folds.first.astype(int) // len(centre.distances)
    # On a slope the two sides of a crease pass at different heights, and need room to meet.
    ramps = 2 * norm(folds.exit - folds.entry)
    # Where they never cross, back off as from a sharp corner: by offset × tan(turn / 2).
    slants = np.where(
        folds.turn < HALF_TURN, np.tan(np.minimum(folds.turn, SHARPEST_CORNER) / 2), 1
    )
    room = LEAD_IN + np.where(folds.mended, ramps, np.abs(offsets)[owners] * slants)
    stretches = between(paths.distances, np.column_stack([folds.first, folds.last]))
    stretches += room[:, None] * (-1, 1)
    return {offset: stretches[owners == index] for index, offset in enumerate(offsets)}


def _whole_lap(centre: OffsetPaths, stretches: Floats) -> Floats:
    """A loop that is tight most of the way round has no loose part to start from."""
    route = centre.route
    if route.closed:
        turns = np.abs(np.diff(route.turned(stretches)[0]))
        if ((turns > U_TURN) & (np.diff(stretches) > route.length / 2)).any():
            return centre.distances[None, [0, -1]]
    return stretches
