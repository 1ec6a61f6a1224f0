"""Finds where offset paths run backwards or turn too tightly, and how much of them to cut out."""

from dataclasses import dataclass
from functools import cached_property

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
)
from .cubics import POWERS, bezier_points
from .offset_paths import OffsetPaths

SHARP_KINK = np.radians(6)
HALF_TURN = np.radians(176)  # Past this the two sides of a fold never cross.
U_TURN = np.radians(200)  # Past this no plain bend stands in for it either.
ROUND_ENOUGH = 0.6  # Of the radius asked for.
SETTLED = 2e-3  # A side that would move less has found its place.
IN_PLACE = 0.05  # Of the radius: the same, for the sides of a bend.
SHORTFALL = 0.3  # Of the chord that a bend needs: sides that lack less face each other.
MOST_EXTRA = 8  # Radii of added room, after which a fold is given up.
EXACT_TRIES = 8
MAX_TRIES = 40

_OUTWARD = np.array([[-1], [1]])  # The way along the path that widens a cut, at either side.
_PROBES, _PROBE_STEP = np.linspace(0, 1, 25, retstep=True)
_PROBE_RATES = (_PROBES[:, None] ** np.arange(3) * (1, 2, 3)) @ POWERS[1:]  # From controls.


@dataclass(frozen=True)
class Folds:
    """Stretches to cut out of paths, in order and apart. Each array has a row for each fold."""

    first: Floats  # Indices of the paths' stations: 2.5 is halfway from station 2 to 3.
    last: Floats
    entry: Floats  # (folds, 3). With no radius, and in one plane, entry and exit are one point.
    exit: Floats
    entry_direction: Floats
    exit_direction: Floats
    turn: Floats  # Radians that the route turns.
    at_start: Bools  # The path starts inside the fold, so the entry lies on its extension.
    at_end: Bools
    mended: Bools  # Going from entry to exit mends it; if not, the path has to break off.

    def covering(self, indices: Floats) -> Ints:
        """The fold that each fractional index lies strictly inside, or -1."""
        fold = self.first.searchsorted(indices) - 1
        return np.where(indices < self.last[fold], fold, -1)

    @property
    def bridged(self) -> Bools:
        """Whether the path goes on at both sides of the mend."""
        return self.mended & ~self.at_start & ~self.at_end

    @property
    def swallowed(self) -> Bools:
        """Whether the fold is longer than its whole path."""
        return self.at_start & self.at_end

    @cached_property
    def _bends(self) -> Floats:
        """(folds, 4, 3): the Bézier controls of a plain bend from entry to exit."""
        turns = angle_between(self.entry_direction, self.exit_direction)
        # Handles of chord / (3 cos²(turn / 4)) make a cubic follow a circle.
        reach = (norm(self.exit - self.entry) / (3 * np.cos(turns / 4) ** 2))[:, None]
        leaving = self.entry + reach * self.entry_direction
        arriving = self.exit - reach * self.exit_direction
        return np.array([self.entry, leaving, arriving, self.exit]).swapaxes(0, 1)

    @cached_property
    def _probed(self) -> tuple[Floats, Floats]:
        """The length of each bend from probe to probe, and how far it turns there."""
        rates = _PROBE_RATES @ self._bends
        speeds = norm(rates)
        directions = rates / (speeds + TINY)[..., None]
        turns = angle_between(directions[:, 1:], directions[:, :-1])
        return (speeds[:, 1:] + speeds[:, :-1]) * (_PROBE_STEP / 2), turns

    @property
    def bend_radii(self) -> Floats:
        """The least radius of curvature in each bend."""
        lengths, turns = self._probed
        return (lengths / (turns + TINY)).min(axis=1)

    @property
    def bend_turns(self) -> Floats:
        """How many radians each bend turns in all."""
        return self._probed[1].sum(axis=1)

    def along_bends(self, folds: Ints, shares: Floats) -> Floats:
        """Points on the bends of `folds`, each a share of the way through its turning."""
        steps = self._probed[1] + 1e-6
        # With the bends end to end, both the turning and the parameter rise by 1 over each.
        turned = running_total((steps / steps.sum(axis=1, keepdims=True)).ravel())
        along = np.interp(folds + shares, turned, np.arange(len(turned)) * _PROBE_STEP)
        return bezier_points(self._bends[folds], along - folds)


