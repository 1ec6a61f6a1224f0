"""The centre lines of a bundle's wires, with the fewest rings and no folds."""

from typing import NamedTuple

import numpy as np

from .bundle import Bundle, Length
from .folds import Folds, bezier_points, find_folds
from .lines import NO_LINES, Lines
from .mesh import check_vertex_budget
from .paths import Paths
from .problems import Level, Problem
from .sampling import SAME_STATION, Spread, merge_stations, sudden_changes
from .vectors import Bools, Floats, Ints, angle_between, as_pairs, between, ragged_range, unit

MAX_TURN = np.radians(5)
AIMED_TURN = np.radians(4.85)  # Curvature is only known step by step.
MAX_SAG = 1.0  # On a very gentle bend, rings 5° apart would leave the route.
KINK_TOLERANCE = 0.1
CLOSEST_RINGS = 0.02  # Of the diameter.


class Wires(NamedTuple):
    lines: Lines
    lengths: tuple[Length, ...]  # What each line is part of; all of it, unless a bend broke it.
    problems: tuple[Problem, ...] = ()


def build_wires(bundle: Bundle) -> Wires:
    if not bundle.lengths:
        return Wires(NO_LINES, ())
    diameter = bundle.spec.wire_diameter
    paths, fixed, densities, owners = _stations(bundle)
    folds = find_folds(paths, diameter)
    if folds is None:
        points, firsts, directions, _ = _rings(bundle, paths, fixed, densities)
        counts, problems = np.diff(firsts, append=len(points)), ()
        lengths = bundle.lengths
        closed = [length.closed for length in lengths]
    else:
        points, counts, directions, spans = _mended_rings(bundle, paths, fixed, densities, folds)
        lengths = tuple(bundle.lengths[owner] for owner in owners[spans[:, 0].astype(int)])
        covered = np.subtract(*between(paths.distances, spans.T[::-1]))
        whole = covered > bundle.route.length - 1e-6
        closed = [length.closed and bool(w) for length, w in zip(lengths, whole, strict=True)]
        problems = _breaks(bundle, paths, owners, folds)
    if not lengths:
        return Wires(NO_LINES, (), problems)
    if any(closed):
        points = np.delete(points, (counts.cumsum() - 1)[closed], axis=0)
    lines = Lines(points, tuple((counts - closed).tolist()), tuple(closed), directions)
    crowded = lines.chords[0][lines.links.leaving] < CLOSEST_RINGS * diameter
    if crowded.any():
        lines = lines.without(crowded)
    return Wires(lines.rounded(2 * diameter, MAX_TURN), lengths, problems)


def _stations(bundle: Bundle) -> tuple[Paths, Bools, Floats, Ints]:
    """The wires' paths; the stations that must be rings; the fewest rings per unit; whose they are."""
    spec, route = bundle.spec, bundle.route
    shared: dict[tuple[float, float], tuple[Floats, Floats]] = {}
    distances, offsets, fixed, densities = [], [], [], []
    for strand, start, end, _ in bundle.lengths:
        if (start, end) not in shared:
            bounds = np.array([start, *(at for at in bundle.boundaries if start < at < end), end])
            shared[start, end] = route.stations(start, end), bounds
        stations, bounds = shared[start, end]
        marks = bounds
        if len(bounds) > 2 or len(strand.distances) > 1:
            low, high = strand.distances.searchsorted((start, end))
            marks = np.concatenate([bounds, strand.distances[low:high]])
            stations = merge_stations(stations, marks)
        rings = np.zeros(len(stations), bool)
        rings[stations.searchsorted(marks - SAME_STATION)] = True
        spans = np.maximum(
            bounds[1:] - bounds[:-1], spec.min_samples * 2 * CLOSEST_RINGS * spec.wire_diameter
        )
        densities.append(
            (spec.min_samples / spans)[bounds[1:-1].searchsorted(stations + SAME_STATION)]
        )
        distances.append(stations)
        offsets.append(strand.at(stations))
        fixed.append(rings)
    owners = np.arange(len(distances)).repeat([len(stations) for stations in distances])
    paths = Paths(
        route, np.concatenate(distances), np.concatenate(offsets), owners[1:] != owners[:-1]
    )
    return paths, np.concatenate(fixed), np.concatenate(densities), owners


