"""Bend Radius: cuts each sharp corner out of a chain of cubics, and puts an arc in its place."""

from typing import NamedTuple

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import (
    Bools,
    Floats,
    Ints,
    angle_between,
    between,
    dot,
    norm,
    running_total,
    unit,
    weights_between,
)
from .cubics import POWERS, Cubics, bezier_points
from .nodes import SMALLEST_CORNER

REVERSAL = np.radians(179.5)  # No arc touches two legs that lie on one another.
_CHORDS = 16  # That measure each segment.
_HAIR = 1e-6
_MOST_TRIES = 30
_CLOSE_ENOUGH = 1e-3


class Corners(NamedTuple):
    """The rounded corners of a route."""

    segments: Ints  # (n, 4): those that make up each arc, two for either half.
    cuts: Floats  # (n, 2): the lengths taken off the legs before and after.
    radii: Floats  # (n,)
    is_cramped: Bools  # (n,): the legs left no room for the radius that was asked.


NO_CORNERS = Corners(np.empty((0, 4), int), np.empty((0, 2)), np.empty(0), np.empty(0, bool))


class _Chain:
    """Cubics that are addressed by length, which wraps round a closed chain."""

    def __init__(self, cubics: Cubics, closed: bool) -> None:
        self._control, self.closed = cubics.control, closed
        points = bezier_points(cubics.control[:, None, :, :3], np.linspace(0, 1, _CHORDS + 1))
        self._lengths = running_total(norm(np.diff(points, axis=1)).ravel())
        self.joints, self.length = self._lengths[::_CHORDS], self._lengths[-1]

    def length_at(self, places: Floats) -> Floats:
        return between(self._lengths, places * _CHORDS)

    def place_at(self, lengths: Floats) -> Floats:
        lengths = lengths % self.length if self.closed else lengths
        return np.interp(lengths, self._lengths, np.arange(len(self._lengths)) / _CHORDS)

    def at(self, lengths: Floats, side: int) -> tuple[Floats, Floats, Floats]:
        """Points with their tilts, derivatives and parameters, just before (-1) or after (1)."""
        beside = self.place_at(lengths + side * _HAIR)
        segments = beside.astype(int).clip(0, len(self._control) - 1)
        t, control = beside - segments, self._control[segments]
        derivatives = np.column_stack([0 * t, t**0, 2 * t, 3 * t * t])[:, None] @ POWERS @ control
        return bezier_points(control, t), derivatives[:, 0], t

    def direction(self, lengths: Floats, side: int) -> Floats:
        return unit(self.at(lengths, side)[1][:, :3])

    def pieces(self, starts: Floats, ends: Floats) -> Floats:
        """The controls of stretches that each lie within one segment."""
        (first, leaving, low), (last, arriving, high) = self.at(starts, 1), self.at(ends, -1)
        third = (high - low)[:, None] / 3
        return np.stack([first, first + leaving * third, last - arriving * third, last], axis=1)


def rounded(
    cubics: Cubics, straight: Bools, knot_radii: Floats, closed: bool
) -> tuple[Cubics, Bools, Corners]:
    """The chain with its corners rounded, which of its segments are straight, and those corners."""
    chain = _Chain(cubics, closed)
    joints = np.arange(0 if closed else 1, len(straight))
    at = chain.joints[joints]
    turns = angle_between(chain.direction(at, -1), chain.direction(at, 1))
    sharp = turns > SMALLEST_CORNER
    at, turns = at[sharp], turns[sharp]
    asked = np.interp(joints[sharp], cubics.knots, knot_radii) * (turns < REVERSAL)
    if not asked.any():
        return cubics, straight, NO_CORNERS
    cuts, radii = _cuts(chain, at, asked, turns)
    if not (is_round := cuts.min(axis=0) > _CLOSE_ENOUGH).any():
        return cubics, straight, NO_CORNERS
    at, cuts, radii, asked = at[is_round], cuts[:, is_round], radii[is_round], asked[is_round]

    bounds = np.column_stack([at - cuts[0], at + cuts[1]])
    kept_starts, kept_ends = _outside(chain, bounds.ravel())
    arc_starts = at[:, None] + np.column_stack([-cuts[0], -cuts[0] / 2, 0 * at, cuts[1] / 2])
    starts = np.concatenate([kept_starts, arc_starts.ravel()])
    starts = starts % chain.length if closed else starts
    order = starts.argsort()
    control = np.concatenate([chain.pieces(kept_starts, kept_ends), _arcs(chain, at, bounds)])
    is_straight = np.zeros(len(starts), bool)
    is_straight[: len(kept_starts)] = straight[chain.place_at(kept_starts + _HAIR).astype(int)]

    lengths = np.append(starts[order], chain.length)
    knots = np.interp(chain.length_at(cubics.knots), lengths, np.arange(len(lengths)))
    segments = order.argsort()[len(kept_starts) :].reshape(-1, 4)
    corners = Corners(segments, cuts.T, radii, radii < 0.99 * asked)
    return Cubics(control[order], knots), is_straight[order], corners


