"""The centre lines of a bundle's wires: placed at their stations, repaired, and fit to sweep."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..layout.bundle import Bundle, Length
from ..layout.strands import offsets_of
from ..mesh.sweepable import sweepable
from ..numeric.polylines import NO_POLYLINES, Polylines
from ..numeric.sampling import STEADY_BITS, steadied
from ..numeric.tolerances import SAME_STATION
from ..numeric.vectors import Floats, as_pairs, unit
from ..problems import Level, Problem
from .repair import find_cuts, repaired
from .stations import MAX_TURN, Stations

PROBE = 1e-3  # How far inside an end its direction is measured.


class Wires(NamedTuple):
    """A bundle's centre lines, and what went wrong with them."""

    lines: Polylines
    lengths: tuple[Length, ...]  # What each line is part of; all of it, unless a bend broke it.
    problems: tuple[Problem, ...] = ()


def build_wires(bundle: Bundle) -> Wires:
    """Centre lines that never fold, and turn by at most `MAX_TURN` at any point."""
    if not bundle.lengths:
        return Wires(NO_POLYLINES, ())
    stations, radius = Stations(bundle), bundle.spec.wire_diameter / 2
    groups = list(_placed(bundle, stations.distances))
    placed = Polylines.join([lines for lines, _ in groups])
    tight = stations.tight_stretch()
    cuts = find_cuts(bundle, *tight) if tight else {}
    if not cuts and sweepable(placed, radius, MAX_TURN) is placed:
        return Wires(placed, bundle.lengths)

    distances = [along for lines, along in groups for _ in lines.counts]
    parts, lengths, problems = [NO_POLYLINES], [], []
    for index, (wire, whole) in enumerate(zip(bundle.lengths, placed.split(), strict=True)):
        name, line = f"Wire {wire.strand.wire + 1}", whole
        if index in cuts:
            line = repaired(whole, distances[index], cuts[index], bundle.route.length)
            cause, fix = f"{name} breaks off at a tight bend.", "Widen the bend."
            stretches = (bundle.route.stretch(*stretch) for stretch in cuts[index].breaks)
            problems += [Problem(Level.WARNING, cause, fix, stretch) for stretch in stretches]
        if not line.counts:
            continue
        eased = sweepable(line, radius, MAX_TURN)
        if eased.closed != line.closed:
            problems.append(Problem(Level.WARNING, f"{name} knots itself.", "Widen the bends."))
            continue
        is_rebuilt = index in cuts or line.sharpest > np.tan(MAX_TURN / 2)
        parts += [_steadied(part, radius) for part in eased.split()] if is_rebuilt else [eased]
        lengths += [wire] * len(eased.counts)
    return Wires(Polylines.join(parts), tuple(lengths), tuple(problems))


def _placed(bundle: Bundle, stations: Floats) -> Iterator[tuple[Polylines, Floats]]:
    """The lines of each group of wires that run abreast, and the distances of their points."""
    route = bundle.route
    if route.closed:  # A wire may run on over the seam.
        stations = np.append(stations, stations[1:] + route.length)
    for (start, end, closed), strands in bundle.abreast:
        first, last = stations.searchsorted((start - SAME_STATION, end - SAME_STATION))
        distances = stations[first : last + (not closed)]
        probed = np.append(distances, (start + PROBE, end - PROBE))
        places = route.frames(probed).place(as_pairs(offsets_of(strands, probed)))
        points, after_start, before_end = places[:, :-2], places[:, -2], places[:, -1]
        ends = unit(np.stack([after_start - points[:, 0], points[:, -1] - before_end], axis=1))
        yield Polylines.alike(points, closed=closed, end_directions=ends), distances


def _steadied(line: Polylines, radius: float) -> Polylines:
    """One line, with its long chords cut up until they make a round number."""
    lengths = line.chords[0][: len(line.points) - (not line.closed[0])]
    # A repair changes the count more often than a plain drag does, so it is rounded further.
    parts = steadied(np.ones(len(lengths)), np.maximum(lengths - radius, 0), STEADY_BITS - 1)
    return line.subdivided(np.append(parts, 1)[: len(line.points)].astype(int))
