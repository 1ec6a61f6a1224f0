"""Where the channel needs a row of vertices, for its facets to stay true to the wires."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..mesh.arrays import check_vertex_budget
from ..numeric.sampling import Spread, sudden_changes
from ..numeric.tolerances import SAME_STATION, TINY
from ..numeric.vectors import Floats, Ints
from ..route.offset_paths import strides
from ..route.route import Route
from .profiles import Profiles, Run

MAX_ROW_TURN = np.radians(15)
# Shares of the tolerance. The rest covers what a step-by-step estimate misses.
STEADY_SHARE = 0.85
MOVING_SHARE = 0.55
REFIT_SHARE = 0.3
KINK_SHARE = 0.1
MAX_SLACK = 4  # A facet clear of the ball may stray further, up to this many tolerances.

# A step's motion has four parts: its span, its bends toward X and toward Z, and its twist.
_SPAN, _BEND, _TWIST = np.array([1.0, 0, 0, 0]), np.array([0, 1, 1j, 0]), np.array([0, 0, 0, 1.0])


class _Facets(NamedTuple):
    """A profiles's facets over each interval between `distances`."""

    distances: Floats  # (m + 1,)
    forms: Floats  # (m, 6 × facets, 4), as `_forms_of_run` lists them
    reach: float


def row_distances(route: Route, profiles: Profiles, tolerance: float) -> Floats:
    """They include both ends of every run."""
    facets = _facets_of(profiles, tolerance)
    marks = facets.distances[: facets.distances.searchsorted(route.length)]
    stations, spans, bends, twists, _ = route.steps(marks[1:])
    firsts = stations.searchsorted(marks - SAME_STATION)
    motions = np.array([spans, bends.real, bends.imag, twists], np.float32)
    advance, slide, bend, whirl, wring, skew = _applied(facets.forms, firsts, motions)

    turns = np.abs(bends)
    least_advance = (0.2 * (spans + facets.reach * turns)).astype(np.float32)
    rises = slide / np.maximum(np.abs(advance), least_advance)
    # Over n of these steps, a chord strays by n² sag tolerances, and a quad's diagonal by 2n warp.
    sag = np.abs(bend * advance + motions[3] * whirl)
    warp = np.abs(wring + skew * rises)
    needs = np.maximum.reduce(warp + np.sqrt(warp * warp + sag))
    needs = np.maximum(needs, np.hypot(turns, twists) / MAX_ROW_TURN)
    needs += spans * (1e-4 / route.length)  # Rounding on a straight is then no sudden change.

    kinks = np.maximum.reduce(np.abs(rises[:, 1:] - rises[:, :-1]))
    anchors = sudden_changes(needs, spans, kinks / KINK_SHARE)
    anchors[firsts] = True
    spread = Spread(needs, anchors)
    check_vertex_budget(spread.count * len(advance), "Curvature Detail or the number of bends")
    spread.steady()
    return spread.sample(stations)


def _applied(forms: Floats, firsts: Ints, motions: Floats) -> Floats:
    """(6, facets, steps), where each interval's forms hold from its first step to the next's."""
    if len(firsts) == 1:
        return (forms[0] @ motions).reshape(6, -1, motions.shape[1])
    # Most of a rail usually keeps one section, which takes one product.
    counts = np.append(firsts[1:], motions.shape[1]) - firsts
    longest = counts.argmax()
    values, intervals = forms[longest] @ motions, np.arange(len(counts)).repeat(counts)
    (rest,) = (intervals != longest).nonzero()
    values[:, rest] = np.einsum("nfm,nm->fn", forms[intervals[rest]], motions.T[rest])
    return values.reshape(6, -1, motions.shape[1])


@lru_cache(maxsize=16)
def _facets_of(profiles: Profiles, tolerance: float) -> _Facets:
    most = max(len(run.edges) for run in profiles.runs)
    distances: list[Floats] = [np.zeros(1)]
    tables = []
    for run in profiles.runs:
        if run.distances[0] > distances[-1][-1] + SAME_STATION:  # No channel up to here.
            distances.append(run.distances[:1])
            tables.append(np.zeros((6, most, 1, 4)))
        distances.append(run.distances[1:])
        forms = _forms_of_run(run, profiles.sizes.ball_radius + profiles.sizes.clearance, tolerance)
        tables.append(forms.take(np.arange(most), axis=1, mode="clip"))
    tables.append(np.zeros((6, most, 1, 4)))
    reach = max(run.reach for run in profiles.runs)
    forms = np.concatenate(tables, axis=2, dtype=np.float32).reshape(6 * most, -1, 4)
    return _Facets(np.concatenate(distances), forms.swapaxes(0, 1).copy(), reach)


def _forms_of_run(run: Run, keep_out: float, tolerance: float) -> Floats:
    """(6, facets, intervals, 4): six things that a step does to a facet, each linear in its motion.

    The contact advances along the route and slides toward the ball. The facet sags where it bends
    toward the ball or whirls about the route, and warps where it is wrung or a bend skews it.
    """
    starts, ends = run.outline[run.edges.T, :, None]
    centres = run.outline[-1, :, None]
    lengths = (run.distances[1:] - run.distances[:-1] + TINY)[:, None]
    edges = ends - starts
    along = (((centres - starts) * edges.conj()).real / (np.abs(edges) ** 2 + TINY)).clip(0, 1)
    contacts = starts + along * edges
    clearances = np.abs(contacts - centres) - keep_out
    clearance = np.minimum(clearances[:, 1:], clearances[:, :-1]).clip(
        0, (MAX_SLACK - 1) * tolerance
    )
    edge = (edges[:, 1:] + edges[:, :-1]) / 2
    width = np.abs(edge) + TINY
    normal = (1j * edge).conj() / width  # Conjugate, so that a product gives the part along it.
    drift = np.diff(starts + ends, axis=1) / (2 * lengths)
    spin = ((edges[:, 1:] - edges[:, :-1]) * normal).real / lengths
    share = np.where(drift.any(axis=0), MOVING_SHARE, STEADY_SHARE)
    weight = 1 / (share * tolerance + clearance)

    contact, shifts = (contacts[:, 1:] + contacts[:, :-1]) / 2, drift * _SPAN
    advance, slide = strides(_SPAN, _BEND, _TWIST, contact, shifts)
    normal *= weight
    forms = np.array([
        advance,
        (slide * normal).real,
        (_BEND * normal).real,
        (1j * (slide + shifts) * normal).real,
        (width * _TWIST + spin * _SPAN) * weight,
        (_BEND * edge.conj()).real,
    ])  # fmt: skip
    forms[2:] /= 8
    return forms
