import numpy as np
import pytest

from wire_rail.geometry.edit.grade import graded
from wire_rail.geometry.edit.knots import knot_vectors
from wire_rail.geometry.problems import RefusedError
from wire_rail.geometry.route.route import Route
from wire_rail.geometry.route.spline import Spline
from wire_rail.tests.geometry.shapes import poly, traced, wandering


def slopes(spline):
    route = Route(spline)
    forward = route.frames(np.linspace(0, route.length, 200)).forward
    return forward[:, 2] / np.hypot(*forward[:, :2].T)


def test_a_bumpy_turn_becomes_a_helix():
    bumpy = traced(
        lambda t: (200 * np.cos(t), 200 * np.sin(t), 30 * np.sin(4 * t) - 100 * t / np.pi),
        *(0, np.pi, 6),
    )
    result = graded(bumpy, 0, 6)
    np.testing.assert_allclose(slopes(result), -100 / (200 * np.pi), atol=1e-3)
    np.testing.assert_array_equal(knot_vectors(result)[..., :2], knot_vectors(bumpy)[..., :2])


def test_heights_follow_distance_in_plan():
    result = graded(poly((0, 0, 80), (0, 100, 500), (300, 100, 0)), 0, 2)
    np.testing.assert_allclose(result.points[:, 2], (80, 60, 0), atol=1e-3)


def test_a_nurbs_route_slopes_evenly():
    points = wandering(np.random.default_rng(1), 7).points
    points[-1, 2] = points[0, 2] - 150
    result = graded(Spline("NURBS", points, np.zeros(7), use_endpoint=True), 0, 6)
    assert np.ptp(slopes(result)) < 0.06 * abs(slopes(result).mean())


def test_a_stretch_leaves_the_other_knots_and_stays_smooth():
    spline = wandering(np.random.default_rng(2), 7)
    points, left, right = knot_vectors(graded(spline, 2, 5))
    np.testing.assert_array_equal(points[[0, 1, 2, 5, 6]], spline.points[[0, 1, 2, 5, 6]])
    np.testing.assert_allclose(np.cross(points - left, right - points), 0, atol=1e-6)


def test_a_vertical_route_is_refused():
    with pytest.raises(RefusedError, match="above one another"):
        graded(poly((0, 0, 0), (0, 0, 100), (0, 0, 300)), 0, 2)
