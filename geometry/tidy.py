"""The last word on a wire's rings: whatever was estimated, none turns too far or meets the next."""

from dataclasses import replace

import numpy as np

from .lines import Lines
from .sampling import SPARE_BITS, spare_for
from .vectors import Bools, angle_between, dot, least, take

MAX_TURN = np.radians(5)
CORNER_RADIUS = 4  # Times the wire's.
ROOM = 0.7  # The share of a chord that the corners at its ends may round off.
MAX_PASSES = 100

_LEAST_COSINE = np.cos(MAX_TURN) - 1e-9


def tidied(lines: Lines, radius: float, *, steady: bool) -> Lines:
    """`steady` pads the counts even if no corner is rounded here."""
    closest = 1.1 * radius * MAX_TURN
    for _ in range(MAX_PASSES):
        lengths, arriving, leaving = lines.chords
        sharp = dot(arriving, leaving) < _LEAST_COSINE
        if lines.shortest >= closest and not np.count_nonzero(sharp):
            break
        suspect = sharp | sharp[lines.links.following] | (lengths[lines.links.leaving] < closest)
        thinned = _thinned(lines, suspect, radius)
        if thinned is None:
            break
        lines = thinned
    if np.count_nonzero(sharp):
        lines, steady = lines.rounded(CORNER_RADIUS * radius, MAX_TURN, ROOM), True
    return _square_ended(_padded(lines) if steady else lines, radius)


def knotted(lines: Lines, radius: float) -> list[int]:
    """The lines whose rings still cross, as on a closed wire no longer than it is thick."""
    if lines.shortest >= radius * MAX_TURN:
        return []
    links, (lengths, arriving, leaving) = lines.links, lines.chords
    (short,) = (lengths[links.leaving] < radius * MAX_TURN).nonzero()
    turns = angle_between(arriving[short], leaving[short])
    return np.unique(links.line[short[lengths[links.leaving[short]] < radius * turns / 2]]).tolist()


def _thinned(lines: Lines, suspect: Bools, radius: float) -> Lines | None:
    """Drops the straighter end of each chord that is too short for the turns at its ends."""
    links, (lengths, arriving, leaving) = lines.links, lines.chords
    (near,) = suspect.nonzero()
    near = near[links.following[near] != near]
    ends = np.array([near, links.following[near]])
    turns = np.minimum(angle_between(arriving[ends], leaving[ends]), 3.1)
    reach = np.tan(turns / 2) * np.where(turns > MAX_TURN, 1.1 / ROOM, 1.1)
    # What is left of a chord beside a rounded corner has rings at its ends too.
    spare = np.where((turns > MAX_TURN).any(axis=0), MAX_TURN / (1 - ROOM), 0.005)
    crowded = lengths[near] < radius * (spare + reach.sum(axis=0))
    crowded &= (np.array(lines.counts) > np.where(links.open, 2, 4))[links.line[near]]
    if not crowded.any():
        return None
    # Every other one of a row of them is enough.
    crowded[1:] &= ~(crowded[:-1] & (near[1:] == near[:-1] + 1)) | (near[1:] % 2 == 0)
    turns[(ends == links.firsts[links.line[ends]]) | (links.following[ends] == ends)] = np.inf
    dropped = np.zeros(len(lengths), bool)
    dropped[np.where(turns[0] < turns[1], *ends)[crowded]] = True
    return lines.without(dropped)


def _padded(lines: Lines) -> Lines:
    """Halves each line's longest chords until it has a round count of them."""
    links, lengths = lines.links, lines.chords[0]
    repeats = np.ones(len(lengths), int)
    for first, count in zip(links.firsts.tolist(), lines.counts, strict=True):
        if spare := spare_for(count - 1, SPARE_BITS - 1):
            repeats[first + lengths[first : first + count].argpartition(-spare)[-spare:]] = 2
    source = np.arange(len(repeats)).repeat(repeats)
    points, (halved,) = take(lines.points, source), (repeats == 2).nonzero()
    middles = (lines.points[halved] + lines.points[links.following[halved]]) / 2
    points[halved + np.arange(1, len(halved) + 1)] = middles
    return lines.with_points(points, links.line[source])


def _square_ended(lines: Lines, radius: float) -> Lines:
    """An end that turns on the spot is cut square to its chord instead."""
    chords, (lengths, _, leaving) = lines.links.end_chords, lines.chords
    directions = leaving[chords]
    cosines = dot(lines.ends, directions)
    if least(cosines) >= _LEAST_COSINE and lines.shortest >= 1.5 * radius * MAX_TURN:
        return lines
    askew = cosines < np.cos((lengths[chords] / radius - MAX_TURN / 2).clip(0, MAX_TURN))
    return replace(lines, end_directions=np.where(askew[..., None], directions, lines.ends))
