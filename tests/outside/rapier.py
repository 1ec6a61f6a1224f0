"""Rolls balls on exported colliders in Rapier. Everything is in metres, in Blender's axes."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from wire_rail.tests.exchange.glb import Collider
from wire_rail.tests.outside.programs import run_node

GRAVITY = 9.81
PINBALL = 0.0269875


@dataclass
class Run:
    colliders: Sequence[Collider]
    position: Sequence[float]
    velocity: Sequence[float] = (0, 0, 0)
    spin: Sequence[float] = (0, 0, 0)  # Radians a second; see `rolling_spin`.
    gravity: Sequence[float] = (0, 0, -GRAVITY)
    seconds: float = 1.0
    diameter: float = PINBALL
    step: float = 0.0005
    sample_every: float = 0.002


@dataclass
class Trajectory:
    times: np.ndarray  # (n,)
    positions: np.ndarray  # (n, 3)
    velocities: np.ndarray  # (n, 3)

    @property
    def speeds(self):
        return np.linalg.norm(self.velocities, axis=1)

    def nearest(self, point):
        """The index of the sample at which the ball is closest to `point`."""
        return int(np.linalg.norm(self.positions - point, axis=1).argmin())


def rolling_spin(velocity, up=(0, 0, 1), diameter=PINBALL, contact_degrees=32.07):
    """The spin of a ball that already rolls on two wires, so that it loses nothing to skidding."""
    return np.cross(up, velocity) / (diameter / 2 * np.cos(np.radians(contact_degrees)))


def roll(runs):
    """One trajectory for each run, all from one Node.js process."""
    tables = map(np.array, run_node("roll_ball.mjs", [asdict(run) for run in runs]))
    return [Trajectory(table[:, 0], table[:, 1:4], table[:, 4:]) for table in tables]
