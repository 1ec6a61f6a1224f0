"""The distances at which all of a bundle's wires have a ring."""

import numpy as np

from .bundle import Bundle
from .folds import SHARP_KINK
from .mends import Mends, find_mends
from .mesh import check_vertex_budget
from .sampling import SAME_STATION, Spread, sudden_changes
from .vectors import Floats, running_total

AIMED_TURN = np.radians(4.85)  # Curvature is only known step by step.
SKEW_MARGIN = 4  # Where curvature changes quickly, chords bunch their turning.
WIGGLE_MARGIN = 1.5
MAX_SAG = 0.65  # On a very gentle bend, rings 5° apart would leave the route.
KINK_TOLERANCE = 0.1
CLOSEST_RINGS = 0.02  # Of the diameter.


def ring_distances(bundle: Bundle) -> tuple[Floats, Mends | None]:
    """From 0 to the route's length, with enough inside each fold to carry its bend."""
    steps = _Steps(bundle, bundle.marks)
    _check_budget(bundle, steps.needs.sum() + len(bundle.marks))
    trouble = steps.trouble()
    mends = find_mends(bundle, *trouble) if trouble else None
    if mends:
        limits = bundle.route.within(mends.stretches)
        steps = _Steps(bundle, np.concatenate([bundle.marks, limits], axis=None))
        steps.make_room(limits, mends.folds.bend_turns * mends.folds.bridged / AIMED_TURN)
    anchors = sudden_changes(steps.needs, steps.spans, steps.kinks, KINK_TOLERANCE)
    anchors[steps.marked] = True
    spread = Spread(steps.needs, anchors)
    if mends:
        _check_budget(bundle, spread.counts.sum())
    else:
        spread.steady()
    return spread.sample(steps.stations), mends


def _check_budget(bundle: Bundle, rings: float) -> None:
    check_vertex_budget(
        rings * bundle.coverage * bundle.spec.tube_sides,
        "Tube Sides, Minimum Samples Per Layout Span or the number of bends",
    )


class _Steps:
    """How many rings each step of the route needs, for whichever wire turns most there."""

    def __init__(self, bundle: Bundle, marks: Floats) -> None:
        route, spec, self.bundle = bundle.route, bundle.spec, bundle
        self.stations, self.spans, bends, twists, skews = route.steps(marks)
        self.marked = self.stations.searchsorted(marks - SAME_STATION)
        turns = np.abs(bends)
        self.crowding = bundle.reach * turns  # How much of a step the innermost wire loses.
        self.tight = self.spans < self.crowding + spec.wire_diameter * turns

        # A wire that slants across the frame is turned by twist too, and kinks where twist jumps.
        inmost = np.maximum(self.spans - self.crowding, 0.05 * (self.spans + self.crowding))
        slants = np.arctan(bundle.reach * twists / inmost)
        self.kinks = np.abs(slants[1:] - slants[:-1])
        by_twist = np.abs(twists) * (np.abs(slants) + bundle.steepest_glide)
        turns = np.minimum(turns + by_twist, np.hypot(turns, twists))
        turns += SKEW_MARGIN * skews * self.spans**2 / np.maximum(inmost, 0.2 * self.spans)
        wiggles = np.zeros(len(turns))
        wiggles[1:] = self.kinks
        np.maximum(wiggles[:-1], self.kinks, out=wiggles[:-1])
        turns = np.where(turns > wiggles / 16, np.hypot(turns, WIGGLE_MARGIN * wiggles), turns)
        self.needs = np.maximum(turns / AIMED_TURN, np.sqrt(turns * self.spans / (8 * MAX_SAG)))

        bounds = bundle.span_bounds
        shortest = spec.min_samples * 2 * CLOSEST_RINGS * spec.wire_diameter
        densities = spec.min_samples / np.maximum(bounds[1:] - bounds[:-1], shortest)
        if len(densities) > 1:
            densities = densities[bounds[1:-1].searchsorted(self.stations[:-1] + SAME_STATION)]
        np.maximum(self.needs, self.spans * densities, out=self.needs)

    def trouble(self) -> tuple[float, float] | None:
        """The stretch that holds every place where some wire might fold."""
        suspect = self.tight.copy()
        suspect[1:] |= self.kinks > SHARP_KINK
        if self.bundle.steepest_glide:  # The inside of a bend squeezes a glide's own corners.
            suspect |= self.crowding * (2 + self.bundle.steepest_glide) > self.spans
        found = suspect.nonzero()[0]
        return (self.stations[found[0]], self.stations[found[-1] + 1]) if len(found) else None

    def make_room(self, stretches: Floats, rings: Floats) -> None:
        """Raises the need over each stretch, which may wrap past the seam, to at least `rings`."""
        firsts, stops = self.stations.searchsorted(stretches.T - SAME_STATION)
        total = running_total(self.needs)
        wraps = stops < firsts
        have = total[stops] - total[firsts] + wraps * total[-1]
        more = np.maximum(rings / np.maximum(have, 1e-9) - 1, 0)
        changes = np.bincount(firsts, more, len(total)) - np.bincount(stops, more, len(total))
        self.needs *= 1 + changes.cumsum()[:-1] + more[wraps].sum()
