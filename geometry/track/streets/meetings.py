"""Finds the stretches in which streets overlap on the level."""

from dataclasses import dataclass

import numpy as np

from ...numeric.vectors import Bools, Floats, Ints, dot, runs
from ...route.corners import REVERSAL
from ...route.route import SHARP_RADIUS, Route
from ..footprints import overlapping_pairs
from ..roads import SHARPEST_JOINT
from ..tight import joined
from ..underpass import LOOP
from .section import LEVEL
from .traces import GRADE, TOUCHING, Trace, plan, turn

MARGIN = 0.5  # Of the half width: from the last overlap to the mouth.
SHORTEST_SWEEP = 0.2  # Of the half width: less than this between two mouths is paved too.
LEAST_FOLD = np.radians(30)  # The legs of a gentler bend overlap for less than the margin.

Stretch = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Overlap:
    """Where two traces overlap on the level: a stretch of the earlier one, and of the later."""

    earlier: Stretch
    later: Stretch


def meetings(one: Trace, other: Trace) -> tuple[Overlap, ...]:
    """Where two traces overlap, and are level at their closest. They may be one and the same."""

    def is_later_pass(these: Ints, those: Ints) -> Bools:
        return (these > those) & (np.minimum(*_turned(one, those, these)) > LOOP)

    counts = is_later_pass if one is other else None
    these, those = overlapping_pairs(one.boxes, other.boxes, TOUCHING, counts)
    if not len(these):
        return ()
    gaps, rises = _closest(one, these, other, those)
    overlaps = _run_numbers(these) * len(other.middles) + _run_numbers(those)
    rises -= GRADE * gaps  # Streets that run side by side on a hill are level too.
    order = overlaps.argsort()
    level = LEVEL * max(one.half_width, other.half_width)
    return tuple(
        Overlap(_stretch(one, these[pairs]), _stretch(other, those[pairs]))
        for pairs in np.split(order, np.diff(overlaps[order]).nonzero()[0] + 1)
        if rises[pairs[gaps[pairs] < gaps[pairs].min() + level]].min() < level
    )


def _turned(trace: Trace, starts: Ints, stops: Ints) -> tuple[Floats, Floats]:
    """Radians from one step on to a later one, and from that on round a closed route's seam."""
    between = trace.swung[stops] - trace.swung[starts]
    return between, (trace.swung[-1] if trace.route.closed else np.inf) - between


def _closest(one: Trace, these: Ints, other: Trace, those: Ints) -> tuple[Floats, Floats]:
    """For pairs of steps: how far apart they pass in plan, and how far in height there."""
    (_, forward, up), along = one.boxes.axes[these].swapaxes(0, 1), other.boxes.axes[those, 1]
    apart = other.boxes.centres[those] - one.boxes.centres[these]
    sines, reach = turn(plan(along), plan(forward)), other.lengths[those] / 2
    crossing = turn(plan(forward), plan(apart)) / np.where(np.abs(sines) > 1e-6, sines, np.inf)
    apart += along * crossing.clip(-reach, reach)[:, None]
    reach = one.lengths[these] / 2
    apart -= forward * dot(apart, forward).clip(-reach, reach)[:, None]
    return np.abs(plan(apart)), np.abs(dot(apart, up))


def _run_numbers(steps: Ints) -> Ints:
    """For each step, which run of consecutive ones it is in."""
    used, places = np.unique(steps, return_inverse=True)
    return (used - np.arange(len(used)))[places]


def _stretch(trace: Trace, steps: Ints) -> Stretch:
    return float(trace.stations[steps.min()]), float(trace.stations[steps.max() + 1])


def has_cramped_corner(route: Route, half_width: float) -> bool:
    """Whether it doubles back at a sharp corner, with too short a leg for the sweep's mitre."""
    starts, ends = route.steps_tighter_than(2 * SHARP_RADIUS)
    if not len(starts):
        return False
    corners = joined([np.column_stack([starts, ends + SHARP_RADIUS])])
    turns = np.abs(np.diff(route.turned(corners)[0].real))[:, 0]
    # Inside a corner, the two edges cross at half width × tan(turn / 2) along each leg.
    mitres = half_width * np.tan(np.minimum(turns, REVERSAL) / 2)
    firsts, lasts = corners[:, 0] - mitres, corners[:, 1] + mitres
    lap = route.length
    before, after = (lasts[-1] - lap, firsts[0] + lap) if route.closed else (0, lap)
    is_short = np.append(firsts, after) < np.append(before, lasts)  # For each leg.
    return bool(((turns > SHARPEST_JOINT) & (is_short[1:] | is_short[:-1])).any())


def paved_stretches(trace: Trace, met: tuple[Stretch, ...], reach: float) -> list[Stretch]:
    """The stretches that junctions take, in order. On a closed route the last may pass its seam.

    They are where it has `met` others, and its sharp corners, which are junctions of two arms.
    A mouth must be square, so they take in any bend tighter than `reach` that they come near.
    One that would be steep anywhere is left to the sweep.
    """
    route, width = trace.route, trace.half_width
    is_corner = trace.lengths < 2 * SHARP_RADIUS * trace.turns
    met += tuple((corner, corner) for corner in trace.middles[is_corner])
    if not met:
        return []
    tight = trace.stations[np.column_stack(runs(trace.turns * reach >= trace.lengths))]
    slack = SHORTEST_SWEEP * width * np.array([-0.5, 0.5])
    wanted = (
        np.concatenate([met, tight, _overlapping_legs(trace)])
        + MARGIN * width * np.array([-1, 1])
        + slack
    )
    laps = route.length * np.arange(-1, 3) if route.closed else np.zeros(1)
    merged = joined([wanted + lap for lap in laps]) - slack
    middles = np.add.outer(laps, np.mean(met, axis=1)).ravel()
    merged = merged[np.unique(merged[:, 1].searchsorted(middles))]
    if route.closed:
        if (np.diff(merged) >= route.length).any():
            merged = np.array([(0, route.length)])
        merged = merged[(merged[:, 0] >= 0) & (merged[:, 0] < route.length)]
    else:
        if merged[0, 0] < SHORTEST_SWEEP * width:
            merged[0, 0] = 0
        if merged[-1, 1] > route.length - SHORTEST_SWEEP * width:
            merged[-1, 1] = route.length
    steep = np.add.outer(laps, trace.middles[~trace.is_upright]).ravel()
    is_upright = np.equal(*steep.searchsorted(merged.T))
    return [(start, end) for start, end in merged[is_upright].tolist()]


def _overlapping_legs(trace: Trace) -> Floats:
    """(n, 2): the stretches round each bend inside which the two legs run over each other."""

    def are_legs(these: Ints, those: Ints) -> Bools:
        turned = np.minimum(*_turned(trace, these, those))
        return (these < those) & (turned > LEAST_FOLD) & (turned <= LOOP)

    firsts, lasts = overlapping_pairs(trace.boxes, trace.boxes, counts=are_legs)
    stations, is_direct = trace.stations, np.less(*_turned(trace, firsts, lasts))
    direct = stations[firsts], stations[lasts + 1]
    over_seam = stations[lasts], stations[firsts + 1] + trace.route.length
    return np.where(is_direct, direct, over_seam).T
