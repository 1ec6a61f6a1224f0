"""The distances at which all of a bundle's wires have a ring."""

from itertools import pairwise

import numpy as np

from ..layout.bundle import Bundle
from ..mesh.arrays import check_vertex_budget
from ..numeric.sampling import Spread, sudden_changes
from ..numeric.tolerances import SAME_STATION
from ..numeric.vectors import Floats, running_total
from ..route.folds import SHARP_KINK
from .repair import Mends, find_mends

AIMED_TURN = np.radians(4.85)  # Curvature is only known step by step.
SKEW_MARGIN = 4.0  # Where curvature changes quickly, chords bunch their turning.
WIGGLE_MARGIN = 1.5
MAX_SAG = 0.65  # On a very gentle bend, rings 5° apart would leave the route.
KINK_TOLERANCE = 0.1
CLOSEST_RINGS = 0.02  # Of the diameter.


def ring_distances(bundle: Bundle) -> tuple[Floats, Mends | None]:
    """From 0 to the route's length, with enough inside each fold to carry its bend."""
    steps = _Steps(bundle, bundle.marks)
    mends = None
    if trouble := steps.trouble():
        _check_budget(bundle, steps.needs.sum() + len(bundle.marks))
        mends = find_mends(bundle, *trouble)
    if mends:
        limits = bundle.route.within(mends.stretches)
        steps = _Steps(bundle, np.concatenate([bundle.marks, limits], axis=None))
        steps.make_room(limits, mends.folds.bend_turns * mends.folds.bridged / AIMED_TURN)
    anchors = sudden_changes(steps.needs, steps.spans, steps.kinks / KINK_TOLERANCE)
    if len(steps.marks):
        anchors[steps.stations.searchsorted(steps.marks - SAME_STATION)] = True
    spread = Spread(steps.needs, anchors)
    _check_budget(bundle, spread.count)
    if not mends:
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
        spans, self.marks, self.bent = self.spans, marks, np.abs(bends)
        crowding = bundle.reach * self.bent  # How much of a step the innermost wire loses.

        # A wire that slants across the frame is turned by twist too, and kinks where twist jumps.
        inmost = np.maximum(spans - crowding, 0.05 * (spans + crowding))
        slants = np.arctan(bundle.reach * twists / inmost)
        kinks = np.zeros(len(spans) + 1)
        self.kinks = np.abs(slants[1:] - slants[:-1], out=kinks[1:-1])
        by_twist = np.abs(twists) * (np.abs(slants) + bundle.steepest_transition)
        turns = np.minimum(self.bent + by_twist, np.hypot(self.bent, twists))
        turns += skews * spans * spans / np.maximum(inmost, 0.2 * spans) * SKEW_MARGIN
        wiggles = np.maximum(kinks[1:], kinks[:-1]) * WIGGLE_MARGIN
        np.putmask(turns, turns * (16 * WIGGLE_MARGIN) > wiggles, np.hypot(turns, wiggles))
        needs = np.maximum(turns / AIMED_TURN, np.sqrt(turns * spans / (8 * MAX_SAG)))

        bounds = bundle.span_bounds
        shortest = spec.min_samples * 2 * CLOSEST_RINGS * spec.wire_diameter
        densities = [spec.min_samples / max(b - a, shortest) for a, b in pairwise(bounds.tolist())]
        density: float | Floats = densities[0]
        if len(densities) > 1:
            numbers = bounds[1:-1].searchsorted(self.stations[:-1] + SAME_STATION)
            density = np.array(densities)[numbers]
        self.needs = np.maximum(needs, spans * density)

    def trouble(self) -> tuple[float, float] | None:
        """The stretch that holds every place where some wire might fold."""
        bundle = self.bundle
        reach = bundle.reach + bundle.spec.wire_diameter
        if bundle.steepest_transition:  # The inside of a bend squeezes a glide's own corners.
            reach = max(reach, bundle.reach * (2 + bundle.steepest_transition))
        suspect = self.bent * reach > self.spans
        suspect[1:] |= self.kinks > SHARP_KINK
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
