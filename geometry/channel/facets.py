"""How each facet moves when the route takes a step.

A step's motion is four numbers: its length, its bends toward X and toward Z, and its twist. What
it does to a facet is linear in these, so it is tabled here once, whatever the route's shape.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..numeric.tolerances import SAME_STATION, TINY
from ..numeric.vectors import Bools, Floats, shares_along
from ..route.offset_paths import strides
from .runs import Run

# A formula that is given these in place of a step's motion yields its four coefficients.
_LENGTH, _BEND, _TWIST = np.array([1.0, 0, 0, 0]), np.array([0, 1, 1j, 0]), np.array([0, 0, 0, 1.0])


class Effects(NamedTuple):
    """What a step does to a facet, at its contact: the point that is nearest to the ball."""

    advance: Floats  # How far the contact moves along the route,
    rise: Floats  # and how far across it, toward the ball.
    bend: Floats  # Radians that the route bends toward the ball.
    whirl: Floats  # Times the twist: how far circling the route turns the contact toward the ball.
    wring: Floats  # How much further one edge rises than the other,
    skew: Floats  # and how much less it advances.


class Facets(NamedTuple):
    """A table of the facets between each two distances, and after the last."""

    distances: Floats  # (intervals,)
    coefficients: Floats  # (intervals, effects, facets, 4); zero where there is no facet
    gaps: Floats  # (intervals, facets): the room between the ball's clearance and each facet
    moving: Bools  # (intervals, 1): whether the wires move


def facets_of(runs: Sequence[Run], keep_out: float) -> Facets:
    """The table for runs in order. No facet may stray within `keep_out` of the ball's centre."""
    distances, firsts = [0.0], []
    for run in runs:
        if run.distances[0] > distances[-1] + SAME_STATION:  # No channel up to here.
            distances.append(run.distances[0])
        firsts.append(len(distances) - 1)
        distances += run.distances[1:].tolist()
    shape = len(distances), max((len(run.edges) for run in runs), default=1)
    coefficients = np.zeros((shape[0], len(Effects._fields), shape[1], 4), np.float32)
    gaps, moving = np.zeros(shape), np.zeros((shape[0], 1), bool)
    for run, first in zip(runs, firsts, strict=True):
        rows, own = slice(first, first + len(run.distances) - 1), slice(len(run.edges))
        effects, gaps[rows, own], moving[rows] = _of_run(run, keep_out)
        coefficients[rows, :, own] = np.stack(effects, axis=1)
    return Facets(np.array(distances), coefficients, gaps, moving)


def _of_run(run: Run, keep_out: float) -> tuple[Effects, Floats, Bools]:
    """Coefficients (intervals, facets, 4), gaps (intervals, facets) and moving (intervals, 1)."""
    outline = run.outline.T[..., None]
    starts, ends, centres = (
        outline[:, run.edges[:, 0]],
        outline[:, run.edges[:, 1]],
        outline[:, -1:],
    )
    edges = ends - starts
    shares = shares_along(centres - starts, edges)
    contacts = starts + shares.clip(0, 1) * edges
    gaps = np.abs(contacts - centres)[..., 0] - keep_out

    # From here on, values are those of an interval. The part of a along b is (a × conj b).real.
    contact, edge = (contacts[1:] + contacts[:-1]) / 2, (edges[1:] + edges[:-1]) / 2
    width = np.abs(edge) + TINY
    inward = (1j * edge / width).conj()
    per_length = _LENGTH / (np.diff(run.distances) + TINY)[:, None, None]
    shift = np.diff(starts + ends, axis=0) / 2 * per_length  # As the wires move.
    advance, slide = strides(_LENGTH, _BEND, _TWIST, contact, shift)
    effects = Effects(
        advance=advance,
        rise=(slide * inward).real,
        bend=(_BEND * inward).real,
        # In a turning frame, the centripetal term i × slide and the Coriolis term i × shift.
        whirl=(1j * (slide + shift) * inward).real,
        wring=width * _TWIST + (np.diff(edges, axis=0) * inward).real * per_length,
        skew=(_BEND * edge.conj()).real,
    )
    return effects, np.minimum(gaps[1:], gaps[:-1]), shift.any(axis=(1, 2))[:, None]
