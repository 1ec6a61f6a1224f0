"""Cuts the folds out of wires. A plain bend takes each one's place, or else the wire breaks off."""

from math import tan
from typing import NamedTuple

import numpy as np

from ..layout.bundle import Bundle
from ..mesh.sweepable import sweepable
from ..mesh.tangles import tangles
from ..mesh.tubes import as_swept
from ..numeric.polylines import Polylines
from ..numeric.sampling import STEADY_BITS, steadied
from ..numeric.stretches import covered
from ..numeric.tolerances import SAME_STATION
from ..numeric.vectors import Bools, Complexes, Floats, between, ragged_range
from ..route.folds import find_folds
from ..route.offset_paths import OffsetPaths
from ..spec import RailSpec
from .stations import AIMED_TURN, MAX_TURN

Path = tuple[Floats, Complexes]
"""Stations, and a wire's offset at each."""


class Cuts(NamedTuple):
    """The folds in one wire, and the points that take their place."""

    stretches: Floats  # (folds, 2). Round a closed route they may lie in a neighbouring lap.
    gaps: Floats  # Those of them that no bend bridges,
    breaks: Floats  # and those where the wire goes missing, and is not merely shortened at an end.
    distances: Floats  # (points,)
    points: Floats


def find_cuts(bundle: Bundle, wires: dict[int, Path]) -> dict[int, Cuts]:
    """The folds in these paths. Both go by index into the bundle's extents."""
    if not wires:
        return {}
    route, (distances, offsets) = bundle.route, zip(*wires.values(), strict=True)
    owners = np.repeat(list(wires), list(map(len, distances)))
    gaps = owners[1:] != owners[:-1]
    paths = OffsetPaths(route, np.concatenate(distances), np.concatenate(offsets), gaps)
    folds = find_folds(paths, bundle.spec.wire_diameter)
    if folds is None:
        return {}

    owners = owners[folds.first.astype(int)]
    stretches = between(paths.distances, np.column_stack([folds.first, folds.last]))
    # Round a closed wire the search laps itself, and so meets some folds twice.
    starts, ends = stretches.T
    in_this_lap = (starts < route.length) & np.where(folds.mended, starts >= 0, ends > 0)
    # Each fold gets points from its entry to its exit: a bend, or one chord to be taken out.
    chords = np.maximum(np.ceil(folds.bend_turns / AIMED_TURN) * folds.bridged, 1).astype(int)
    fold, step = ragged_range(chords + 1)
    shares = step / chords[fold]
    along, points = starts[fold] + shares * (ends - starts)[fold], folds.along_bends(fold, shares)
    unbridged, broken, cuts = ~folds.bridged, ~folds.mended | folds.swallowed, {}
    for index in wires:
        if (own := (owners == index) & (in_this_lap | (not bundle.extents[index].closed))).any():
            cut = stretches[own], stretches[own & unbridged], stretches[own & broken]
            cuts[index] = Cuts(*cut, along[own[fold]], points[own[fold]])
    return cuts


def repaired(line: Polylines, distances: Floats, cuts: Cuts, lap: float) -> Polylines:
    """What is left of one line, whose points lie at `distances` on a route of length `lap`."""
    laps = (-lap, 0, lap) if line.closed[0] else (0,)
    kept = ~_inside(distances, cuts.stretches, laps)
    added = cuts.distances % lap if line.closed[0] else cuts.distances
    distances = np.concatenate([distances[kept], added])
    points = np.concatenate([line.points[kept], cuts.points])
    order = distances.argsort(kind="stable")
    line = Polylines(points[order], (len(order),), line.closed, line.end_directions)
    if not len(cuts.gaps):
        return line
    distances = distances[order]
    middles = (distances + np.append(distances[1:], distances[0] + lap)) / 2
    return line.broken(_inside(middles, cuts.gaps, laps))


def _inside(distances: Floats, stretches: Floats, laps: tuple[float, ...]) -> Bools:
    """Whether each distance, in any of the `laps`, is in one of the `stretches`."""
    padded = stretches + np.array([-SAME_STATION, SAME_STATION])
    return covered(np.add.outer(laps, distances), padded).any(axis=0)


def smoothed(lines: Polylines, radius: float, *, is_cut: bool = False) -> Polylines:
    """The lines fit to sweep, and turning by at most `MAX_TURN`. A loop may come back as a stub.

    Cutting and rounding change the count of points, so long chords are then split to steady it.
    """
    is_changed = is_cut or lines.sharpest > tan(MAX_TURN / 2)
    lines = sweepable(lines, radius, MAX_TURN)
    if not is_changed:
        return lines
    links, weights = lines.links, np.maximum(lines.chords[0] - radius, 0)
    parts = np.ones(len(weights), int)
    for first, last in zip(links.firsts, links.leaving[links.lasts], strict=True):
        chords = slice(first, last + 1)
        # A repair changes the count more often than a plain drag does, so it is rounded further.
        parts[chords] = steadied(np.ones(last + 1 - first), weights[chords], STEADY_BITS - 1)
    return lines.subdivided(parts)


def is_tangled(lines: Polylines, spec: RailSpec) -> bool:
    """Whether the tube round any of the lines runs into itself."""
    return tangles(as_swept(lines, spec.wire_diameter, spec.cap_bevel), spec.wire_diameter).size > 0
