"""How far the ball lifts out of its seat where the wires cannot supply the force to hold it."""

from math import pi, sqrt, tau
from typing import NamedTuple

import numpy as np

from ..numeric.vectors import Bools, Complexes, Floats, Ints
from .contacts import SPIN_SHARE, WIDEST_PAIR, Contacts, spin_ratio
from .path import durations
from .play import Play
from .spec import GRAVITY, Luck

# Ball diameters, toward the middle of the opening. It takes as much energy to rise this far as to
# climb over one wire of a default pair. Guards add their shelter to it.
ESCAPE = 0.3
# A ball that is flung at a guard runs up its floor facet on the way, and hops: by this many ball
# diameters for each g across the section, less what the floor holds. Set from rides in Rapier.
HOP, HELD = 0.016, 0.6
LOW_SHELTER, TRIPPED = 0.1, 0.3  # Under so many diameters, a guard leaves this share of an escape.
UNSEATED_WEIGHT = 2.0  # A ball that sinks in a gap hits the far edge, which it forgives less.
CAGED = -1e3  # m/s²: any lift ends at once.
# Shares of its speed at which the ball may be thrown up, set from rides in Rapier: for each radian
# of a facet's warp, and as it leaves a ramp's throat.
WARP_KICK, THROAT_KICK = 0.5, 0.04
LEAST_JUMP = 0.1  # Of an escape. A ball that may jump less counts as seated.
LEAST_WEIGHT = 0.25 * GRAVITY  # Over a crest it is less, but not for as long as a jump takes.


class Airborne(NamedTuple):
    """How far the ball is out of its seat, and how fast that grows."""

    height: float = 0.0
    rising: float = 0.0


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

    def __init__(self, contacts: Contacts, play: Play) -> None:
        self._contacts, self._path, self._play = contacts, contacts.path, play
        numbers = contacts.is_open.cumsum(axis=0)  # A section's first opening, its second, and on.
        self._openings = [
            self._opening((numbers >= number).argmax(axis=0), numbers[-1] >= number)
            for number in range(1, numbers.max() + 1)
        ]
        self.is_caged = not self._openings and contacts.is_seated.all()
        # After each step, like the lifts. The ball is lost once it rises an escape or jumps a rim.
        diameter, unit_size = self._path.diameter, self._path.conditions.unit_size
        shelter = contacts.shelter[1:] * unit_size / diameter
        self._warps = WARP_KICK * self._path.warps * (1 + play.sizes[1:] / diameter)
        if self._path.lane.is_flat:
            wall = self._lower_wall()
            # A wall's edge touches the ball 1 - cos(wall) radii above the floor.
            self._rims = (ESCAPE * (1 - np.maximum(np.cos(wall), 0)) + shelter) * diameter
            self._escapes = np.maximum(self._rims, TRIPPED * ESCAPE * diameter)
            self._thrown, self._may_hop = play.thrown(wall), np.zeros(len(wall), bool)
        else:
            self._may_hop = (contacts.has_guard & contacts.is_open.any(axis=0))[1:]
            trips = self._may_hop & (shelter < LOW_SHELTER)
            self._escapes = np.where(trips, TRIPPED * ESCAPE, ESCAPE + shelter) * diameter
            self._rims, self._thrown = self._escapes, np.zeros(len(shelter))

    def heights(self, squares: Floats, entry: Airborne, luck: Luck) -> tuple[Floats, Airborne]:
        """The lift after each step, as a share of an escape, and how the ball ends."""
        seconds = durations(self._path.lengths, np.sqrt(squares))
        pushes, kicks = self._pushes(squares)[:-1], luck.kick * self._kicks(squares)
        risen, last = _flown(pushes, kicks, seconds, entry)
        risen[0] = max(risen[0], entry.height)  # It may come in too high for a roof.
        heights = np.maximum(risen, self._hops(squares)) / self._escapes
        if self._path.lane.is_flat:
            # In a bend it leaves along the outer wall's last facet, and not along the route.
            kick = luck.kick * (THROAT_KICK + self._path.turns[-1]) * sqrt(squares[-1])
            last = last._replace(rising=max(last.rising, kick))
        else:
            heights *= np.where(self._contacts.has_wall[1:], luck.lift_at_walls, 1)
        # Thrown at w against a force f that holds it, the ball rises w² / 2f.
        jumps = kicks**2 / (2 * np.maximum(-pushes, LEAST_WEIGHT) * self._rims)
        return np.maximum(heights, jumps * (jumps > LEAST_JUMP)), last

    def _kicks(self, squares: Floats) -> Floats:
        """How fast a warped facet or a wall may throw the ball out of its seat, in each step."""
        off_walls = self._thrown**2 * self._play.knocks(squares)
        return np.sqrt(self._warps**2 * squares[1:] + off_walls)

    def _hops(self, squares: Floats) -> Floats:
        """How high the ball hops, in metres, where it is flung up a facet at a guard."""
        flung = np.abs(squares * self._path.centrifugal.real)[1:] / GRAVITY
        return HOP * self._path.diameter * np.maximum(flung - HELD, 0) * self._may_hop

    def _lower_wall(self) -> Floats:
        """After each step, the angle from straight down at which it touches the ball."""
        angles, gap = self._contacts.angles[:, 1:], self._contacts.is_open.argmax(axis=0)[None, 1:]
        right, left = (np.take_along_axis(angles, each, axis=0)[0] for each in (gap, gap + 1))
        return np.minimum(right, tau - left)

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
        # On a flat floor, it counts as far as it goes.
        scale = 1 / np.maximum(np.abs(np.sin(width / 2)), 1 if self._path.lane.is_flat else 1e-3)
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


def _flown(
    pushes: Floats, kicks: Floats, seconds: Floats, entry: Airborne
) -> tuple[Floats, Airborne]:
    """The push, integrated twice from each take-off until the ball lands, without a bounce.

    Wherever nothing holds it, it rises at least as fast as it may be kicked.
    """
    heights, (height, rising) = np.zeros(len(pushes)), entry
    takes_off = pushes > 0
    if height or rising or takes_off.any():
        first = 0 if height or rising else int(takes_off.argmax())
        steps = zip(*(each[first:].tolist() for each in (pushes, kicks, seconds)), strict=True)
        for step, (push, kick, time) in enumerate(steps, first):
            if height or rising or push > 0:
                rising = (max(rising, kick) if push > 0 else rising) + push * time
                height += rising * time
                if height <= 0:
                    height = rising = 0.0
                heights[step] = height
    return heights, Airborne(height, rising)