def find_folds(paths: OffsetPaths, radius: float = 0.0) -> Folds | None:
    """The paths' folds, if any, each cut to leave room for a bend of `radius`, or for a crease."""
    turns = np.abs(paths.bends)
    # A path's radius of curvature is its advance over its turn. Where a sloping corner swings it
    # sideways twice as fast as it advances, its surface folds too. Twist counts only up to the
    # step's turn, so a twisted straight never folds.
    sideways = np.minimum(np.abs(paths.twists), turns) * np.abs(paths.offsets[1:])
    tight = (paths.advances < np.maximum(radius * turns, sideways / 2)) & ~paths.gaps
    kinked = np.zeros(len(tight) + 1, bool)
    if radius:  # Rounding a kink takes radius × angle of the steps beside it.
        room = (paths.lengths[1:] + paths.lengths[:-1]) / 2
        kinked[1:-1] = paths.kinks > np.minimum(room / (ROUND_ENOUGH * radius), SHARP_KINK)
    if not (tight.any() or kinked.any()):
        return None
    # A core runs from station to station over tight steps. A kink is a core of no length.
    arrives, leaves = np.append(False, tight), np.append(tight, False)
    in_core = kinked | arrives | leaves
    cores = np.array([np.flatnonzero(in_core & ~arrives), np.flatnonzero(in_core & ~leaves)])
    return _Search(paths, radius, cores).run()


