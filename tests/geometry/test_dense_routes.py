"""A mesh's size follows the route's shape, and not the number of its knots."""

import numpy as np
import pytest

from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.route.route import Route
from wire_rail.geometry.route.spline import Spline
from wire_rail.geometry.spec import REAL_PINBALL, RailSpec
from wire_rail.tests.geometry import shapes, soundness


def stored(points):
    """Rail units, after Blender has kept them in metres and single precision."""
    return (np.array(points) * REAL_PINBALL).astype(np.float32).astype(float) / REAL_PINBALL


def wave(u):
    return np.array([0.1 * np.sin(2 * np.pi * u), u, -0.08 * u]) / REAL_PINBALL


def dense_wave(kind, count):
    points = wave(np.linspace(0, 1, count)).T
    if kind == "BEZIER":
        handles = np.gradient(points, axis=0) / 3
        left, right = stored(points - handles), stored(points + handles)
        return Spline(kind, stored(points), np.zeros(count), False, left, right)
    return Spline(kind, stored(points), np.zeros(count), use_endpoint=True)


def assert_as_small_as(spline, sparse):
    model, plain = (RailModel((each,), RailSpec()) for each in (spline, sparse))
    assert not model.render.problems + model.collider.problems
    assert model.render.mesh.vertex_count < 1.3 * plain.render.mesh.vertex_count
    assert model.collider.mesh.vertex_count < 1.3 * plain.collider.mesh.vertex_count


@pytest.mark.parametrize("count", [500, 1000, 2000, 20_000])
@pytest.mark.parametrize("kind", ["POLY", "BEZIER", "NURBS"])
def test_a_wave_costs_what_its_shape_does(kind, count):
    spline = dense_wave(kind, count)
    assert_as_small_as(spline, shapes.traced(wave, 0, 1, 16))
    route = Route(spline)
    places = route.frames(np.linspace(0, route.length, 500)).origin
    assert places == pytest.approx(wave(places[:, 1] * REAL_PINBALL).T, abs=0.02)


@pytest.mark.parametrize("count", [500, 5000])
def test_a_closed_circle_has_no_seam(count):
    def circle(t):
        return 300 * np.cos(t) + 900, 300 * np.sin(t), 0 * t

    points = stored(circle(np.linspace(0, 2 * np.pi, count, endpoint=False))).T
    sparse = shapes.traced(circle, 0, 2 * np.pi, 16, closed=True)
    assert_as_small_as(shapes.poly(*points, closed=True), sparse)


@pytest.mark.parametrize("count", [100, 1000, 20_000])
def test_a_dense_arc_between_long_straights_leaves_them_straight(count):
    t = np.linspace(0, np.pi / 2, count)
    arc = 150 * np.column_stack([1 - np.cos(t), np.sin(t), 0 * t])
    spline = shapes.poly(*stored([(0, -600, 0), *arc, (750, 150, 0)]))
    assert_as_small_as(spline, shapes.corner(90, radius=150))
    assert np.abs(Route(spline).frames(np.linspace(0, 595)).origin[:, 0]).max() < 0.01


def test_corners_tilts_and_knot_distances_outlive_the_refit():
    along = np.linspace(0, 800, 1601)
    points = np.column_stack([np.maximum(along - 400, 0), np.minimum(along, 400), 0 * along])
    tilts = 0.3 * np.sin(along / 100)
    route = Route(shapes.poly(*stored(points), tilts=tilts))
    assert route.knot_distances == pytest.approx(along, abs=0.02)
    frames = route.frames(along)
    assert soundness.distance_to(points[::800], frames.origin).max() < 0.01
    assert -np.arcsin(frames.right[:, 2]) == pytest.approx(tilts, abs=0.01)
