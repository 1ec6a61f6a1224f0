"""Large arrays of coordinates that are worked out only where they are wanted."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ..numeric.vectors import Floats


class Deferred(Protocol):
    """Coordinates that can be written straight into their place in a larger array."""

    def write(self, out: Floats, scale: float, /) -> None:
        """Fills `out`, which is contiguous float32, with the rows times `scale`."""


Source = Floats | Deferred
"""An array may have more than two axes, and is then read row by row."""


class Chain(NamedTuple):
    """Sources end to end, each with its count of rows."""

    parts: Sequence[tuple[Source, int]]

    def write(self, out: Floats, scale: float) -> None:
        start = 0
        for source, count in self.parts:
            evaluated(source, out[start : start + count], scale)
            start += count


def evaluated(source: Source, out: Floats, scale: float = 1.0) -> Floats:
    """Gives `out`, filled as by `Deferred.write`."""
    if isinstance(source, np.ndarray):
        out.reshape(source.shape)[:] = source
        out *= scale
    else:
        source.write(out, scale)
    return out
