"""Reverse: the same rail, travelled the other way."""

from collections.abc import Container
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..layout.bundle import Bundle
from ..layout.spans import Span, moves, spans_of
from ..numeric.vectors import Floats, Ints, norm
from ..problems import RefusedError
from ..route.route import NoLengthError, Route
from ..route.spline import Spline
from ..spec import Easing, Layout, Wire, default_offsets
from .knots import knot_vectors, tilt_towards, with_knot_vectors

_BACKWARDS: dict[Easing, Easing] = {"EASE_IN": "EASE_OUT", "EASE_OUT": "EASE_IN"}
_TILT_NOISE = 1e-4
_SAME_SHAPE = 0.5
_PAST_CORNER = 0.05  # On a sharp corner itself, the two directions of travel disagree.


def reversed_spline(spline: Spline) -> tuple[Spline, Ints]:
    """The spline, and the knot that each of its knots was. A closed one keeps its start."""
    order: Ints = np.arange(len(spline.points))[::-1]
    try:
        route = Route(spline)
    except NoLengthError:
        return _reordered(spline, order), order
    if spline.kind == "NURBS":
        order = _nurbs_order(spline, route, order)
    elif spline.closed:
        order = np.roll(order, 1)
    return _banked_like(_reordered(spline, order), route), order


def _nurbs_order(spline: Spline, route: Route, backwards: Ints) -> Ints:
    """A closed NURBS starts among its first few knots; where, depends on its options."""
    along = np.linspace(0, route.length, 4 * len(backwards))
    wanted = route.frames(route.length - along).origin
    for shift in range(spline.order + 1 if spline.closed else 1):
        order = np.roll(backwards, shift)
        if norm(Route(_reordered(spline, order)).frames(along).origin - wanted).max() < _SAME_SHAPE:
            return order
    raise RefusedError(
        "This NURBS spline would change shape if it ran backwards. "
        "Turn off its Bézier or Endpoint option first."
    )


def _reordered(spline: Spline, order: Ints) -> Spline:
    vectors = knot_vectors(spline)[:, order]
    vectors[1:] = vectors[:0:-1].copy()  # Left handles become right ones.
    weights, radii = (None if n is None else n[order] for n in (spline.weights, spline.bend_radii))
    turned = with_knot_vectors(spline, vectors)
    return replace(turned, tilts=-spline.tilts[order], weights=weights, bend_radii=radii)


def _banked_like(spline: Spline, original: Route) -> Spline:
    """Upright depends on where a steep route starts: a half loop, reversed, would turn over."""
    route = Route(spline)
    along = np.minimum(route.knot_distances + _PAST_CORNER, route.length - _PAST_CORNER)
    missing = np.unwrap(_missing_tilt(route, original, along))
    return replace(spline, tilts=spline.tilts + missing * (np.abs(missing) > _TILT_NOISE))


def _missing_tilt(route: Route, original: Route, along: Floats) -> Floats:
    was = original.frames(original.length - along)
    return tilt_towards(route.frames(along), -was.right, was.up)


def bank_change(route: Route, original: Route) -> float:
    """The most that a reversed route's bank differs from the original's, in radians."""
    along = np.linspace(_PAST_CORNER, route.length - _PAST_CORNER, 500)
    return float(np.abs(_missing_tilt(route, original, along)).max())


def mirror_partners(rails: int) -> tuple[int, ...]:
    """For each wire, the one that takes its place, so that a default layout stays the default."""
    mirrored = default_offsets(rails, "LEFT")
    return tuple(mirrored.index((-x, z)) for x, z in default_offsets(rails, "RIGHT"))


class Origin(NamedTuple):
    """Which of the earlier layouts, by index, each part of a reversed layout comes from."""

    place: int | None  # None for the new first layout.
    span: int  # Whether each wire is active, and how it moves.
    offsets: tuple[int, ...]  # For each of the earlier wires.
    continuity: int | None


def reversed_layouts(
    bundle: Bundle, animated: Container[tuple[int, int]] = ()
) -> list[tuple[Layout, Origin]]:
    """The layouts that give the same wires on the reversed route. All must lie on the route.

    `animated` holds each (layout, wire) whose offset changes from frame to frame. Such a wire may
    move on another frame, so it is given the layouts of one that does.
    """
    layouts, route = bundle.spec.layouts, bundle.route
    spans = spans_of(bundle)
    if not route.closed:
        spans = [span for span in spans if span.end > 0 and span.start < route.length]
    result = []
    place, placed_by = Layout(()), None
    for number, span in reversed(list(enumerate(spans))):
        layout, moving = layouts[span.layout], _moving(bundle, span, animated)
        before = spans[number - 1].layout if number or route.closed else None
        earlier = None if before is None else layouts[before].wires
        wires = [
            replace(wire, continuous=earlier[index].continuous if earlier else True)
            for index, wire in enumerate(layout.wires)
        ]
        # A wire moves only to a layout that it runs on through. Where it ended, it needs one more.
        stops = any(not (earlier and earlier[i].active and earlier[i].continuous) for i in moving)
        sources = tuple(moving.get(index, span.layout) for index in range(len(wires)))
        backwards = [
            _backwards(
                replace(wire, continuous=wire.continuous or stops), layouts[source].wires[index]
            )
            for index, (wire, source) in enumerate(zip(wires, sources, strict=True))
        ]
        origin = Origin(placed_by, span.layout, sources, None if stops else before)
        result.append((replace(place, wires=_mirrored(backwards)), origin))
        place, placed_by = Layout((), layout.distance, not layout.from_end), span.layout
        if stops:
            held = [Wire(wire.offset, wire.active, wire.continuous) for wire in wires]
            origin = Origin(placed_by, span.layout, (span.layout,) * len(held), before)
            result.append((replace(place, wires=_mirrored(held)), origin))
    return result


def _moving(bundle: Bundle, span: Span, animated: Container[tuple[int, int]]) -> dict[int, int]:
    """Each wire that moves in the span, on this frame or another, with the layout it moves to."""
    if span.target is None:
        return {}
    here, there = (bundle.spec.layouts[index].wires for index in (span.layout, span.target))
    later = (
        index
        for index, wire in enumerate(here)
        if wire.active and wire.continuous and there[index].active
        if (span.layout, index) in animated or (span.target, index) in animated
    )
    return dict.fromkeys((*moves(bundle, span), *later), span.target)


def _backwards(wire: Wire, target: Wire) -> Wire:
    return replace(
        wire,
        offset=target.offset,
        easing=_BACKWARDS.get(wire.easing, wire.easing),
        move_start=1 - wire.move_end,
        move_end=1 - wire.move_start,
    )


def _mirrored(wires: list[Wire]) -> tuple[Wire, ...]:
    partners = (wires[index] for index in mirror_partners(len(wires)))
    return tuple(replace(wire, offset=(0.0 - wire.offset[0], wire.offset[1])) for wire in partners)
