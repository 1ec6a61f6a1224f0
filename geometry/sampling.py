"""Spreads the fewest samples that meet a need which varies along a path."""

import numpy as np

from .vectors import Bools, Floats, running_total

SAME_STATION = 2e-6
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


def sudden_changes(needs: Floats, lengths: Floats, kinks: Floats, tolerance: float) -> Bools:
    """(n,): stations that must be samples, as even spacing would cut across what happens there.

    `needs` (n - 1,) says how many samples each step deserves, and `kinks` are (n - 2,) radians.
    """
    density = needs / lengths
    sparser, denser = np.minimum(density[1:], density[:-1]), np.maximum(density[1:], density[:-1])
    anchors = np.empty(len(needs) + 1, bool)
    anchors[0] = anchors[-1] = True
    np.logical_or(
        denser > SUDDEN_CHANGE * sparser, kinks > 4 * tolerance * sparser, out=anchors[1:-1]
    )
    return anchors


class Spread:
    """Inverts the running total of the need, between anchors that are always samples."""

    def __init__(self, needs: Floats, anchors: Bools) -> None:
        self._total = running_total(needs + 1e-9)
        self.anchors = anchors.nonzero()[0]
        self._marks = self._total[self.anchors]
        shares = self._marks[1:] - self._marks[:-1]
        self.counts = np.maximum(np.ceil(shares - 1e-3), 1)  # From each anchor to the next.

    def steady(self) -> None:
        """Adds up to 3% to a long path, so that a drag seldom changes its count of samples.

        A mesh that keeps its topology is several times quicker to write.
        """
        if spare := spare_for(int(self.counts.sum())):
            # Stretches one sample long, such as straights, stay so.
            weights = running_total(self.counts - (1 - 1e-6))
            given = np.rint(weights * (spare / weights[-1]))
            self.counts += given[1:] - given[:-1]

    def sample(self, values: Floats) -> Floats:
        """Takes a value for each station, such as its distance, and gives one for each sample."""
        numbers = running_total(self.counts)
        targets = np.interp(np.arange(numbers[-1] + 1), numbers, self._marks)
        return np.interp(targets, self._total, values)

    def indices(self) -> Floats:
        """The samples as fractional stations."""
        return self.sample(np.arange(len(self._total), dtype=float))
