"""Welds tiles at their corners, so that those which touch share whole edges."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...numeric.neighbours import near_pairs
from ...numeric.vectors import Bools, Complexes, Floats, Ints, lowest_twins, norm, onto_chords
from .traces import plan, turn

THINNEST = 2  # Tolerances: a thinner tile is a sliver.
WELD = 5  # Tolerances. It closes the gap that a dropped sliver leaves.
_MOST_EDGES = 2000  # In one search, which bounds its memory.


@dataclass(frozen=True)
class Loops:
    """The tiles' corners in order, each the start of an edge."""

    tiles: Ints
    points: Ints  # Corners at one point have the same number.
    places: Complexes  # On the texture.
    spots: Complexes  # Where each point is in plan.

    def only(self, kept: Bools | Ints) -> "Loops":
        """The chosen corners."""
        return Loops(self.tiles[kept], self.points[kept], self.places[kept], self.spots)

    @cached_property
    def following(self) -> Ints:
        """The next corner round each one's tile."""
        nexts = np.arange(1, len(self.tiles) + 1)
        is_last = nexts == self.tiles.searchsorted(self.tiles, "right")
        return np.where(is_last, self.tiles.searchsorted(self.tiles), nexts)

    @cached_property
    def _sorted_edges(self) -> tuple[Ints, Ints, Ints]:
        """A number for each edge, the number that it would have backwards, and their order."""
        starts = self.points.astype(np.int64)
        ends = starts[self.following]
        keys = starts << 32 | ends
        return keys, ends << 32 | starts, keys.argsort(kind="stable")

    @cached_property
    def is_doubled(self) -> Bools:
        """Whether each one's tile has an edge of another's, as where one lies over the other."""
        keys, _, order = self._sorted_edges
        copies = keys[order].searchsorted(keys, "right") - keys[order].searchsorted(keys)
        return self.totals(copies > 1) > 0

    @cached_property
    def twins(self) -> Ints:
        """The edge that runs back along each, or -1. A tile that is doubled shares none."""
        keys, backwards, order = self._sorted_edges
        twins = order.take(keys[order].searchsorted(backwards), mode="clip")
        is_paired = (keys[twins] == backwards) & ~self.is_doubled & ~self.is_doubled[twins]
        return np.where(is_paired, twins, -1)

    def totals(self, values: Floats | Bools) -> Floats:
        """For each corner, the sum of the values round its tile."""
        sums: NDArray[Any] = np.bincount(self.tiles, values)
        return sums[self.tiles]

    @cached_property
    def lengths(self) -> Floats:
        """Of each edge, in plan."""
        return np.abs(self.spots[self.points[self.following]] - self.spots[self.points])

    @cached_property
    def fan_areas(self) -> Floats:
        """In plan, of the triangle from each edge to the middle of its tile."""
        at, counts = self.spots[self.points], np.bincount(self.tiles)[self.tiles]
        spokes = at - (self.totals(at.real) + 1j * self.totals(at.imag)) / counts
        return turn(spokes, spokes[self.following]) / 2

    def is_blunt(self, tolerance: float) -> Bools:
        """Whether each one's tile has a corner in line with its two neighbours, or behind them."""
        at = self.spots[self.points]
        edges, chords = at[self.following] - at, at[self.following[self.following]] - at
        return self.totals(turn(edges, chords) < WELD * tolerance * np.abs(chords)) > 0


def conforming(keys: Floats, tiles: Ints, places: Complexes, tolerance: float) -> Loops:
    """The tiles as loops, less their slivers.

    Corners are one where their `keys` agree: (corners, 4), of which the first two are X and Y.
    """
    weld = WELD * tolerance
    pairs = np.array(near_pairs(keys[:, :3], keys[:, :3], weld))
    points = lowest_twins(len(keys), pairs[:, norm(keys[pairs[0]] - keys[pairs[1]]) < weld])
    loops = _tidied(Loops(tiles, points, places, plan(keys)), tolerance)
    is_sliver = _slivers(loops, tolerance)
    while not is_sliver.all():
        loops = _tidied(_with_touching_points(loops.only(~is_sliver), keys, weld), tolerance)
        if not (is_sliver := _slivers(loops, tolerance)).any():
            return loops
    return loops.only(~is_sliver)


def _tidied(loops: Loops, tolerance: float) -> Loops:
    """Without the corners that a weld has made needless."""
    while (is_needless := _needless(loops, tolerance)).any():
        loops = loops.only(~is_needless)
    return loops


def _needless(loops: Loops, tolerance: float) -> Bools:
    """The first of these kinds of corner that there is."""
    points, following = loops.points, loops.following
    found = loops.lengths < tolerance  # One whose edge has no length.
    if not found.any():  # The tip of a spike, where a tile's two sides have closed up.
        found[following] = points == points[following[following]]
    if not found.any():  # A second visit to one point.
        visits = loops.tiles * len(loops.spots) + points
        order = visits.argsort(kind="stable")
        found[order[1:]] = visits[order[1:]] == visits[order[:-1]]
    if not found.any():  # One whose edge points at the tile's middle, and would give it no face.
        found = np.abs(loops.fan_areas) < THINNEST * tolerance**2
    return found


def _slivers(loops: Loops, tolerance: float) -> Bools:
    """The corners of the tiles that are too thin. A thicker one counts if a weld bent it over."""
    is_bent = loops.is_doubled | (loops.totals(loops.fan_areas < 0) > 0)
    thicknesses = 2 * loops.totals(loops.fan_areas) / loops.totals(loops.lengths)
    return thicknesses < tolerance * np.where(is_bent, WELD, THINNEST)


def _with_touching_points(loops: Loops, keys: Floats, weld: float) -> Loops:
    """Each loose corner that lies on an unshared edge joins that edge's tile."""
    following, (free,) = loops.following, (loops.twins < 0).nonzero()
    starts, ends = keys[loops.points], keys[loops.points[following]]
    loose, found = np.unique(loops.points[free]), []
    # Each search reaches as far as its longest edge, so like lengths go together.
    free = free[norm(ends - starts)[free].argsort()]
    for first in range(0, len(free), _MOST_EDGES):
        edges = free[first : first + _MOST_EDGES]
        edge, point, shares = _on_edges(starts[edges], ends[edges], keys[loose], weld)
        found.append((edges[edge], loose[point], shares))
    edge, point, shares = map(np.concatenate, zip(*found, strict=True))
    places = loops.places[edge] + shares * (loops.places[following[edge]] - loops.places[edge])
    order = np.append(np.arange(len(following)), edge + shares).argsort()
    tiles, points = np.append(loops.tiles, loops.tiles[edge]), np.append(loops.points, point)
    return Loops(tiles, points, np.append(loops.places, places), loops.spots).only(order)


def _on_edges(
    starts: Floats, ends: Floats, points: Floats, weld: float
) -> tuple[Ints, Ints, Floats]:
    """Each edge and point that lies on it, other than at its ends, and the share of the way."""
    chords = ends - starts
    middles = starts + chords / 2
    edge, point = near_pairs(middles[:, :3], points[:, :3], float(norm(chords).max()) / 2)
    # Few pairs are even in line, which is quick to tell in plan.
    ways = plan(chords) / np.abs(plan(chords))
    is_in_line = np.abs(turn(ways[edge], plan(points)[point] - plan(starts)[edge])) < weld
    edge, point = edge[is_in_line], point[is_in_line]
    shares, gaps = onto_chords(points[point] - starts[edge], chords[edge])
    is_on = (np.abs(shares - 0.5) < 0.5 - 1e-9) & (gaps < weld)
    return edge[is_on], point[is_on], shares[is_on]
