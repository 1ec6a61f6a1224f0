"""Paths that run beside a route, at an offset in its frames."""

from functools import cached_property

import numpy as np

from ..numeric.tolerances import TINY
from ..numeric.vectors import Bools, Complexes, Floats, Ints, as_pairs, between
from .route import Route


def strides(
    lengths: Floats, bends: Complexes, twists: Floats, offsets: Complexes, shifts: Complexes
) -> tuple[Floats, Complexes]:
    """How far an offset path advances in each step, backwards in a fold, and how far it slides.

    It loses the bend times its offset toward the inside. It slides across the section as its
    offset shifts, and as the twist carries it round the route.
    """
    return lengths - (bends * offsets.conj()).real, shifts + twists * 1j * offsets


class OffsetPaths:
    """Many paths end to end in flat arrays, with the step from each station to the next.

    Offsets change linearly over a step, and the route bends evenly, so a step is known in the
    frame's own axes with no point placed. A gap is the step from one path to the next.
    """

    def __init__(self, route: Route, distances: Floats, offsets: Complexes, gaps: Bools) -> None:
        self.route = route
        self.distances = distances  # (n,)
        self.offsets = offsets  # (n,)
        self.gaps = gaps  # (n - 1,), like the arrays below
        self.bent, twisted = route.turned(distances)
        self.bends = self.bent[1:] - self.bent[:-1]
        self.twists = twisted[1:] - twisted[:-1]
        self.route_lengths = distances[1:] - distances[:-1]

    @classmethod
    def side_by_side(cls, route: Route, distances: Floats, offsets: Complexes) -> "OffsetPaths":
        """Paths that share their stations (n,), with offsets (paths, n)."""
        gaps = np.zeros(offsets.size - 1, bool)
        gaps[len(distances) - 1 :: len(distances)] = True
        return cls(route, np.tile(distances, len(offsets)), offsets.ravel(), gaps)

    @cached_property
    def _strides(self) -> tuple[Floats, Complexes]:
        shifts = self.offsets[1:] - self.offsets[:-1]
        middles: Complexes = self.offsets[:-1] + 0.5 * shifts
        return strides(self.route_lengths, self.bends, self.twists, middles, shifts)

    @property
    def advances(self) -> Floats:
        """How far each step goes along the frame's forward."""
        return self._strides[0]

    @property
    def slides(self) -> Complexes:
        """How far each step goes across the frame."""
        return self._strides[1]

    @cached_property
    def lengths(self) -> Floats:
        """Each step's own length."""
        return np.sqrt(self.advances**2 + self.slides.real**2 + self.slides.imag**2) + TINY

    @cached_property
    def headings(self) -> tuple[Floats, Complexes]:
        """Each step's unit direction in its frame: the forward part, and the part across."""
        return self.advances / self.lengths, self.slides / self.lengths

    @cached_property
    def kinks(self) -> Floats:
        """(n - 2,): about how many radians a path turns on the spot, between two steps."""
        forward, across = self.headings
        kinks = np.sqrt(np.diff(forward) ** 2 + np.abs(np.diff(across)) ** 2)
        return kinks * ~(self.gaps[1:] | self.gaps[:-1])

    def locate(self, indices: Floats, steps: Ints) -> tuple[Floats, Floats, Floats]:
        """At fractional indices: points, the route's forward, and the directions of `steps`."""
        frames = self.route.frames(between(self.distances, indices))
        forward, across = self.headings
        offsets = np.array([between(self.offsets, indices), across[steps]])
        points, aside = frames.place(as_pairs(offsets))
        forwards = frames.forward
        return points, forwards, forwards * forward[steps, None] + (aside - frames.origin)
