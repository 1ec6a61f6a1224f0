"""Test Roll and Auto Bank as an artist or a script meets them."""

from math import radians, sin, sqrt

import bpy
import pytest
from pytest import approx  # noqa: PT013

from wire_rail.scene.create import create_rail
from wire_rail.scene.roll import current_trial
from wire_rail.tests.geometry.roll.routes import INERTIA, UNIT, G
from wire_rail.tests.geometry.shapes import corner, poly
from wire_rail.viewport.roll import played_centres

pytestmark = pytest.mark.usefixtures("scene")


def exit_speed(degrees_down, metres=500 * UNIT, entry=1.0):
    return approx(sqrt(entry**2 + 2 * G * sin(radians(degrees_down)) * metres / INERTIA), rel=1e-4)


def results(rail):
    bpy.context.view_layer.update()
    return rail.wire_rail.roll


def open_rail(*splines):
    rail = bpy.context.view_layer.objects.active = create_rail(bpy.context, "Rail", splines)
    rail.wire_rail.rails = 2
    return rail


def tilts(rail):
    return [knot.tilt for knot in rail.data.splines[0].bezier_points]


def test_the_operator_fills_the_results(rail):
    assert not results(rail).arrives
    assert bpy.ops.wire_rail.test_roll(entry_speed=0.5) == {"FINISHED"}
    roll = rail.wire_rail.roll
    assert roll.arrives is True
    assert (roll.exit_speed, roll.seconds, roll.stop_distance) == approx((0.5, 1000 * UNIT, 500))
    bpy.ops.wire_rail.test_roll()
    assert roll.entry_speed == 0.5


def test_gravity_is_the_worlds_turned_by_the_pitch(scene, rail):
    bpy.ops.wire_rail.test_roll(entry_speed=1)
    scene.wire_rail.playfield_pitch = radians(6.5)
    assert results(rail).exit_speed == exit_speed(-6.5)
    rail.rotation_euler.x = radians(-10)
    assert results(rail).exit_speed == exit_speed(3.5)
    rail.rotation_euler.z = radians(180)
    assert results(rail).exit_speed == exit_speed(16.5)
    rail.rotation_euler = (0, radians(180), 0)
    assert (results(rail).arrives, results(rail).stop_distance) == (False, 0)


def test_sizes_are_true_lengths(scene, rail):
    rail.rotation_euler.x = radians(-10)
    bpy.ops.wire_rail.test_roll(entry_speed=1)
    rail.wire_rail.unit_size = 0.01
    assert results(rail).exit_speed == exit_speed(10, 5)
    scene.unit_settings.scale_length = 0.1
    assert results(rail).exit_speed == exit_speed(10, 0.5)
    rail.scale.y = 3
    assert results(rail).exit_speed == exit_speed(10, 1.5)
    rail.parent = bpy.data.objects.new("Table", None)
    scene.collection.objects.link(rail.parent)
    rail.parent.scale = (-2, 2, 2)
    assert results(rail).exit_speed == exit_speed(10, 3)
    assert results(rail).stop_distance == approx(1500)


def test_results_follow_every_edit(rail):
    bpy.ops.wire_rail.test_roll(entry_speed=0.5)
    knot = rail.data.splines[0].bezier_points[-1]
    knot.co.z = knot.handle_left.z = knot.handle_right.z = 100 * UNIT
    assert not results(rail).arrives
    rail.wire_rail.roll.entry_speed = 1
    assert results(rail).arrives
    rail.wire_rail.ball_diameter = 10
    assert not results(rail).arrives


def test_a_rail_that_cannot_be_built_has_no_result(rail):
    bpy.ops.wire_rail.test_roll()
    rail.data.splines.clear()
    assert (results(rail).arrives, results(rail).exit_speed) == (False, 0)
    with pytest.raises(RuntimeError, match="no length"):
        bpy.ops.wire_rail.test_roll()


@pytest.mark.parametrize("operator", ["test_roll", "auto_bank"])
def test_a_speed_that_is_no_number_is_refused(rail, operator):
    with pytest.raises(RuntimeError, match="must be numbers"):
        getattr(bpy.ops.wire_rail, operator)(entry_speed=float("nan"))
    assert (rail.wire_rail.roll.entry_speed, tilts(rail)) == (1, [0, 0])


def test_a_copy_and_a_saved_file_have_their_own_results(rail, tmp_path):
    bpy.ops.wire_rail.test_roll(entry_speed=1)
    bpy.ops.object.duplicate()
    copy = bpy.context.active_object
    copy.location.x, copy.rotation_euler.x = 1, radians(-10)
    names, path = (rail.name, copy.name), str(tmp_path / "rails.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path)
    speeds = [results(bpy.data.objects[name]).exit_speed for name in names]
    assert speeds == [exit_speed(0), exit_speed(10)]


def test_the_ball_follows_the_timeline(scene, rail):
    bpy.ops.wire_rail.test_roll(entry_speed=0.5)
    rail.wire_rail.roll.playback_speed = 0.5
    scene.frame_set(scene.frame_start + scene.render.fps // 2)
    [centre] = played_centres(rail, scene, current_trial(rail, scene))
    assert centre[1] * UNIT == approx(0.125)


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
def test_auto_bank_tilts_the_knots_and_moves_none(mode):
    rail = open_rail(corner(90, 300, 200), poly((0, 0, 0)))
    places = [knot.co.copy() for knot in rail.data.splines[0].bezier_points]
    bpy.ops.wire_rail.test_roll(entry_speed=1.3)
    assert not results(rail).arrives
    bpy.ops.object.mode_set(mode=mode)
    bpy.ops.wire_rail.auto_bank()
    bpy.ops.object.mode_set(mode="OBJECT")
    assert results(rail).arrives
    start, *bend, end = tilts(rail)
    assert (start, end) == (0, 0)
    assert all(radians(25) < tilt <= radians(45) for tilt in bend)
    assert all(
        (knot.co - place).length < 1e-7
        for knot, place in zip(rail.data.splines[0].bezier_points, places, strict=True)
    )


def test_auto_bank_leans_into_a_mirrored_bend():
    rail = open_rail(corner(90, 300, 200))
    rail.scale.x = -1
    bpy.ops.wire_rail.auto_bank(entry_speed=1.3, max_bank=0.2)
    assert tilts(rail) == approx([0, 0.2, 0.2, 0])  # The scale mirrors the bank too.


def test_add_guards_sets_the_lowest_height_that_holds_and_then_leaves_it():
    rail = open_rail(corner(90, 300, 200))
    bpy.ops.wire_rail.test_roll(entry_speed=1.5)
    assert not results(rail).arrives
    for _ in range(2):
        bpy.ops.wire_rail.add_guards()
        assert results(rail).arrives
        assert rail.wire_rail.guard_height == 30


def test_add_guards_changes_nothing_where_no_guards_will_do():
    rail = open_rail(poly((0, 0, 0), (0, 900, 0), tilts=(0, 3)))
    with pytest.raises(RuntimeError, match="No guards are sure to hold the ball"):
        bpy.ops.wire_rail.add_guards(entry_speed=0.5)
    assert rail.wire_rail.guard_height == 0
