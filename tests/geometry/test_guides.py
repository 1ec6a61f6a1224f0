"""Collider Shape: Wires, and the elbow on one wire."""

import numpy as np
import pytest

from wire_rail.geometry.fixtures.elbow import Elbow
from wire_rail.geometry.fixtures.hairpin import Hairpin
from wire_rail.geometry.fixtures.spec import Fitting
from wire_rail.geometry.travel import travel_paths
from wire_rail.tests.geometry import shapes, soundness
from wire_rail.tests.geometry.fixtures.dressing import D, dressed, parts, said

LEGS = Fitting(Elbow(offset=0), end="START"), Fitting(Elbow(offset=0))


def guide(*fixtures, **settings):
    return dressed(*fixtures, collider_shape="WIRES", **settings)


@pytest.mark.parametrize(
    ("fixtures", "rails", "tubes"), [((), 4, 4), (LEGS, 1, 1), ((Fitting(Hairpin()),), 2, 1)]
)
def test_the_collider_is_a_closed_tube_round_each_wire_and_its_fittings(fixtures, rails, tubes):
    model = guide(*fixtures, rails=rails, route=shapes.corner(60, 150, 200))
    mesh = model.collider.mesh
    assert len(parts(mesh)) == tubes
    assert not len(soundness.open_edges(mesh))
    assert soundness.volume(mesh) > 0
    assert mesh.vertex_count < model.render.mesh.vertex_count
    assert not model.impact.mesh.vertex_count
    search = soundness.tree(mesh)
    assert max(search.find_nearest(point)[3] for point in model.render.mesh.positions) < 0.6


def test_a_ball_from_the_side_meets_the_wire_at_its_true_radius():
    search = soundness.tree(guide(rails=1).collider.mesh)
    for side in (-1, 1):
        assert search.find_nearest((30 * side, 250, 0))[3] == pytest.approx(30 - D / 2, abs=1e-4)


def test_wires_that_hold_no_ball_are_no_error_and_a_guide_has_no_path():
    stacked = (shapes.layout(0, (0, 0), (0, 70)),)
    assert "No wires can hold" in said(dressed(layouts=stacked).collider)
    assert not guide(layouts=stacked).collider.problems
    assert not list(travel_paths(guide()))


def test_the_render_mesh_and_the_collider_do_not_shape_each_other():
    plain = guide(*LEGS, rails=1)
    assert np.array_equal(
        plain.render.mesh.positions, dressed(*LEGS, rails=1).render.mesh.positions
    )
    hidden = LEGS[0], Fitting(LEGS[1].shape, enabled=False)
    other = guide(*hidden, rails=1, tube_sides=16, min_samples=64, cap_bevel=2)
    assert np.array_equal(plain.collider.mesh.positions, other.collider.mesh.positions)


@pytest.mark.parametrize(("end", "y"), [("START", 40 - D), ("END", 460 + D)])
@pytest.mark.parametrize(("rails", "elbow", "x"), [(1, Elbow(), 0), (2, Elbow(2, 2), 15)])
def test_an_elbow_bends_a_single_wire(rails, elbow, x, end, y):
    render = dressed(Fitting(elbow, end=end), rails=rails).render
    assert not render.problems
    soundness.assert_sound_tubes(render.mesh, count=rails)
    points = render.mesh.positions
    assert points[:, 2].min() == pytest.approx(-80, abs=1e-3)
    assert points[points[:, 2] < -79.9, :2].mean(axis=0) == pytest.approx((x, y), abs=1e-3)


def test_a_hairpin_at_one_end_leaves_a_wire_free_for_an_elbow_at_the_other():
    render = dressed(Fitting(Hairpin()), Fitting(Elbow(1, 1), end="START"), rails=2).render
    assert not render.problems
    soundness.assert_sound_tubes(render.mesh, count=1)
