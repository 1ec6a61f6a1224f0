"""The centre lines of a bundle's wires: placed at their stations, repaired, and fit to sweep."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..layout.bundle import Bundle, Extent
from ..layout.strands import offsets_of
from ..mesh.sweepable import sweepable
from ..numeric.polylines import NO_POLYLINES, Polylines
from ..numeric.tolerances import SAME_PLACE, SAME_STATION
from ..numeric.vectors import Floats, as_pairs, unit
from ..problems import Problem
from .patches import patched
from .repair import is_tangled, smoothed
from .stations import MAX_TURN, Stations

PROBE = 1e-3  # How far inside an end its direction is measured.


class Wires(NamedTuple):
    """A bundle's centre lines, and what went wrong with them."""

    bundle: Bundle
    lines: Polylines = NO_POLYLINES
    extents: tuple[Extent, ...] = ()  # What each line is part of; all of it, unless it broke.
    problems: tuple[Problem, ...] = ()
    is_plain: bool = True  # No line runs into itself, unless the route leads it to.


def build_wires(bundle: Bundle) -> Wires:
    """Centre lines that never fold, and turn by at most `MAX_TURN` at any point."""
    if not bundle.extents:
        return Wires(bundle)
    stations = Stations(bundle)
    groups = list(_placed(bundle, stations.distances()))
    wires = Wires(bundle, Polylines.join([lines for lines, _ in groups]), bundle.extents)
    if pinches := stations.pinches:
        distances = [along for lines, along in groups for _ in lines.counts]
        lines, owners, problems, is_plain = patched(bundle, wires.lines, distances, pinches)
        wires = Wires(bundle, lines, tuple(bundle.extents[n] for n in owners), problems, is_plain)
        if not owners:
            return wires
    wires = wires._replace(lines=smoothed(wires.lines, bundle.spec.wire_diameter / 2))
    if bundle.route.closed and any(_is_a_lap(wire, bundle.route.length) for wire in wires.extents):
        wires = wires._replace(lines=_with_laps_parted(wires), is_plain=False)
    return wires


def _placed(bundle: Bundle, stations: Floats) -> Iterator[tuple[Polylines, Floats]]:
    """The lines of each group of wires that run abreast, and the distances of their points."""
    route = bundle.route
    if route.closed:  # A wire may run on over the seam.
        stations = np.append(stations, stations[1:] + route.length)
    groups, probes = bundle.abreast, []
    for (start, end, closed), _ in groups:
        first, last = stations.searchsorted((start - SAME_STATION, end - SAME_STATION))
        probes.append(
            np.append(stations[first : last + (not closed)], (start + PROBE, end - PROBE))
        )
    frames, bounds = route.frames(np.concatenate(probes)), accumulate(map(len, probes))
    for ((_, _, closed), strands), probed, stop in zip(groups, probes, bounds, strict=True):
        own = frames.only(slice(stop - len(probed), stop))
        places, distances = own.place(as_pairs(offsets_of(strands, probed))), probed[:-2]
        points, after_start, before_end = places[:, :-2], places[:, -2], places[:, -1]
        ends = unit(np.array([after_start - points[:, 0], points[:, -1] - before_end]))
        yield Polylines.alike(points, closed=closed, end_directions=ends.swapaxes(0, 1)), distances


def _is_a_lap(wire: Extent, lap: float) -> bool:
    """Whether it goes right round a closed route, and ends where it started."""
    return not wire.closed and wire.end - wire.start > lap - SAME_PLACE


def _with_laps_parted(wires: Wires) -> Polylines:
    """The lines. A wire that would run into its own start stops short of it."""
    bundle, parts = wires.bundle, wires.lines.split()
    diameter = bundle.spec.wire_diameter
    for index, (line, wire) in enumerate(zip(parts, wires.extents, strict=True)):
        if _is_a_lap(wire, bundle.route.length):
            # Inside a sharp corner the two ends cross, so the cut may have to be a long one.
            cut, longest = 0.0, line.chords[0].sum() / 4
            while cut < longest:
                shorter = sweepable(line.shortened(cut), diameter / 2, MAX_TURN) if cut else line
                if not is_tangled(shorter, bundle.spec):
                    parts[index] = shorter
                    break
                cut += max(cut, diameter) / 4
    return Polylines.join(parts)
