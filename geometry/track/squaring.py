"""Squares off tight stretches: an edge runs straight on, in and out, until the two lines meet."""

from typing import NamedTuple

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import Bools, Floats, Ints, columns, dot, ragged_range, running_total, take
from ..route.folds import HALF_TURN
from .ribbon import SHORTEST_EDGE
from .stations import Rows

LARGEST_PART = np.radians(90.5)
_BACKWARDS = -SHORTEST_EDGE / 2  # A leg that runs back less than this is welded away.


class Meeting(NamedTuple):
    """Where lines meet, for an edge at the bottom and one at the top: (2, meetings, ...)."""

    corners: Floats
    legs_in: Floats  # From the entry to the corner; negative if that lies behind it.
    legs_out: Floats

    def part(self, edges: slice, meetings: slice) -> "Meeting":
        return Meeting(*(values[edges, meetings] for values in self))


def _along(points: Floats, indices: Ints) -> Floats:
    """`points[:, indices]`, still laid out column by column."""
    return columns(points.transpose(2, 0, 1), indices).transpose(1, 2, 0)


def _meet(points: Floats, directions: Floats, entries: Ints, exits: Ints) -> Meeting:
    """Lines that pass at different heights meet halfway, and parallel ones in the middle."""
    entry, exit_ = _along(points, entries), _along(points, exits)
    ahead, after = take(directions, entries), take(directions, exits)
    cosines, chords = dot(ahead, after), exit_ - entry
    along_in, along_out = dot(chords, ahead), dot(chords, after)
    sines = 1 - cosines**2
    alongs = np.array([along_in, along_out])
    legs = (alongs - cosines * alongs[::-1]) / np.maximum(sines, 1e-7)
    legs_in, legs_out = np.where(sines > 1e-7, legs, alongs / 2)
    corners = (entry + legs_in[..., None] * ahead + exit_ - legs_out[..., None] * after) / 2
    return Meeting(corners, legs_in, legs_out)


