"""Rolls balls on exported colliders in Rapier, or in Havok for a second opinion.

Everything is in metres, in Blender's axes.
"""

import atexit
import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from subprocess import PIPE, Popen

import numpy as np
import pytest

from wire_rail.tests.exchange.glb import Collider
from wire_rail.tests.outside.programs import HERE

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
    goal: Sequence[float] | None = None  # With one, the run ends as soon as it is won or lost.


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


@cache
def _process(engine):
    """One for the whole test run, since an engine takes longer to start than to roll a ball."""
    if not (shutil.which("node") and (HERE / "node_modules").is_dir()):
        pytest.skip("needs Node.js, and `npm install` in tests/outside")
    process = Popen(["node", HERE / "roll_ball.mjs", engine], stdin=PIPE, stdout=PIPE, text=True)
    atexit.register(process.communicate)
    return process


def roll(runs, engine="rapier"):
    """One trajectory for each run."""
    process, paths = _process(engine), []
    for run in runs:
        job = json.dumps(asdict(run), default=lambda numbers: numbers.tolist())
        print(job, file=process.stdin, flush=True)
        table = np.array(json.loads(process.stdout.readline()))
        paths.append(Trajectory(table[:, 0], table[:, 1:4], table[:, 4:]))
    return paths
