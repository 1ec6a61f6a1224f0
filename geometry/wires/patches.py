"""Builds the wires in each pinch by themselves, and sets them into the plain ones."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..layout.bundle import Bundle
from ..numeric.polylines import NO_POLYLINES, Polylines
from ..numeric.tolerances import SAME_STATION
from ..numeric.vectors import Floats
from ..problems import Level, Problem
from ..route.pinches import Pinch
from .repair import Path, find_cuts, is_tangled, repaired, smoothed


class Patch(NamedTuple):
    """Mended centre lines, and what went wrong with them."""

    lines: Polylines
    owners: tuple[int, ...]  # Of each line: an index into the bundle's extents.
    problems: tuple[Problem, ...]
    is_plain: bool  # No wire broke, and none runs into itself.


class _Window(NamedTuple):
    """The part of one wire that lies in a pinch."""

    points: slice
    distances: Floats  # Of those points.
    path: Path  # For the search for folds, which has stations of its own.


class _Piece(NamedTuple):
    """Part of a patched wire."""

    owner: int
    line: Polylines
    after_break: bool = False


def patched(
    bundle: Bundle, placed: Polylines, distances: Sequence[Floats], pinches: Sequence[Pinch]
) -> Patch:
    """The lines `placed` at these `distances`, one for each extent, with every pinch mended."""
    wires, pieces, problems, is_plain = placed.split(), [], [], True
    resumes = [0] * len(wires)  # The first point of each that comes after the pinches so far.
    for pinch in pinches:
        windows = dict(_windows(bundle, pinch, distances))
        key, build = _key(bundle, pinch, windows), partial(_patch, bundle, wires, windows)
        patch, shift = pinch.kept(bundle.cache, key, build)
        for owner, window in windows.items():
            before = slice(resumes[owner], window.points.start)
            pieces.append(_Piece(owner, wires[owner].part(before)))
            resumes[owner] = window.points.stop
        for n, (owner, line) in enumerate(zip(patch.owners, patch.lines.split(), strict=True)):
            pieces.append(_Piece(owner, line, after_break=owner in patch.owners[:n]))
        problems += [problem.shifted(shift) for problem in patch.problems]
        is_plain &= patch.is_plain
    pieces += [_Piece(n, wire.part(slice(resumes[n], None))) for n, wire in enumerate(wires)]
    return Patch(*_fused(pieces), tuple(problems), is_plain)


def _windows(
    bundle: Bundle, pinch: Pinch, distances: Sequence[Floats]
) -> Iterator[tuple[int, _Window]]:
    """For each extent that reaches into the pinch, its index and its window."""
    route = bundle.route
    for index, (wire, along) in enumerate(zip(bundle.extents, distances, strict=True)):
        start, end = pinch if wire.closed else (wire.start, wire.end)
        if not route.closed:
            start, end = max(start, pinch.start), min(end, pinch.end)
        first, stop = along.searchsorted((start - SAME_STATION, end + SAME_STATION))
        if stop - first > 1:
            stations = route.stations_with(wire.strand.distances, start, end)
            path = stations, wire.strand.at(stations)
            yield index, _Window(slice(first, stop), along[first:stop], path)


def _key(bundle: Bundle, pinch: Pinch, windows: dict[int, _Window]) -> Hashable:
    """All that a patch is built from."""
    places = (each for window in windows.values() for each in (window.distances, window.path[0]))
    wires = tuple(
        (n, bundle.extents[n].strand.wire, bundle.extents[n].closed, window.path[1].tobytes())
        for n, window in windows.items()
    )
    return pinch.key(bundle.route, *places), wires, bundle.spec.wire_diameter, bundle.spec.cap_bevel


def _patch(bundle: Bundle, wires: list[Polylines], windows: dict[int, _Window]) -> Patch:
    """One pinch's lines, with a warning wherever a wire breaks, or is too small a loop to keep."""
    route, diameter = bundle.route, bundle.spec.wire_diameter
    cuts = find_cuts(bundle, {owner: window.path for owner, window in windows.items()})
    names = {owner: f"Wire {bundle.extents[owner].strand.wire + 1}" for owner in windows}
    parts, owners, problems = [NO_POLYLINES], [], []
    for owner, window in windows.items():
        line = wires[owner].part(window.points)
        if owner in cuts:
            line = repaired(line, window.distances, cuts[owner], route.length)
            cause = f"{names[owner]} breaks off at a tight bend."
            stretches = (route.stretch(*stretch) for stretch in cuts[owner].breaks)
            problems += [Problem(Level.WARNING, cause, "Widen the bend.", at) for at in stretches]
        parts.append(line)
        owners += [owner] * len(line.counts)
    if not owners:
        return Patch(NO_POLYLINES, (), tuple(problems), is_plain=False)

    joined = Polylines.join(parts)
    lines = smoothed(joined, diameter / 2, is_cut=bool(cuts))
    if lines.closed != joined.closed:
        is_knot = np.not_equal(lines.closed, joined.closed)
        causes = (f"{names[owner]} knots itself." for owner in np.compress(is_knot, owners))
        problems += [Problem(Level.WARNING, cause, "Widen the bends.") for cause in causes]
        kept = (line for line, knot in zip(lines.split(), is_knot, strict=True) if not knot)
        lines = Polylines.join([NO_POLYLINES, *kept])
        owners = np.compress(~is_knot, owners).tolist()
    is_plain = not problems and not is_tangled(lines, bundle.spec)
    return Patch(lines, tuple(owners), tuple(problems), is_plain)


def _fused(pieces: list[_Piece]) -> tuple[Polylines, tuple[int, ...]]:
    """Each wire's pieces as one line from break to break, and the owner of each line."""
    pieces = sorted((each for each in pieces if len(each.line.points)), key=lambda each: each.owner)
    if not pieces:
        return NO_POLYLINES, ()
    owners, lines, after_break = zip(*pieces, strict=True)
    (firsts,) = (np.diff(owners, prepend=-1).astype(bool) | after_break).nonzero()
    return Polylines.join(lines).fused(firsts), tuple(owners[first] for first in firsts)
