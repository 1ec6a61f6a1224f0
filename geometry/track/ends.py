"""The ends of a track, where another piece can join it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..numeric.vectors import Floats
from ..route.route import Route
from .roads import Road
from .spec import TrackSpec


class TrackEnd(NamedTuple):
    """An open end of a track, in the track's own space."""

    name: str  # AHEAD and BEHIND on the first spline; LEFT or RIGHT for one that leaves it.
    matrix: Floats  # (4, 4): +Y points out of the track, and +Z up.
    strips: frozenset[str]  # The names of those that end here.


def ends_of(roads: Sequence[Road], spec: TrackSpec) -> tuple[TrackEnd, ...]:
    """The ends, in the order in which Add Piece tries them. Later roads are branches.

    A street's end that is on another street is not one. Nor is a branch's start, unless it is a
    street that leaves a street: a switch's is on its straight, and a crossing's at its rails.
    """
    if not roads:
        return ()
    main = roads[0]

    def open_ends(road: Road, *signs: int) -> list[Floats]:
        is_open = (sign for sign in signs if not (road.route.closed or road.meets[sign > 0]))
        return [_outward(road.route, sign) for sign in is_open]

    first, others = _names(spec, True), _names(spec, False)
    return (
        *(TrackEnd("AHEAD", matrix, first) for matrix in open_ends(main, 1)),
        *(
            TrackEnd(_side_of(main.route, matrix[:3, 3]), matrix, others)
            for road in roads[1:]
            for matrix in open_ends(road, *((1, -1) if road.street and main.street else (1,)))
        ),
        *(TrackEnd("BEHIND", matrix, first) for matrix in open_ends(main, -1)),
    )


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
