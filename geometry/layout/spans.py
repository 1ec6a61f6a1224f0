"""Spans, as the artist edits them: from one layout to the next."""

from dataclasses import replace
from typing import NamedTuple

from ..spec import Layout, Wire
from .bundle import Bundle


class Span(NamedTuple):
    """The stretch from one layout to the next."""

    start: float
    end: float  # Past the route's end, if the next layout lies there.
    layout: int  # Index into the rail's layouts.
    target: int | None  # The layout that the wires move to; None after the last.


def spans_of(bundle: Bundle) -> list[Span]:
    """The spans in order along the route. A layout that lies off the route starts none."""
    length, closed = bundle.route.length, bundle.route.closed
    starts = bundle.layout_order
    ends: list[tuple[float, int | None]] = [(at, n) for at, n in starts[1:]]
    ends.append((length, None))
    return [
        Span(start, length, layout, 0)
        if closed and (target is None or end > length)
        else Span(start, end, layout, target)
        for (start, layout), (end, target) in zip(starts, ends, strict=True)
        if start <= length
    ]


def span_of(bundle: Bundle, layout: int) -> Span | None:
    """The span that a layout starts, if it lies on the route."""
    return next((span for span in spans_of(bundle) if span.layout == layout), None)


def span_at(bundle: Bundle, distance: float) -> Span:
    """The span that holds a distance."""
    return [span for span in spans_of(bundle) if span.start <= distance][-1]


def moves(bundle: Bundle, span: Span) -> dict[int, Wire]:
    """The wires that move in the span, by index, each as the next layout has it."""
    if span.target is None:
        return {}
    layouts = bundle.spec.layouts
    pairs = zip(layouts[span.layout].wires, layouts[span.target].wires, strict=True)
    return {
        index: target
        for index, (wire, target) in enumerate(pairs)
        if wire.active and wire.continuous and target.active and wire.offset != target.offset
    }


def split(bundle: Bundle, distance: float) -> tuple[Layout, Layout]:
    """The layout whose span holds `distance`, and a new one there, that keep the rail's shape.

    Only an eased move changes, since each of its halves is then eased.
    """
    span = span_at(bundle, distance)
    layout = bundle.spec.layouts[span.layout]
    offsets = bundle.offsets(min(distance, bundle.route.length * (1 - 1e-12)))[:, 0].tolist()
    share = (distance - span.start) / (span.end - span.start) if span.end > span.start else 0.0
    moving = moves(bundle, span)
    before, after = [], []
    for index, wire in enumerate(layout.wires):
        if index in moving:
            x, z = offsets[index]
            before.append(_part_of_move(wire, 0.0, share))
            after.append(replace(_part_of_move(wire, share, 1.0), offset=(x, z)))
        else:
            before.append(replace(wire, continuous=True))  # A break stays at the span's end.
            after.append(wire)
    return replace(layout, wires=tuple(before)), Layout(tuple(after), distance)


def _part_of_move(wire: Wire, low: float, high: float) -> Wire:
    """The wire for the part of its span between the shares `low` and `high`."""
    first, last = sorted((wire.move_start, wire.move_end))
    if last <= low or first >= high or low >= high:
        return replace(wire, move_start=Wire.move_start, move_end=Wire.move_end)
    start, end = ((share - low) / (high - low) for share in (max(first, low), min(last, high)))
    return replace(wire, move_start=start, move_end=end)
