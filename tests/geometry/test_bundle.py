"""Layouts along the route, as the tubes show them."""

import numpy as np
import pytest

from wire_rail.geometry.problems import Level
from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.spec import Wire
from wire_rail.tests.geometry import shapes, soundness
from wire_rail.tests.geometry.shapes import laid, layout

CIRCLE = shapes.traced(
    lambda t: (200 * np.cos(t), 200 * np.sin(t), 0 * t), 0, 2 * np.pi, 24, closed=True
)


def lines_of(*layouts, spline=None, tubes=1, **settings):
    mesh = RailModel(
        (spline or shapes.straight(),), laid(*layouts, cap_bevel=0, **settings)
    ).render.mesh
    soundness.assert_sound_tubes(mesh, count=tubes)
    lines = soundness.centre_lines(mesh)
    assert max(soundness.turns(line).max(initial=0) for line in lines) < 5.02
    return lines


def x_at(line, *distances):
    return np.interp(distances, line[:, 1], line[:, 0])


def test_a_wire_glides_linearly_to_the_very_ends():
    (line,) = lines_of(layout(0, (0, 0)), layout(500, (40, 0)))
    assert x_at(line, 0, 125, 250, 500) == pytest.approx([0, 10, 20, 40], abs=1e-3)


def test_offsets_blend_inside_the_frame_round_a_half_circle():
    half = shapes.helix(200, turns=0.5, drop=0)
    (line,) = lines_of(layout(0, (0, 0)), layout(0, (40, 0), from_end=True), spline=half)
    angles = np.arctan2(np.abs(line[:, 1]), line[:, 0])
    assert np.hypot(line[:, 0], line[:, 1]) == pytest.approx(200 + 40 * angles / np.pi, abs=0.01)


@pytest.mark.parametrize(
    ("easing", "quarter"), [("EASE_IN", 1 / 16), ("EASE_OUT", 7 / 16), ("EASE_IN_OUT", 5 / 32)]
)
def test_easing_within_part_of_a_span(easing, quarter):
    wire = Wire(easing=easing, move_start=0.2, move_end=0.6)
    (line,) = lines_of(layout(0, wire), layout(500, (40, 0)))
    assert x_at(line, 90, 150, 310) == pytest.approx([0, 40 * quarter, 40], abs=0.05)


def test_layouts_are_ordered_by_distance():
    (line,) = lines_of(layout(0, (0, 0)), layout(100, (0, 0), from_end=True), layout(200, (20, 0)))
    assert x_at(line, 100, 300, 450) == pytest.approx([10, 10, 0], abs=0.01)


@pytest.mark.parametrize("shift", [(0.5, 0), (40, 0), (-60, 45), (300, 0)])
def test_a_jump_is_a_short_bend_in_one_tube(shift):
    (line,) = lines_of(layout(0, (0, 0)), layout(250, (0, 0)), layout(250, shift))
    assert x_at(line, 190, 250, 310) == pytest.approx([0, shift[0] / 2, shift[0]], abs=0.01)


def test_a_wire_that_is_not_continuous_holds_ends_and_starts_afresh():
    first, second = lines_of(layout(0, Wire(continuous=False)), layout(200, (40, 0)), tubes=2)
    assert first[[0, -1]] == pytest.approx(np.array([(0, 0, 0), (0, 200, 0)]), abs=1e-4)
    assert second[[0, -1]] == pytest.approx(np.array([(40, 200, 0), (40, 500, 0)]), abs=1e-4)


def test_a_wire_runs_only_over_the_spans_where_it_is_active():
    (line,) = lines_of(layout(0, None), layout(100, (30, 0)), layout(300, None))
    assert line[[0, -1]] == pytest.approx(np.array([(30, 100, 0), (30, 300, 0)]), abs=1e-4)


@pytest.mark.parametrize("samples", [2, 16, 64])
def test_each_span_has_its_minimum_of_samples(samples):
    (line,) = lines_of(layout(0, (0, 0)), layout(60, (0, 0)), min_samples=samples)
    assert samples <= (line[1:, 1] <= 60.001).sum() <= samples * 1.04
    assert samples <= (line[1:, 1] > 60.001).sum() <= samples * 1.04


def test_a_closed_route_glides_back_to_its_first_layout():
    (line,) = lines_of(layout(0, (0, 0)), layout(200 * np.pi, (40, 0)), spline=CIRCLE)
    angles = np.abs(np.arctan2(line[:, 1], line[:, 0]))
    assert np.hypot(line[:, 0], line[:, 1]) == pytest.approx(200 + 40 * angles / np.pi, abs=0.06)


def test_a_wire_runs_through_the_seam_of_a_closed_route_as_one_tube():
    (line,) = lines_of(
        layout(0, (0, 0)), layout(300, None), layout(200, (0, 0), from_end=True), spline=CIRCLE
    )
    assert np.linalg.norm(np.diff(line, axis=0), axis=1).sum() == pytest.approx(500, abs=0.5)


def test_a_layout_past_the_end_is_flagged_and_still_shapes_the_rail():
    layouts = (layout(0, (0, 0)), layout(1000, (40, 0)))
    assert x_at(lines_of(*layouts)[0], 500) == pytest.approx(20, abs=0.01)
    (problem,) = RailModel((shapes.straight(),), laid(*layouts)).render.problems
    assert (problem.level, problem.cause[:8]) == (Level.WARNING, "Layout 2")
