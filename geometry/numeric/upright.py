"""Which way is right and which is up, all along a line."""

import numpy as np

from .frames import FORWARD, RIGHT, UP, Frames
from .tolerances import TINY
from .vectors import (
    X_AXIS,
    Bools,
    Complexes,
    Floats,
    columns,
    cross,
    running_total,
    runs,
    take,
    unit,
)

STEEP = np.sin(np.radians(60))
LEVEL_UP = np.cos(np.radians(60))  # The least Z of an upright frame that is not steep.
EASE_LENGTH = 300.0  # Units of route for each radian of easing back to level.

# From the cosines between two frames' axes: the bend's two parts, the twist's sine and cosine.
_TURNING = np.array([
    [0, 0, 0, 1], [0, 0, -1, 0], [0.5, 0, 0, 0],
    [0, 0, 1, 0], [0, 0, 0, 1], [0, 0.5, 0, 0],
    [-0.5, 0, 0, 0], [0, -0.5, 0, 0], [0, 0, 0, 0],
])  # fmt: skip


def is_steep(tangents: Floats) -> Bools:
    return np.abs(tangents[:, 2]) > STEEP


def make_level(frames: Frames) -> None:
    """Gives the frames rights that are horizontal, and their ups. A vertical one has none."""
    table = frames.table
    x, y, z = table[FORWARD, 0], table[FORWARD, 1], table[FORWARD, 2]
    level = np.sqrt(x * x + y * y, out=table[UP, 2])
    shrink = np.reciprocal(level + TINY)
    right_x = np.multiply(y, shrink, out=table[RIGHT, 0])
    right_y = np.multiply(-x, shrink, out=table[RIGHT, 1])
    table[RIGHT, 2] = 0
    np.multiply(right_y, z, out=table[UP, 0])
    np.multiply(right_x, -z, out=table[UP, 1])


def make_plain(frames: Frames) -> Bools | None:
    """Level axes, but nearest to +X on steep frames. Gives which those are, if any."""
    make_level(frames)
    steep = is_steep(frames.forward)
    if not np.count_nonzero(steep):
        return None
    (rows,) = steep.nonzero()
    forwards = take(frames.forward, rows)
    frames.right[rows] = rights = unit(X_AXIS - forwards * forwards[:, :1])
    frames.up[rows] = cross(rights, forwards)
    return steep


def turning(frames: Frames) -> tuple[Complexes, Floats]:
    """From each frame to the next: radians bent toward X + iZ, and twisted counter-clockwise."""
    axes = frames.table[RIGHT:]
    cosines = np.einsum("ain,bin->abn", axes[..., :-1], axes[..., 1:])
    parts = cosines.reshape(9, -1).T.dot(_TURNING)
    return parts.view(complex)[:, 0].copy(), np.arctan2(parts[:, 2], parts[:, 3])


def twists(across: Floats) -> Floats:
    """How far each pair of axes has rolled, counter-clockwise, since the one before."""
    return twist_between(across[..., :-1], across[..., 1:])


def twist_between(across: Floats, later: Floats) -> Floats:
    """Both are rights and ups, (2, 3, n)."""
    cosines = np.einsum("ain,bin->abn", across, later)
    return np.arctan2(cosines[1, 0] - cosines[0, 1], cosines[0, 0] + cosines[1, 1])


def rolled(rights: Floats, ups: Floats, angles: Floats) -> tuple[Floats, Floats]:
    cosines, sines = np.cos(angles)[:, None], np.sin(angles)[:, None]
    return rights * cosines + ups * sines, ups * cosines - rights * sines


def rotate_about_forward(frames: Frames, angles: Floats) -> None:
    frames.right[:], frames.up[:] = rolled(frames.right, frames.up, angles)


def make_upright(frames: Frames, distances: Floats, closed: bool) -> bool:
    """Level side to side; carried without twist across steep stretches, then eased back.

    Gives whether all the frames are level.
    """
    steep = make_plain(frames)
    if steep is None:
        return True
    if not closed:
        rotate_about_forward(frames, _rolls(distances, steep, twists(frames.across), closed))
        return False
    # Go round from the lowest point, where the rail is surely not upside down.
    count = len(distances) - 1
    lowest = int(np.where(steep, np.inf, frames.origin[:, 2]).argmin())
    laps, order = np.divmod(np.arange(lowest, lowest + count + 1), count)
    turned = twists(columns(frames.across, order))
    rolls = _rolls(distances[order] + laps * distances[-1], steep[order], turned, closed)
    rotate_about_forward(frames, rolls[(np.arange(count + 1) - lowest) % count])
    return False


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
