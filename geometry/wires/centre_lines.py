"""The centre lines of a bundle's wires, with the fewest rings and no folds."""

from typing import NamedTuple

import numpy as np

from ..layout.bundle import Bundle, Length
from ..layout.strands import offsets_of
from ..numeric.polylines import NO_POLYLINES, Polylines
from ..numeric.tolerances import SAME_STATION
from ..numeric.vectors import Floats, Ints, as_pairs, ragged_range, unit
from ..problems import Level, Problem
from .repair import Mends
from .stations import AIMED_TURN, ring_distances
from .tidy import knotted, tidied

PROBE = 1e-3  # How far inside an end its direction is measured.


class Wires(NamedTuple):
    lines: Polylines
    lengths: tuple[Length, ...]  # What each line is part of; all of it, unless a bend broke it.
    problems: tuple[Problem, ...] = ()


def build_wires(bundle: Bundle) -> Wires:
    lengths, diameter = bundle.lengths, bundle.spec.wire_diameter
    if not lengths:
        return Wires(NO_POLYLINES, ())
    rings, mends = ring_distances(bundle)
    if bundle.route.closed:
        rings = np.concatenate([rings[:-1] + lap * bundle.route.length for lap in (-1, 0, 1, 2)])
    lines, first_rings = _placed(bundle, rings)
    if mends:
        limits = rings.searchsorted(mends.stretches.T - SAME_STATION)
        lines, sources = _mended(lines, limits - np.array(first_rings)[mends.owners], mends)
        lengths = tuple(lengths[source] for source in sources)
        if not lengths:
            return Wires(NO_POLYLINES, (), mends.problems(bundle))
    lines = tidied(lines, diameter / 2, steady=bool(mends))
    knots = (
        Problem(
            Level.WARNING, f"Wire {lengths[line].strand.wire + 1} knots itself.", "Widen the bends."
        )
        for line in knotted(lines, diameter / 2)
    )
    return Wires(lines, lengths, (*(mends.problems(bundle) if mends else ()), *knots))


def _placed(bundle: Bundle, rings: Floats) -> tuple[Polylines, list[int]]:
    """A line for each length, and the ring at which each starts."""
    groups = bundle.abreast
    bounds = [at for (start, end, _), _ in groups for at in (start, end)]
    limits = rings.searchsorted([at - SAME_STATION for at in bounds]).tolist()
    low, high = min(limits), max(limits) + 1
    probes = [at + (-PROBE if number % 2 else PROBE) for number, at in enumerate(bounds)]
    distances = np.concatenate([rings[low:high], probes])
    frames = bundle.route.frames(distances)
    parts: list[Polylines] = []
    first_rings: list[int] = []
    for number, ((_, _, closed), strands) in enumerate(groups):
        first, last = limits[2 * number : 2 * number + 2]
        rows: Ints | slice = slice(None)
        if len(groups) > 1:
            rows = np.arange(first, last + 3) - low
            rows[-2:] += high + 2 * number - last - 1
        offsets = offsets_of(strands, distances[rows])
        points = frames.only(rows).place(as_pairs(offsets))
        ends = unit(points[:, -2:-4:-1] - points[:, :: last - first + 2])
        wires, count = len(points), last - first + (not closed)
        flat = points[:, :count].transpose(2, 0, 1).reshape(3, -1).T
        parts.append(Polylines(flat, (count,) * wires, (closed,) * wires, ends))
        first_rings += [first] * wires
    return Polylines.join(parts), first_rings


def _mended(lines: Polylines, limits: Ints, mends: Mends) -> tuple[Polylines, list[int]]:
    """Moves each fold's rings, which lie between `limits` (2, folds), on to its bend.

    Where there is no bend the line breaks, so this also says which line each new one came from.
    """
    widths = limits[1] - limits[0]
    fold, step = ragged_range(widths)
    line = mends.owners[fold]
    inside = lines.links.firsts[line] + (limits[0][fold] + step) % np.array(lines.counts)[line]
    bridged = mends.folds.bridged[fold]
    # The rings were laid out for every wire, and more than a bend needs would crowd each other.
    needed = np.minimum(np.maximum(np.ceil(mends.folds.bend_turns / AIMED_TURN), 1), widths)[fold]
    moved = bridged & (step < needed)
    lines.points[inside[moved]] = mends.folds.along_bends(fold[moved], (step / needed)[moved])
    kept = np.ones(len(lines.points), bool)
    kept[inside[bridged & ~moved]] = False
    lines = lines.only(kept)
    if bridged.all():
        return lines, list(range(len(lines.counts)))
    return lines.broken(kept.cumsum()[inside[~bridged]] - 1)
