"""Squares off tight stretches: an edge runs straight on, in and out, until the two lines meet."""

from typing import NamedTuple

import numpy as np

from ..folds import HALF_TURN
from ..vectors import TINY, Bools, Floats, Ints, dot, ragged_range, running_total
from .ribbon import WELD
from .rings import Rings

LARGEST_PART = np.radians(90.5)
_BACKWARDS = -WELD / 2  # A leg that runs back less than this is welded away.


class Meeting(NamedTuple):
    """Where lines meet, for an edge at the bottom and one at the top: (2, meetings, ...)."""

    corners: Floats
    legs_in: Floats  # From the entry to the corner; negative if that lies behind it.
    legs_out: Floats


def _meet(points: Floats, directions: Floats, entries: Ints, exits: Ints) -> Meeting:
    """Lines that pass at different heights meet halfway, and parallel ones in the middle."""
    entry, exit_ = points[:, entries], points[:, exits]
    ahead, after = directions[entries], directions[exits]
    cosines, chords = dot(ahead, after), exit_ - entry
    along_in, along_out = dot(chords, ahead), dot(chords, after)
    sines = 1 - cosines**2
    legs_in, legs_out = (
        np.where(sines > 1e-7, (one - cosines * other) / np.maximum(sines, 1e-7), one / 2)
        for one, other in ((along_in, along_out), (along_out, along_in))
    )
    corners = (entry + legs_in[..., None] * ahead + exit_ - legs_out[..., None] * after) / 2
    return Meeting(corners, legs_in, legs_out)


