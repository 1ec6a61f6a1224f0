"""Which way is right and which is up, all along a line."""

import numpy as np

from .vectors import TINY, Bools, Floats, cross, dot, running_total, runs, take, unit

STEEP = np.sin(np.radians(60))
LEVEL_UP = np.cos(np.radians(60))  # The least Z of an upright frame that is not steep.
EASE_LENGTH = 300.0  # Units of route for each radian of easing back to level.


def is_steep(tangents: Floats) -> Bools:
    return np.abs(tangents[:, 2]) > STEEP


def level_axes(tangents: Floats) -> tuple[Floats, Floats]:
    """Rights that are horizontal, and their ups. A vertical tangent has none."""
    x, y, z = tangents.T
    axes = np.zeros((6, len(z)), tangents.dtype)
    level = np.sqrt(x * x + y * y, out=axes[5])
    shrink = 1 / (level + TINY)
    np.multiply(y, shrink, out=axes[0])
    np.multiply(-x, shrink, out=axes[1])
    np.multiply(axes[1], z, out=axes[3])
    np.multiply(axes[0], -z, out=axes[4])
    return axes[:3].T, axes[3:].T


def plain_axes(tangents: Floats) -> tuple[Floats, Floats, Bools | None]:
    """Level axes, but nearest to +X on steep tangents; and which those are, if any."""
    rights, ups = level_axes(tangents)
    steep = is_steep(tangents)
    if not np.count_nonzero(steep):
        return rights, ups, None
    rights[steep] = unit(np.eye(3)[0] - tangents[steep] * tangents[steep, :1])
    ups[steep] = cross(rights[steep], tangents[steep])
    return rights, ups, steep


def twists(rights: Floats, ups: Floats) -> Floats:
    """How far each pair of axes has rolled, counter-clockwise, since the one before."""
    return twist_between(rights[:-1], ups[:-1], rights[1:], ups[1:])


def twist_between(right: Floats, up: Floats, next_right: Floats, next_up: Floats) -> Floats:
    sine = dot(up, next_right) - dot(right, next_up)
    return np.arctan2(sine, dot(right, next_right) + dot(up, next_up))


def rolled(rights: Floats, ups: Floats, angles: Floats) -> tuple[Floats, Floats]:
    if not np.count_nonzero(angles):
        return rights, ups
    cosines, sines = np.cos(angles)[:, None], np.sin(angles)[:, None]
    return rights * cosines + ups * sines, ups * cosines - rights * sines


def upright_axes(
    distances: Floats, points: Floats, tangents: Floats, closed: bool
) -> tuple[Floats, Floats]:
    """Level side to side; carried without twist across steep stretches, then eased back."""
    rights, ups, steep = plain_axes(tangents)
    if steep is None:
        return rights, ups
    if not closed:
        return rolled(rights, ups, _rolls(distances, steep, twists(rights, ups), closed))
    # Go round from the lowest point, where the rail is surely not upside down.
    count = len(distances) - 1
    lowest = int(np.where(steep, np.inf, points[:, 2]).argmin())
    laps, order = np.divmod(np.arange(lowest, lowest + count + 1), count)
    turned = twists(take(rights, order), take(ups, order))
    rolls = _rolls(distances[order] + laps * distances[-1], steep[order], turned, closed)
    return rolled(rights, ups, rolls[(np.arange(count + 1) - lowest) % count])


def _rolls(distances: Floats, steep: Bools, turned: Floats, closed: bool) -> Floats:
    untwist = -running_total(turned)
    rolls = np.zeros(len(distances))
    starts, stops = runs(steep)
    for start, stop, limit in zip(starts, stops, [*starts[1:], len(steep)], strict=True):
        if start == 0:  # Nothing comes before a steep start, so it takes after what follows.
            rolls[:stop] = untwist[:stop] - untwist[stop if stop < len(steep) else 0]
            continue
        rolls[start : stop + 1] = rolls[start - 1] + untwist[start : stop + 1] - untwist[start - 1]
        if stop == len(steep):
            break
        must_close = closed and limit == len(steep)
        period = 2 * np.pi if must_close else np.pi
        level = np.round(rolls[stop] / period) * period
        excess = rolls[stop] - level
        along = distances[stop:limit] - distances[stop]
        wanted = EASE_LENGTH * abs(excess)
        length = min(wanted, along[-1] if must_close else max(along[-1], wanted / 4))
        done = np.minimum(along / max(length, 1e-9), 1)
        rolls[stop:limit] = level + excess * (1 - done * done * (3 - 2 * done))
    return rolls
