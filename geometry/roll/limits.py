"""The slowest and fastest entry speeds that get through."""

from collections.abc import Callable, Iterable
from functools import cache
from math import inf

import numpy as np

# Speeds to try above the least, in units of √(g × diameter), which is 0.5 m/s for a pinball.
_MARGINS = np.concatenate([[1e-4], np.geomspace(0.15, 40, 8)])
_PRECISION = 0.005  # Of a limit.
_MOST_HALVINGS, _NARROWINGS = 12, 4

Risk = Callable[[float], float]
"""How near a ball with this entry speed comes to failing. It gets through below 1."""


def speed_limits(
    risk: Risk, least: float, scale: float, entry_speed: float
) -> tuple[float, float] | None:
    """The range of speeds that get through which holds `entry_speed`, or is nearest to it.

    Below `least` the ball stalls. `scale` is √(g × diameter).
    """
    risk = cache(risk)  # Each costs a whole ride, so as few as possible are tried.
    speeds = sorted({*(least + scale * _MARGINS).tolist(), entry_speed})
    nearest = sorted(speeds, key=lambda speed: abs(speed - entry_speed))
    inside = next((speed for speed in nearest if risk(speed) < 1), None)
    if inside is None:
        inside = _safest(risk, speeds)
        if risk(inside) >= 1:
            return None
    slower = (speed for speed in reversed(speeds) if speed < inside)
    faster = (speed for speed in speeds if speed > inside)
    return _edge(risk, inside, slower, min(least, inside)), _edge(risk, inside, faster, inf)


def _safest(risk: Risk, speeds: list[float]) -> float:
    """A narrow range may lie beside the speed that does best."""
    for _ in range(_NARROWINGS):
        best = min(speeds, key=risk)
        if not 1 <= risk(best) < inf:
            break
        at = speeds.index(best)
        around = speeds[max(at - 1, 0) : at + 2]
        speeds = sorted({*around, *((speed + best) / 2 for speed in around)})
    return min(speeds, key=risk)


def _edge(risk: Risk, passing: float, onward: Iterable[float], unbounded: float) -> float:
    """The last speed that passes, on the way from `passing` through the `onward` ones."""
    for failing in onward:
        if risk(failing) >= 1:
            break
        passing = failing
    else:
        return unbounded
    for _ in range(_MOST_HALVINGS):
        if abs(failing - passing) < _PRECISION * passing:
            break
        middle = (passing + failing) / 2
        passing, failing = (middle, failing) if risk(middle) < 1 else (passing, middle)
    return passing
