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

    entry_speed: float = 1.0
    kink_drag: float = 1.0
    warp_drag: float = 0.0
    grip: float = 1.0  # Of Friction. With less, a skid along a wall lasts longer, and costs more.
    resistance: float = 0.0  # To rolling, in g.
    rattle: float = 0.25  # Of the most that the play between two walls can take from its speed.
    kick: float = 0.0  # Of the most that a knock or a warped facet can throw it up.
    lift_at_walls: float = 1.0  # A ball that rattles between side wires is thrown higher.
    knock: float = 1.0  # Of what a wall takes from the ball's speed in a junction.
    plate_drag: float = 0.01  # The share of its speed that it loses to a plate's edges.
    plate_haste: float = 1.1  # Of its speed squared there: it spins less on the flat, and weaves.


LIKELY = Luck()
GOOD = Luck(entry_speed=1.02, kink_drag=0, rattle=0, knock=0, plate_drag=0, plate_haste=1)
# A ball can have bad luck in two ways: it is slowed, or it keeps its speed and is thrown.
BAD = Luck(
    entry_speed=0.98,
    kink_drag=2,
    grip=0.7,
    warp_drag=1,
    resistance=0.0015,
    rattle=1,
    kick=1,
    lift_at_walls=3,
    knock=2.5,
    plate_drag=0.15,
    plate_haste=2,
)
WILD = Luck(kick=1)


def pitched_gravity(pitch: float) -> tuple[float, float, float]:
    """Gravity in a scene that is modelled flat, and stands `pitch` radians higher toward +Y."""
    return 0.0, -GRAVITY * sin(pitch), -GRAVITY * cos(pitch)
