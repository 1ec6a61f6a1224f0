"""What a roll depends on, besides the rail."""

from dataclasses import dataclass
from math import cos, sin

GRAVITY = 9.81  # m/s²


@dataclass(frozen=True)
class Conditions:
    entry_speed: float  # m/s
    gravity: tuple[float, float, float]  # m/s², along the rail's own axes
    unit_size: float  # Metres per rail unit.
    friction: float
    elasticity: float


def pitched_gravity(pitch: float) -> tuple[float, float, float]:
    """Gravity in a scene that is modelled flat, and stands `pitch` radians higher toward +Y."""
    return 0.0, -GRAVITY * sin(pitch), -GRAVITY * cos(pitch)