def _rings(
    bundle: Bundle, paths: Paths, fixed: Bools, densities: Floats
) -> tuple[Floats, Ints, Floats, Floats]:
    """Ring centres; each path's first; its directions at both ends; the rings' fractional stations."""
    forward, across = paths.headings
    swings = paths.bends * forward + paths.twists * 1j * across
    turns = np.sqrt(swings.real**2 + swings.imag**2 + (paths.bends * across.conj()).real ** 2)
    needs = np.maximum(turns / AIMED_TURN, np.sqrt(turns * paths.lengths / (8 * MAX_SAG)))
    needs = np.maximum(needs, paths.spans * densities[:-1]) * ~paths.gaps
    anchors = sudden_changes(needs, paths.lengths, paths.kinks, KINK_TOLERANCE) | fixed
    spread = Spread(needs, anchors)
    check_vertex_budget(
        spread.counts.sum() * bundle.spec.tube_sides,
        "Tube Sides, Minimum Samples Per Layout Span or the number of bends",
    )
    spread.steady(paths.gaps)
    indices = spread.indices()
    frames = paths.route.frames(between(paths.distances, indices))
    points = frames.place(as_pairs(between(paths.offsets, indices)))

    gaps = paths.gaps.nonzero()[0].tolist()
    ends = np.array([[0, *(gap + 1 for gap in gaps)], [*gaps, len(paths.gaps)]]).T
    rings = indices.searchsorted(ends)
    steps = (ends - (0, 1)).clip(0, len(forward) - 1)
    directions = (
        frames.forward[rings] * forward[steps, None]
        + frames.right[rings] * across.real[steps, None]
        + frames.up[rings] * across.imag[steps, None]
    )
    return points, rings[:, 0], directions, indices


def _mended_rings(
    bundle: Bundle, paths: Paths, fixed: Bools, densities: Floats, folds: Folds
) -> tuple[Floats, Ints, Floats, Floats]:
    """Ring centres; each line's count, end directions, and first and last fractional station."""
    stations = np.arange(len(fixed), dtype=float)
    kept = np.union1d(stations[folds.covering(stations) < 0], np.append(folds.first, folds.last))
    middles = (kept[1:] + kept[:-1]) / 2
    in_fold = folds.covering(middles)
    gaps = paths.gaps[middles.astype(int)] | (in_fold >= 0)
    pieces = Paths(paths.route, between(paths.distances, kept), between(paths.offsets, kept), gaps)
    whole = kept.astype(int)
    fixed = (fixed[whole] & (whole == kept)) | np.append(gaps, True) | np.append(True, gaps)
    points, firsts, directions, indices = _rings(bundle, pieces, fixed, densities[whole])
    indices = between(kept, indices)

    # Each gap between two pieces is bridged by a bend, or else ends a line.
    fold = in_fold[gaps]
    bridged = (fold >= 0) & (folds.mended & ~folds.at_start & ~folds.at_end)[fold]
    bends = folds.bends[fold[bridged]]
    legs = unit(np.diff(bends, axis=1))
    parts = np.ceil(angle_between(legs[:, 1:], legs[:, :-1]).sum(axis=1) / (0.9 * MAX_TURN)) + 1
    bend, step = ragged_range(parts.astype(int) - 1)
    places = firsts[1:][bridged][bend]
    points = np.insert(points, places, bezier_points(bends[bend], (step + 1) / parts[bend]), axis=0)

    opens, closes = np.append(True, ~bridged), np.append(~bridged, True)
    first, last = firsts[opens], np.append(firsts[1:], len(indices))[closes] - 1
    counts = (
        last - first + 1 + places.searchsorted(last, "right") - places.searchsorted(first, "right")
    )
    spans = np.column_stack([indices[first], indices[last]])
    directions = np.stack([directions[opens, 0], directions[closes, 1]], axis=1)
    travel = np.append(0, np.cumsum(paths.lengths))
    real = (
        np.subtract(*between(travel, spans.T[::-1])) > 5 * CLOSEST_RINGS * bundle.spec.wire_diameter
    )
    return points[real.repeat(counts)], counts[real], directions[real], spans[real]


def _breaks(bundle: Bundle, paths: Paths, owners: Ints, folds: Folds) -> tuple[Problem, ...]:
    broken = ~folds.mended
    stretches = between(paths.distances, np.column_stack([folds.first, folds.last])[broken])
    return tuple(
        Problem(
            Level.WARNING,
            f"The bend is too tight for wire {bundle.lengths[owner].strand.wire + 1}, which breaks off.",
            "Widen the bend.",
            bundle.route.stretch(start, end),
        )
        for owner, (start, end) in zip(
            owners[folds.first[broken].astype(int)], stretches, strict=True
        )
    )
