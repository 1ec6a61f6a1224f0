"""Guards rise from the rims of every opening, clear of the ball, and only in the collider."""

from itertools import combinations

import numpy as np
import pytest

from wire_rail.geometry.channel.section import fit_section
from wire_rail.geometry.fixtures.elbow import Elbow
from wire_rail.geometry.fixtures.spec import Fitting
from wire_rail.tests.geometry import shapes, soundness
from wire_rail.tests.geometry.fixtures.dressing import BALL, dressed

CUTTING = shapes.layout(0, (-15, 0), (15, 0), (0, 50))  # The roof is 2.19 into the ball.


@pytest.mark.parametrize("rails", [1, 2, 3, 4])
@pytest.mark.parametrize("height", [31, 200])
def test_guards_rise_by_their_height_on_both_sides_and_leave_the_seat(rails, height):
    bare, guarded = (dressed(rails=rails, guard_height=each) for each in (0, height))
    assert np.array_equal(guarded.render.mesh.positions, bare.render.mesh.positions)
    assert not guarded.collider.problems
    for side in (-1, 1):
        rim, top = (
            points[points[:, 0] * side > 0, 2].max()
            for points in (bare.collider.mesh.positions, guarded.collider.mesh.positions)
        )
        assert top - rim == pytest.approx(height, abs=1e-3)

    search, ball = soundness.tree(guarded.collider.mesh), (0, 250, 28.25 if rails == 1 else BALL[1])
    assert search.find_nearest(ball)[3] == pytest.approx(25, abs=1e-3)
    for side in (-1, 1):
        _, normal, _, distance = search.ray_cast(ball, (side, 0, 0))
        assert 27 - 1e-3 < distance < 28
        assert normal.x * side < -0.9
    assert search.ray_cast(ball, (0, 0, 1))[0] is None


def test_a_cage_has_no_rims():
    bare, guarded = (dressed(rails=6, guard_height=each).collider.mesh for each in (0, 50))
    assert np.array_equal(bare.positions, guarded.positions)


def cross(one, other):
    """Whether two segments, each a pair of complex numbers, pass through each other."""

    def straddles(line, ends):
        sides = ((ends - line[0]) * np.conj(line[1] - line[0])).imag
        return sides.min() < -1e-6 and sides.max() > 1e-6

    return straddles(one, other) and straddles(other, one)


def test_no_guard_of_any_section_cuts_the_ball_or_the_profile():
    random, guarded = np.random.default_rng(0), 0
    for _ in range(600):
        more = random.uniform((-90, -10), (90, 110), (random.integers(4), 2))
        offsets = np.vstack([random.uniform((-28, -8), (28, 8), (2, 2)), more])
        height = random.choice([0.1, 8, 31, 300])
        if section := fit_section(offsets, [True] * len(offsets), 6.5, 50, height):
            edges = np.array(section.points)[np.array(section.edges)] - section.seat.centre
            assert np.abs(np.linspace(*edges.T, 50)).min() > 25 - 1e-6, offsets
            assert not any(cross(*pair) for pair in combinations(edges, 2)), offsets
            guarded += bool(section.guard_tops)
    assert guarded > 200


def test_tall_guards_that_fold_in_a_dip_do_not_stop_the_ball():
    dip = shapes.bezier(
        [(0, -600, 240), (0, -40, 16), (0, 40, 16), (0, 600, 240)],
        [(0, 25, -10), (0, 25, -10), (0, 25, 10), (0, 25, 10)],
    )
    model = dressed(route=dip, rails=2, guard_height=200)
    assert model.routes[0].tighter_than(150)
    assert not model.collider.problems
    assert not len(soundness.crossings(model.collider.mesh))


def test_guards_that_are_taller_than_a_loop_is_wide_are_named_in_its_error():
    [error] = dressed(route=shapes.loop(120, 200), rails=2, guard_height=130).collider.problems
    assert "lower Guard Height" in error.fix


@pytest.mark.parametrize("rails", [1, 2])
def test_only_the_floor_goes_down_an_elbow(rails):
    mesh = dressed(Fitting(Elbow()), rails=rails, guard_height=40).collider.mesh
    assert mesh.positions[:, 2].min() < -70
    assert np.linalg.norm(soundness.area_vectors(mesh), axis=1).min() > 1


@pytest.mark.parametrize(
    ("route", "room"), [(shapes.straight(), 0.09), (shapes.corner(40, 300), 2.09)]
)
def test_a_facet_that_is_pushed_out_gets_play_only_on_a_route_that_bends(route, room):
    search = soundness.tree(dressed(route=route, layouts=(CUTTING,)).collider.mesh)
    assert search.ray_cast((0, 50, BALL[1]), (0, 0, 1))[3] == pytest.approx(25 + room, abs=2e-3)


def test_a_ball_that_hops_between_guards_on_side_wires_has_room():
    search = soundness.tree(dressed(rails=4, guard_height=100).collider.mesh)
    assert search.find_nearest((0, 250, 80))[3] > 26.5
