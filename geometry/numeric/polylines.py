"""Centre lines: many polylines end to end in one array."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..cache import read_only, shared_while_in_use
from .tolerances import TINY
from .vectors import Bools, Floats, Ints, dot, norm, ragged_range, runs, take, unit

SHORTEST_REMNANT = 1.0  # What a break leaves of a line is dropped unless it is longer.


class Caps(NamedTuple):
    """The open lines' starts, then their ends."""

    points: Ints
    chords: Ints  # The point at which the chord beside it begins.
    inward: Ints  # 1 where the line runs on from it, and -1 where it runs up to it.


@dataclass(frozen=True, eq=False)
class Links:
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


@shared_while_in_use
def links_of(counts: tuple[int, ...], closed: tuple[bool, ...]) -> Links:
    """The links of lines that have so many points each."""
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
    links = Links(line, following, arriving, leaving, firsts, lasts, is_open, caps, end_chords)
    return read_only(links)


@dataclass(frozen=True, eq=False)
class Polylines:
    """Lines end to end in one array. Each has two points or more; a closed one repeats none."""

    points: Floats  # (points, 3)
    counts: tuple[int, ...]
    closed: tuple[bool, ...]
    end_directions: Floats | None = None  # (lines, 2, 3): the true ones; by default the chords'

    @classmethod
    def alike(
        cls, points: Floats, *, closed: bool = False, end_directions: Floats | None = None
    ) -> "Polylines":
        """Lines of equal counts, from (lines, points, 3)."""
        lines, count, _ = points.shape
        by_column = points.transpose(2, 0, 1).reshape(3, -1).T
        return cls(by_column, (count,) * lines, (closed,) * lines, end_directions)

    @classmethod
    def join(cls, parts: Sequence["Polylines"]) -> "Polylines":
        """All the lines of the parts, in order."""
        if len(parts) == 1:
            return parts[0]
        return cls(
            np.concatenate([part.points.T for part in parts], axis=1).T,
            tuple(count for part in parts for count in part.counts),
            tuple(closed for part in parts for closed in part.closed),
            np.concatenate([part.ends for part in parts]),
        )

    def split(self) -> list["Polylines"]:
        """Each line by itself."""
        lines = zip(accumulate(self.counts), self.counts, self.closed, self.ends, strict=True)
        return [
            Polylines(self.points[stop - count : stop], (count,), (closed,), ends[None])
            for stop, count, closed, ends in lines
        ]

    def part(self, points: slice) -> "Polylines":
        """Some of a single line's points. It is closed only if the line is, and they are all."""
        kept = self.points[points]
        closed = self.closed[0] and len(kept) == len(self.points)
        return Polylines(kept, (len(kept),), (closed,), self.ends)

    def fused(self, firsts: Ints) -> "Polylines":
        """With each line but the `firsts` running on from the one before."""
        lasts = np.append(firsts[1:], len(self.counts)) - 1
        counts = tuple(np.add.reduceat(self.counts, firsts).tolist())
        ends = np.stack([self.ends[firsts, 0], self.ends[lasts, 1]], axis=1)
        return Polylines(self.points, counts, tuple(self.closed[n] for n in firsts), ends)

    @cached_property
    def links(self) -> Links:
        """Which point comes before and after which."""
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
        return float(self.chords[0][self.links.leaving].min())

    @cached_property
    def leans(self) -> Floats:
        """At each point, tan(turn / 2): how far from it an arc of radius 1 would start."""
        return _leans(dot(*self.chords[1:]))

    @cached_property
    def sharpest(self) -> float:
        """The greatest of the leans."""
        return float(_leans(dot(*self.chords[1:]).min()))

    @property
    def ends(self) -> Floats:
        """(lines, 2, 3): the direction of travel at each start and end."""
        if self.end_directions is not None:
            return self.end_directions
        return self.chords[2][self.links.end_chords]

    def tangents(self) -> Floats:
        """At each point, the direction halfway between its two chords, or that of its end."""
        _, arriving, leaving = self.chords
        tangents = unit(arriving + leaving)
        if self.end_directions is not None:
            ends = self.end_directions[self.links.open]
            tangents[self.links.caps.points] = ends.swapaxes(0, 1).reshape(-1, 3)
        return tangents

    def only(self, kept: Bools) -> "Polylines":
        """The same lines, through just these points."""
        (indices,) = kept.nonzero()
        return self if kept.all() else self._through(take(self.points, indices), indices)

    def subdivided(self, parts: Ints) -> "Polylines":
        """With the chord from each point cut into so many equal parts."""
        source, step = ragged_range(parts)
        starts, ends = take(self.points, source), take(self.points, self.links.following[source])
        return self._through(starts + (ends - starts) * (step / parts[source])[:, None], source)

    def broken(self, gaps: Bools) -> "Polylines":
        """What is left of a single line, without the chords that leave these points."""
        (closed,), (count,) = self.closed, self.counts
        # A closed line is read from just after a gap, so that no remnant spans its seam.
        order = np.roll(np.arange(count), -1 - gaps.argmax() if closed else 0)
        remnants = [NO_POLYLINES]
        for start, stop in zip(*runs(~gaps[order[:-1]]), strict=True):
            remnant = Polylines(self.points[order[start : stop + 1]], (stop + 1 - start,), (False,))
            if remnant.chords[0].sum() > SHORTEST_REMNANT:
                is_old_end = np.array([[start == 0], [stop == count - 1]]) & (not closed)
                ends = np.where(is_old_end, self.ends, remnant.ends)
                remnants.append(replace(remnant, end_directions=ends))
        return Polylines.join(remnants)

    def shortened(self, length: float) -> "Polylines":
        """A single open line, less so much of its end."""
        lengths, _, leaving = self.chords
        left = lengths[::-1].cumsum()[::-1] - length  # From each point to the new end.
        last = np.count_nonzero(left > 0) - 1
        points = np.vstack(
            [self.points[: last + 1], self.points[last] + leaving[last] * left[last]]
        )
        ends = np.array([[self.ends[0, 0], leaving[last]]])
        return Polylines(points, (len(points),), (False,), ends)

    def rounded(self, radius: float, step: float, room: float = 0.98) -> "Polylines":
        """Corners that turn more than `step` become arcs, on at most `room` of each chord."""
        limit = np.tan(step / 2) + 1e-9
        if self.sharpest <= limit:
            return self
        sharp = self.leans > limit
        links, (lengths, arriving, leaving) = self.links, self.chords
        leans = self.leans * sharp
        # Where a chord is too short for the arcs at its ends, both shrink alike.
        radii = np.minimum(room * lengths / (leans + leans[links.following] + TINY), radius)
        radii = np.minimum(radii, radii[links.arriving])
        turns = 2 * np.arctan(leans)
        parts = np.ceil(turns / step - 1e-6).astype(int)
        source, part = ragged_range(parts + 1)
        points, on_arc = take(self.points, source), sharp[source]
        corner = source[on_arc]
        ahead, onward = arriving[corner], leaving[corner]
        aside = unit(onward - ahead * dot(ahead, onward)[:, None])
        swing = (part[on_arc] * turns[corner] / parts[corner])[:, None]
        unit_arcs = ahead * (np.sin(swing) - leans[corner, None]) + aside * (1 - np.cos(swing))
        points[on_arc] += radii[corner, None] * unit_arcs
        return self._through(points, source)

    def _through(self, points: Floats, sources: Ints) -> "Polylines":
        """The same lines through new points, each on the line of the old one that is its source."""
        counts = tuple(np.bincount(self.links.line[sources]).tolist())
        return Polylines(points, counts, self.closed, self.end_directions)


def _leans(cosines: Floats) -> Floats:
    """tan(turn / 2), by the half-angle formula."""
    return np.sqrt(np.abs(1 - cosines) / (1 + 1e-9 + cosines))


NO_POLYLINES = Polylines(np.empty((0, 3)), (), (), np.empty((0, 2, 3)))
