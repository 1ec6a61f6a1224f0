"""The route against Blender's own evaluation of the same spline."""

import itertools

import bpy
import numpy as np
import pytest

from wire_rail.geometry.route.route import Route
from wire_rail.geometry.route.spline import Spline
from wire_rail.tests.geometry.soundness import distance_to

POINTS = np.array(
    [
        (0, 0, 0),
        (10, 90, 5),
        (80, 150, 0),
        (170, 120, 20),
        (200, 30, 0),
        (150, -60, 9),
        (60, -70, 0),
    ],
    float,
)


def evaluated(scene, curve):
    curve.dimensions, curve.twist_mode = "3D", "Z_UP"
    curve.splines[0].resolution_u = 48
    obj = bpy.data.objects.new("Curve", curve)
    scene.collection.objects.link(obj)
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    return np.array([vertex.co for vertex in mesh.vertices])


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("order", [3, 4, 6])
@pytest.mark.parametrize(
    ("closed", "endpoint", "bezier"), list(itertools.product((False, True), repeat=3))
)
def test_nurbs(scene, closed, endpoint, bezier, order, weighted):
    count = 5 if closed and bezier and order == 6 else 6 if closed and bezier else 7
    points = np.tile(POINTS[:count], (1, 1))
    if count == 5:
        points = np.vstack([points, points[::-1] + np.array([-40, -90, 60])])
    weights = np.resize([1, 2.5, 0.6] if weighted else [1.0], len(points))
    curve = bpy.data.curves.new("Curve", "CURVE")
    spline = curve.splines.new("NURBS")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", np.column_stack([points, weights]).ravel())
    spline.use_cyclic_u, spline.use_endpoint_u, spline.use_bezier_u = closed, endpoint, bezier
    spline.order_u = order
    expected = evaluated(scene, curve)

    route = Route(
        Spline(
            "NURBS",
            points,
            0 * weights,
            closed,
            weights=weights,
            order=order,
            use_endpoint=endpoint,
            use_bezier=bezier,
        )
    )
    line = route.frames(np.linspace(0, route.length, 1500)).origin
    assert distance_to(line, expected).max() < 0.15
    assert route.length == pytest.approx(
        np.linalg.norm(np.diff(expected, axis=0), axis=1).sum(), rel=0.02
    )


@pytest.mark.parametrize("interpolation", ["LINEAR", "EASE", "CARDINAL", "BSPLINE"])
def test_tilt_banks_as_blender_does(scene, interpolation):
    points, tilts = POINTS[:4] * (5, 5, 0), np.array([0, 0.6, -0.4, 0.2])
    handles = np.gradient(points, axis=0) / 3
    curve = bpy.data.curves.new("Curve", "CURVE")
    curve.extrude = 30
    spline = curve.splines.new("BEZIER")
    spline.tilt_interpolation = interpolation
    spline.bezier_points.add(3)
    for name, values in (
        ("co", points),
        ("handle_left", points - handles),
        ("handle_right", points + handles),
        ("tilt", tilts),
    ):
        spline.bezier_points.foreach_set(name, values.ravel())
    ribbon = evaluated(scene, curve)[:-2]  # Blender snaps the last point to its own tilt.

    route = Route(
        Spline("BEZIER", points, tilts, False, points - handles, points + handles, interpolation)
    )
    top = route.frames(np.linspace(0, route.length, 1500)).place((0, 30))
    assert distance_to(top, ribbon[ribbon[:, 2] > 0]).max() < 0.3
