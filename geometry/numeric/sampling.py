"""Spreads the fewest samples that meet a need which varies along a path."""

import numpy as np

from .tolerances import SAME_STATION
from .vectors import Bools, Floats, running_total

SUDDEN_CHANGE = 2.0  # One step's need for samples, per unit of length, over its neighbour's.
STEADY_BITS = 6  # A round count has this many significant bits, so rounding up adds at most 3%.


def steadied(counts: Floats, weights: Floats, bits: int = STEADY_BITS) -> Floats:
    """Whole `counts`, raised in proportion to `weights` until their total is a round number.

    A drag then seldom changes it, and a mesh that keeps its topology is far quicker to write.
    """
    total = int(counts.sum())
    spare = -total % (1 << max(total.bit_length() - bits, 0))
    shares = running_total(weights + 1e-6)
    given = np.floor(shares * (spare / shares[-1]) + 0.499)  # A symmetric path would tie at 0.5.
    return counts + (given[1:] - given[:-1])


def merge_stations(stations: Floats, more: Floats) -> Floats:
    """Both sets in order, with one station for any that differ only by rounding."""
    merged = np.sort(np.concatenate([stations, more]))
    return merged[np.append(True, np.diff(merged) > SAME_STATION / 2)]


def chords_needed(turns: Floats, lengths: Floats, max_turn: float, max_sag: float) -> Floats:
    """How many chords each arc needs, as a fraction, from its turn in radians and its length.

    Each of n equal chords turns by turn / n, and strays from the arc by turn × length / (8 n²).
    """
    return np.maximum(turns / max_turn, np.sqrt(turns * lengths / (8 * max_sag)))


def sudden_changes(needs: Floats, lengths: Floats, kinks: Floats | float = 0.0) -> Bools:
    """(n,): stations that must be samples, as even spacing would cut across what happens there.

    `needs` (n - 1,) says how many samples each step deserves. `kinks` (n - 2,) are radians over
    the distance that a chord may stray: one of length L cuts a kink by up to L × radians / 4.
    """
    density = needs / lengths
    sparser, denser = np.minimum(density[1:], density[:-1]), np.maximum(density[1:], density[:-1])
    anchors = np.ones(len(needs) + 1, bool)
    anchors[1:-1] = (denser > SUDDEN_CHANGE * sparser) | (kinks > 4 * sparser)
    return anchors


class Spread:
    """Samples along a path, with an equal share of the need between each two.

    `needs` (n - 1,) are fractions of a sample for each step, and the stations where `anchors` (n,)
    is true are always samples. From one anchor to the next, the need is rounded up.
    The steps that are set `apart` get the same samples whatever the others need.
    """

    def __init__(self, needs: Floats, anchors: Bools, apart: Bools | None = None) -> None:
        self._groups: list[Bools | slice] = [slice(None)]  # Of the intervals between anchors.
        if apart is not None and not apart.all():
            anchors = anchors | np.diff(apart, prepend=apart[0], append=apart[-1])
            self._groups = [apart[anchors[:-1]], ~apart[anchors[:-1]]]
        self._total = running_total(needs + 1e-9)  # It must rise, to be inverted.
        self._at_anchors = self._total[anchors]
        between_anchors = self._at_anchors[1:] - self._at_anchors[:-1]
        self._counts = np.maximum(np.ceil(between_anchors - 1e-3), 1.0)

    @property
    def count(self) -> int:
        """How many intervals there are: one less than the samples."""
        return int(self._counts.sum())

    def steady(self) -> None:
        """Rounds the count up, as `steadied` does. A straight that is one interval stays one."""
        for group in self._groups:
            self._counts[group] = steadied(self._counts[group], self._counts[group] - 1)

    def halve(self) -> None:
        """Adds a sample between each two."""
        self._counts = 2 * self._counts

    def sample(self, values: Floats) -> Floats:
        """Takes a value for each station, such as its distance, and gives one for each sample."""
        anchor_numbers = running_total(self._counts)
        totals = np.interp(np.arange(anchor_numbers[-1] + 1), anchor_numbers, self._at_anchors)
        return np.interp(totals, self._total, values)
