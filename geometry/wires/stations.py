"""The stations at which all of a bundle's wires have a row of vertices."""

from functools import cached_property

import numpy as np

from ..layout.bundle import Bundle
from ..mesh.arrays import check_vertex_budget
from ..numeric.sampling import Spread, chords_needed, sudden_changes
from ..numeric.tolerances import SAME_STATION
from ..numeric.vectors import Floats
from ..route.folds import SHARP_KINK
from ..route.pinches import Pinch, in_pinches, pinches

MAX_TURN = np.radians(5)  # Of a wire, from one row to the next.
AIMED_TURN = 0.97 * MAX_TURN  # Curvature is only known step by step.
MAX_SAG = 0.65  # On a very gentle bend, rows 5° apart would leave the route.
KINK_SAG = 0.1  # The most that a chord may cut off a kink.
SKEW_MARGIN = 4.0
KINK_MARGIN = 1.5
LONE_KINK = 16  # Times a step's own turn.
CLOSEST_ROWS = 0.04  # Of the diameter: the closest that Minimum Samples puts them.


class Stations:
    """Where a bundle needs rows, judged in each step of the route by a wire at its full reach."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle, steps = bundle, bundle.route.steps(bundle.breakpoints)
        self._stations, self._lengths, bends, self._twists, self._skews = steps
        self._bends = np.abs(bends)
        # A wire inside a bend advances less than the route does. In a fold, say a little.
        lost = bundle.reach * self._bends
        self._advances = np.maximum(self._lengths - lost, 0.05 * (self._lengths + lost))
        # Twist carries it sideways meanwhile, so it slants, and kinks where the slant changes.
        self._slants = np.arctan(bundle.reach * self._twists / self._advances)
        self._kinks = np.zeros(len(self._stations))
        self._kinks[1:-1] = np.abs(self._slants[1:] - self._slants[:-1])

    def distances(self) -> Floats:
        """From 0 to the route's length, with every breakpoint."""
        bundle = self._bundle
        needs = chords_needed(self._turns(), self._lengths, AIMED_TURN, MAX_SAG)
        density, is_pinched = self._least_density(), in_pinches(self._stations, self.pinches)
        if is_pinched is not None:  # A round density lets a pinch keep its rows as its span grows.
            density[is_pinched] = 2 ** (np.ceil(4 * np.log2(density[is_pinched])) / 4)
        needs = np.maximum(needs, self._lengths * density)
        anchors = sudden_changes(needs, self._lengths, self._kinks[1:-1] / KINK_SAG)
        anchors[self._stations.searchsorted(bundle.breakpoints - SAME_STATION)] = True
        spread = Spread(needs, anchors, is_pinched)
        check_vertex_budget(
            spread.count * bundle.coverage * bundle.spec.tube_sides,
            "Tube Sides, Minimum Samples Per Layout Span or the number of bends",
        )
        spread.steady()
        return spread.sample(self._stations)

    @cached_property
    def pinches(self) -> list[Pinch]:
        """Wherever some wire might fold."""
        bundle = self._bundle
        reach = bundle.reach + bundle.spec.wire_diameter
        if bundle.steepest_transition:  # The inside of a bend squeezes a transition's own corners.
            reach = max(reach, bundle.reach * (2 + bundle.steepest_transition))
        is_tight = self._bends * reach > self._lengths
        (steps,) = (is_tight | (self._kinks[:-1] > SHARP_KINK)).nonzero()
        # A kink lies at the start of its step, and has no length.
        starts, ends = self._stations[steps], self._stations[steps + is_tight[steps]]
        return pinches(bundle.route, starts, ends, bundle.reach + bundle.spec.wire_diameter)

    def _turns(self) -> Floats:
        """The most radians that any wire turns in each step."""
        lengths, bends, twists = self._lengths, self._bends, self._twists
        # Twist turns a wire in proportion to its slant, but no further than the frame turns.
        slants = np.abs(self._slants) + self._bundle.steepest_transition
        turns = np.minimum(bends + np.abs(twists) * slants, np.hypot(bends, twists))
        # Where curvature changes within a step, the turning bunches, most of all on the inside.
        bunching = lengths / np.maximum(self._advances, 0.2 * lengths)
        turns += SKEW_MARGIN * self._skews * lengths * bunching
        # Kinks turn it square to the bend. One beside a straight gets a station of its own instead.
        kinks = np.maximum(self._kinks[1:], self._kinks[:-1])
        kinks *= kinks < LONE_KINK * turns
        return np.sqrt(turns**2 + (KINK_MARGIN * kinks) ** 2)

    def _least_density(self) -> Floats:
        """For each step, the rows for each unit of length that give its span Minimum Samples."""
        spec, bounds = self._bundle.spec, self._bundle.span_bounds
        spacings = (bounds[1:] - bounds[:-1]) / spec.min_samples
        spans = bounds[1:-1].searchsorted(self._stations[:-1] + SAME_STATION)
        return 1 / np.maximum(spacings, CLOSEST_ROWS * spec.wire_diameter)[spans]
