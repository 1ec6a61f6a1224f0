"""Finds where track runs over track, as in a switch or a figure of eight."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..cache import Cache
from ..numeric.frames import Frames
from ..numeric.neighbours import near_pairs, overlap
from ..numeric.vectors import Bools, Floats, Ints, norm
from ..route.route import Route
from .slabs import Slab

MOST_SAMPLES = 20_000
_SLACK = 0.05  # Round a chain's bounds, so that chains which only touch are near.

PairTest = Callable[[Ints, Ints], Bools]
"""Says which pairs of boxes count, from their indices."""


class Footprints(NamedTuple):
    """Boxes in space, each of which holds a short length of track."""

    centres: Floats  # (n, 3)
    axes: Floats  # (n, 3, 3): right, forward and up
    halves: Floats  # (n, 3): half the size along each

    @classmethod
    def of(cls, frames: Frames, outline: Floats, half_lengths: Floats) -> "Footprints":
        """Boxes that each just hold the `outline`, (points, 2), in one frame."""
        low, high = outline.min(axis=0), outline.max(axis=0)
        return cls(
            frames.place((low + high) / 2),
            frames.axes,
            np.insert((high - low) / 2, 1, 0) + half_lengths[:, None] * (0, 1, 0),
        )

    @classmethod
    def along(cls, route: Route, slabs: Sequence[Slab]) -> "Footprints":
        """A chain that covers the track, but stops short of one that only joins it end to end."""
        outline = np.concatenate([slab.corners for slab in slabs])
        count = int(np.clip(2 * route.length / np.ptp(outline, axis=0).max(), 1, MOST_SAMPLES)) + 1
        step = route.length / count
        frames = route.frames((np.arange(count) + 0.5) * step)
        return cls.of(frames, outline, np.full(count, 0.4 * step))

    @classmethod
    def join(cls, parts: Sequence["Footprints"]) -> "Footprints":
        """All the boxes of the parts, in order."""
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    def bounds(self, reach: float) -> Floats:
        """(n, 2, 3): the low and high corners of upright boxes, each round a run of these.

        A run is twice `reach` long, so that narrow chains have no more of them than wide ones.
        """
        extents = (self.halves[:, None] @ np.abs(self.axes))[:, 0] + _SLACK
        stretches = self.halves[:, 1].cumsum() // reach
        (firsts,) = np.append(True, stretches[1:] != stretches[:-1]).nonzero()
        lows = np.minimum.reduceat(self.centres - extents, firsts)
        return np.stack([lows, np.maximum.reduceat(self.centres + extents, firsts)], axis=1)


def crossings(
    routes: Sequence[Route], slabs: Sequence[tuple[Slab, ...]], reach: float, cache: Cache
) -> list[list[int]]:
    """For each route, with its slabs, the earlier ones that its track runs over.

    No slab lies further than `reach` from its route.
    """
    crossed: list[list[int]] = [[] for _ in routes]
    if len(routes) < 2:
        return crossed
    own = {n: cache.get(_Chain, routes[n], each, reach) for n, each in enumerate(slabs) if each}
    for earlier, later in near_chains({n: chain.bounds for n, chain in own.items()}):
        if cache.get(_Chain.meets, own[later], own[earlier]):
            crossed[later].append(earlier)
    return crossed


class _Chain:
    def __init__(self, route: Route, slabs: tuple[Slab, ...], reach: float) -> None:
        self.boxes = Footprints.along(route, slabs)
        self.bounds = self.boxes.bounds(reach)

    def meets(self, other: "_Chain") -> bool:
        return bool(overlapping(self.boxes, other.boxes).any())


def near_chains(bounds: dict[int, Floats]) -> list[tuple[int, int]]:
    """In order, the keys of each two chains whose `bounds` overlap, the lower first."""
    if len(bounds) < 2:
        return []
    lows, highs = np.concatenate(list(bounds.values())).swapaxes(0, 1)
    owners = np.repeat(list(bounds), [len(each) for each in bounds.values()])
    pairs = np.array(near_pairs(lows, lows, float((highs - lows).max())))
    pairs = pairs[:, owners[pairs[0]] < owners[pairs[1]]]
    one, other = owners[pairs[:, overlap(lows.T.copy(), highs.T.copy(), *pairs)]]
    count = owners.max() + 1
    lower, higher = np.divmod(np.unique(one * count + other), count)
    return list(zip(lower.tolist(), higher.tolist(), strict=True))


def overlapping(
    these: Footprints, those: Footprints, gap: float = 0.0, counts: PairTest | None = None
) -> Bools:
    """Which of `these` come within `gap` of any of `those`, among the pairs that count."""
    found = np.zeros(len(these.centres), bool)
    found[overlapping_pairs(these, those, gap, counts)[0]] = True
    return found


def overlapping_pairs(
    these: Footprints, those: Footprints, gap: float = 0.0, counts: PairTest | None = None
) -> tuple[Ints, Ints]:
    """The indices of each pair that counts, and comes within `gap`."""
    if not (len(these.centres) and len(those.centres)):
        return np.empty(0, int), np.empty(0, int)
    reach = float(norm(these.halves).max() + norm(those.halves).max()) + gap
    one, other = near_pairs(these.centres, those.centres, reach)
    if counts is not None:
        counted = counts(one, other)
        one, other = one[counted], other[counted]
    apart = these.centres[one] - those.centres[other]
    (near,) = (norm(apart) < reach).nonzero()
    one, other, apart = one[near], other[near], apart[near]
    axes = np.concatenate([these.axes[one], those.axes[other]], axis=1)
    halves = np.concatenate([these.halves[one], those.halves[other]], axis=1)
    # Two boxes are apart if their shadows on some axis are.
    shadows = np.abs(axes @ axes.swapaxes(1, 2)) @ halves[..., None]
    meet = (np.abs(axes @ apart[..., None]) < shadows + gap).all(axis=(1, 2))
    return one[meet], other[meet]
