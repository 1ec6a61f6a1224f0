"""Where along its cubics a route is sampled, and their points and tangents there."""

import numpy as np

from ..cache import read_only, shared_while_in_use
from ..numeric.vectors import (
    Bools,
    Floats,
    Ints,
    angle_between,
    between,
    columns,
    ragged_range,
    unit,
)
from ..problems import RefusedError

MAX_NODES = 300_000
USUAL_NODE_TURN = np.radians(5)
FEWEST_STEPS = 4  # In a curved segment.
HAIR = 1e-9


class Samples:
    """Places in a chain of cubics. Each knot is sampled twice, once from either side."""

    def __init__(self, segments: Ints, along: Floats) -> None:
        self.segments, self.along = segments, along  # The second runs from 0 to 1 in each.
        self.places = segments + along
        self.inside: Bools = segments[1:] == segments[:-1]  # For each step: not across a knot.
        # Bernstein's form, regrouped: each leg counts for all the control points after it.
        t, s = along, 1 - along
        self._in_points = np.array([np.ones_like(t), 1 - s * s * s, t * t * (3 * s + t), t * t * t])
        # A hair aside, since the speed is zero at a handle of no length and at a cusp.
        t = along * (1 - 3 * HAIR) + HAIR
        s = 1 - t
        self._in_tangents = np.array([s * s, 2 * s * t, t * t])
        read_only(tuple(vars(self).values()))

    def evaluate(self, legs: Floats) -> tuple[Floats, Floats]:
        """X, Y, Z and tilt (n, 4), and unit tangents (n, 3), from `legs_of` the cubics."""
        terms = columns(legs, self.segments)
        points = np.einsum("kn,kin->in", self._in_points, terms)
        return points.T, unit(np.einsum("kn,kin->in", self._in_tangents, terms[1:, :3]).T)

    def subdivided(self, parts: Floats) -> "Samples":
        """With each step cut into so many parts, rounded up."""
        indices = subdivide(np.ceil(parts).astype(int))
        return Samples(self.segments[indices.astype(int)], between(self.along, indices))


def legs_of(control: Floats) -> Floats:
    """(4, 4, segments): each one's first control point, and the three legs of its polygon."""
    points = control.transpose(1, 2, 0)
    return np.concatenate([points[:1], points[1:] - points[:-1]])


def first_samples(legs: Floats, straight: Bools) -> Samples:
    """Even steps in each segment, counted from its polygon, which turns no less than it does."""
    directions = unit(legs[1:, :3].swapaxes(1, 2))
    bends, twists = angle_between(directions[1:], directions[:-1]), np.abs(legs[1:, 3])
    turns = np.concatenate([bends, twists]).sum(axis=0)
    counts = np.ceil(turns / USUAL_NODE_TURN - 1e-3)
    counts = np.maximum(counts, np.where(straight, 1, FEWEST_STEPS))
    return _even_samples(counts.tobytes())


@shared_while_in_use
def _even_samples(count_bytes: bytes) -> Samples:
    """A drag leaves the counts as they are until a bend has changed by a whole step."""
    counts = np.frombuffer(count_bytes)
    _check_count(counts.sum())
    segments, steps = ragged_range(counts.astype(int) + 1)
    return Samples(segments, steps / counts[segments])


def subdivide(parts: Ints) -> Floats:
    """Fractional indices that cut each interval into so many parts: (2, 1) gives 0, 0.5, 1, 2."""
    parts = np.append(np.maximum(parts, 1), 1)
    _check_count(parts.sum())
    intervals, steps = ragged_range(parts)
    return intervals + steps / parts[intervals].astype(float)


def _check_count(nodes: float) -> None:
    if nodes > MAX_NODES:
        raise RefusedError(
            f"The route bends or twists through {nodes:,.0f} steps of 5°, and the limit is "
            f"{MAX_NODES:,}. Use fewer knots, or less tilt."
        )
