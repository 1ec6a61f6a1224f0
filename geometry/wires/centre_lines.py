"""The centre lines of a bundle's wires: placed at their stations, repaired, and fit to sweep."""

from collections.abc import Iterator
from math import tan
from typing import NamedTuple

import numpy as np

from ..layout.bundle import Bundle, Extent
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
    extents: tuple[Extent, ...]  # What each line is part of; all of it, unless a bend broke it.
    problems: tuple[Problem, ...] = ()


def build_wires(bundle: Bundle) -> Wires:
    """Centre lines that never fold, and turn by at most `MAX_TURN` at any point."""
    if not bundle.extents:
        return Wires(NO_POLYLINES, ())
    stations, radius = Stations(bundle), bundle.spec.wire_diameter / 2
    groups = list(_placed(bundle, stations.distances()))
    lines, extents = Polylines.join([lines for lines, _ in groups]), bundle.extents
    problems: list[Problem] = []

    tight = stations.tight_stretch()
    if cuts := find_cuts(bundle, *tight) if tight else {}:
        parts, distances = lines.split(), [along for each, along in groups for _ in each.counts]
        for index, own in cuts.items():
            parts[index] = repaired(parts[index], distances[index], own, bundle.route.length)
            cause = f"Wire {extents[index].strand.wire + 1} breaks off at a tight bend."
            stretches = (bundle.route.stretch(*stretch) for stretch in own.breaks)
            problems += [Problem(Level.WARNING, cause, "Widen the bend.", at) for at in stretches]
        lines = Polylines.join(parts)
        extents = tuple(
            wire for wire, part in zip(extents, parts, strict=True) for _ in part.counts
        )
        if not extents:
            return Wires(NO_POLYLINES, (), tuple(problems))

    eased = sweepable(lines, radius, MAX_TURN)
    if cuts or lines.sharpest > tan(MAX_TURN / 2):
        eased = _steadied(eased, radius)
    wires = Wires(eased, extents, tuple(problems))
    return wires if eased.closed == lines.closed else _without_knots(wires, lines.closed)


def _placed(bundle: Bundle, stations: Floats) -> Iterator[tuple[Polylines, Floats]]:
    """The lines of each group of wires that run abreast, and the distances of their points."""
    route = bundle.route
    if route.closed:  # A wire may run on over the seam.
        stations = np.append(stations, stations[1:] + route.length)
    for (start, end, closed), strands in bundle.abreast:
        first, last = stations.searchsorted((start - SAME_STATION, end - SAME_STATION))
        distances = stations[first : last + (not closed)]
        probed = np.concatenate([distances, (start + PROBE, end - PROBE)])
        places = route.frames(probed).place(as_pairs(offsets_of(strands, probed)))
        points, after_start, before_end = places[:, :-2], places[:, -2], places[:, -1]
        ends = unit(np.array([after_start - points[:, 0], points[:, -1] - before_end])).swapaxes(
            0, 1
        )
        yield Polylines.alike(points, closed=closed, end_directions=ends), distances


def _steadied(lines: Polylines, radius: float) -> Polylines:
    """Cuts up each line's long chords, until they make a round number."""
    links, weights = lines.links, np.maximum(lines.chords[0] - radius, 0)
    parts = np.ones(len(weights), int)
    for first, last in zip(links.firsts, links.leaving[links.lasts], strict=True):
        chords = slice(first, last + 1)
        # A repair changes the count more often than a plain drag does, so it is rounded further.
        parts[chords] = steadied(np.ones(last + 1 - first), weights[chords], STEADY_BITS - 1)
    return lines.subdivided(parts)


def _without_knots(wires: Wires, were_closed: tuple[bool, ...]) -> Wires:
    """Leaves out each closed wire that proved too small to go round, and names it."""
    parts, extents, problems = [NO_POLYLINES], [], list(wires.problems)
    for line, wire, closed in zip(wires.lines.split(), wires.extents, were_closed, strict=True):
        if line.closed[0] == closed:
            parts.append(line)
            extents.append(wire)
        else:
            cause = f"Wire {wire.strand.wire + 1} knots itself."
            problems.append(Problem(Level.WARNING, cause, "Widen the bends."))
    return Wires(Polylines.join(parts), tuple(extents), tuple(problems))
