"""How far the ball lifts out of its seat where the wires cannot supply the force to hold it."""

from math import pi
from typing import NamedTuple

import numpy as np

from ..numeric.vectors import Bools, Complexes, Floats, Ints
from .contacts import SPIN_SHARE, WIDEST_PAIR, Contacts, spin_ratio
from .path import durations
from .spec import GRAVITY

# Ball diameters, toward the middle of the opening. It takes as much energy to rise this far as to
# climb over one wire of a default pair. Guards add their shelter to it.
ESCAPE = 0.3
# A ball that is flung at a guard runs up its floor facet on the way, and hops: by this many ball
# diameters for each g across the section, less what the floor holds. Set from rides in Rapier.
HOP, HELD = 0.016, 0.6
LOW_SHELTER, TRIPPED = 0.1, 0.3  # Under so many diameters, a guard leaves this share of an escape.
UNSEATED_WEIGHT = 2.0  # A ball that sinks in a gap hits the far edge, which it forgives less.
CAGED = -1e3  # m/s²: any lift ends at once.


class _Rim(NamedTuple):
    """The forces at a wire beside an opening, at each station.

    A real part runs along the wire's facet toward the opening, and an imaginary part off the wire.
    """

    gravity: Complexes
    centrifugal: Complexes  # At 1 m/s.
    gyroscopic: Floats  # At 1 m/s: the friction that would swing the ball's spin round the bend.

    def push(self, squares: Floats, friction: float) -> Floats:
        """The ball's acceleration toward the opening, at these speeds squared."""
        force = self.gravity + squares * self.centrifugal
        most = friction * np.maximum(-force.imag, 0)
        return force.real + np.minimum(np.maximum(squares * self.gyroscopic, -most), most)


class _Opening(NamedTuple):
    is_there: Bools
    is_wide: Bools  # Over half a turn, or beside a guard, which the ball can climb.
    rims: tuple[_Rim, _Rim]


class Lift:
    """Follows a ball toward the openings. `squares` are its speed squared at each station."""

    def __init__(self, contacts: Contacts) -> None:
        self._contacts, self._path = contacts, contacts.path
        counts = contacts.is_open.cumsum(
            axis=0
        )  # A section's first opening, its second, and so on.
        self._openings = [
            self._opening((counts >= number).argmax(axis=0), counts[-1] >= number)
            for number in range(1, counts.max() + 1)
        ]
        # After each step, like the lifts.
        diameter, unit_size = self._path.diameter, self._path.conditions.unit_size
        shelter = contacts.shelter[1:] * unit_size / diameter
        self._may_hop = (contacts.has_guard & contacts.is_open.any(axis=0))[1:]
        trips = self._may_hop & (shelter < LOW_SHELTER)
        self._escapes = np.where(trips, TRIPPED * ESCAPE, ESCAPE + shelter) * diameter
        self.is_caged = not self._openings and contacts.is_seated.all()

    def heights(self, squares: Floats) -> Floats:
        """The lift after each step, as a share of an escape: the push, integrated twice.

        It is 0 wherever the ball is not rising, so each hop is measured from its take-off.
        """
        seconds = durations(self._path.lengths, np.sqrt(squares))
        impulses = (self._pushes(squares)[:-1] * seconds).cumsum()
        # The seat takes up any impulse into it, so a rise counts from the lowest total so far.
        rising = impulses - np.minimum.accumulate(np.minimum(impulses, 0))
        risen = (rising * seconds).cumsum()
        risen -= np.maximum.accumulate(risen * (rising == 0))
        return np.maximum(risen, self._hops(squares)) / self._escapes

    def _hops(self, squares: Floats) -> Floats:
        flung = np.abs(squares * self._path.centrifugal.real)[1:] / GRAVITY
        return HOP * self._path.diameter * np.maximum(flung - HELD, 0) * self._may_hop

    def _pushes(self, squares: Floats) -> Floats:
        """Acceleration toward the opening that most invites the ball; negative where it is held."""
        path, pushes = self._path, np.full(squares.shape, CAGED)
        for is_there, is_wide, rims in self._openings:
            one, other = (rim.push(squares, path.conditions.friction) for rim in rims)
            # It can roll over either rim of a wide opening, but must clear both of a narrow one.
            push = np.where(is_wide, np.maximum(one, other), np.minimum(one, other))
            np.maximum(pushes, push, out=pushes, where=is_there)
        falling = UNSEATED_WEIGHT * np.abs(path.gravity + squares * path.centrifugal)
        return np.where(self._contacts.is_seated, pushes, falling)

    def _opening(self, gaps: Ints, is_there: Bools) -> _Opening:
        """`gaps` says which gap it is at each station."""
        angles, stations = self._contacts.angles, np.arange(len(gaps))
        widths = np.diff(angles, axis=0)
        width, angle = widths[gaps, stations], angles[gaps, stations]
        # Each rim's wire pairs with the one behind it, unless it stands alone. Gaps with no width
        # are padding, and behind those lies the floor.
        pairs = np.where(self._contacts.is_open, 0, widths)
        before = pairs[np.where(widths[gaps - 1, stations] > 0, gaps - 1, -1), stations]
        after = pairs[(gaps + 1) % len(widths), stations]
        # A move toward the opening's middle goes sin(width / 2) as far along a rim's facet.
        scale = 1 / np.maximum(np.abs(np.sin(width / 2)), 1e-3)
        rims = self._rim(angle, before, scale, 1), self._rim(angle + width, after, scale, -1)
        return _Opening(is_there, (width > pi) | self._contacts.has_guard, rims)

    def _rim(self, angle: Floats, pair: Floats, scale: Floats, side: int) -> _Rim:
        """`side` is 1 where the opening lies counter-clockwise of the wire, and else -1."""
        forces = (
            np.array([self._path.gravity, self._path.centrifugal]) * np.exp(-1j * angle) * scale
        )
        gravity, centrifugal = side * forces.real + 1j * forces.imag
        # Only a bend across the pair swings the spin's axis, which is the chord between its wires.
        across = (centrifugal * np.exp(0.5j * np.minimum(pair, WIDEST_PAIR))).real
        # A ball comes to a guard with its spin from the floor, and all of that must swing.
        across = np.where(self._contacts.has_guard, -centrifugal.imag, across)
        return _Rim(gravity, centrifugal, SPIN_SHARE * spin_ratio(pair) * across)