class _Search:
    """Widens a cut round every core at once, by Newton's method, until its sides face each other.

    Arrays of (2, folds) hold the entry's side, then the exit's. A side's place is its travel:
    how far the path has gone, forwards or back.
    """

    def __init__(self, paths: OffsetPaths, radius: float, cores: Ints) -> None:
        self.paths, self.radius = paths, radius
        self.travel = running_total(np.where(paths.gaps, 1, np.abs(paths.advances) + 1e-7))
        (gaps,) = paths.gaps.nonzero()
        firsts, lasts = np.append(0, gaps + 1), np.append(gaps, len(paths.gaps))
        self.ends = np.array([firsts, lasts])[:, gaps.searchsorted(cores[0])]  # Of its own path.
        self.core = self.travel[cores]  # What must be cut out in any case.
        self.cut = self.core.copy()
        self.extra = np.zeros(cores.shape[1])  # Room added where a bend came out too tight.
        self.stuck = np.zeros(cores.shape[1], bool)  # Given up: only the core is cut.

    def run(self) -> Folds:
        """Moves the sides until every fold is mended or given up."""
        for attempt in range(MAX_TRIES):
            folds, widenings = self._measure()
            hopeless = ~self.stuck & (folds.turn > HALF_TURN)
            busy = ~(folds.mended | self.stuck) & (self.extra < MOST_EXTRA * self.radius + SETTLED)
            largest = np.abs(widenings).max(axis=0)
            if self.radius:  # The sides are in place, and yet the bend is too tight.
                cramped = busy & (largest < IN_PLACE * self.radius)
                self.extra[cramped] = 1.5 * self.extra[cramped] + self.radius / 2
            elif attempt < EXACT_TRIES:  # A crease backs up from an overshoot.
                busy |= largest > SETTLED
            if attempt >= EXACT_TRIES:  # Among other bends it can swing to and fro: only widen.
                widenings = 1.2 * np.maximum(widenings, SETTLED)
            if not (busy | hopeless).any():
                break
            self.stuck |= hopeless
            self.cut = np.where(self.stuck, self.core, self._widened(widenings * busy))
            self._merge()
        else:
            folds, _ = self._measure()
        if folds.mended.all():
            return folds
        self.stuck |= ~folds.mended
        self.cut = np.where(self.stuck, self.core, self.cut)
        return self._measure()[0]

    def _widened(self, widenings: Floats) -> Floats:
        """The new cut. A side pauses once before its path's end, where a tighter bend may fit."""
        cut = self.cut + widenings * _OUTWARD
        if not self.radius:
            return cut
        snug = self.travel[self.ends] - _OUTWARD * (self.radius / 10)
        passes = ((self.cut - snug) * _OUTWARD < 0) & ((cut - snug) * _OUTWARD > 0)
        return np.where(passes, snug, cut)

    def _sides(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Each side's fractional index, point, route's forward and path's direction."""
        on_path = self.cut.clip(*self.travel[self.ends])
        indices = np.interp(on_path, self.travel, np.arange(len(self.travel)))
        # The step that leads into the cut, and the one that leads out of it.
        steps = np.array([np.ceil(indices[0]) - 1, np.floor(indices[1])], int)
        steps = steps.clip(self.ends[0], self.ends[1] - 1)
        located = self.paths.locate(indices.ravel(), steps.ravel())
        points, forwards, directions = (each.reshape(2, -1, 3) for each in located)
        # Past its end, a path runs straight on.
        return indices, points + forwards * (self.cut - on_path)[..., None], forwards, directions

    def _measure(self) -> tuple[Folds, Floats]:
        """The folds as they stand, and how far each side should move outward."""
        indices, points, forwards, directions = self._sides()
        cosine = np.maximum(dot(forwards[0], forwards[1]), -0.9999)
        # An arc's chord is radius × |change of direction| long, and lies at half the turn to each
        # side. So this much of it must lie along either side's forward.
        chord = self.radius * norm(directions[1] - directions[0]) + self.extra
        needed = chord * np.sqrt((1 + cosine) / 2)
        short = needed - dot(points[1] - points[0], forwards)
        widenings = _widenings(short, cosine, least=-np.abs(self.cut - self.core)) * ~self.stuck

        (first, last), (at_start, at_end) = indices, indices == self.ends
        turn = np.abs(np.subtract(*between(self.paths.bent, indices)))
        facing = (short.max(axis=0) < 5 * SETTLED + SHORTFALL * needed) & ~self.stuck
        sides = points[0], points[1], directions[0], directions[1]
        folds = Folds(first, last, *sides, turn, at_start, at_end, mended=facing)
        if self.radius and (ready := facing | self.stuck).any():
            bends = ready & (folds.bend_radii > ROUND_ENOUGH * self.radius) & (turn < U_TURN)
            np.copyto(folds.mended, bends, where=~(at_start | at_end))
        return folds, widenings

    def _merge(self) -> None:
        """Makes one fold of any on the same path whose cuts overlap."""
        while True:
            same_path = self.ends[0, 1:] == self.ends[0, :-1]
            overlaps = same_path & (self.cut[0, 1:] <= self.cut[1, :-1])
            if not overlaps.any():
                return
            firsts = np.append(True, ~overlaps).nonzero()[0]
            self.core, self.cut = (
                np.array([np.minimum.reduceat(low, firsts), np.maximum.reduceat(high, firsts)])
                for low, high in (self.core, self.cut)
            )
            self.ends = self.ends[:, firsts]
            self.extra = np.maximum.reduceat(self.extra, firsts)
            self.stuck = np.logical_or.reduceat(self.stuck, firsts)


def _widenings(short: Floats, cosine: Floats, least: Floats) -> Floats:
    """How far to move each side outward, at `least`, to make up what the chord is `short` by.

    Moving one side by a, and the other by b, lengthens the chord by a + b × cosine along the
    first one's forward. That gives two equations, which near a straight become one.
    """
    alike = short.max(axis=0) / (1 + np.maximum(cosine, 0.0))  # With a = b.
    other_short = short[::-1]
    solved = (short - cosine * other_short) / (1 - np.minimum(cosine, 0.0) ** 2)
    # Where the other side is held at its least, this one makes up for that.
    other_move = np.maximum(solved, least)[::-1]
    solved = np.maximum(solved, short - cosine * other_move)
    return np.maximum(np.where(cosine < 0, solved, alike), least)
