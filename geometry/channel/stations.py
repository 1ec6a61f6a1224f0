"""Where the channel needs a row of vertices, for its facets to stay true to the wires."""

from collections.abc import Sequence

import numpy as np

from ..mesh.arrays import check_vertex_budget
from ..numeric.sampling import Spread, sudden_changes
from ..numeric.tolerances import SAME_STATION
from ..numeric.vectors import Floats, Ints
from ..route.pinches import Pinch, in_pinches
from ..route.route import Route
from .facets import Effects, Facets
from .profiles import Profiles

MAX_ROW_TURN = np.radians(15)
# Rows come no closer than this length, or in a bend tighter than the ball itself, this turn.
LEAST_ROW_STEP, LEAST_ROW_TURN = 0.2, np.radians(2)
# Shares of the tolerance. The rest covers what a step-by-step estimate misses.
STEADY_SHARE = 0.85
MOVING_SHARE = 0.55
FIT_SHARE = 0.3
KINK_SHARE = 0.1
MAX_SLACK = 3  # A facet clear of the ball may stray further, by up to this many tolerances.
LEAST_ADVANCE = 0.2  # Of the outside's. In a fold a contact stands still, and has no slope.
IDLE_NEED = 1e-4  # Rows for a whole straight route, so that rounding there is no sudden change.


def row_distances(
    route: Route, profiles: Profiles, tolerance: float, pinches: Sequence[Pinch] = ()
) -> Floats:
    """The fewest rows that keep every facet within `tolerance`.

    The ends of each run are among them, and those of the `pinches`.
    """
    facets = profiles.facets
    breakpoints = facets.distances[facets.distances < route.length]
    stations, lengths, bends, twists, _ = route.steps(breakpoints[1:])
    firsts = stations.searchsorted(breakpoints - SAME_STATION)
    motions = np.array([lengths, bends.real, bends.imag, twists], np.float32)
    step = _effects(_in_tolerances(facets, tolerance), firsts, motions)

    turns, reach = np.abs(bends), max(run.reach for run in profiles.runs)
    least_advance = (LEAST_ADVANCE * (lengths + reach * turns)).astype(np.float32)
    slopes = step.rise / np.maximum(np.abs(step.advance), least_advance)
    # A chord strays from its curve by an eighth of the second difference, which has two terms.
    sag = np.abs(step.bend * step.advance + step.whirl * motions[3]) / 8
    # A quad's diagonal strays by a quarter of the height of one corner over the other three.
    warp = np.abs(step.wring + step.skew * slopes) / 4
    # Split in n, a step strays by sag / n² + warp / n tolerances. This is the n that makes that 1.
    needs = (warp + np.sqrt(warp * warp + 4 * sag)).max(axis=0) / 2
    rotations, corners = np.hypot(turns, twists), turns * profiles.sizes.ball_radius > lengths
    needs = np.minimum(
        needs, np.where(corners, rotations / LEAST_ROW_TURN, lengths / LEAST_ROW_STEP)
    )
    needs = np.maximum(needs, rotations / MAX_ROW_TURN)
    needs += lengths * (IDLE_NEED / route.length)

    kinks = np.abs(slopes[:, 1:] - slopes[:, :-1]).max(axis=0)
    anchors = sudden_changes(needs, lengths, kinks / KINK_SHARE)
    anchors[firsts] = True
    spread = Spread(needs, anchors, in_pinches(stations, pinches))
    check_vertex_budget(spread.count * len(slopes), "Curvature Detail or the number of bends")
    spread.steady()
    return spread.sample(stations)


def _in_tolerances(facets: Facets, tolerance: float) -> Floats:
    """The coefficients, with the effects toward the ball in units of what each facet may stray."""
    slack = np.minimum(np.maximum(facets.gaps, 0), MAX_SLACK * tolerance)
    allowed = slack + tolerance * np.where(facets.moving, MOVING_SHARE, STEADY_SHARE)
    coefficients = facets.coefficients.copy()
    coefficients[:, 1:5] /= allowed[:, None, :, None]  # From `rise` to `wring`.
    return coefficients


def _effects(coefficients: Floats, firsts: Ints, motions: Floats) -> Effects:
    """Each is (facets, steps). An interval's coefficients hold from its step in `firsts` on."""
    _, effects, facets, _ = coefficients.shape
    tables, steps = coefficients.reshape(-1, effects * facets, 4), motions.shape[1]
    if len(firsts) == 1:
        return Effects(*(tables[0] @ motions).reshape(effects, facets, steps))
    # Most of a rail usually keeps one section, which takes one product.
    counts = np.diff(firsts, append=steps)
    longest, intervals = counts.argmax(), np.arange(len(counts)).repeat(counts)
    values, rest = tables[longest] @ motions, intervals != longest
    values[:, rest] = np.einsum("sem,ms->es", tables[intervals[rest]], motions[:, rest])
    return Effects(*values.reshape(effects, facets, steps))
