"""Finds where a tube would pass through itself."""

import numpy as np

from ..numeric.neighbours import check_pair_count, overlap, overlapping_boxes
from ..numeric.polylines import Polylines
from ..numeric.tolerances import TINY
from ..numeric.vectors import Bools, Floats, Ints, cross, dot, norm, ragged_range, take, unit
from .tubes import MAX_TURN

# To come back to itself a line must turn half a circle, less the turns at the two chords' far ends.
TURNED_BACK = np.pi - 2 * MAX_TURN
GROUP_TURN = np.radians(45)  # The search starts from groups of chords that turn so far.
LONE_CHORD = 4  # Times the mean length. A longer one would give its whole group a vast box.


def tangles(lines: Polylines, diameter: float) -> Ints:
    """(2, n): pairs of chords on one `sweepable` line whose lengths of tube run into each other."""
    pairs = _near_chords(lines, diameter)
    return pairs[:, _meet(lines, pairs, diameter / 2)] if pairs.size else pairs


def _near_chords(lines: Polylines, diameter: float) -> Ints:
    """(2, n): the chords that lie close together, though the line has turned back between them."""
    links, turns = lines.links, 2 * np.arctan(lines.leans)
    turned = turns.cumsum()
    laps = np.where(links.open, np.inf, np.add.reduceat(turns, links.firsts))
    ends = take(lines.points, links.following)
    lows, highs = np.minimum(lines.points, ends).T, np.maximum(lines.points, ends).T + diameter

    def turns_back(least: Floats, most: Floats, chords: Ints) -> Bools:
        """Whether a turn within these bounds may be enough, both ways round a closed line."""
        return (most > TURNED_BACK) & (laps[links.line[chords]] - least > TURNED_BACK)

    # First the groups whose boxes overlap, of which most lines have only neighbours.
    groups, lengths = np.floor(turned / GROUP_TURN) + links.line, lines.chords[0]
    alone = lengths > LONE_CHORD * lengths.mean()
    (firsts,) = np.append(True, (groups[1:] != groups[:-1]) | alone[1:] | alone[:-1]).nonzero()
    lasts = np.append(firsts[1:], len(groups)) - 1
    boxes = np.minimum.reduceat(lows, firsts, axis=1), np.maximum.reduceat(highs, firsts, axis=1)
    a, b = overlapping_boxes(*boxes, links.line[firsts])
    least, most = turned[firsts[b]] - turned[lasts[a]], turned[lasts[b]] - turned[firsts[a]]
    kept = turns_back(least, most, firsts[a])
    if not kept.any():
        return np.empty((2, 0), int)

    # Then each chord of the one group with each of the other.
    a, b, sizes = a[kept], b[kept], lasts + 1 - firsts
    check_pair_count(sizes[a] @ sizes[b])
    pair, number = ragged_range(sizes[a] * sizes[b])
    one, other = pairs = firsts[np.array([a, b])][:, pair] + np.divmod(number, sizes[b][pair])
    between, is_chord = turned[other] - turned[one], links.following[other] != other
    kept = turns_back(between, between, one) & is_chord & overlap(lows, highs, one, other)
    near: Ints = pairs[:, kept]
    return near


def _meet(lines: Polylines, pairs: Ints, radius: float) -> Bools:
    """Whether each two lengths of tube overlap, measured along the shortest way between them.

    A length of tube spans two discs. Along a direction v, a disc with the normal n reaches
    radius × |v × n| past its centre.
    """
    discs = np.array([pairs, lines.links.following[pairs]])  # (start and end, one and other, n)
    centres, normals = lines.points[discs], lines.tangents()[discs]
    middles, chords = (centres[0] + centres[1]) / 2, centres[1] - centres[0]
    way = unit(_shortest_way(middles[1] - middles[0], chords[0], chords[1]))[None, None]
    along, reach = dot(centres, way), radius * norm(cross(normals, way))
    meet: Bools = (along + reach)[:, 0].max(axis=0) >= (along - reach)[:, 1].min(axis=0)
    return meet


def _shortest_way(apart: Floats, a: Floats, b: Floats) -> Floats:
    """From chords `a` to chords `b`, whose middles are `apart`.

    That is the least apart + t b - s a for s and t within ±1/2. Start from the s at which the
    endless lines pass nearest, then take the best t for that, and the best s for that t.
    """
    aa, ab, bb, along_a, along_b = dot(a, a), dot(a, b), dot(b, b), dot(apart, a), dot(apart, b)
    s = ((along_a * bb - along_b * ab) / np.maximum(aa * bb - ab**2, TINY)).clip(-0.5, 0.5)
    t = ((s * ab - along_b) / (bb + TINY)).clip(-0.5, 0.5)
    s = ((t * ab + along_a) / (aa + TINY)).clip(-0.5, 0.5)
    return apart + t[:, None] * b - s[:, None] * a
