"""Spreads the fewest samples that meet a need which varies along a path."""

import numpy as np

from .tolerances import SAME_STATION
from .vectors import Bools, Floats, running_total

SUDDEN_CHANGE = 2.0
SPARE_BITS = 5  # Counts round up to this many significant bits after the first.


def spare_for(count: int, bits: int = SPARE_BITS) -> int:
    """How many more make a round count, which small changes in the need leave as it is."""
    return -count % (1 << max(count.bit_length() - 1 - bits, 0))


def merge_stations(stations: Floats, more: Floats) -> Floats:
    merged = np.concatenate([stations, more])
    merged.sort()
    distinct = np.ones(len(merged), bool)
    np.greater(merged[1:] - merged[:-1], SAME_STATION / 2, out=distinct[1:])
    return merged[distinct]


def chords_needed(turns: Floats, lengths: Floats, max_turn: float, max_sag: float) -> Floats:
    """How many chords each arc needs, as a fraction, from its turn in radians and its length.

    Each of n equal chords turns by turn / n, and strays from the arc by turn × length / (8 n²).
    """
    return np.maximum(turns / max_turn, np.sqrt(turns * lengths / (8 * max_sag)))


def sudden_changes(needs: Floats, lengths: Floats, kinks: Floats | float = 0.0) -> Bools:
    """(n,): stations that must be samples, as even spacing would cut across what happens there.

    `needs` (n - 1,) says how many samples each step deserves, and `kinks` (n - 2,) are radians
    over the distance that a chord may stray.
    """
    density = needs / lengths
    sparser, denser = np.minimum(density[1:], density[:-1]), np.maximum(density[1:], density[:-1])
    anchors = np.empty(len(needs) + 1, bool)
    anchors[0] = anchors[-1] = True
    np.logical_or(denser > SUDDEN_CHANGE * sparser, kinks > 4.0 * sparser, out=anchors[1:-1])
    return anchors


class Spread:
    """Inverts the running total of the need, between anchors that are always samples."""

    def __init__(self, needs: Floats, anchors: Bools) -> None:
        self._total = running_total(needs + 1e-9)
        self._marks = self._total[anchors]
        counts = np.maximum(np.ceil(self._marks[1:] - self._marks[:-1] - 1e-3), 1.0)
        self._numbers = running_total(counts)  # Of the samples at the anchors.

    @property
    def count(self) -> int:
        """One less than the samples."""
        return int(self._numbers.item(-1))

    def steady(self) -> None:
        """Adds up to 3% to a long path, so that a drag seldom changes its count of samples.

        A mesh that keeps its topology is several times quicker to write.
        """
        if spare := spare_for(self.count):
            # Stretches one sample long, such as straights, stay so.
            weights = self._numbers - np.arange(float(len(self._numbers))) * (1 - 1e-6)
            self._numbers += np.rint(weights * (spare / weights.item(-1)))

    def halve(self) -> None:
        """Adds a sample between each two."""
        self._numbers *= 2

    def sample(self, values: Floats) -> Floats:
        """Takes a value for each station, such as its distance, and gives one for each sample."""
        targets = np.interp(np.arange(self.count + 1.0), self._numbers, self._marks)
        return np.interp(targets, self._total, values)

    def indices(self) -> Floats:
        """The samples as fractional stations."""
        return self.sample(np.arange(len(self._total), dtype=float))
