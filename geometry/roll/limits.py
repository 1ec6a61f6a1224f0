"""The slowest and fastest entry speeds that get through."""

from collections.abc import Callable
from math import inf

import numpy as np

from ..vectors import Floats, runs

# Speeds to try above the least, in units of √(g × diameter), which is 0.5 m/s for a pinball.
_MARGINS = np.concatenate([[1e-4], np.geomspace(0.1, 40, 17)])
_BETWEEN = np.linspace(0, 1, 11)
_ROUNDS = 2

Risks = Callable[[Floats], Floats]
"""For each entry speed, the ball's greatest lift. It gets through below 1."""


def speed_limits(
    risks: Risks, least: float, scale: float, entry_speed: float
) -> tuple[float, float] | None:
    """The range that holds `entry_speed`, or is nearest to it. Below `least` the ball stalls."""
    speeds = np.append(least + scale * _MARGINS, entry_speed)
    speeds = np.unique(speeds[speeds >= least])
    found = risks(speeds)
    for _ in range(_ROUNDS):
        if 1 <= found.min() < inf:  # A narrow range may lie beside the speed that does best.
            low, high = speeds.take(found.argmin() + np.array([-1, 1]), mode="clip")
            speeds = low + (high - low) * _BETWEEN
            found = risks(speeds)
    starts, stops = runs(found < 1)
    if not len(starts):
        return None
    nearest = np.maximum(speeds[starts] - entry_speed, entry_speed - speeds[stops - 1]).argmin()
    inside = np.array([starts[nearest], stops[nearest] - 1])
    limits, outside = np.array([least, inf]), inside + np.array([-1, 1])
    bounded = (outside >= 0) & (outside < len(speeds))
    if bounded.any():
        limits[bounded] = _edges(risks, speeds[inside[bounded]], speeds[outside[bounded]])
    return float(limits[0]), float(limits[1])


def _edges(risks: Risks, passing: Floats, failing: Floats) -> Floats:
    """The last speed that passes on the way from each of `passing` to its `failing`."""
    rows = np.arange(len(passing))
    for _ in range(_ROUNDS):
        speeds = passing[:, None] + (failing - passing)[:, None] * _BETWEEN
        fails = risks(speeds[:, 1:-1].ravel()).reshape(len(rows), -1) >= 1
        last = np.where(fails.any(axis=1), fails.argmax(axis=1), fails.shape[1])
        passing, failing = speeds[rows, last], speeds[rows, last + 1]
    return passing
