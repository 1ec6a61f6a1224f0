"""Where the channel needs a row of vertices, for its facets to stay true to the wires."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .course import Course, Run
from .mesh import check_vertex_budget
from .paths import strides
from .route import Route
from .sampling import SAME_STATION, Spread, sudden_changes
from .vectors import TINY, Complexes, Floats

MAX_ROW_TURN = np.radians(15)
# Shares of the tolerance. The rest covers what a step-by-step estimate misses.
STEADY_SHARE = 0.85
MOVING_SHARE = 0.55
REFIT_SHARE = 0.3
KINK_SHARE = 0.1
MAX_SLACK = 4  # A facet clear of the ball may stray further, up to this many tolerances.


class _Facets(NamedTuple):
    """A course's facets over each interval between `distances`."""

    distances: Floats  # (m + 1,)
    table: Complexes  # (6, facets, m), as `_facets_of_run` lists them
    reach: float


def row_distances(route: Route, course: Course, tolerance: float) -> Floats:
    """They include both ends of every run."""
    facets = _facets_of(course, tolerance)
    marks = facets.distances[: facets.distances.searchsorted(route.length)]
    stations, spans, bends, twists, _ = route.steps(marks[1:])
    table = facets.table[:, :, :1]
    if len(marks) > 1:
        table = facets.table.take(marks.searchsorted(stations[:-1] + SAME_STATION) - 1, axis=2)
    edge, normal, contact, drift, spin, weight = table
    weight = weight.real

    turns, shifts = np.abs(bends), drift * spans
    advances, slides = strides(spans, bends, twists, contact, shifts)
    least_advance = 0.2 * (spans + facets.reach * turns)
    rises = (slides * normal).real / np.maximum(np.abs(advances), least_advance)
    # Over n of these steps, a chord sags by n² sag / 8, and a quad's diagonal by n warp / 4.
    sag = ((bends * advances + twists * 1j * (slides + shifts)) * normal).real
    warp = np.abs(edge) * (twists + spin.real * spans) + (bends * edge.conj()).real * rises
    sag, warp = np.abs(sag) * weight, np.abs(warp) * weight
    needs = (warp + np.sqrt(warp * warp + 8 * sag)).max(axis=0) / 8
    needs = np.maximum(needs, np.hypot(turns, twists) / MAX_ROW_TURN)
    needs += spans * (1e-4 / route.length)  # Rounding on a straight is then no sudden change.

    kinks = np.abs(np.diff(rises)) * (weight[:, 1:] if len(marks) > 1 else weight)
    kinks = kinks.max(axis=0, initial=0)
    anchors = sudden_changes(needs, spans, kinks, KINK_SHARE)
    anchors[stations.searchsorted(marks - SAME_STATION)] = True
    spread = Spread(needs, anchors)
    check_vertex_budget(spread.counts.sum() * len(edge), "Curvature Detail or the number of bends")
    spread.steady()
    return spread.sample(stations)


@lru_cache(maxsize=16)
def _facets_of(course: Course, tolerance: float) -> _Facets:
    most = max(len(run.edges) for run in course.runs)
    distances: list[Floats] = [np.zeros(1)]
    tables = []
    for run in course.runs:
        if run.distances[0] > distances[-1][-1] + SAME_STATION:  # No channel up to here.
            distances.append(run.distances[:1])
            tables.append(np.zeros((6, most, 1), complex))
        distances.append(run.distances[1:])
        facets = _facets_of_run(run, course.sizes.ball_radius + course.sizes.clearance, tolerance)
        tables.append(facets.take(np.arange(most), axis=1, mode="clip"))
    tables.append(np.zeros((6, most, 1), complex))
    reach = max(run.reach for run in course.runs)
    return _Facets(np.concatenate(distances), np.concatenate(tables, axis=2), reach)


def _facets_of_run(run: Run, keep_out: float, tolerance: float) -> Complexes:
    starts, ends = run.outline[run.edges.T]
    centres = run.outline[-1]
    lengths = np.diff(run.distances) + TINY
    edges = ends - starts
    along = (((centres - starts) * edges.conj()).real / (np.abs(edges) ** 2 + TINY)).clip(0, 1)
    contacts = starts + along * edges
    clearances = np.abs(contacts - centres) - keep_out
    clearance = np.minimum(clearances[:, 1:], clearances[:, :-1]).clip(
        0, (MAX_SLACK - 1) * tolerance
    )
    edge = (edges[:, 1:] + edges[:, :-1]) / 2
    # Conjugate, so that a product gives the part along it.
    normal = (1j * edge).conj() / (np.abs(edge) + TINY)
    drift = np.diff(starts + ends) / (2 * lengths)
    spin = (np.diff(edges) * normal).real / (np.abs(edge) + TINY) / lengths
    share = np.where(np.abs(drift).any(axis=0), MOVING_SHARE, STEADY_SHARE)
    contact = (contacts[:, 1:] + contacts[:, :-1]) / 2
    return np.array([edge, normal, contact, drift, spin, 1 / (share * tolerance + clearance)])
