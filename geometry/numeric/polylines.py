"""Centre lines: many polylines end to end in one array."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from .tolerances import TINY
from .vectors import Bools, Floats, Ints, dot, norm, ragged_range, runs, take, unit

SHORTEST_PIECE = 1.0


class Caps(NamedTuple):
    """The open lines' starts, then their ends."""

    points: Ints
    chords: Ints  # The point at which the chord beside it begins.
    inward: Ints  # 1 where the line runs on from it, and -1 where it runs up to it.


class Links(NamedTuple):
    """Indices into the points of lines with given counts."""

    line: Ints  # (points,)
    following: Ints  # (points,): round a closed line; the last of an open one follows itself
    arriving: Ints  # (points,): the point whose chord arrives here, or leaves at an open start
    leaving: Ints  # (points,): the point whose chord leaves here, or arrives at an open end
    firsts: Ints  # (lines,)
    lasts: Ints
    open: Bools
    caps: Caps
    end_chords: Ints  # (lines, 2): the points at which the first chord and the last begin


@lru_cache(maxsize=16)
def links_of(counts: tuple[int, ...], closed: tuple[bool, ...]) -> Links:
    sizes, is_open = np.array(counts, int), ~np.array(closed, bool)
    lasts = sizes.cumsum() - 1
    firsts = lasts - sizes + 1
    leaving = np.arange(sizes.sum())
    following, arriving = leaving + 1, leaving - 1
    following[lasts] = np.where(is_open, lasts, firsts)
    arriving[firsts] = np.where(is_open, firsts, lasts)
    leaving[lasts] -= is_open
    tips = np.concatenate([firsts[is_open], lasts[is_open]])
    caps = Caps(tips, leaving[tips], np.array([1, -1]).repeat(len(tips) // 2))
    line, end_chords = np.arange(len(sizes)).repeat(sizes), leaving[np.array([firsts, lasts]).T]
    return Links(line, following, arriving, leaving, firsts, lasts, is_open, caps, end_chords)


@dataclass(frozen=True, eq=False)
class Polylines:
    """Each has two points or more. A closed line does not repeat its first."""

    points: Floats  # (points, 3)
    counts: tuple[int, ...]
    closed: tuple[bool, ...]
    end_directions: Floats | None = None  # (lines, 2, 3): the true ones; by default the chords'

    @classmethod
    def alike(cls, points: Floats, *, closed: bool = False) -> "Polylines":
        """From (lines, points, 3)."""
        lines, count, _ = points.shape
        return cls(points.reshape(-1, 3), (count,) * lines, (closed,) * lines)

    @classmethod
    def join(cls, parts: Sequence["Polylines"]) -> "Polylines":
        if len(parts) == 1:
            return parts[0]
        return cls(
            np.concatenate([part.points.T for part in parts], axis=1).T,
            tuple(count for part in parts for count in part.counts),
            tuple(closed for part in parts for closed in part.closed),
            np.concatenate([part.ends for part in parts]),
        )

    @cached_property
    def links(self) -> Links:
        return links_of(self.counts, self.closed)

    @cached_property
    def chords(self) -> tuple[Floats, Floats, Floats]:
        """At each point: the length to the next, and the unit directions in and out."""
        chords = take(self.points, self.links.following) - self.points
        lengths = norm(chords)
        chords /= (lengths + TINY)[:, None]
        return lengths, take(chords, self.links.arriving), take(chords, self.links.leaving)

    @cached_property
    def shortest(self) -> float:
        """The length of the shortest chord."""
        return np.min(self.chords[0][self.links.leaving])

    @property
    def ends(self) -> Floats:
        """(lines, 2, 3): the direction of travel at each start and end."""
        if self.end_directions is not None:
            return self.end_directions
        return self.chords[2][self.links.end_chords]

    def tangents(self) -> Floats:
        _, arriving, leaving = self.chords
        tangents = unit(arriving + leaving)
        if self.end_directions is not None:
            ends = self.end_directions[self.links.open]
            tangents[self.links.caps.points] = ends.swapaxes(0, 1).reshape(-1, 3)
        return tangents

    def without(self, dropped: Bools) -> "Polylines":
        """Drops points, but never a line's first, nor an open line's last."""
        dropped[self.links.firsts] = dropped[self.links.lasts[self.links.open]] = False
        return self.only(~dropped)

    def only(self, kept: Bools) -> "Polylines":
        (rows,) = kept.nonzero()
        if len(rows) == len(kept):
            return self
        return self.with_points(take(self.points, rows), self.links.line[rows])

    def broken(self, chords: Ints) -> tuple["Polylines", list[int]]:
        """Takes out the chords that leave these points. Also gives each new line's old number."""
        links = self.links
        whole = links.following != np.arange(len(self.points))
        whole[chords] = False
        pieces = []
        for number, (first, last) in enumerate(zip(links.firsts, links.lasts, strict=True)):
            rows = np.arange(first, last + 1)
            if whole[rows].all():
                pieces.append((number, rows, True))
                continue
            if self.closed[number]:  # Start after a break, so that no piece spans the seam.
                rows = np.roll(rows, -1 - whole[rows].argmin())
            for start, stop in zip(*runs(whole[rows]), strict=True):
                if self.chords[0][rows[start:stop]].sum() > SHORTEST_PIECE:
                    pieces.append((number, rows[start : stop + 1], False))
        parts = []
        for number, rows, closed in pieces:
            part = Polylines(take(self.points, rows), (len(rows),), (closed,))
            kept = (rows[0] == links.firsts[number], rows[-1] == links.lasts[number])
            ends = np.where(
                np.array(kept)[:, None] & links.open[number], self.ends[number], part.ends
            )
            parts.append(replace(part, end_directions=ends))
        return Polylines.join(parts or [NO_POLYLINES]), [number for number, _, _ in pieces]

    def rounded(self, radius: float, step: float, room: float = 0.98) -> "Polylines":
        """Corners that turn more than `step` become arcs, on at most `room` of each chord."""
        lengths, arriving, leaving = self.chords
        cosines = dot(arriving, leaving)
        sharp = cosines < np.cos(step) - 1e-9
        if not np.count_nonzero(sharp):
            return self
        links, turns = self.links, np.zeros(len(sharp))
        turns[sharp] = np.arccos(np.maximum(cosines[sharp], -1 + 1e-9))
        reach = radius * np.tan(turns / 2)
        fits = np.minimum(room * lengths / (reach + reach[links.following] + TINY), 1)
        reach *= np.minimum(fits, fits[links.arriving])

        pieces = np.ceil(turns / step - 1e-6).astype(int)
        source, piece = ragged_range(pieces + 1)
        points = take(self.points, source)
        (on_arc,) = sharp[source].nonzero()
        corner = source[on_arc]
        turn, lead, ahead = turns[corner], reach[corner], take(arriving, corner).T
        aside = unit((take(leaving, corner).T - ahead * cosines[corner]).T).T
        swing, radii = piece[on_arc] * turn / pieces[corner], lead / np.tan(turn / 2)
        arcs = ahead * (radii * np.sin(swing) - lead) + aside * (radii - radii * np.cos(swing))
        points[on_arc] += arcs.T
        return self.with_points(points, links.line[source])

    def with_points(self, points: Floats, line: Ints) -> "Polylines":
        return Polylines(
            points, tuple(np.bincount(line).tolist()), self.closed, self.end_directions
        )


NO_POLYLINES = Polylines(np.empty((0, 3)), (), (), np.empty((0, 2, 3)))