class Squaring:
    """Tight stretches, each cut into parts that turn a right angle at most."""

    def __init__(self, rings: Rings, stretches: Floats) -> None:
        centre, route = rings.centre, rings.centre.route
        ends = rings.nearest(stretches)
        self.firsts, self.lasts = ends[ends[:, 1] - ends[:, 0] > 1].T
        self.stretches = rings.distances[np.column_stack([self.firsts, self.lasts])]
        self.bends = np.diff(route.turned(self.stretches)[0])[:, 0]
        self._turns = np.abs(self.bends)
        self._counts = np.maximum(np.ceil(self._turns / LARGEST_PART), 1).astype(int)
        self.at_start, self.at_end = self.firsts == 0, self.lasts == len(rings.distances) - 1
        if route.closed:
            self.at_start = self.at_end = self.at_start & self.at_end

        # Lines touch the route where the parts meet; there is one more of them than of parts.
        swung = running_total(np.abs(centre.bends) + 1e-9 * centre.spans)
        at_rings = np.interp(rings.distances, centre.distances, swung)
        starts, shares = at_rings[self.firsts], at_rings[self.lasts] - at_rings[self.firsts]
        shares = shares / self._counts
        stretch, line = ragged_range(self._counts + 1)
        touches = np.interp(starts[stretch] + line * shares[stretch], swung, centre.distances)
        self._entries, self._exits = (line == 0).nonzero()[0], (self._counts + 1).cumsum() - 1
        touches[self._entries], touches[self._exits] = self.stretches.T
        self._frames = route.frames(touches)
        self._lines = (line < self._counts[stretch]).nonzero()[0]  # The one into each part.
        self._stretch_of_part = stretch[self._lines]
        self._first_parts = self._counts.cumsum() - self._counts

        stretch, step = ragged_range(self.lasts - self.firsts - 1)
        self._inner_rings = self.firsts[stretch] + step + 1
        part = (at_rings[self._inner_rings] - starts[stretch]) / (shares[stretch] + TINY)
        part = np.minimum(part.astype(int), self._counts[stretch] - 1)
        self._part_of_ring = self._first_parts[stretch] + part

    def mark(self, bands: Bools) -> None:
        """Sets the flag of every band between rings that lies in a stretch."""
        bands[self._inner_rings] = bands[self._inner_rings - 1] = True

    def apply(self, side: Floats, offsets: Floats) -> Bools:
        """Moves the rings of one `side`, (2, rings, 3) at `offsets` (2, 2), onto the corners.

        Returns the stretches in which the side lies beyond the bend's centre, and stops there.
        """
        points = self._frames.place(offsets[:, None])
        points[:, self._entries], points[:, self._exits] = side[:, self.firsts], side[:, self.lasts]
        on_route = points - offsets[0, 0] * self._frames.right
        forward, lines, stretch = self._frames.forward, self._lines, self._stretch_of_part
        parts, route_parts = (_meet(p, forward, lines, lines + 1) for p in (points, on_route))
        whole, route_whole = (
            _meet(p, forward, self._entries, self._exits) for p in (points, on_route)
        )
        hubs, is_past_hub = self._hubs(parts, route_parts)

        # Each part has its corner; failing that they share one, or the hub, or go straight across.
        in_parts = self._fits(*map(self._outer_legs, (parts, route_parts)))
        in_parts &= self._runs_forward(parts) & ~is_past_hub
        in_one = self._fits(whole, route_whole) & (self._turns < HALF_TURN)
        pinched = ~(in_parts | in_one) & (is_past_hub | (self._turns >= HALF_TURN))
        middles = (points[:, self._entries] + points[:, self._exits]) / 2
        shared = np.where(in_one[:, None], whole.corners, np.where(pinched[:, None], hubs, middles))
        corners = np.where(in_parts[stretch, None], parts.corners, shared[:, stretch])
        side[:, self._inner_rings] = corners[:, self._part_of_ring]

        # At an end of the route, an edge whose corner lies beyond it begins at that corner.
        outer = self._outer_legs(parts)
        for ring, at_ring, legs, whole_legs in (
            (0, self.at_start, outer.legs_in, whole.legs_in),
            (-1, self.at_end, outer.legs_out, whole.legs_out),
        ):
            beyond = np.where(in_parts, legs.min(axis=0) < 0, in_one & (whole_legs.min(axis=0) < 0))
            if (at_ring & (beyond | pinched)).any():
                side[:, ring] = corners[:, ring]
        return pinched

    def _outer_legs(self, parts: Meeting) -> Meeting:
        lasts = self._first_parts + self._counts - 1
        return Meeting(parts.corners, parts.legs_in[:, self._first_parts], parts.legs_out[:, lasts])

    def _fits(self, edge: Meeting, route: Meeting) -> Bools:
        """Whether the first and last legs run forward, or may be left off at the route's ends."""
        entering = (edge.legs_in > _BACKWARDS) | (self.at_start & (route.legs_in > 0))
        leaving = (edge.legs_out > _BACKWARDS) | (self.at_end & (route.legs_out > 0))
        return (entering & leaving & (edge.legs_in + edge.legs_out > 0)).all(axis=0)

    def _runs_forward(self, parts: Meeting) -> Bools:
        """Whether the legs from corner to corner do."""
        legs = (np.roll(parts.legs_out, 1, axis=1) + parts.legs_in).min(axis=0)
        legs[self._first_parts] = 0
        return np.minimum.reduceat(legs, self._first_parts) > _BACKWARDS

    def _hubs(self, edge: Meeting, route: Meeting) -> tuple[Floats, Bools]:
        """Moving inward, edges shrink to a point. Where is it, and is this edge past it?"""
        lengths, route_lengths = (
            np.add.reduceat(parts.legs_in + parts.legs_out, self._first_parts, axis=1)
            for parts in (edge, route)
        )
        inward = route_lengths / np.maximum(route_lengths - lengths, 1e-9)
        middles, route_middles = (
            np.add.reduceat(parts.corners, self._first_parts, axis=1) / self._counts[:, None]
            for parts in (edge, route)
        )
        hubs = route_middles + (middles - route_middles) * inward.clip(0, 4)[..., None]
        return hubs, (lengths <= 0).any(axis=0)
