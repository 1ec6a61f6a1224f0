"""Finds where offset paths run backwards or turn too tightly, and how much of them to cut out."""

from dataclasses import dataclass, fields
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
    runs,
)
from .cubics import POWERS, bezier_points
from .offset_paths import OffsetPaths

SHARP_KINK = np.radians(6)
HALF_TURN = np.radians(176)  # Past this the two sides of a fold never cross.
U_TURN = np.radians(200)  # Past this no plain bend stands in for it either.
ROUND_ENOUGH = 0.6  # Of the radius asked for.
SETTLED = 2e-3
EXACT_STEPS = 8
MAX_STEPS = 40

_OUTWARD = np.array([[-1], [1]])
_PROBES = np.linspace(0, 1, 25)
_PROBE_RATES = (_PROBES[:, None] ** np.arange(3) * (1, 2, 3)) @ POWERS[1:]


@dataclass(frozen=True)
class Folds:
    """Stretches to cut out of paths, in order and apart. Each array has a row for each fold."""

    first: Floats  # Fractional stations of the paths.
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
        """The fold that each fractional station lies strictly inside, or -1."""
        fold = self.first.searchsorted(indices) - 1
        return np.where(indices < self.last[fold], fold, -1)

    def only(self, chosen: Bools) -> "Folds":
        return Folds(*(getattr(self, field.name)[chosen] for field in fields(self)))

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
        return (speeds[:, 1:] + speeds[:, :-1]) * (_PROBES[1] / 2), turns

    @property
    def bend_radii(self) -> Floats:
        lengths, turns = self._probed
        return (lengths / (turns + TINY)).min(axis=1)

    @property
    def bend_turns(self) -> Floats:
        return self._probed[1].sum(axis=1)

    def along_bends(self, folds: Ints, shares: Floats) -> Floats:
        """Points on the bends of `folds`, each a share of the way through its turning."""
        steps = self._probed[1] + 1e-6
        turned = running_total((steps / steps.sum(axis=1, keepdims=True)).ravel())
        along = np.interp(folds + shares, turned, np.arange(len(turned)) * _PROBES[1])
        along -= folds
        return bezier_points(self._bends[folds], along)


