"""What a roll depends on, besides the rail."""

from dataclasses import dataclass
from math import cos, sin
from typing import NamedTuple

GRAVITY = 9.81  # m/s²


@dataclass(frozen=True)
class Conditions:
    """How the ball is sent in, where the rail stands, and what it is made of."""

    entry_speed: float  # m/s
    gravity: tuple[float, float, float]  # m/s², along the rail's own axes
    unit_size: float  # Metres per rail unit.
    friction: float
    elasticity: float


class Luck(NamedTuple):
    """Factors for what engines differ in. The extremes were set from rides in Rapier."""

    entry_speed: float
    kink_drag: float
    crease_drag: float
    lift_at_walls: float  # A ball that rattles between walls is thrown higher.
    knock: float  # Of what a wall takes from the ball's speed in a junction.
    plate_drag: float  # The share of its speed that it loses to a plate's edges.
    plate_haste: float  # Of its speed squared there: it spins less on the flat, and it weaves.


GOOD = Luck(1.02, 0, 0, 1, 0, 0, 1)
LIKELY = Luck(1, 1, 0, 1, 1, 0.01, 1.1)
BAD = Luck(0.98, 3, 1, 3, 2.5, 0.15, 2)


def pitched_gravity(pitch: float) -> tuple[float, float, float]:
    """Gravity in a scene that is modelled flat, and stands `pitch` radians higher toward +Y."""
    return 0.0, -GRAVITY * sin(pitch), -GRAVITY * cos(pitch)
