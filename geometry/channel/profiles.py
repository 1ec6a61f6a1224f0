"""The channel's section at every distance, whatever shape the route has."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from ..cache import Cache
from ..layout.bundle import Bundle
from ..layout.strands import Strand
from ..numeric.tolerances import SAME_PLACE
from ..numeric.vectors import Floats
from .facets import Facets, facets_of
from .fits import Fit, Placing, Wiring, fits_between, unseated_fit
from .headroom import FADE, clearances, play_on
from .runs import Run, runs_of
from .seat import Seat, find_seat
from .section import Sizes

DECIMALS = 7  # Placings are rounded, so that their fits stay cached through a drag.
SHORTEST_FIT = 1e-3


class Profiles(NamedTuple):
    """The sections along a route, and the runs and facets that they make."""

    fits: tuple[Fit, ...]  # End to end from 0, those with no seat included.
    runs: tuple[Run, ...]
    facets: Facets
    sizes: Sizes

    def lengthened(self, at: float, by: float) -> "Profiles":
        """With more route put in at a distance where the section is not changing."""

        def moved(distances: Floats) -> Floats:
            return np.where(distances > at, distances + by, distances)

        fits = (f._replace(distances=moved(f.distances)) if f.end > at else f for f in self.fits)
        runs = (replace(run, distances=moved(run.distances)) for run in self.runs)
        facets = self.facets._replace(distances=moved(self.facets.distances))
        return Profiles(tuple(fits), tuple(runs), facets, self.sizes)


@dataclass(frozen=True)
class _Wires:
    """Strands and their trims, which compare by value."""

    strands: tuple[Strand, ...] = field(compare=False)
    values: tuple[tuple[int, float, float, bytes, bytes], ...]  # Of the strands.
    windows: tuple[tuple[float, float], ...]  # The distances between which trims leave each wire.


def profiles_of(bundle: Bundle, tolerance: float) -> Profiles:
    """Fits the profile to within `tolerance`, or finds it in the bundle's cache.

    A drag changes the route's length, so that is kept out of the key. An open route is fitted as if
    endless, and end trims as if they came just after the last change of layout.
    """
    route, spec, strands = bundle.route, bundle.spec, bundle.strands
    ball_radius = spec.ball_diameter / 2
    sizes = Sizes(
        spec.wire_diameter / 2, ball_radius, spec.guard_height, play_on(route, ball_radius)
    )
    start_trims, end_trims = zip(*bundle.trims, strict=True)
    changes = [at for s in strands for at in (s.distances[-1], s.end) if at < inf]
    settled = max([*changes, *start_trims]) + FADE * sizes.ball_radius + 1
    length = min(route.length, settled + 1 + max(end_trims))
    wires = _Wires(
        strands,
        tuple(
            (s.wire, s.start, s.end, s.distances.tobytes(), s.offsets.tobytes()) for s in strands
        ),
        tuple((start, length - end if end else inf) for start, end in bundle.trims),
    )
    end = route.length if route.closed else inf
    profiles = bundle.cache.get(_profiles, wires, end, sizes, tolerance, bundle.cache)
    return profiles.lengthened(settled, route.length - length) if any(end_trims) else profiles


def _profiles(wires: _Wires, end: float, sizes: Sizes, tolerance: float, cache: Cache) -> Profiles:
    """Follows the ball from seat to seat, through each stretch that has one set of wires."""
    strands, windows = wires.strands, wires.windows
    changes = {at for s in strands for at in (s.start, s.end)} | {at for w in windows for at in w}
    starts = [0.0]
    for at in sorted(changes):
        if starts[-1] + SAME_PLACE < at < end - SAME_PLACE:
            starts.append(at)

    headroom = clearances(strands, sizes.ball_radius)
    fits: list[Fit] = []
    seat: Seat | None = None
    for start, stop in pairwise([*starts, end]):
        inside = min((start + stop) / 2, start + 1)
        laid = [strand for strand in strands if strand.start < inside < strand.end]
        present = [s for s in laid if windows[s.wire][0] < inside < windows[s.wire][1]]
        wiring: Wiring = "SOME" if present else "TRIMMED" if laid else "OFF"
        if len(present) == 1 < len(laid):
            wiring = "LEFT_ALONE"
        if not (seat and laid):  # A ball arrives where it would sit if nothing were trimmed.
            (_, untrimmed), _ = _placings(laid, len(windows), headroom, start, start)
            seat = find_seat(untrimmed.wires, sizes.reach)
        placings = _placings(present, len(windows), headroom, start, stop)
        for (here, placing), (there, following) in pairwise(placings):
            for fit in cache.get(fits_between, placing, following, sizes, seat, tolerance):
                endless = np.array([here, inf])
                distances = endless if there == inf else here + fit.distances * (there - here)
                fits.append(fit._replace(distances=distances, wiring=wiring))
                seat = fit.last.seat if fit.last and wiring != "LEFT_ALONE" else seat
    fits = _with_lone_wires(fits, sizes)
    runs = runs_of(fits)
    facets = facets_of(runs, sizes.ball_radius + headroom[1].max())
    return Profiles(tuple(fits), runs, facets, sizes)


def _placings(
    strands: Sequence[Strand], count: int, headroom: tuple[Floats, Floats], start: float, end: float
) -> list[tuple[float, Placing]]:
    """The placing at both ends, and at each distance between where it stops changing linearly."""
    turns = np.unique(np.concatenate([headroom[0], *(strand.distances for strand in strands)]))
    inner = turns[(start + SHORTEST_FIT < turns) & (turns < end - SHORTEST_FIT)]
    distances = np.hstack([start, inner, end])
    offsets: list[list[complex | None]] = [[None] * len(distances)] * count
    for strand in strands:
        offsets[strand.wire] = strand.at(distances).round(DECIMALS).tolist()
    room = np.interp(distances, *headroom).round(DECIMALS).tolist()
    placings = map(Placing, zip(*offsets, strict=True), room)
    return list(zip(distances.tolist(), placings, strict=True))


def _with_lone_wires(fits: list[Fit], sizes: Sizes) -> list[Fit]:
    """Gives a wire that trims leave alone a strip, but only if the ball was resting on it.

    The strip stays at the slant of the floor facet that it continues, so the ball meets no step.
    """
    leans: dict[int, complex] = {}  # For a fit, from its lone wire to the ball's centre.
    onward = range(len(fits))
    for order, own_end, their_end in ((onward, 0, -1), (reversed(onward), -1, 0)):
        for previous, index in pairwise(order):
            fit, beside = fits[index], fits[previous]
            if fit.wiring != "LEFT_ALONE" or index in leans or not (fit.first and beside.first):
                continue
            if previous in leans:
                leans[index] = leans[previous]
            elif beside.wiring == "SOME" and fit.first.pair[0] in beside.first.pair:
                wire = fit.outline[own_end, -1] - 1j * sizes.reach
                leans[index] = beside.outline[their_end, -1] - wire
    return [
        _leaning(fit, leans.get(index), sizes) if fit.wiring == "LEFT_ALONE" else fit
        for index, fit in enumerate(fits)
    ]


def _leaning(fit: Fit, lean: complex | None, sizes: Sizes) -> Fit:
    """A lone wire's fit, turned about the wire until the ball lies toward `lean`."""
    if lean is None or fit.first is None:
        return unseated_fit(fit.start, fit.end)._replace(wiring=fit.wiring)
    wires = fit.outline[:, -1:] - 1j * sizes.reach
    outline = wires + (fit.outline - wires) * lean / (1j * abs(lean))
    first, last = (
        replace(fit.first, seat=Seat(centre, fit.first.pair), points=tuple(points))
        for *points, centre in outline[[0, -1]].tolist()
    )
    return fit._replace(outline=outline, first=first, last=last)
