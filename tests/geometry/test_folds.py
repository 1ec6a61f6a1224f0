"""Tight bends and sharp corners, in tubes and channel."""

import numpy as np
import pytest

from wire_rail.geometry.problems import Level
from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.spec import RailSpec, default_layout
from wire_rail.geometry.wires.centre_lines import build_wires
from wire_rail.tests.geometry import shapes, soundness
from wire_rail.tests.geometry.random_rails import random_spec, random_spline


def build(spline, rails=4):
    return RailModel((spline,), shapes.laid(default_layout(rails)))


@pytest.mark.parametrize("rails", [1, 4, 6])
@pytest.mark.parametrize("name", shapes.TIGHT)
def test_tubes_stay_whole_and_round(name, rails):
    render = build(shapes.TIGHT[name], rails).render
    assert not render.problems
    soundness.assert_sound_tubes(render.mesh, count=rails)
    assert not len(soundness.crossings(render.mesh))
    for tube in soundness.rows(render.mesh):
        centres = tube.mean(axis=1)
        assert soundness.turns(centres).max() < 5.02
        # Each row stands square to the wire, or the tube would be thinner than its rows.
        girths = soundness.distance_to(centres, tube.reshape(-1, 3))
        assert girths == pytest.approx(3.25, abs=0.03)


@pytest.mark.parametrize("rails", [1, 2, 4, 6])
@pytest.mark.parametrize("name", shapes.TIGHT)
def test_channel_is_one_piece_that_never_cuts_itself(name, rails):
    collider = build(shapes.TIGHT[name], rails).collider
    assert all(problem.level < Level.ERROR for problem in collider.problems)
    assert soundness.islands(collider.mesh).max() == 0
    assert len(soundness.open_edges(collider.mesh)) or (name, rails) == ("square", 6)
    assert not len(soundness.crossings(collider.mesh))
    if rails <= 2 and "sloping" not in name:
        assert soundness.area_vectors(collider.mesh)[:, 2].min() > 0


@pytest.mark.parametrize("degrees", [30, 90, 170])
def test_outer_wires_go_round_in_an_arc_and_inner_ones_keep_their_distance(degrees):
    spline = shapes.corner(degrees)
    lines = soundness.centre_lines(build(spline).render.mesh)
    for line, offset in zip(lines, (-15, 15, -30, 30), strict=True):
        apart = soundness.distance_to(spline.points, line * (1, 1, 0))
        assert apart.min() == pytest.approx(abs(offset), abs=0.01)
        assert apart.max() < abs(offset) + (0.01 if offset < 0 else 6.6)


def test_flat_strip_covers_a_corner_exactly_once():
    mesh = build(shapes.corner(90, leg=100), rails=1).collider.mesh
    two_legs_less_the_overlap_plus_the_arc = 2 * 100 * 10 - 5**2 + np.pi * 5**2 / 4
    area = np.linalg.norm(soundness.area_vectors(mesh), axis=1).sum()
    assert area == pytest.approx(two_legs_less_the_overlap_plus_the_arc, abs=0.5)


def test_a_corner_that_the_ball_cannot_roll_round_is_named():
    (problem,) = build(shapes.corner(90, leg=400)).collider.problems
    assert problem.level == Level.WARNING
    assert problem.stretch == pytest.approx((370, 430), abs=1)
    assert not build(shapes.corner(90, radius=40)).collider.problems


def test_a_u_turn_narrower_than_the_rail_is_an_error_and_the_rest_is_built():
    model = build(shapes.corner(180, radius=10))
    soundness.assert_sound_tubes(model.render.mesh, count=4)
    assert [problem.level for problem in model.collider.problems] == [Level.ERROR]
    assert soundness.islands(model.collider.mesh).max() == 1


def test_a_wire_past_the_axis_of_a_spiral_breaks_off_with_a_warning():
    render = RailModel((shapes.helix(20, turns=3, drop=60),), RailSpec()).render
    assert "Wire 3" in str(render.problems)
    soundness.assert_sound_tubes(render.mesh)


