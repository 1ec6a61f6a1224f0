"""Free places along a route, for a new layout or support."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ..fixtures.copies import MAX_COPIES, Batch
from ..fixtures.spec import Fixture, Support
from ..layout.bundle import Bundle
from ..layout.spans import Span, moves, spans_of
from ..numeric.vectors import Bools, Floats
from ..rail import RailModel
from ..route.route import Route

GAP = 2.0  # Wire diameters between two items that do not lie on each other.
LONGEST_FLARE = 4.0  # Ball diameters. Longer is a taper, unless it is eased as a flare is.
_MOST_TRIES, _MOST_PAIRS = 10_000, 1_000_000


def flares_of(bundle: Bundle) -> list[Span]:
    """The spans that open like a trumpet toward an end of the route."""
    if bundle.route.closed:
        return []
    found, ball = [], bundle.spec.ball_diameter
    for span in spans_of(bundle):
        wires, is_short = (
            bundle.spec.layouts[span.layout].wires,
            span.end - span.start <= LONGEST_FLARE * ball,
        )
        for index, target in moves(bundle, span).items():
            widening = abs(target.offset[0]) - abs(wires[index].offset[0])
            mouth, easing = (span.end, "EASE_IN") if widening > 0 else (span.start, "EASE_OUT")
            if mouth in (0, bundle.route.length) and (is_short or wires[index].easing == easing):
                found.append(span)
                break
    return found


def layout_place_after(bundle: Bundle, layout: int) -> float:
    """Halfway along the first span from this layout on that is no flare, or else the last."""
    length = bundle.route.length
    places = np.unique(np.clip([*bundle.layout_distances, length], 0, length))
    middles = (places[:-1] + places[1:]) / 2
    if (plain := ~_in_flare(bundle, middles)).any():
        middles = middles[plain]
    later = middles.searchsorted(bundle.layout_distances[layout])
    return float(middles[min(later, len(middles) - 1)])


def layout_place_near(bundle: Bundle, wanted: float) -> float:
    """The nearest place that is on no other layout, and in no flare."""
    route, gap = bundle.route, GAP * bundle.spec.wire_diameter
    tries = _outward(wanted, route.length, gap)
    apart = _gaps(route, tries, np.sort(bundle.layout_distances))
    free = tries[(apart >= gap) & ~_in_flare(bundle, tries)]
    return float(free[0]) if len(free) else wanted


def _in_flare(bundle: Bundle, distances: Floats) -> Bools:
    bounds = np.array([(span.start, span.end) for span in flares_of(bundle)]).reshape(-1, 2, 1)
    return ((bounds[:, 0] < distances) & (distances < bounds[:, 1])).any(axis=0)


def copy_distances(route: Route, fixtures: Iterable[Fixture]) -> Floats:
    """Where the copies of the supports among these lie, hidden or not; a row's in their order.

    None do if they are too many to be built.
    """
    supports = [(n, each) for n, each in enumerate(fixtures) if isinstance(each, Support)]
    if not supports:
        return np.empty(0)
    batch = Batch(supports)
    return batch.copies(route).distances if batch.counts(route).sum() <= MAX_COPIES else np.empty(0)


def support_place_near(model: RailModel, wanted: float, row: ArrayLike = 0.0) -> float:
    """The nearest place for a support that has wires to hold, and is clear of every other.

    `row` leads from that place to each copy. With no such place, it is the roomiest one.
    """
    route, gap, row = model.routes[0], GAP * model.spec.wire_diameter, np.atleast_1d(row)
    tries = _outward(wanted, route.length, gap)
    if not route.closed:
        tries = tries[(tries + row.min() >= 0) & (tries + row.max() <= route.length)]
    tries = tries[model.visible_bundles[0].active(tries).any(axis=0)][: _MOST_PAIRS // len(row)]
    if not len(tries):
        return wanted
    room = _gaps(route, tries[:, None] + row, _taken(model)).min(axis=1)
    return float(tries[np.minimum(room, gap).argmax()])


def roomy_place(model: RailModel) -> float:
    """For a new support: halfway along the route if that is free, or else in the widest gap."""
    route, taken = model.routes[0], _taken(model)
    wanted = route.length / 2
    if _gaps(route, np.array([wanted]), taken)[0] < GAP * model.spec.wire_diameter:
        bounds = np.array([0, *taken, route.length])
        widest = np.diff(bounds).round(2).argmax()
        wanted = float(bounds[widest : widest + 2].mean())
    return support_place_near(model, wanted)


def shift_of_duplicate(model: RailModel, index: int) -> float:
    """What to add to a support's Distance for a duplicate. A row's goes between the originals."""
    route, support = model.routes[0], model.spec.fixtures[index]
    assert isinstance(support, Support)
    row = support.spacing * np.arange(max(len(copy_distances(route, [support])), 1))
    step = support.spacing / 2 if support.fill or support.count > 1 else support.spacing
    if support.fill:  # Its last copy may go.
        row = row[: max(len(row) - 1, 1)]
    if support.distance + row[-1] + step > route.length:
        step = -min(step, support.distance / 2)
    origin, sign = (route.length, -1) if support.from_end else (0.0, 1)
    found = support_place_near(model, origin + sign * (support.distance + step), sign * row)
    return sign * (found - origin) - support.distance


def _taken(model: RailModel) -> Floats:
    return np.sort(copy_distances(model.routes[0], model.spec.fixtures))


def _outward(wanted: float, length: float, gap: float) -> Floats:
    """`wanted`, then places on the route to either side of it, the nearest first."""
    steps = np.arange(1, _MOST_TRIES) * max(gap / 4, length / _MOST_TRIES)
    steps = steps[steps <= length]
    tries = np.append(wanted, wanted + np.stack([steps, -steps], axis=1))
    return tries[(tries >= 0) & (tries <= length)]


def _gaps(route: Route, distances: Floats, taken: Floats) -> Floats:
    """From each distance to the nearest of the sorted ones that are `taken`."""
    if route.closed:
        distances = distances % route.length
        taken = np.concatenate([taken[-1:] - route.length, taken, taken[:1] + route.length])
    bounds = np.concatenate([[-np.inf], taken, [np.inf]])
    after = bounds.searchsorted(distances)
    return np.minimum(bounds[after] - distances, distances - bounds[after - 1])
