"""The ends of a track, where another piece can join it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..numeric.vectors import Floats
from ..route.route import Route
from .spec import TrackSpec


class TrackEnd(NamedTuple):
    """An open end of a track, in the track's own space."""

    name: str  # AHEAD and BEHIND on the first spline; LEFT or RIGHT for one that leaves it.
    matrix: Floats  # (4, 4): +Y points out of the track, and +Z up.
    strips: frozenset[str]  # The names of those that end here.


def ends_of(routes: Sequence[Route], spec: TrackSpec) -> tuple[TrackEnd, ...]:
    """The ends, in the order in which Add Piece tries them. Later splines are branches."""
    if not routes:
        return ()
    main = routes[0]
    ends = [] if main.closed else [TrackEnd("AHEAD", _outward(main, 1), _names(spec, True))]
    for route in routes[1:]:
        if not route.closed:
            matrix = _outward(route, 1)
            ends.append(TrackEnd(_side_of(main, matrix[:3, 3]), matrix, _names(spec, False)))
    if not main.closed:
        ends.append(TrackEnd("BEHIND", _outward(main, -1), _names(spec, True)))
    return tuple(ends)


def _outward(route: Route, sign: int) -> Floats:
    frame = route.frames(route.length if sign > 0 else 0.0)
    matrix = np.eye(4)
    matrix[:3] = np.concatenate(
        [sign * frame.right, sign * frame.forward, frame.up, frame.origin]
    ).T
    return matrix


def _names(spec: TrackSpec, first_spline: bool) -> frozenset[str]:
    return frozenset(strip.name for strip in spec.strips if strip.runs_along(first_spline))


def _side_of(route: Route, point: Floats) -> str:
    to_the_right, _, _ = route.frames(route.nearest(point[None])).within(point)[0]
    return "RIGHT" if to_the_right > 0 else "LEFT"
