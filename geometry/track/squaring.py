"""Squares off tight stretches: an edge runs straight on, in and out, until the two lines meet."""

from typing import NamedTuple

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import Bools, Floats, Ints, columns, dot, ragged_range, running_total, take
from ..route.folds import HALF_TURN
from .lofts import SHORTEST_EDGE
from .stations import Rows

LARGEST_PART = np.radians(90.5)
_BACKWARDS = -SHORTEST_EDGE / 2  # A leg that runs back less than this is welded away.
_PARALLEL = 1e-7  # The square of the sine between two lines that never meet.
_SIDE, _ROUTE = slice(0, 2), slice(2, 4)


class _Meetings(NamedTuple):
    """Where pairs of straight lines meet. Each array is (edges, meetings, ...)."""

    corners: Floats
    legs_in: Floats  # From the entry to the corner; negative if that lies behind it.
    legs_out: Floats

    def only(self, edges: slice, meetings: slice) -> "_Meetings":
        return _Meetings(*(values[edges, meetings] for values in self))


def _meet(entries: Floats, ahead: Floats, exits: Floats, after: Floats) -> _Meetings:
    """Lines that pass at different heights meet halfway, and parallel ones in the middle.

    Solves `leg_in × ahead + leg_out × after = exit - entry`, projected on both directions.
    """
    cosines, chords = dot(ahead, after), exits - entries
    along_in, along_out = dot(chords, ahead), dot(chords, after)
    determinants = np.maximum(1 - cosines**2, _PARALLEL)
    meets = determinants > _PARALLEL
    legs_in = np.where(meets, (along_in - cosines * along_out) / determinants, along_in / 2)
    legs_out = np.where(meets, (along_out - cosines * along_in) / determinants, along_out / 2)
    corners = (entries + legs_in[..., None] * ahead + exits - legs_out[..., None] * after) / 2
    return _Meetings(corners, legs_in, legs_out)


def _at(points: Floats, indices: Ints) -> Floats:
    """`points[:, indices]`, still laid out column by column, which numpy is far quicker on."""
    return columns(points.transpose(2, 0, 1), indices).transpose(1, 2, 0)


