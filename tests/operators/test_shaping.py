"""Extruding, Bend Radius and the knot's settings, as an artist meets them."""

import bpy
import numpy as np
import pytest

from wire_rail.scene.state import state_of
from wire_rail.tests.geometry.shapes import bezier, poly
from wire_rail.tests.operators.rails import rail_along
from wire_rail.tests.scene.looking import UNIT, load, save, update
from wire_rail.tests.scene.test_pins import pick

ZIGZAG = ((0, 0, 0), (0, 600, 0), (600, 600, 0), (600, 1200, 0))


def faults(rail):
    return [each for each in rail.wire_rail.problems() if each.level != "NOTE"]


def route_of(rail):
    update()
    return state_of(rail).model.routes[0]


def radius_at(rail, knot):
    """Of the circle through three points about the knot."""
    route = route_of(rail)
    a, b, c = route.frames(route.knot_distances[knot] + np.array([-8, 0, 8])).origin
    sides = np.linalg.norm([a - b, b - c, c - a], axis=1)
    return sides.prod() / (2 * np.linalg.norm(np.cross(a - b, c - b)))


def extrude(*shifts):
    for shift in shifts:
        bpy.ops.curve.extrude_move(TRANSFORM_OT_translate={"value": np.multiply(shift, UNIT)})


@pytest.mark.parametrize("grade", [False, True])
def test_a_straight_rail_extrudes_into_a_u(rail, grade):
    bpy.ops.object.mode_set(mode="EDIT")
    pick(rail, 0)
    rail.wire_rail.knot_height = 80
    pick(rail, 1)
    for shift in ((150, 150, 0), (150, -150, 0), (0, -400, 0)):
        if grade:
            bpy.ops.wire_rail.grade_heights()
        extrude(shift)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert not faults(rail)
    route = route_of(rail)
    assert route.frames(route.length).forward[0, 1] < -0.95


def test_a_finished_rail_extrudes_round_a_corner(scene):
    bpy.ops.wire_rail.add_starting_point(kind="HABITRAIL")
    rail = bpy.context.active_object
    bpy.ops.object.mode_set(mode="EDIT")
    pick(rail, 0)
    extrude((-200, -200, 0), (-200, 200, 0))
    bpy.ops.object.mode_set(mode="OBJECT")
    assert not faults(rail)


@pytest.mark.parametrize("handles", ["ALIGNED", "AUTO", None])
def test_a_knots_height_is_typed_in_rail_units_above_the_ground(scene, handles):
    points = np.array(ZIGZAG, float)
    spline = bezier(points, np.gradient(points, axis=0) / 3) if handles else poly(*points)
    rail = rail_along(spline, handles=handles)
    rail.location.z, rail.rotation_euler.z, rail.scale.z = 30 * UNIT, 1.0, 2
    bpy.ops.object.mode_set(mode="EDIT")
    pick(rail, 1)
    assert rail.wire_rail.knot_height == pytest.approx(30)
    rail.wire_rail.knot_height = 110
    bpy.ops.object.mode_set(mode="OBJECT")
    moved = state_of(rail).model.splines[0]
    assert moved.points == pytest.approx(points + np.outer((0, 1, 0, 0), (0, 0, 80)), abs=1e-3)
    if handles == "ALIGNED":
        assert moved.handles_left[1] == pytest.approx(spline.handles_left[1] + (0, 0, 80), abs=1e-3)


def test_a_knot_keeps_its_own_radius_through_edits(scene, tmp_path):
    rail = rail_along(poly(*ZIGZAG))
    rail.wire_rail.bend_radius = 100
    bpy.ops.object.mode_set(mode="EDIT")
    pick(rail, 2)
    rail.wire_rail.knot_radius = 220
    assert [radius_at(rail, n) for n in (1, 2)] == pytest.approx([100, 220], rel=0.01)
    pick(rail, 0)
    extrude((-600, 0, 0))
    assert [radius_at(rail, n) for n in (1, 2, 3)] == pytest.approx([100, 100, 220], rel=0.01)
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.wire_rail.reverse()
    rail.scale = (2, 2, 2)
    bpy.ops.object.transform_apply()
    load(save(tmp_path / "rail.blend"))
    rail = bpy.data.objects["Rail"]
    assert [radius_at(rail, n) for n in (1, 2, 3)] == pytest.approx([220, 100, 100], rel=0.01)

    pick(rail, 1)
    rail.wire_rail.knot_radius = 100
    rail.wire_rail.bend_radius = 150
    assert radius_at(rail, 1) == pytest.approx(150, rel=0.01)


def test_a_deleted_knot_gets_its_radius_back_with_undo(scene):
    rail = rail_along(poly(*ZIGZAG))
    bpy.ops.object.mode_set(mode="EDIT")
    pick(rail, 1)
    rail.wire_rail.knot_radius = 220
    update()
    bpy.ops.curve.delete(type="VERT")
    assert route_of(rail).tightest_curvature > 1
    bpy.ops.object.mode_set(mode="OBJECT")
    # Edit Mode's undo puts the knots back, and none of the rail's settings.
    points = rail.data.splines[0].points
    points.add(1)
    points.foreach_set("co", np.c_[np.multiply(ZIGZAG, UNIT), np.ones(4)].ravel())
    rail.data.update_tag()
    assert radius_at(rail, 1) == pytest.approx(220, rel=0.01)


@pytest.mark.parametrize(
    "spline",
    [
        poly(*ZIGZAG),
        poly((0, 0, 0), (0, 700, 0), (300, 100, -40)),
        poly((0, 0, 0), (700, 0, 0), (700, 700, 0), (0, 700, 0), closed=True),
        bezier([(0, 0, 0), (0, 500, 0), (500, 500, 0)], [(0, 150, 0), (6, 6, 0), (150, 0, 0)]),
    ],
    ids=["corners", "acute", "closed", "smooth"],
)
def test_widen_the_bend_does(scene, spline):
    rail = rail_along(spline)
    assert faults(rail)
    for _ in spline.points:
        if tight := [each for each in faults(rail) if "Widen the bend" in each.message]:
            bpy.ops.wire_rail.widen_bend(start=tight[0].start, end=tight[0].end)
    assert not faults(rail)
    assert 30 < 1 / route_of(rail).tightest_curvature < 130


def test_a_bend_with_no_room_is_refused_and_left_as_it_is(scene):
    rail = rail_along(poly((0, 0, 0), (0, 500, 0), (30, 500, 0), (30, 0, 0)))
    tight = next(each for each in faults(rail) if "Widen the bend" in each.message)
    with pytest.raises(RuntimeError, match="legs leave no room"):
        bpy.ops.wire_rail.widen_bend(start=tight.start, end=tight.end)
    assert not rail.wire_rail.knot_radii


def test_a_radius_that_is_no_number_is_named(rail):
    rail.wire_rail.bend_radius = float("nan")
    assert "Bend Radius is not a finite number" in faults(rail)[0].message