def find_folds(paths: OffsetPaths, radius: float = 0.0) -> Folds | None:
    """With a radius, each cut leaves room for a bend that round; with none, for a crease."""
    turns = np.abs(paths.bends)
    # Where a sloping corner swings a path more sideways than onward, its surface folds too.
    sideways = np.minimum(np.abs(paths.twists), turns) * np.abs(paths.offsets[1:])
    tight = paths.advances < np.maximum(radius * turns, sideways / 2)
    tight &= ~paths.gaps
    marks = np.zeros(2 * len(tight) + 1, bool)  # Stations and steps, alternating.
    if radius:
        room = (paths.lengths[1:] + paths.lengths[:-1]) * (0.5 / radius / ROUND_ENOUGH)
        marks[2:-2:2] = paths.kinks > np.minimum(room, SHARP_KINK)
    if not (tight.any() or marks.any()):
        return None
    marks[1::2] = tight
    marks[:-1:2] |= tight
    marks[2::2] |= tight
    starts, stops = runs(marks)
    return _Search(paths, radius, starts // 2, stops // 2).run()


class _Search:
    """Widens every fold at once, by Newton's method, until its two sides face each other."""

    def __init__(self, paths: OffsetPaths, radius: float, firsts: Ints, lasts: Ints) -> None:
        self.paths, self.radius = paths, radius
        self.travel = running_total(np.where(paths.gaps, 1, np.abs(paths.advances) + 1e-7))
        breaks = paths.gaps.nonzero()[0]
        path = breaks.searchsorted(firsts)
        # Each of these is (2, folds): the entry's side, then the exit's.
        self.ends = np.array(
            [np.append(0, breaks + 1)[path], np.append(breaks, len(paths.gaps))[path]]
        )
        self.core = self.travel[np.array([firsts, lasts])]
        self.cut = self.core.copy()
        self.extra = np.zeros(len(firsts))  # Room added where a bend came out too tight.
        self.stuck = np.zeros(len(firsts), bool)

    def run(self) -> Folds:
        for attempt in range(MAX_STEPS):
            folds, steps = self._measure()
            hopeless = ~self.stuck & (folds.turn > HALF_TURN)
            busy = ~(folds.mended | self.stuck) & (self.extra < 8 * self.radius + SETTLED)
            largest = np.maximum.reduce(np.abs(steps))
            if self.radius:
                cramped = busy & (largest < 0.05 * self.radius)
                self.extra[cramped] = 1.5 * self.extra[cramped] + self.radius / 2
            elif attempt < EXACT_STEPS:  # A crease backs up from an overshoot.
                busy |= largest > SETTLED
            if attempt >= EXACT_STEPS:  # Among other bends it can swing to and fro: only widen.
                steps = 1.2 * np.maximum(steps * _OUTWARD, SETTLED) * _OUTWARD
            if not np.count_nonzero(busy | hopeless):
                break
            self.stuck |= hopeless
            self.cut = np.where(self.stuck, self.core, self._stepped(steps * busy))
            self._merge()
        else:
            folds, _ = self._measure()
        if folds.mended.all():
            return folds
        self.stuck |= ~folds.mended
        self.cut = np.where(self.stuck, self.core, self.cut)
        return self._measure()[0]

    def _stepped(self, steps: Floats) -> Floats:
        """Stops once at a path's very end, since a slightly tighter bend may fit there."""
        if not self.radius:
            return self.cut + steps
        snug = self.travel[self.ends] - _OUTWARD * (self.radius / 10)
        leaves = ((self.cut - snug) * _OUTWARD < 0) & ((self.cut + steps - snug) * _OUTWARD > 0)
        return np.where(leaves, snug, self.cut + steps)

    def _measure(self) -> tuple[Folds, Floats]:
        """The folds as they stand, and how far each side should move."""
        paths, limits = self.paths, self.travel[self.ends]
        inside = np.clip(self.cut, limits[0], limits[1])
        indices = np.interp(inside, self.travel, np.arange(len(self.travel)))
        beside = indices.astype(int)
        beside[0] -= beside[0] == indices[0]
        beside = np.clip(beside, self.ends[0], self.ends[1] - 1)
        located = np.array(paths.locate(indices.ravel(), beside.ravel())).reshape(3, 2, -1, 3)
        points, forwards, directions = located[0], located[1], located[2]
        points += forwards * (self.cut - inside)[..., None]

        cosine = np.clip(dot(forwards[0], forwards[1]), -0.9999, 1.0)
        chord = self.radius * norm(directions[1] - directions[0]) + self.extra
        needed = chord * np.sqrt((1 + cosine) / 2)
        short = needed - dot(points[1] - points[0], forwards)
        # Under a right angle, backing off on either side makes room on both.
        square = (short - cosine * short[::-1]) / (1 - np.square(np.minimum(cosine, 0.0)))
        shortfall = np.maximum(short[0], short[1])
        # Neither side comes inside the core. Past a right angle the other makes up for that.
        inmost = -np.abs(self.cut - self.core)
        square = np.maximum(square, short - cosine * np.maximum(square, inmost)[::-1])
        steps = np.where(cosine < 0, square, shortfall / (1 + np.maximum(cosine, 0.0)))
        steps = np.maximum(steps, inmost) * _OUTWARD * ~self.stuck

        reached, bent = indices == self.ends, between(paths.bent, indices)
        turn = np.abs(bent[1] - bent[0])
        mended = (shortfall < 5 * SETTLED + 0.3 * needed) & ~self.stuck
        sides = indices[0], indices[1], points[0], points[1], directions[0], directions[1]
        folds = Folds(*sides, turn, reached[0], reached[1], mended)
        if self.radius and np.count_nonzero(facing := mended | self.stuck):
            bendable = (folds.bend_radii > ROUND_ENOUGH * self.radius) & (turn < U_TURN)
            mended[:] = np.where(reached[0] | reached[1], mended, bendable & facing)
        return folds, steps

    def _merge(self) -> None:
        while True:
            overlaps = (self.cut[0, 1:] <= self.cut[1, :-1]) & (
                self.ends[0, 1:] == self.ends[0, :-1]
            )
            if not np.count_nonzero(overlaps):
                return
            firsts = np.append(True, ~overlaps).nonzero()[0]
            self.core, self.cut = (
                np.array([np.minimum.reduceat(low, firsts), np.maximum.reduceat(high, firsts)])
                for low, high in (self.core, self.cut)
            )
            self.ends = self.ends[:, firsts]
            self.extra = np.maximum.reduceat(self.extra, firsts)
            self.stuck = np.logical_or.reduceat(self.stuck, firsts)
