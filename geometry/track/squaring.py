"""Squares off tight stretches: an edge runs straight on, in and out, until the two lines meet."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import (
    Bools,
    Complexes,
    Floats,
    Ints,
    columns,
    dot,
    ragged_range,
    running_total,
    take,
)
from ..route.folds import HALF_TURN
from .lofts import SHORTEST_EDGE
from .prisms import LEFT, RIGHT
from .slabs import Slab
from .stations import Rows

LARGEST_PART = np.radians(90.5)
_BACKWARDS = -SHORTEST_EDGE / 2  # A leg that runs back less than this is welded away.
_PARALLEL = 1e-7  # The square of the sine between two lines that never meet.
_SIDE, _ROUTE = slice(0, 2), slice(2, 4)


class Squared(NamedTuple):
    """A lane with its tight stretches squared off. Those of both its sides are listed together."""

    corners: Floats  # (rows, 4, 3)
    bands: Bools  # Those that are squared.
    stretches: Floats  # (stretches, 2)
    bends: Complexes  # How far the route turns in each.
    cramped: Bools  # The side lies beyond the bend's centre, and stops there.


def squared_off(rows: Rows, tight: Mapping[Slab, list[Floats]]) -> dict[Slab, Squared]:
    """The lanes that have a row to move, from the `tight` stretches on their left and right."""
    found = [stretches for sides in tight.values() for stretches in sides]
    owners = np.arange(len(found)).repeat([len(each) for each in found])
    ends = rows.nearest(np.concatenate(found))
    kept = ends[:, 1] - ends[:, 0] > 1
    return dict(_Squaring(rows, ends[kept], owners[kept]).of([*tight])) if kept.any() else {}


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


class _Squaring:
    """Tight stretches, each cut into parts that turn a right angle at most.

    A tangent touches the route at each end of each part, and two neighbouring tangents meet in
    the part's corner. Every row inside the part moves to that corner.
    """

    def __init__(self, rows: Rows, ends: Ints, owners: Ints) -> None:
        """Each stretch has its first and last rows, and twice its lane, plus 1 on the right."""
        centre, route = rows.centre, rows.centre.route
        self._rows, (self._lanes, self._sides) = rows, np.divmod(owners, 2)
        self._first_rows, self._last_rows = firsts, lasts = ends.T
        self._stretches = rows.distances[ends]
        self._bends = np.diff(route.turned(self._stretches)[0])[:, 0]
        self._at_start, self._at_end = firsts == 0, lasts == len(rows.distances) - 1
        if route.closed:
            self._at_start = self._at_end = self._at_start & self._at_end
        self._counts = counts = np.maximum(np.ceil(abs(self._bends) / LARGEST_PART), 1).astype(int)
        self._first_parts, self._last_parts = counts.cumsum() - counts, counts.cumsum() - 1

        # The parts of a stretch share its turning evenly.
        swung = running_total(np.abs(centre.bends) + 1e-9 * centre.route_lengths)
        at_rows = np.interp(rows.distances, centre.distances, swung)
        starts, shares = at_rows[firsts], (at_rows[lasts] - at_rows[firsts]) / counts
        stretch, tangent = ragged_range(counts + 1)
        touches = np.interp(starts[stretch] + tangent * shares[stretch], swung, centre.distances)
        (self._entries,) = np.nonzero(tangent == 0)
        (self._exits,) = np.nonzero(tangent == counts[stretch])
        touches[self._entries], touches[self._exits] = self._stretches.T
        self._frames, self._stretch_of_tangent = route.frames(touches), stretch
        (self._into_parts,) = np.nonzero(tangent < counts[stretch])
        self._stretch_of_part = stretch[self._into_parts]

        stretch, step = ragged_range(lasts - firsts - 1)
        self._inner_rows = firsts[stretch] + step + 1
        part = (at_rows[self._inner_rows] - starts[stretch]) / (shares[stretch] + TINY)
        part = np.minimum(part.astype(int), counts[stretch] - 1)
        self._part_of_row = self._first_parts[stretch] + part
        self._stretch_of_row = stretch

    def of(self, lanes: list[Slab]) -> Iterator[tuple[Slab, Squared]]:
        """All the lanes are squared at once, since the time goes by the number of steps."""
        corners = np.stack([self._rows.corners(lane).T for lane in lanes], axis=2)
        corners = np.ascontiguousarray(corners)  # So that the table below is a view of it.
        count = corners.shape[-1]
        # Each stretch's bottom and top edges, (2, stretches), and where they start in the table.
        edges = np.array([np.arange(4)[LEFT], np.arange(4)[RIGHT]])[self._sides].T
        offsets = np.array([lane.corners for lane in lanes])[self._lanes, edges]
        starts = (edges * len(lanes) + self._lanes) * count
        pinched = self._move(corners.reshape(3, -1), starts, offsets)
        # A route that is one tight bend just ends at its centre, and runs into nothing.
        cramped = pinched & ~(self._at_start & self._at_end)
        moved = np.zeros((len(lanes), count), bool)
        moved[self._lanes[self._stretch_of_row], self._inner_rows] = True
        bands = moved[:, 1:] | moved[:, :-1]
        for number in np.unique(self._lanes).tolist():
            own = self._lanes == number
            found = self._stretches[own], self._bends[own], cramped[own]
            yield lanes[number], Squared(corners[:, :, number].T, bands[number], *found)

    def _move(self, table: Floats, starts: Ints, offsets: Floats) -> Bools:
        """Moves the rows on to the corners, and gives the stretches that stop at their centre.

        The `table` is (3, n). Each edge has its first row's place in that, and its (X, Z) offset.
        """
        # For the side's bottom and top edges, and then for the same two moved on to the route.
        offsets = offsets[:, self._stretch_of_tangent]
        touches = self._frames.place(np.concatenate([offsets, offsets]))
        for tangents, rows in ((self._entries, self._first_rows), (self._exits, self._last_rows)):
            touches[_SIDE, tangents] = columns(table, starts + rows).transpose(1, 2, 0)
        touches[_ROUTE] = touches[_SIDE] - offsets[0, :, :1] * self._frames.right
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
        turns_back = abs(self._bends) >= HALF_TURN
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
        corners = corners.transpose(2, 0, 1)
        places = columns(starts, self._stretch_of_row) + self._inner_rows
        for coordinates, values in zip(table, columns(corners, self._part_of_row), strict=True):
            coordinates[places] = values

        # At an end of the route, an edge whose corner lies beyond it begins at that corner.
        for at_row, rows, part, legs, whole_legs in (
            (self._at_start, self._first_rows, self._first_parts, outer.legs_in, whole.legs_in),
            (self._at_end, self._last_rows, self._last_parts, outer.legs_out, whole.legs_out),
        ):
            beyond = np.where(in_parts, legs.min(axis=0) < 0, in_one & (whole_legs.min(axis=0) < 0))
            moves = at_row & (beyond | pinched)
            table[:, starts[:, moves] + rows[moves]] = corners[..., part[moves]]
        return pinched

    def _outer_legs(self, parts: _Meetings) -> _Meetings:
        """With only each stretch's first leg in, and its last leg out."""
        legs = parts.legs_in[:, self._first_parts], parts.legs_out[:, self._last_parts]
        return _Meetings(parts.corners, *legs)

    def _fits(self, edge: _Meetings, route: _Meetings) -> Bools:
        """Whether the first and last legs run forward, or may be left off at the route's ends."""
        entering = (edge.legs_in > _BACKWARDS) | (self._at_start & (route.legs_in > 0))
        leaving = (edge.legs_out > _BACKWARDS) | (self._at_end & (route.legs_out > 0))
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