@pytest.mark.parametrize("leg", [100, 300, 380])
def test_a_wire_with_no_room_inside_a_corner_is_left_out_and_named(leg):
    model = build(shapes.corner(170, leg=leg))
    assert "Wire 4" in str(model.render.problems)
    soundness.assert_sound_tubes(model.render.mesh, count=4 - len(model.render.problems))
    assert not len(soundness.crossings(model.render.mesh))
    assert not len(soundness.crossings(model.collider.mesh))
    assert soundness.islands(model.collider.mesh).max() == 0


def test_a_wire_that_a_tiny_loop_ties_in_a_knot_is_named():
    ring = shapes.traced(lambda t: (np.cos(t), np.sin(t), 0 * t), 0, 2 * np.pi, 4, closed=True)
    render = build(ring, rails=1).render
    assert "Wire 1" in str(render.problems)
    assert not render.mesh.vertex_count


@pytest.mark.parametrize("seed", [111, 306, 835, 1132, 1932, 4418])
def test_hundreds_of_crowded_rings_are_thinned_to_the_last(seed):
    random = np.random.default_rng(seed)
    model = RailModel((random_spline(random),), random_spec(random))
    assert "knots itself" not in str(model.render.problems)
    lines = build_wires(model.bundles[0]).lines
    for points in np.split(lines.points, np.cumsum(lines.counts)[:-1]):
        turns = np.radians(soundness.turns(points))
        chords = np.linalg.norm(np.diff(points, axis=0), axis=1)[1:-1]
        # Two rows meet where the chord is shorter than both lean in together.
        assert (chords > model.spec.wire_diameter / 2 * (turns[1:] + turns[:-1]) / 2).all()


@pytest.mark.parametrize("slope", [0, 0.3])
@pytest.mark.parametrize("degrees", [60, 90, 150])
def test_a_mended_bend_is_the_same_from_either_end_and_wastes_no_rings(degrees, slope):
    spline = shapes.corner(degrees, slope=slope)
    there = soundness.centre_lines(build(spline).render.mesh)
    back = soundness.centre_lines(build(shapes.poly(*spline.points[::-1])).render.mesh)
    for line, twin in zip(there, (back[n] for n in (1, 0, 3, 2)), strict=True):
        assert soundness.distance_to(twin, line).max() < 0.05
    for inner in sorted(
        there, key=lambda line: np.linalg.norm(np.diff(line, axis=0), axis=1).sum()
    )[:2]:
        turns = soundness.turns(inner)
        assert np.median(turns[turns > 0.1]) > 4


@pytest.mark.parametrize("radius", [0, 5])
@pytest.mark.parametrize("slope", [-0.2, 0.02, 0.11])
@pytest.mark.parametrize("degrees", [100, 120, 150])
@pytest.mark.parametrize("rails", [1, 2, 4])
def test_a_sloping_corner_past_a_right_angle_keeps_its_channel_whole(rails, degrees, slope, radius):
    collider = build(shapes.corner(degrees, radius, slope=slope), rails).collider
    assert all(problem.level < Level.ERROR for problem in collider.problems)
    assert soundness.islands(collider.mesh).max() == 0
    assert not len(soundness.crossings(collider.mesh))


@pytest.mark.parametrize("start", range(1200, 2900, 53))
def test_wires_run_whole_and_true_from_pinch_to_pinch_wherever_a_transition_lies(start):
    spline = shapes.poly((-4000, 0, 0), (0, 0, 0), (0, 6000, 0), (4000, 6000, 0))
    narrow, wide = (
        shapes.layout(4000 + start + at, (-x, 0), (x, 0)) for at, x in ((0, 15), (12, 22))
    )
    render = RailModel((spline,), shapes.laid(narrow, narrow, wide)).render
    assert not render.problems
    soundness.assert_sound_tubes(render.mesh, count=2)
    for line, side in zip(soundness.centre_lines(render.mesh), (-1, 1), strict=True):
        expected = np.array([(15, start - 30, 0), (22, start + 40, 0), (22, 5900, 0)])
        assert soundness.distance_to(line, expected * (side, 1, 1)).max() < 0.01