class Squaring:
    """Tight stretches, each cut into parts that turn a right angle at most."""

    def __init__(self, rows: Rows, stretches: Floats) -> None:
        centre, route = rows.centre, rows.centre.route
        ends = rows.nearest(stretches)
        self.firsts, self.lasts = ends[ends[:, 1] - ends[:, 0] > 1].T
        self.stretches = rows.distances[np.column_stack([self.firsts, self.lasts])]
        self.bends = np.diff(route.turned(self.stretches)[0])[:, 0]
        self._turns = np.abs(self.bends)
        self._counts = np.maximum(np.ceil(self._turns / LARGEST_PART), 1).astype(int)
        self.at_start, self.at_end = self.firsts == 0, self.lasts == len(rows.distances) - 1
        if route.closed:
            self.at_start = self.at_end = self.at_start & self.at_end

        # Lines touch the route where the parts meet; there is one more of them than of parts.
        swung = running_total(np.abs(centre.bends) + 1e-9 * centre.route_lengths)
        at_rows = np.interp(rows.distances, centre.distances, swung)
        starts, shares = at_rows[self.firsts], at_rows[self.lasts] - at_rows[self.firsts]
        shares = shares / self._counts
        stretch, line = ragged_range(self._counts + 1)
        touches = np.interp(starts[stretch] + line * shares[stretch], swung, centre.distances)
        self._entries, self._exits = (line == 0).nonzero()[0], (self._counts + 1).cumsum() - 1
        touches[self._entries], touches[self._exits] = self.stretches.T
        self._frames = route.frames(touches)
        (lines,) = (line < self._counts[stretch]).nonzero()  # The one into each part.
        # The lines that meet in each part, then in each whole stretch.
        self._pairs = np.append(lines, self._entries), np.append(lines + 1, self._exits)
        self._stretch_of_part = stretch[lines]
        self._first_parts = self._counts.cumsum() - self._counts

        stretch, step = ragged_range(self.lasts - self.firsts - 1)
        self._inner_rows = self.firsts[stretch] + step + 1
        part = (at_rows[self._inner_rows] - starts[stretch]) / (shares[stretch] + TINY)
        part = np.minimum(part.astype(int), self._counts[stretch] - 1)
        self._part_of_row = self._first_parts[stretch] + part

    def mark(self, bands: Bools) -> None:
        """Sets the flag of every band between rows that lies in a stretch."""
        bands[self._inner_rows] = bands[self._inner_rows - 1] = True

    def apply(self, side: Floats, offsets: Floats) -> Bools:
        """Moves the rows of one `side`, (2, rows, 3) at `offsets` (2, 2), onto the corners.

        Returns the stretches in which the side lies beyond the bend's centre, and stops there.
        """
        points = self._frames.place(np.concatenate([offsets, offsets])[:, None])
        points[:2, self._entries] = _along(side, self.firsts)
        points[:2, self._exits] = _along(side, self.lasts)
        points[2:] = points[:2] - offsets[0, 0] * self._frames.right  # The same, on the route.
        met, stretch = _meet(points, self._frames.forward, *self._pairs), self._stretch_of_part
        parts, whole, route_parts, route_whole = (
            met.part(edges, meetings)
            for edges in (slice(2), slice(2, 4))
            for meetings in (slice(len(stretch)), slice(len(stretch), None))
        )
        is_past_hub = (self._lengths(parts) <= 0).any(axis=0)

        # Each part has its corner; failing that they share one, or the hub, or go straight across.
        outer = self._outer_legs(parts)
        in_parts = self._fits(outer, self._outer_legs(route_parts))
        in_parts &= self._runs_forward(parts) & ~is_past_hub
        in_one = self._fits(whole, route_whole) & (self._turns < HALF_TURN)
        pinched = ~(in_parts | in_one) & (is_past_hub | (self._turns >= HALF_TURN))
        shared = whole.corners
        if not (in_parts | in_one).all():
            middles = (points[:2, self._entries] + points[:2, self._exits]) / 2
            others = np.where(pinched[:, None], self._hubs(parts, route_parts), middles)
            shared = np.where(in_one[:, None], shared, others)
        corners = np.where(in_parts[stretch, None], parts.corners, _along(shared, stretch))
        side[:, self._inner_rows] = _along(corners, self._part_of_row)

        # At an end of the route, an edge whose corner lies beyond it begins at that corner.
        for row, at_row, legs, whole_legs in (
            (0, self.at_start, outer.legs_in, whole.legs_in),
            (-1, self.at_end, outer.legs_out, whole.legs_out),
        ):
            if not np.count_nonzero(at_row):
                continue
            beyond = np.where(in_parts, legs.min(axis=0) < 0, in_one & (whole_legs.min(axis=0) < 0))
            if (at_row & (beyond | pinched)).any():
                side[:, row] = corners[:, row]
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
        legs = np.zeros(parts.legs_in.shape[1])
        legs[1:] = (parts.legs_out[:, :-1] + parts.legs_in[:, 1:]).min(axis=0)
        legs[self._first_parts] = 0
        return np.minimum.reduceat(legs, self._first_parts) > _BACKWARDS

    def _lengths(self, parts: Meeting) -> Floats:
        return np.add.reduceat(parts.legs_in + parts.legs_out, self._first_parts, axis=1)

    def _hubs(self, edge: Meeting, route: Meeting) -> Floats:
        """Moving inward, edges shrink to a point. This is where."""
        lengths, route_lengths = self._lengths(edge), self._lengths(route)
        inward = route_lengths / np.maximum(route_lengths - lengths, 1e-9)
        middles, route_middles = (
            np.add.reduceat(parts.corners, self._first_parts, axis=1) / self._counts[:, None]
            for parts in (edge, route)
        )
        return route_middles + (middles - route_middles) * inward.clip(0, 4)[..., None]
