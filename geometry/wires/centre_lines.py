"""The centre lines of a bundle's wires: placed at their stations, repaired, and fit to sweep."""

from collections.abc import Iterator, Sequence
from math import tan
from typing import NamedTuple

import numpy as np

from ..layout.bundle import Bundle, Extent
from ..layout.strands import offsets_of
from ..mesh.sweepable import sweepable
from ..mesh.tangles import tangles
from ..mesh.tubes import as_swept
from ..numeric.polylines import NO_POLYLINES, Polylines
from ..numeric.sampling import STEADY_BITS, steadied
from ..numeric.tolerances import SAME_PLACE, SAME_STATION
from ..numeric.vectors import Floats, as_pairs, unit
from ..problems import Level, Problem
from .repair import Cuts, find_cuts, repaired
from .stations import MAX_TURN, Stations

PROBE = 1e-3  # How far inside an end its direction is measured.


class Wires(NamedTuple):
    """A bundle's centre lines, and what went wrong with them."""

    bundle: Bundle
    lines: Polylines = NO_POLYLINES
    extents: tuple[Extent, ...] = ()  # What each line is part of; all of it, unless it broke.
    problems: tuple[Problem, ...] = ()
    is_plain: bool = True  # No tight bend and no lap, so only the route can lead one into itself.

    def remade(self, parts: Sequence[Polylines], problems: Sequence[Problem] = ()) -> "Wires":
        """With each line replaced by its part, which may be several lines or none."""
        pairs = zip(self.extents, parts, strict=True)
        extents = tuple(wire for wire, part in pairs for _ in part.counts)
        lines = Polylines.join(parts) if parts else NO_POLYLINES
        return self._replace(lines=lines, extents=extents, problems=(*self.problems, *problems))


def build_wires(bundle: Bundle) -> Wires:
    """Centre lines that never fold, and turn by at most `MAX_TURN` at any point."""
    if not bundle.extents:
        return Wires(bundle)
    route, stations, radius = bundle.route, Stations(bundle), bundle.spec.wire_diameter / 2
    groups = list(_placed(bundle, stations.distances()))
    placed, tight = Polylines.join([lines for lines, _ in groups]), stations.pinches()
    cuts = find_cuts(bundle, tight)
    laps = [route.closed and _is_a_lap(wire, route.length) for wire in bundle.extents]
    wires = Wires(bundle, placed, bundle.extents, is_plain=not (tight or any(laps)))
    if cuts:
        distances = [along for lines, along in groups for _ in lines.counts]
        wires = _repaired(wires, distances, cuts)
        if not wires.extents:
            return wires

    lines = wires.lines
    wires = wires._replace(lines=sweepable(lines, radius, MAX_TURN))
    if wires.lines.closed != lines.closed:
        wires = _without_knots(wires, lines.closed)
    if any(laps):
        wires = _with_laps_parted(wires)
    if wires.extents and (cuts or lines.sharpest > tan(MAX_TURN / 2)):
        wires = wires._replace(lines=_steadied(wires.lines, radius))
    return wires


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
        ends = unit(np.array([after_start - points[:, 0], points[:, -1] - before_end]))
        yield Polylines.alike(points, closed=closed, end_directions=ends.swapaxes(0, 1)), distances


def _repaired(wires: Wires, distances: list[Floats], cuts: dict[int, Cuts]) -> Wires:
    """With the folds cut out, and a warning wherever that breaks a wire."""
    route, parts, problems = wires.bundle.route, wires.lines.split(), []
    for index, own in cuts.items():
        parts[index] = repaired(parts[index], distances[index], own, route.length)
        cause = f"Wire {wires.extents[index].strand.wire + 1} breaks off at a tight bend."
        stretches = (route.stretch(*stretch) for stretch in own.breaks)
        problems += [Problem(Level.WARNING, cause, "Widen the bend.", at) for at in stretches]
    return wires.remade(parts, problems)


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
    parts, problems = wires.lines.split(), []
    for index, wire in enumerate(wires.extents):
        if wires.lines.closed[index] != were_closed[index]:
            parts[index], cause = NO_POLYLINES, f"Wire {wire.strand.wire + 1} knots itself."
            problems.append(Problem(Level.WARNING, cause, "Widen the bends."))
    return wires.remade(parts, problems)


def _is_a_lap(wire: Extent, lap: float) -> bool:
    """Whether it goes right round a closed route, and ends where it started."""
    return not wire.closed and wire.end - wire.start > lap - SAME_PLACE


def _with_laps_parted(wires: Wires) -> Wires:
    """A wire that would run into its own start stops short of it."""
    bundle, parts = wires.bundle, wires.lines.split()
    diameter, bevel = bundle.spec.wire_diameter, bundle.spec.cap_bevel
    for index, (line, wire) in enumerate(zip(parts, wires.extents, strict=True)):
        if _is_a_lap(wire, bundle.route.length):
            # Inside a sharp corner the two ends cross, so the cut may have to be a long one.
            cut, longest = 0.0, line.chords[0].sum() / 4
            while cut < longest:
                shorter = sweepable(line.shortened(cut), diameter / 2, MAX_TURN) if cut else line
                if not tangles(as_swept(shorter, diameter, bevel), diameter).size:
                    parts[index] = shorter
                    break
                cut += max(cut, diameter) / 4
    return wires.remade(parts)
