"""How far the facets above the ball must clear it, at each distance."""

from collections.abc import Sequence

import numpy as np

from ..layout.strands import Strand, offsets_of
from ..numeric.vectors import Floats
from ..route.route import Route
from .guards import PLAY
from .section import CLEARANCE

MOST_CLEARANCE = 1.0
FADE = 4.0  # In ball radii: the length over which the most clearance falls back to the usual.
LEAST_RISE = 0.01  # The usual clearance has room for this much.
STRAIGHT = 1e-3  # Radians. A route that bends and twists by less, all told, is straight.


def play_on(route: Route, ball_radius: float) -> float:
    """The room to add at a facet that is pushed out because its wire cuts into the ball.

    The bare clearance lets a ball along a straight, but in a bend the facets' kinks wedge it.
    """
    _, _, bends, twists, _ = route.steps(np.empty(0))
    return PLAY * ball_radius if np.abs(bends).sum() + np.abs(twists).sum() > STRAIGHT else 0.0


def clearances(strands: Sequence[Strand], ball_radius: float) -> tuple[Floats, Floats]:
    """Breakpoints, and the clearance at each. It is linear between them, and holds beyond them.

    A wire of slope m across the section touches the ball ahead of its centre, and holds it off by
    radius × m² / 2 more than in a flat section. Floor and roof may both do so.
    """
    moving = [strand for strand in strands if ball_radius * strand.steepest**2 > LEAST_RISE]
    if not moving:
        return np.zeros(1), np.array([CLEARANCE])
    fade, turns = FADE * ball_radius, np.unique(np.concatenate([s.distances for s in moving]))
    # A long step gets a breakpoint near each end, so that a steep neighbour raises only that end.
    is_long = np.diff(turns, prepend=-np.inf, append=np.inf) > 2 * fade + 1
    places = np.sort(np.hstack([turns, turns[is_long[:-1]] - fade, turns[is_long[1:]] + fade]))
    slopes = np.abs(np.diff(offsets_of(moving, places))).max(axis=0) / np.diff(places)
    rises = np.minimum(ball_radius * slopes**2, MOST_CLEARANCE - CLEARANCE)
    rises = np.maximum(np.append(0, rises), np.append(rises, 0))
    # Each place takes the greatest rise of any, less what has faded on the way from there.
    faded = places * (MOST_CLEARANCE / fade)
    from_behind = np.maximum.accumulate(rises + faded) - faded
    from_ahead = np.flip(np.maximum.accumulate(np.flip(rises - faded))) + faded
    values = (CLEARANCE + np.maximum(from_behind, from_ahead)).round(4)
    changes = np.diff(values) != 0
    needed = np.append(True, changes) | np.append(changes, True)
    return places[needed], values[needed]
