"""Cuts the folds out of wires. A plain bend takes each one's place, or else the wire breaks off."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..layout.bundle import Bundle
from ..numeric.polylines import Polylines
from ..numeric.stretches import covered
from ..numeric.tolerances import SAME_STATION
from ..numeric.vectors import Bools, Complexes, Floats, between, ragged_range
from ..route.folds import find_folds
from ..route.offset_paths import OffsetPaths
from ..route.pinches import Pinch
from .stations import AIMED_TURN

_Path = tuple[Floats, Complexes]


class Cuts(NamedTuple):
    """The folds in one wire, and the points that take their place."""

    stretches: Floats  # (folds, 2). Round a closed route they may lie in a neighbouring lap.
    gaps: Floats  # Those of them that no bend bridges,
    breaks: Floats  # and those where the wire goes missing, and is not merely shortened at an end.
    distances: Floats  # (points,)
    points: Floats


def find_cuts(bundle: Bundle, pinches: Iterable[Pinch]) -> dict[int, Cuts]:
    """The folds in these pinches, by index into the bundle's extents."""
    found: defaultdict[int, list[Cuts]] = defaultdict(list)
    for pinch in pinches:
        paths = dict(_paths_in(bundle, pinch))
        key = (
            pinch.key(bundle.route, *(distances for distances, _ in paths.values())),
            *((n, bundle.extents[n].closed, path[1].tobytes()) for n, path in paths.items()),
            bundle.spec.wire_diameter,
        )
        origin, cuts = bundle.cache.get_by(key, partial(_cuts_in, bundle, pinch, paths))
        for index, (*places, points) in cuts.items():
            found[index].append(
                Cuts._make([*(each + (pinch.start - origin) for each in places), points])
            )
    return {
        index: Cuts(*map(np.concatenate, zip(*found[index], strict=True)))
        for index in sorted(found)
    }


def _paths_in(bundle: Bundle, pinch: Pinch) -> Iterator[tuple[int, _Path]]:
    """For each extent that reaches into the pinch: its index, and its stations and offsets."""
    route = bundle.route
    for index, wire in enumerate(bundle.extents):
        start, end = pinch if wire.closed else (wire.start, wire.end)
        if not route.closed:
            start, end = max(start, pinch.start), min(end, pinch.end)
        if start < end:
            distances = route.stations_with(wire.strand.distances, start, end)
            yield index, (distances, wire.strand.at(distances))


def _cuts_in(
    bundle: Bundle, pinch: Pinch, wires: dict[int, _Path]
) -> tuple[float, dict[int, Cuts]]:
    """Where the pinch starts now, and the cuts in it."""
    if not wires:
        return pinch.start, {}
    route, (distances, offsets) = bundle.route, zip(*wires.values(), strict=True)
    owners = np.repeat(list(wires), list(map(len, distances)))
    gaps = owners[1:] != owners[:-1]
    paths = OffsetPaths(route, np.concatenate(distances), np.concatenate(offsets), gaps)
    folds = find_folds(paths, bundle.spec.wire_diameter)
    if folds is None:
        return pinch.start, {}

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
    for index, wire in enumerate(bundle.extents):
        if (own := (owners == index) & (in_this_lap | (not wire.closed))).any():
            cut = stretches[own], stretches[own & unbridged], stretches[own & broken]
            cuts[index] = Cuts(*cut, along[own[fold]], points[own[fold]])
    return pinch.start, cuts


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
