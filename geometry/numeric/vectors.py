"""Array types, and arithmetic on rows of vectors, shaped (n, 3).

Results are laid out column by column in memory, where numpy runs several times faster on them.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .tolerances import TINY

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Complexes = NDArray[np.complexfloating[Any, Any]]
"""Places in a cross-section as X + iZ, so that turning one is a product."""

X_AXIS = np.array([1.0, 0, 0])


def dot(a: Floats, b: Floats) -> Floats:
    """The dot product of each pair of rows."""
    product: Floats = np.einsum("...i,...i->...", a, b)
    return product


def cross(a: Floats, b: Floats) -> Floats:
    """As `np.cross`, which is slow to call. The two have as many axes, or one is one vector."""
    ax, ay, az = a.T
    bx, by, bz = b.T
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx]).T


def norm(vectors: Floats) -> Floats:
    """The length of each row."""
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Each row scaled to length 1. Zero vectors stay zero."""
    return vectors / (norm(vectors) + TINY)[..., None]


def angle_between(a: Floats, b: Floats) -> Floats:
    """Radians between unit vectors, from |a - b| = 2 sin(angle / 2), which suits small ones."""
    return 2 * np.arcsin(np.minimum(norm(a - b) / 2, 1.0))


def transformed(points: Floats, matrix: Floats) -> Floats:
    """Points, (..., 3), as a (4, 4) matrix places them."""
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def scale_of(matrix: Floats) -> float:
    """How a (3, 3) or (4, 4) matrix scales lengths: the cube root of how it scales volumes."""
    return abs(float(np.linalg.det(matrix[:3, :3]))) ** (1 / 3)


def onto_chords(offsets: Floats, chords: Floats, most: float = 1.0) -> tuple[Floats, Floats]:
    """For points at `offsets` from the chords' starts: the nearest share of each, and the gap."""
    shares = (dot(offsets, chords) / (dot(chords, chords) + TINY)).clip(0, most)
    return shares, norm(offsets - shares[..., None] * chords)


def shares_along(offsets: Complexes, chords: Complexes) -> Floats:
    """How far along each chord in a section an offset from its start lies, from 0 to 1 and past.

    That is offset · chord / |chord|², and a · b is the real part of a × conj b.
    """
    return (offsets * chords.conj()).real / (np.abs(chords) ** 2 + TINY)


def multiply_into(out: Floats, rows: Floats, matrix: Floats) -> None:
    """`rows @ matrix` in parts that BLAS leaves on one thread; its others stall a busy machine."""
    out = out.reshape(len(rows), matrix.shape[1])
    step = max(250_000 // matrix.size, 1)
    for start in range(0, len(rows), step):
        np.matmul(rows[start : start + step], matrix, out=out[start : start + step])


def columns(table: NDArray[Any], indices: Ints) -> NDArray[Any]:
    """`table[..., indices]`. Indices wrap round and are not checked, which halves the time."""
    return table.take(indices, axis=-1, mode="wrap")


def take(vectors: Floats, rows: Ints) -> Floats:
    """`vectors[rows]`, still laid out column by column."""
    return columns(vectors.T, rows).T


def as_pairs(places: Complexes) -> Floats:
    """(...,) complex as (..., 2) real."""
    return np.ascontiguousarray(places).view(np.float64).reshape(*places.shape, 2)


def ragged_range(counts: Ints) -> tuple[Ints, Ints]:
    """Counts (2, 3) give the groups (0, 0, 1, 1, 1) and the places in them (0, 1, 0, 1, 2)."""
    groups = np.arange(len(counts)).repeat(counts)
    return groups, np.arange(len(groups)) - (counts.cumsum() - counts)[groups]


def running_total(steps: NDArray[Any]) -> NDArray[Any]:
    """Cumulative sums that start from zero, so one more than there are steps."""
    totals = np.zeros(len(steps) + 1, steps.dtype)
    np.add.accumulate(steps, out=totals[1:])
    return totals


def between(values: NDArray[Any], indices: Floats) -> NDArray[Any]:
    """`values[indices]` for fractional indices."""
    return np.interp(indices, np.arange(len(values), dtype=float), values)


def weights_between(indices: Floats, count: int) -> Floats:
    """(indices, count): `between` as a matrix. Index 0.25 of 3 gives (0.75, 0.25, 0)."""
    return np.maximum(1 - np.abs(indices[:, None] - np.arange(count)), 0)


def eased(values: Floats, start: float, end: float) -> Floats:
    """From 0 at `start` to 1 at `end`, with no kink."""
    done = ((values - start) / (end - start)).clip(0, 1)
    return done * done * (3 - 2 * done)


def runs(flags: Bools) -> tuple[Ints, Ints]:
    """Where each run of true flags starts, and where it stops (exclusive)."""
    padded = np.concatenate([[False], flags, [False]])
    (edges,) = (padded[1:] != padded[:-1]).nonzero()
    return edges[::2], edges[1::2]


def in_use(references: Ints, count: int) -> tuple[Ints, Ints]:
    """The indices that are referred to, and each one's place among those."""
    used = np.zeros(count, bool)
    used[references.astype(np.intp)] = True
    return used.nonzero()[0], used.cumsum(dtype=np.int32) - 1


def lowest_twins(count: int, twins: Ints) -> Ints:
    """For (2, n) pairs among `count` items: each item's lowest twin, however far removed."""
    roots = np.arange(count, dtype=np.int32)
    while True:
        pairs = roots[twins]
        if (pairs[0] == pairs[1]).all():
            return roots
        np.minimum.at(roots, pairs.max(axis=0), pairs.min(axis=0))
        while ((jumped := roots[roots[twins]]) != roots[twins]).any():
            roots[twins] = jumped
