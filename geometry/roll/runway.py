"""One leg, made ready to send balls along."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from ..numeric.vectors import Floats, transformed
from .contacts import Contacts, spin_ratio
from .legs import Leg
from .lift import Airborne, Lift
from .motion import Motion
from .path import BallPath
from .plates import Knock
from .play import Play
from .spec import GOOD, GRAVITY, LIKELY, Luck

STILL = 1e-4  # Ball diameters. A ball too slow to rise this far has stopped.
SAFE_ROOM = 0.018  # Ball diameters. With less, a bend's facets can wedge the ball.


class Launch(NamedTuple):
    """How the ball comes on to a leg."""

    speed: float
    spin: float | None = None  # As `Motion` has it.
    airborne: Airborne = Airborne()


class Ball(NamedTuple):
    """A ball that is taken along the path for as long as it has the energy, whatever it lifts."""

    squares: Floats  # Its speed squared, at each station.
    heights: Floats  # Its lift, after each step that it completes.
    onward: Launch  # For the next leg.


def still_speed_squared(diameter: float) -> float:
    """At or below it, a ball of so many metres has stopped."""
    return 2 * GRAVITY * STILL * diameter


class Runway:
    """The path, the contacts and the junctions of one leg."""

    def __init__(self, leg: Leg) -> None:
        self.leg, self.path = leg, BallPath(leg.lane, leg.conditions, leg.start, leg.end)
        self.contacts = Contacts(self.path)
        self._play = play = Play(self.contacts)
        self._motion, self._lift = Motion(self.contacts, play), Lift(self.contacts, play)
        self._split, self._merge = (
            Knock(meeting, leg.conditions) if meeting else None
            for meeting in (leg.split, leg.merge)
        )
        self._on_plate, self._under_lid = np.zeros((2, len(self.path.distances)), bool)
        for knock in filter(None, (self._split, self._merge)):
            start, end = knock.stretch
            inside = (start <= self.path.distances) & (self.path.distances <= end)
            self._on_plate |= inside
            self._under_lid |= inside & knock.is_walled
        self.is_caged = self._lift.is_caged and not (leg.split or leg.merge)

    def ball(self, launch: Launch, luck: Luck = LIKELY) -> Ball:
        """One ball's speeds and lifts."""
        split, merge, (speed, spin, airborne) = self._split, self._merge, launch
        entry = (split.speed_after(speed, luck), None) if split else (speed, spin)
        squares, spin = self._motion.squares(*entry, luck)
        steps = np.append(squares[1:] <= still_speed_squared(self.path.diameter), True).argmax()
        haste = np.where(self._on_plate, luck.plate_haste, 1)
        heights, airborne = self._lift.heights(np.maximum(squares, 0) * haste, airborne, luck)
        # A lid holds the ball in a bend. With luck, so does a blade or the plate.
        heights[(self._on_plate if luck is GOOD else self._under_lid)[1:]] = 0
        exit_speed = sqrt(max(squares[-1], 0))
        if split and luck is not GOOD:
            heights[0] = max(heights[0], split.lift(speed))
        if merge:
            heights[-1] = max(heights[-1], merge.lift(exit_speed))
        squares[0] = speed * speed
        if merge and squares[-1] > 0:
            squares[-1] = merge.speed_after(exit_speed, luck) ** 2
        # A junction's knock stands for all that its plate does to the spin and the lift.
        onward = Launch(sqrt(max(squares[-1], 0)), *(() if merge else (spin, airborne)))
        return Ball(squares, heights[:steps], onward)

    def points(self, squares: Floats) -> Floats:
        """The ball's centre at each station, in the space of the rail that it was sent into."""
        path = self.path
        sway = self._play.sway(np.maximum(squares, 0)) / path.conditions.unit_size
        return transformed(path.points + sway[:, None] * path.frames.right, self.leg.matrix)

    @property
    def levers(self) -> Floats:
        """From the chord between the ball's two contacts up to its centre, likewise."""
        (left, right), frames = self.contacts.angles[-2:], self.path.frames
        radius = self.leg.lane.ball_diameter / 2
        lever = (1j * np.exp(0.5j * (left + right)) * radius / spin_ratio(right - left))[:, None]
        return (frames.right * lever.real + frames.up * lever.imag) @ self.leg.matrix[:3, :3].T

    @property
    def tight_places(self) -> Floats:
        """The distances at which a wall is in the ball's way, or a bend leaves it no room."""
        path = self.path
        room = self.contacts.room[1:] * path.conditions.unit_size
        is_bent = path.turns + np.abs(path.twists) > 1e-4
        is_wedged = (room < SAFE_ROOM * path.diameter) & (is_bent | path.lane.is_flat)
        return path.distances[:-1][is_wedged | self._play.is_blocked]
