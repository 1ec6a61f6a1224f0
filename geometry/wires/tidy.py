"""The last word on a wire's rings: whatever was estimated, none turns too far or meets the next."""

from dataclasses import replace

import numpy as np

from ..numeric.polylines import Polylines
from ..numeric.sampling import SPARE_BITS, spare_for
from ..numeric.tolerances import TINY
from ..numeric.vectors import Bools, Floats, Ints, angle_between, columns, dot, norm, take

MAX_TURN = np.radians(5)
CORNER_RADIUS = 4  # Times the wire's.
ROOM = 0.7  # The share of a chord that the corners at its ends may round off.
MAX_PASSES = 1000

_LEAST_COSINE = np.cos(MAX_TURN) - 1e-9


def tidied(lines: Polylines, radius: float, *, steady: bool) -> Polylines:
    """`steady` pads the counts even if no corner is rounded here."""
    closest, sharp = 1.1 * radius * MAX_TURN, _sharp(lines)
    if lines.shortest < closest or np.count_nonzero(sharp):
        short = lines.chords[0] < closest
        (suspects,) = (short | sharp | sharp[lines.links.following]).nonzero()
        if np.count_nonzero(dropped := _crowded_rings(lines, suspects, radius)):
            lines = lines.without(dropped)
            sharp = _sharp(lines)
    if np.count_nonzero(sharp):
        lines, steady = lines.rounded(CORNER_RADIUS * radius, MAX_TURN, ROOM), True
    return _square_ended(_padded(lines) if steady else lines, radius)


def knotted(lines: Polylines, radius: float) -> list[int]:
    """The lines whose rings still cross, as on a closed wire no longer than it is thick."""
    if lines.shortest >= radius * MAX_TURN:
        return []
    links, (lengths, arriving, leaving) = lines.links, lines.chords
    (short,) = (lengths[links.leaving] < radius * MAX_TURN).nonzero()
    turns = angle_between(arriving[short], leaving[short])
    return np.unique(links.line[short[lengths[links.leaving[short]] < radius * turns / 2]]).tolist()


def _sharp(lines: Polylines) -> Bools:
    return dot(*lines.chords[1:]) < _LEAST_COSINE


def _crowded_rings(lines: Polylines, suspects: Ints, radius: float) -> Bools:
    """Drops the straighter end of each chord that is too short for the turns at its ends.

    That sharpens the turns beside it, so each pass looks again, but only near the last one's drops.
    """
    links = lines.links
    behind, ahead = links.arriving.copy(), links.following.copy()
    spare = np.array(lines.counts) - np.where(links.open, 2, 4)
    fixed, dropped = np.zeros((2, len(ahead)), bool)
    fixed[links.firsts] = fixed[links.caps.points] = True
    for _ in range(MAX_PASSES):
        starts = suspects[(ahead[suspects] != suspects) & (spare[links.line[suspects]] > 0)]
        ends = ahead[starts]
        rings = np.array([behind[starts], starts, ends, ahead[ends]])
        crowded, turns = _crowding(columns(lines.points.T, rings), rings, radius)
        if not np.count_nonzero(crowded):
            break
        waiting = starts[crowded]
        # Every other one of a row of them is enough.
        crowded[1::2] &= ~(crowded[:-1:2] & (starts[1::2] == ends[:-1:2]))
        crowded[2::2] &= ~(crowded[1:-1:2] & (starts[2::2] == ends[1:-1:2]))
        turns[fixed[rings[1:3]]] = np.inf
        drops = np.where(turns[0] < turns[1], starts, ends)[crowded]
        dropped[drops] = True
        dropped[drops[dropped[behind[drops]]]] = False  # Neighbours take turns.
        drops = drops[dropped[drops]]
        before, after = behind[drops], ahead[drops]
        ahead[before], behind[after] = after, before
        spare -= np.bincount(links.line[drops], minlength=len(spare))
        suspects = np.unique(np.concatenate([waiting, behind[before], before, after]))
        suspects = suspects[~dropped[suspects]]
    return dropped


def _crowding(points: Floats, rings: Ints, radius: float) -> tuple[Bools, Floats]:
    """For chords with a ring before and after, (4, n): which are too short, and their turns."""
    chords = (points[:, 1:] - points[:, :-1]).transpose(1, 2, 0)
    lengths = norm(chords)
    chords /= (lengths + TINY)[..., None]
    turns = np.minimum(angle_between(chords[:-1], chords[1:]), 3.1) * (rings[::3] != rings[1:3])
    sharp = turns > MAX_TURN
    reach = np.tan(turns / 2) * np.where(sharp, 1.1 / ROOM, 1.1)
    # What is left of a chord beside a rounded corner has rings at its ends too.
    rest = np.where(sharp[0] | sharp[1], MAX_TURN / (1 - ROOM), 0.005)
    return lengths[1] < radius * (rest + reach[0] + reach[1]), turns


def _padded(lines: Polylines) -> Polylines:
    """Halves each line's longest chords until it has a round count of them."""
    links = lines.links
    # Of equal chords the first are taken, whatever the rounding.
    lengths = lines.chords[0].round(3) - np.arange(len(links.line)) * 1e-10
    repeats = np.ones(len(lengths), int)
    for first, count in zip(links.firsts.tolist(), lines.counts, strict=True):
        if spare := spare_for(count - 1, SPARE_BITS - 1):
            repeats[first + lengths[first : first + count].argpartition(-spare)[-spare:]] = 2
    source = np.arange(len(repeats)).repeat(repeats)
    points, (halved,) = take(lines.points, source), (repeats == 2).nonzero()
    middles = (lines.points[halved] + lines.points[links.following[halved]]) / 2
    points[halved + np.arange(1, len(halved) + 1)] = middles
    return lines.with_points(points, links.line[source])


def _square_ended(lines: Polylines, radius: float) -> Polylines:
    """An end that turns on the spot is cut square to its chord instead."""
    chords, (lengths, _, leaving) = lines.links.end_chords, lines.chords
    directions = leaving[chords]
    cosines = dot(lines.ends, directions)
    if np.min(cosines) >= _LEAST_COSINE and lines.shortest >= 1.5 * radius * MAX_TURN:
        return lines
    askew = cosines < np.cos((lengths[chords] / radius - MAX_TURN / 2).clip(0, MAX_TURN))
    return replace(lines, end_directions=np.where(askew[..., None], directions, lines.ends))