class Squaring:
    """Tight stretches, each cut into parts that turn a right angle at most.

    A tangent touches the route at each end of each part, and two neighbouring tangents meet in
    the part's corner. Every row inside the part moves to that corner.
    """

    def __init__(self, rows: Rows, stretches: Floats) -> None:
        centre, route = rows.centre, rows.centre.route
        ends = rows.nearest(stretches)
        ends = ends[ends[:, 1] - ends[:, 0] > 1]
        self._first_rows, self._last_rows = firsts, lasts = ends.T
        self.stretches = rows.distances[ends]
        self.bends = np.diff(route.turned(self.stretches)[0])[:, 0]
        self.at_start, self.at_end = firsts == 0, lasts == len(rows.distances) - 1
        if route.closed:
            self.at_start = self.at_end = self.at_start & self.at_end
        self._counts = counts = np.maximum(np.ceil(abs(self.bends) / LARGEST_PART), 1).astype(int)
        self._first_parts = counts.cumsum() - counts

        # The parts of a stretch share its turning evenly.
        swung = running_total(np.abs(centre.bends) + 1e-9 * centre.route_lengths)
        at_rows = np.interp(rows.distances, centre.distances, swung)
        starts, shares = at_rows[firsts], (at_rows[lasts] - at_rows[firsts]) / counts
        stretch, tangent = ragged_range(counts + 1)
        touches = np.interp(starts[stretch] + tangent * shares[stretch], swung, centre.distances)
        (self._entries,) = np.nonzero(tangent == 0)
        (self._exits,) = np.nonzero(tangent == counts[stretch])
        touches[self._entries], touches[self._exits] = self.stretches.T
        self._frames = route.frames(touches)
        (self._into_parts,) = np.nonzero(tangent < counts[stretch])
        self._stretch_of_part = stretch[self._into_parts]

        stretch, step = ragged_range(lasts - firsts - 1)
        self._inner_rows = firsts[stretch] + step + 1
        part = (at_rows[self._inner_rows] - starts[stretch]) / (shares[stretch] + TINY)
        part = np.minimum(part.astype(int), counts[stretch] - 1)
        self._part_of_row = self._first_parts[stretch] + part
        self.bands = np.append(self._inner_rows - 1, self._inner_rows)  # All that it squares.

    def apply(self, side: Floats, offsets: Floats) -> Bools:
        """Moves the rows of one `side`, (2, rows, 3) at `offsets` (2, 2), onto the corners.

        Returns the stretches in which the side lies beyond the bend's centre, and stops there.
        """
        # For the side's bottom and top edges, and then for the same two moved on to the route.
        touches = self._frames.place(np.concatenate([offsets, offsets])[:, None])
        touches[_SIDE, self._entries] = _at(side, self._first_rows)
        touches[_SIDE, self._exits] = _at(side, self._last_rows)
        touches[_ROUTE] = touches[_SIDE] - offsets[0, 0] * self._frames.right
        # The tangents that meet in each part, and then those of each whole stretch.
        ins = np.append(self._into_parts, self._entries)
        outs = np.append(self._into_parts + 1, self._exits)
        forward, stretch = self._frames.forward, self._stretch_of_part
        met = _meet(_at(touches, ins), take(forward, ins), _at(touches, outs), take(forward, outs))
        by_part, by_stretch = slice(len(stretch)), slice(len(stretch), None)
        parts, route_parts = met.only(_SIDE, by_part), met.only(_ROUTE, by_part)
        whole, route_whole = met.only(_SIDE, by_stretch), met.only(_ROUTE, by_stretch)

        # Each part has its corner; failing that they share one, or the hub, or go straight across.
        is_past_hub = (self._lengths(parts) <= 0).any(axis=0)
        turns_back = abs(self.bends) >= HALF_TURN
        outer = self._outer_legs(parts)
        in_parts = self._fits(outer, self._outer_legs(route_parts))
        in_parts &= self._runs_forward(parts) & ~is_past_hub
        in_one = self._fits(whole, route_whole) & ~turns_back
        pinched = ~(in_parts | in_one) & (is_past_hub | turns_back)
        shared = whole.corners
        if not (in_parts | in_one).all():
            middles = (touches[_SIDE, self._entries] + touches[_SIDE, self._exits]) / 2
            others = np.where(pinched[:, None], self._hubs(parts, route_parts), middles)
            shared = np.where(in_one[:, None], shared, others)
        corners = np.where(in_parts[stretch, None], parts.corners, _at(shared, stretch))
        side[:, self._inner_rows] = _at(corners, self._part_of_row)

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

    def _outer_legs(self, parts: _Meetings) -> _Meetings:
        """With only each stretch's first leg in, and its last leg out."""
        lasts = self._first_parts + self._counts - 1
        return _Meetings(
            parts.corners, parts.legs_in[:, self._first_parts], parts.legs_out[:, lasts]
        )

    def _fits(self, edge: _Meetings, route: _Meetings) -> Bools:
        """Whether the first and last legs run forward, or may be left off at the route's ends."""
        entering = (edge.legs_in > _BACKWARDS) | (self.at_start & (route.legs_in > 0))
        leaving = (edge.legs_out > _BACKWARDS) | (self.at_end & (route.legs_out > 0))
        return (entering & leaving & (edge.legs_in + edge.legs_out > 0)).all(axis=0)

    def _runs_forward(self, parts: _Meetings) -> Bools:
        """Whether the legs from corner to corner do."""
        legs = np.zeros(parts.legs_in.shape[1])
        legs[1:] = (parts.legs_out[:, :-1] + parts.legs_in[:, 1:]).min(axis=0)
        legs[self._first_parts] = 0
        return np.minimum.reduceat(legs, self._first_parts) > _BACKWARDS

    def _lengths(self, parts: _Meetings) -> Floats:
        """Of each stretch, along all its legs."""
        return np.add.reduceat(parts.legs_in + parts.legs_out, self._first_parts, axis=1)

    def _hubs(self, edge: _Meetings, route: _Meetings) -> Floats:
        """The point to which edges shrink, moving inward: their length falls linearly to it."""
        lengths, route_lengths = self._lengths(edge), self._lengths(route)
        inward = route_lengths / np.maximum(route_lengths - lengths, 1e-9)
        middles, route_middles = (
            np.add.reduceat(parts.corners, self._first_parts, axis=1) / self._counts[:, None]
            for parts in (edge, route)
        )
        return route_middles + (middles - route_middles) * inward.clip(0, 4)[..., None]
