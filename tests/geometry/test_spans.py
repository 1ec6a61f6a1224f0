from dataclasses import replace

import numpy as np
import pytest

from wire_rail.geometry.layout.bundle import Bundle
from wire_rail.geometry.layout.spans import Span, moves, span_of, spans_of, split
from wire_rail.geometry.route.route import Route
from wire_rail.geometry.spec import Wire
from wire_rail.tests.geometry.shapes import laid, layout, poly, straight

SQUARE = poly((0, 0, 0), (0, 400, 0), (400, 400, 0), (400, 0, 0), closed=True)


def bundle_of(*layouts, spline=None):
    return Bundle(Route(spline or straight()), laid(*layouts))


def test_spans_follow_distance_and_not_the_list():
    here = (0, 0)
    bundle = bundle_of(layout(0, here), layout(100, here, from_end=True), layout(150, here))
    assert spans_of(bundle) == [Span(0, 150, 0, 2), Span(150, 400, 2, 1), Span(400, 500, 1, None)]


def test_a_closed_route_glides_back_to_the_first_layout():
    bundle = bundle_of(layout(0, (0, 0)), layout(300, (9, 0)), layout(9000, (0, 0)), spline=SQUARE)
    assert span_of(bundle, 1) == Span(300, bundle.route.length, 1, 0)
    assert span_of(bundle, 2) is None


def test_only_wires_that_run_on_to_another_offset_move():
    broken = Wire((20, 0), continuous=False)
    bundle = bundle_of(
        layout(0, (0, 0), (10, 0), broken, (30, 0), None),
        layout(200, (0, 0), (10, 5), (20, 5), None, (40, 5)),
    )
    assert list(moves(bundle, span_of(bundle, 0))) == [1]


@pytest.mark.parametrize("distance", [40, 160, 240, 350, 450])
def test_a_split_keeps_every_wire_where_it_was(distance):
    late = Wire((0, 0), move_start=0.25, move_end=0.75)
    first = layout(0, late, (10, 0), Wire((30, 0), continuous=False), (50, 0), None)
    second = layout(400, (0, 40), (10, 20), (30, 30), None, (70, 0))
    before = bundle_of(first, second)
    changed, added = split(before, distance)
    after = bundle_of(*((changed, second) if distance < 400 else (first, changed)), added)

    along = np.linspace(0.5, 499.5, 200)
    np.testing.assert_allclose(after.offsets(along), before.offsets(along), atol=0.05)
    ends = [[(each.start, each.end) for each in bundle.extents] for bundle in (before, after)]
    assert ends[0] == ends[1]
    assert replace(added, wires=()) == layout(distance)
