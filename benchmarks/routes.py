"""The curves that the benchmarks drag."""

import math
import random

import bpy
from mathutils import Matrix, Vector

SLOPE = -0.03


def winding_curve(bends, unit, *, straight=200.0, radius=150.0):
    """A Bézier curve in the scene: straights between bends of 30° to 90°, gently descending.

    `straight` and `radius` are in rail units, and `unit` is a rail unit's size in the scene.
    """
    knots = _knots(bends, straight, radius)
    curve = bpy.data.curves.new("Route", "CURVE")
    curve.dimensions = "3D"
    points = curve.splines.new("BEZIER").bezier_points
    points.add(len(knots) - 1)
    for point, (left, place, right) in zip(points, knots, strict=True):
        point.handle_left, point.co, point.handle_right = left * unit, place * unit, right * unit
    obj = bpy.data.objects.new("Route", curve)
    bpy.context.collection.objects.link(obj)
    return obj


def _knots(bends, straight, radius):
    """Each knot as (left handle, place, right handle)."""
    rng = random.Random(bends)
    place, heading, knots = Vector(), 0.0, []

    def along(angle):
        return Matrix.Rotation(angle, 3, "Z") @ Vector((0, 1, SLOPE))

    def add_knot(behind, ahead):
        knots.append((place - along(heading) * behind, place, place + along(heading) * ahead))

    add_knot(straight / 3, straight / 3)
    for _ in range(bends):
        size = math.radians(rng.uniform(30, 90))
        turn = -math.copysign(size, heading)  # Back toward +Y, so the route never meets itself.
        handle = 4 / 3 * math.tan(size / 4) * radius
        place = place + along(heading) * straight
        add_knot(straight / 3, handle)
        place = place + along(heading + turn / 2) * 2 * radius * math.sin(size / 2)
        heading += turn
        add_knot(handle, straight / 3)
    place = place + along(heading) * straight
    add_knot(straight / 3, straight / 3)
    return knots
