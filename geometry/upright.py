"""Which way is right and which is up, all along a line."""

import numpy as np

from .vectors import TINY, Bools, Floats, cross, dot, running_total, runs, take, unit

STEEP = np.sin(np.radians(60))
EASE_LENGTH = 300.0  # Units of route for each radian of easing back to level.


def is_steep(tangents: Floats) -> Bools:
    return np.abs(tangents[:, 2]) > STEEP


def plain_axes(tangents: Floats) -> tuple[Floats, Floats]:
    """Rights and ups that are level, or on steep tangents nearest to +X. They jump between."""
    x, y, z = tangents.T
    level = np.sqrt(x * x + y * y) + TINY
    east, north = x / level, y / level
    axes = np.array([north, -east, 0 * z, -east * z, -north * z, level])
    rights, ups = axes[:3].T, axes[3:].T
    if level.min() < 0.51:  # Only a little over the cosine of the steep angle.
        steep = is_steep(tangents)
        rights[steep] = unit((1, 0, 0) - tangents[steep] * x[steep, None])
        ups[steep] = cross(rights[steep], tangents[steep])
    return rights, ups


def twists(rights: Floats, ups: Floats) -> Floats:
    """How far each pair of axes has rolled, counter-clockwise, since the one before."""
    return twist_between(rights[:-1], ups[:-1], rights[1:], ups[1:])


def twist_between(right: Floats, up: Floats, next_right: Floats, next_up: Floats) -> Floats:
    sine = dot(up, next_right) - dot(right, next_up)
    return np.arctan2(sine, dot(right, next_right) + dot(up, next_up))


def rolled(rights: Floats, ups: Floats, angles: Floats) -> tuple[Floats, Floats]:
    if not angles.any():
        return rights, ups
    cosines, sines = np.cos(angles)[:, None], np.sin(angles)[:, None]
    return rights * cosines + ups * sines, ups * cosines - rights * sines


def upright_axes(
    distances: Floats, points: Floats, tangents: Floats, closed: bool
) -> tuple[Floats, Floats]:
    """Level side to side; carried without twist across steep stretches, then eased back."""
    rights, ups = plain_axes(tangents)
    steep = is_steep(tangents)
    if not steep.any():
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
