"""Makes any centre line fit to carry a tube, so that no row of vertices crosses the next.

A row stands square to the mean of the two chords that meet at it. So on the inside of the bend it
leans along each of them by radius × tan(turn / 2), and a chord must be longer than its two leans.
"""

from dataclasses import replace
from math import tan

import numpy as np

from ..numeric.polylines import Polylines
from ..numeric.tolerances import SAME_PLACE
from ..numeric.vectors import Bools, norm, runs

# Lengths are in radii of the tube.
LEAN_MARGIN = 1.05
SHORTEST_CHORD = 0.005
USUAL_CORNER, TIGHTEST_CORNER = 4, 1.25  # The arc that rounds a sharp corner.
ROOM = 0.7  # The share of a chord that such arcs may take.


def sweepable(lines: Polylines, radius: float, max_turn: float, bevel: float = 0.0) -> Polylines:
    """The lines with crowded points dropped, and corners sharper than `max_turn` rounded.

    Open lines keep their ends, with room for a `bevel`. A loop too small to go round is left as
    an open stub.
    """
    limit = tan(max_turn / 2) + 1e-9
    longest_need = radius * (2 * LEAN_MARGIN * lines.sharpest + SHORTEST_CHORD) + bevel
    if lines.sharpest <= limit and lines.shortest > longest_need:
        return lines
    # Each drop sharpens the turns beside it, so look again until all fit.
    while (too_short := _too_short(lines, radius, bevel, limit)).any():
        if not (dropped := _crowded_points(lines, too_short)).any():
            break
        lines = lines.only(~dropped)
        closed = tuple(was and n > 2 for was, n in zip(lines.closed, lines.counts, strict=True))
        lines = replace(lines, closed=closed)
    return lines.rounded(USUAL_CORNER * radius, max_turn, ROOM)


def _too_short(lines: Polylines, radius: float, bevel: float, limit: float) -> Bools:
    """Which chords have no room for their rows. Leans over `limit` are to be rounded."""
    links, leans = lines.links, lines.leans
    taken = radius * (LEAN_MARGIN * np.minimum(leans, limit) + SHORTEST_CHORD / 2)
    taken[links.caps.points] += bevel
    needed = taken + taken[links.following]
    if lines.sharpest > limit:  # The arcs must fit in their share, and the rows in the rest.
        arcs = radius * TIGHTEST_CORNER * (leans + leans[links.following])
        shared = np.maximum(arcs / ROOM, needed / (1 - ROOM))
        needed = np.where(np.maximum(leans, leans[links.following]) > limit, shared, needed)
    return lines.chords[0] < needed


def _crowded_points(lines: Polylines, too_short: Bools) -> Bools:
    """The straighter end of each chord that is too short, but never two neighbours at once."""
    links, leans = lines.links, lines.leans.copy()
    leans[links.caps.points] = np.inf
    (starts,) = too_short.nonzero()
    ends = links.following[starts]
    dropped = np.zeros(len(leans), bool)
    dropped[np.where(leans[starts] < leans[ends], starts, ends)] = True
    dropped[links.caps.points] = False
    for first, stop in zip(*runs(dropped), strict=True):
        dropped[first + 1 : stop : 2] = False
    dropped[links.lasts] &= ~dropped[links.firsts]
    # A line that is down to there and back would have no length left, so it loses the way back.
    returns = norm(lines.points[links.lasts] - lines.points[links.firsts]) < SAME_PLACE
    middles = links.lasts[returns & links.open & (np.array(lines.counts) == 3)] - 1
    dropped[middles + 1], dropped[middles] = dropped[middles], False
    return dropped