def _cuts(chain: _Chain, at: Floats, radii: Floats, turns: Floats) -> tuple[Floats, Floats]:
    """How much (2, n) to cut from the legs of the corners `at`, and the radii that this gives.

    An arc's end tangents meet after equal lengths, of radius × tan(turn / 2). On straight legs,
    that is the cut. On curved ones, the cuts are evened out and scaled until it holds.
    """
    cuts = _within_legs(chain, at, np.tile(radii * np.tan(np.minimum(turns, REVERSAL) / 2), (2, 1)))
    best, best_radii, least_miss = 0 * cuts, 0 * radii, np.full(len(at), np.inf)
    for _ in range(_MOST_TRIES):
        found, lean = _arc_between(chain, at - cuts[0], at + cuts[1])
        evened = (cuts - (lean, -lean)).clip(cuts / 2, 2 * cuts)
        scales = np.where(found > 0, radii / np.abs(found + TINY), 0.25)
        better = _within_legs(chain, at, evened * scales)
        settled = np.abs(better - cuts).max(axis=0) < _CLOSE_ENOUGH
        # Legs that curl may have no arc so wide, and then get the nearest that was seen.
        miss = np.abs(found - radii) + np.abs(lean)
        taken = (found > 0) & (settled | (miss < least_miss))
        best[:, taken], best_radii[taken], least_miss[taken] = (
            cuts[:, taken],
            found[taken],
            miss[taken],
        )
        if settled.all():
            break
        cuts = (cuts + 2 * better) / 3  # Damped, since a leg that bends away makes it overshoot.
    return _within_legs(chain, at, best), best_radii


def _arc_between(chain: _Chain, starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """Its radius, or 0 if no arc under a half turn fits, and how uneven its tangent lengths are."""
    (start, before, _), (end, after, _) = chain.at(starts, 1), chain.at(ends, -1)
    chord, before, after = (end - start)[:, :3], unit(before[:, :3]), unit(after[:, :3])
    # chord = a × before + b × after, which is (a + b) / 2 × both + (a - b) / 2 × swing.
    both, swing = before + after, before - after
    mean, lean = (dot(chord, each) / (dot(each, each) + TINY) for each in (both, swing))
    fits = (dot(chord, before) > 0) & (dot(chord, after) > 0)
    return fits * mean * norm(both) / (norm(swing) + TINY), lean


def _within_legs(chain: _Chain, at: Floats, cuts: Floats) -> Floats:
    """Scales down each corner's cuts until they fit. Two on one leg share it in proportion."""
    ends = (at[-1] - chain.length, at[0] + chain.length) if chain.closed else (0.0, chain.length)
    legs = np.diff(at, prepend=ends[0], append=ends[1])
    legs = np.array([legs[:-1], legs[1:]])
    cuts = cuts * (legs / (cuts + TINY)).min(axis=0).clip(max=1)
    neighbours = np.array([np.roll(cuts[1], 1), np.roll(cuts[0], -1)])
    if not chain.closed:
        neighbours[0, 0] = neighbours[1, -1] = 0
    return cuts * (legs / (cuts + neighbours + TINY)).min(axis=0).clip(max=1)


def _outside(chain: _Chain, bounds: Floats) -> tuple[Floats, Floats]:
    """The starts and ends of what is left of the segments, between cuts with these `bounds`."""
    breaks = np.sort(np.concatenate([chain.joints, bounds % chain.length]))
    starts, ends = breaks[:-1], breaks[1:]
    middles = bounds[0] + ((starts + ends) / 2 - bounds[0]) % chain.length
    kept = (np.sort(bounds).searchsorted(middles) % 2 == 0) & (ends - starts > 10 * _HAIR)
    return starts[kept], ends[kept]


def _arcs(chain: _Chain, at: Floats, bounds: Floats) -> Floats:
    """Four cubics for each corner, (4n, 4, 4). The knot's tilt goes to the arc's middle."""
    (start, before, _), (end, after, _) = chain.at(bounds[:, 0], 1), chain.at(bounds[:, 1], -1)
    points = np.stack([start[:, :3], end[:, :3]], axis=1)
    tangents = unit(np.stack([before[:, :3], after[:, :3]], axis=1))
    for _ in range(2):
        points, tangents = _halved(points, tangents)
    # The cubic that hugs an arc has handles of 4/3 × radius × tan(turn / 4).
    arms = 4 / 3 * _half_tangent_lengths(points, tangents)
    first, last = points[:, :-1], points[:, 1:]
    places = [first, first + arms * tangents[:, :-1], last - arms * tangents[:, 1:], last]

    tilts = np.column_stack([start[:, 3], chain.at(at, 1)[0][:, 3], end[:, 3]])
    shares = (np.arange(4)[:, None] + np.linspace(0, 1, 4)).ravel() / 2
    weights = weights_between(shares, 3).T
    return np.dstack([np.stack(places, axis=2).reshape(-1, 4, 3), (tilts @ weights).reshape(-1, 4)])


def _half_tangent_lengths(points: Floats, tangents: Floats) -> Floats:
    """For two arcs from each point to the next: d in |chord - d × (both tangents)| = 2d.

    Where one arc would do, these two are its halves, and d is radius × tan(turn / 4).
    """
    chords, both = np.diff(points, axis=1), tangents[:, :-1] + tangents[:, 1:]
    squares, along = dot(chords, chords), dot(chords, both)
    root = np.sqrt(np.abs(along**2 + (4 - dot(both, both)) * squares))
    return (squares / (along + root + TINY))[..., None]


def _halved(points: Floats, tangents: Floats) -> tuple[Floats, Floats]:
    """Both (corners, n, 3), with the middle of each arc put between its ends."""
    reach = _half_tangent_lengths(points, tangents)
    near, far = points[:, :-1] + reach * tangents[:, :-1], points[:, 1:] - reach * tangents[:, 1:]
    gaps = np.arange(1, points.shape[1])
    return np.insert(points, gaps, (near + far) / 2, 1), np.insert(
        tangents, gaps, unit(far - near), 1
    )
