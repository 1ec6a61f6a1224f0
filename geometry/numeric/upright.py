"""Which way is right and which is up, all along a line."""

import numpy as np

from .frames import FORWARD, RIGHT, UP, Frames
from .tolerances import TINY
from .vectors import (
    X_AXIS,
    Bools,
    Complexes,
    Floats,
    angle_between,
    cross,
    eased,
    running_total,
    runs,
    unit,
)

STEEP = np.sin(np.radians(60))
LEVEL_UP = np.cos(np.radians(60))  # The least Z of an upright frame that is not steep.
EASE_LENGTH = 300.0  # Units of route for each radian of easing back to level.
MAX_LOOP_TWIST = 0.4  # Per radian of turn. A bend that needs more is no loop.


def is_steep(tangents: Floats) -> Bools:
    """Whether each direction is too near the vertical for "level" to be a steady guide."""
    return np.abs(tangents[:, 2]) > STEEP


def make_level(frames: Frames) -> None:
    """Sets right to forward × Z, and up to right × forward. A vertical frame has neither."""
    right, up, forward = frames.table[RIGHT], frames.table[UP], frames.table[FORWARD]
    x, y, z = forward[0], forward[1], forward[2]
    run = np.sqrt(x * x + y * y + TINY)
    # Seen from above, forward is (east, north). Right is that turned clockwise.
    east, north, fall = x / run, y / run, -z
    right[0], right[1], right[2] = north, -east, 0
    up[0], up[1], up[2] = east * fall, north * fall, run


def make_plain(frames: Frames) -> Bools | None:
    """Sets level axes, but a right nearest to +X on steep frames. Gives which those are, if any."""
    make_level(frames)
    steep = is_steep(frames.forward)
    if not steep.any():
        return None
    forwards = frames.forward[steep]
    frames.right[steep] = rights = unit(X_AXIS - forwards * forwards[:, :1])
    frames.up[steep] = cross(rights, forwards)
    return steep


def turning(frames: Frames) -> tuple[Complexes, Floats]:
    """From each frame to the next: radians bent toward X + iZ, and twisted counter-clockwise."""
    axes = frames.table[RIGHT:]
    cosines = _cosines(axes[..., :-1], axes[..., 1:])
    # Forward's change along right and along up, averaged between the two frames' views of it.
    toward_x, toward_z = (cosines[:2, 2] - cosines[2, :2]) / 2
    return toward_x + 1j * toward_z, _twist(cosines)


def twists(across: Floats) -> Floats:
    """How far each pair of axes has twisted, counter-clockwise, since the one before."""
    return twist_between(across[..., :-1], across[..., 1:])


def twist_between(across: Floats, later: Floats) -> Floats:
    """The counter-clockwise twist between two sets of rights and ups, each (2, 3, n)."""
    return _twist(_cosines(across, later))


def _cosines(axes: Floats, later: Floats) -> Floats:
    """[a, b] is the cosine between axis a and later axis b, in the order right, up, forward."""
    cosines: Floats = np.einsum("ain,bin->abn", axes, later)
    return cosines


def _twist(cosines: Floats) -> Floats:
    return np.arctan2(cosines[1, 0] - cosines[0, 1], cosines[0, 0] + cosines[1, 1])


def banked(rights: Floats, ups: Floats, angles: Floats) -> tuple[Floats, Floats]:
    """Rights and ups, turned counter-clockwise in their own plane."""
    cosines, sines = np.cos(angles)[:, None], np.sin(angles)[:, None]
    return rights * cosines + ups * sines, ups * cosines - rights * sines


def rotate_about_forward(frames: Frames, angles: Floats) -> None:
    """Banks the frames counter-clockwise."""
    frames.right[:], frames.up[:] = banked(frames.right, frames.up, angles)


def make_upright(frames: Frames, distances: Floats, closed: bool) -> bool:
    """Gives a route's frames their rights and ups, and says whether all of them are level.

    They are level side to side, but a steep stretch has no level to speak of: see `_banks`.
    """
    steep = make_plain(frames)
    if steep is None:
        return True
    if closed:  # Go round from the lowest point, where the rail is surely not upside down.
        count = len(distances) - 1
        lowest = int(np.where(steep, np.inf, frames.origin[:, 2]).argmin())
        laps, order = np.divmod(np.arange(lowest, lowest + count + 1), count)
        banks = _banks(frames.only(order), distances[order] + laps * distances[-1], closed)
        banks = banks[(np.arange(count + 1) - lowest) % count]
    else:
        banks = _banks(frames, distances, closed)
    rotate_about_forward(frames, banks)
    return False


def _banks(plain: Frames, distances: Floats, closed: bool) -> Floats:
    """How far to turn each plain frame about its forward.

    A section crosses a steep stretch without twisting, and so comes out banked. It then eases to
    upright or upside down, whichever is nearer. A loop shares that twist out along its bend.
    """
    untwisted = -running_total(twists(plain.across))  # Banks that would undo all the twist.
    banks = np.zeros(len(distances))
    starts, stops = runs(is_steep(plain.forward))
    for start, stop, limit in zip(starts, stops, [*starts[1:], len(banks)], strict=True):
        if start == 0:  # Nothing comes before a steep start, so it takes after what follows.
            banks[:stop] = untwisted[:stop] - untwisted[stop if stop < len(banks) else 0]
            continue
        carried = untwisted + (banks[start - 1] - untwisted[start - 1])
        if stop == len(banks):
            banks[start:] = carried[start:]
            break
        must_close = closed and limit == len(banks)
        period = 2 * np.pi if must_close else np.pi
        # Exactly on its side, as on a grid of knots, it leans a hair toward upright.
        level = np.round((carried[stop] - 1e-6 * np.sin(carried[stop])) / period) * period

        if np.cos(level - banks[start - 1]) < 0:  # It turns over.
            first, last = _vertical_bend(plain.forward, start, stop)
            looped = untwisted[first : last + 1] + (banks[first] - untwisted[first])
            forwards = plain.forward[first : last + 1]
            turned = running_total(angle_between(forwards[:-1], forwards[1:]))
            # A helix twists in proportion to its turn, so this faces its axis all the way round.
            twist_per_turn = (level - looped[-1]) / turned[-1]
            if abs(twist_per_turn) < MAX_LOOP_TWIST:
                banks[first : last + 1] = looped + twist_per_turn * turned
                banks[last:limit] = level
                continue

        banks[start:stop] = carried[start:stop]
        excess, along = carried[stop] - level, distances[stop:limit] - distances[stop]
        wanted = EASE_LENGTH * abs(excess)
        length = min(wanted, along[-1] if must_close else max(along[-1], wanted / 4))
        banks[stop:limit] = level + excess * (1 - eased(along, 0, max(length, 1e-9)))
    return banks


def _vertical_bend(forwards: Floats, start: int, stop: int) -> tuple[int, int]:
    """The first and last frame of the bend that leads from flat into a steep run and out of it."""

    def flattening(outward: Floats) -> int:
        """For how many steps the slope falls to flat, by more than the route turns aside."""
        slopes = np.arcsin(np.clip(outward[:, 2] * np.sign(outward[0, 2]), -1, 1))
        falls = -np.diff(slopes) >= 0.5 * angle_between(outward[:-1], outward[1:]) - 1e-6
        return int(np.append(falls & (slopes[:-1] > 1e-6), False).argmin())

    return start - 1 - flattening(forwards[start - 1 :: -1]), stop + flattening(forwards[stop:])
