"""Where along its cubics a route is sampled, and their points and tangents there."""

from functools import lru_cache

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import (
    Bools,
    Floats,
    Ints,
    angle_between,
    between,
    columns,
    norm,
    ragged_range,
    unit,
)
from ..problems import RefusedError
from .cubics import POWERS, Cubics, combined

MAX_NODES = 300_000
USUAL_NODE_TURN = np.radians(5)

_START_AND_LEGS = np.array([[1, 0, 0, 0], [-1, 1, 0, 0], [0, -1, 1, 0], [0, 0, -1, 1]], float)
# From 1, t, t² and t³ to the weights of those four: in a point, and in the way ahead.
_POINT_WEIGHTS = (POWERS @ np.linalg.inv(_START_AND_LEGS)).round().T
_RATE_WEIGHTS = _POINT_WEIGHTS[1:, 1:] * (1, 2, 3)
_HAIR = 1e-9
_FEWEST = np.array([4.0, 1.0])  # Steps in a curved segment, and in a straight one.


class Samples:
    """Parameters in a chain of cubics. Each knot is sampled from both sides."""

    def __init__(self, segments: Ints, along: Floats) -> None:
        self.segments, self.along, self.places = segments, along, segments + along
        self.inside: Bools = segments[1:] == segments[:-1]
        # A hair aside, since the speed is zero at a handle of no length and at a cusp.
        aside, ones = along * (1 - 3 * _HAIR) + _HAIR, np.ones(len(along))
        squares = along * along
        self._in_point = _POINT_WEIGHTS @ np.array([ones, along, squares, squares * along])
        self._in_rate = _RATE_WEIGHTS @ np.array([ones, aside, aside * aside])

    def evaluate(self, legs: Floats) -> Floats:
        """(8, n): X, Y, Z and tilt, the unit tangent, and the place."""
        values, terms = np.empty((8, len(self.along))), columns(legs, self.segments)
        np.einsum("kn,kin->in", self._in_point, terms, out=values[:4])
        tangents = np.einsum("kn,kin->in", self._in_rate, terms[1:, :3], out=values[4:7])
        tangents /= norm(tangents.T) + TINY
        values[7] = self.places
        return values

    def subdivided(self, pieces: Floats) -> "Samples":
        indices = subdivide(np.ceil(pieces).astype(int))
        return Samples(self.segments[indices.astype(int)], between(self.along, indices))


def legs_of(cubics: Cubics) -> Floats:
    """(4, 4, segments): each one's first control point, and the three legs of its polygon."""
    return combined(_START_AND_LEGS, cubics.control)


def first_samples(legs: Floats, straight: Bools) -> Samples:
    """A cubic turns no more than its control polygon does."""
    directions = unit(legs[1:, :3].swapaxes(1, 2))
    bends, twists = angle_between(directions[1:], directions[:-1]), np.abs(legs[1:, 3])
    turns = np.add.reduce(np.concatenate([bends, twists]))
    counts = np.maximum(np.ceil(turns / USUAL_NODE_TURN - 1e-3), _FEWEST.take(straight))
    return _even_samples(counts.tobytes())


@lru_cache(maxsize=4)
def _even_samples(count_bytes: bytes) -> Samples:
    """A drag leaves these counts as they are until a bend has changed by a whole step."""
    counts = np.frombuffer(count_bytes)
    _check_count(counts.sum())
    segments, steps = ragged_range(counts.astype(int) + 1)
    return Samples(segments, steps / counts[segments])


def _check_count(nodes: float) -> None:
    if nodes > MAX_NODES:
        raise RefusedError(
            f"The route bends or twists through {nodes:,.0f} steps of 5°, and the limit is "
            f"{MAX_NODES:,}. Use fewer knots, or less tilt."
        )


def subdivide(pieces: Ints) -> Floats:
    """Fractional indices that cut each interval into so many pieces."""
    pieces = np.append(np.maximum(pieces, 1), 1)
    _check_count(pieces.sum())
    intervals, steps = ragged_range(pieces)
    return intervals + steps / pieces[intervals].astype(float)
