"""What a roll asks of the surface that carries the ball. Lengths are in rail units."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from math import radians
from typing import NamedTuple

import numpy as np

from ..numeric.frames import Frames
from ..numeric.tolerances import WELD
from ..numeric.vectors import Bools, Complexes, Floats
from ..problems import Problem
from ..route.route import Route

LONE_CONTACT = radians(0.5)  # One contact under the ball counts as two, this far either side.
TINY_GAP = 1e-3  # Radians. A gap of no width at all would be taken for padding.


class Gap(NamedTuple):
    """From one contact to the next, counter-clockwise, at each station of a seating."""

    start: Floats  # The angle of the first.
    is_open: Bools | bool = False
    shelter: Floats | float = np.inf  # Of an opening: how far the ball can rise between guards.
    is_guarded: bool = False  # It starts or ends at a guard.


class Seating(NamedTuple):
    """The stations over which the ball keeps its contacts."""

    stations: slice
    gaps: list[Gap]  # The last is the floor.
    room: Floats | float = np.inf  # To spare, before the ball is wedged.
    play: Floats | float = 0.0  # How far it can move from one wall to the other.


class Lane(ABC):
    """The surface that carries the ball along one route: a channel or a chute."""

    is_flat = False  # No groove keeps the ball in the middle.

    @property
    @abstractmethod
    def route(self) -> Route:
        """The route that it follows."""

    @property
    @abstractmethod
    def ball_diameter(self) -> float:
        """The size of the ball that it was made for."""

    @property
    @abstractmethod
    def extent(self) -> tuple[float, float] | None:
        """The distances of the ball's entry and of its last seat, if it has a seat."""

    @property
    @abstractmethod
    def rows(self) -> Floats:
        """The distances at which the collider bends."""

    @property
    @abstractmethod
    def stops(self) -> tuple[Problem, ...]:
        """The collider's problems that stop a ball."""

    @property
    def drops(self) -> list[tuple[float, complex]]:
        """Each distance at which the seat jumps, and how far."""
        return []

    @abstractmethod
    def seats(self, distances: Floats) -> tuple[Frames, Complexes]:
        """The frame at each distance, and the offset of the ball's centre in it."""

    @abstractmethod
    def seatings(self, distances: Floats, offsets: Complexes, down: Complexes) -> Iterator[Seating]:
        """The contacts of a ball at these `offsets`, where gravity points `down`."""


def guarded_gaps(
    angles: tuple[Floats, Floats], before: Complexes, after: Complexes, radius: float
) -> Iterator[Gap]:
    """An opening between two angles, less what its guards take. A rim is its foot and its top."""
    (start, end), (feet, tops) = angles, np.stack([before, after], axis=1)
    # A guard closes an opening where it comes within a ball's width of the other side.
    apart_in_height = np.maximum(feet.imag.max(axis=0) - tops.imag.min(axis=0), 0)
    is_open = np.hypot((feet[0] - feet[1]).real, apart_in_height) > 2 * radius - WELD
    shelter = np.maximum(tops.imag - np.maximum(feet.imag, 0), 0).min(axis=0)
    most = (end - start) / 2
    if (turn := _turn_to_guard(start, tops[0] - feet[0], 1, radius)).any():
        yield Gap(start, is_guarded=True)
        start = start + turn.clip(TINY_GAP, most)
    yield Gap(start, is_open, np.where(is_open, shelter, np.inf))
    if (turn := _turn_to_guard(end, tops[1] - feet[1], -1, radius)).any():
        yield Gap(end - turn.clip(TINY_GAP, most), is_guarded=True)


def _turn_to_guard(angle: Floats, wall: Complexes, side: int, radius: float) -> Floats:
    """The angle from a ball's contact with a facet to that with the `wall` which stands on it.

    It is 0 if the wall does not lean toward the ball. `side` is 1 on the right, and -1 on the left.
    """
    wall = wall * np.exp(-1j * angle)  # Along the facet, and off it.
    to_face = np.arctan2(wall.imag, side * wall.real)
    to_top = np.arccos((1 - wall.imag / radius).clip(-1, 1))  # A low wall meets it with its edge.
    return np.minimum(to_face, to_top).clip(min=0)
