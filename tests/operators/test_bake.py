"""The baked ball, as Blender plays it, against the mechanics of a rolling sphere."""

from math import sqrt

import bpy
import numpy as np
import pytest

from wire_rail.tests.geometry.shapes import poly
from wire_rail.tests.operators.rails import rail_along
from wire_rail.tests.scene.looking import UNIT, select

ops = bpy.ops.wire_rail
# The ball of radius 25 touches wires of radius 3.25 that are 30 apart, at α from straight down.
COS_ALPHA = sqrt(1 - (15 / 28.25) ** 2)


def bake(**options):
    before = set(bpy.data.objects)
    ops.bake_roll(**options)
    [ball] = set(bpy.data.objects) - before
    return ball


def pose(ball, seconds):
    scene = bpy.context.scene
    whole, part = divmod(scene.frame_start + seconds * scene.render.fps, 1)
    scene.frame_set(int(whole), subframe=part)
    return ball.matrix_world.copy()


def test_it_enters_on_the_first_frame_and_keeps_its_speed_on_the_level(scene, rail):
    scene.frame_start, scene.frame_current = 20, 77
    ball = bake(entry_speed=0.5)
    assert bpy.context.active_object == rail
    assert not rail.wire_rail.roll.enabled
    np.testing.assert_allclose(ball.dimensions, 50 * UNIT, rtol=1e-3)
    for seconds, y in ((-1, 0), (0, 0), (0.3, 0.15), (9, 500 * UNIT)):
        expected = (0, y, 28.25 * COS_ALPHA * UNIT)
        np.testing.assert_allclose(pose(ball, seconds).translation, expected, atol=0.5 * UNIT)


def test_it_gains_speed_down_a_slope_and_playback_slows_it(scene):
    rail = rail_along(poly((0, 0, 100), (0, 1000, 0)))
    rail.wire_rail.roll.playback_speed = 0.25
    ball = bake(entry_speed=0.1)
    gain = 9.81 * np.sin(np.arctan(0.1)) / (1 + 0.4 / COS_ALPHA**2)
    rolled = (pose(ball, 4 * 0.8).translation - pose(ball, 0).translation).length
    assert rolled == pytest.approx(0.1 * 0.8 + gain * 0.8**2 / 2, rel=0.01)


@pytest.mark.parametrize("speed", [0.2, 3.0])
@pytest.mark.parametrize("mirror", [1, -1])
def test_it_does_not_slip_on_the_wires_even_between_frames(scene, rail, speed, mirror):
    rail.rotation_euler.z, rail.scale.x = 1.0, mirror
    ball = bake(entry_speed=speed)
    for seconds in np.linspace(0.01, 0.08, 9):
        before, after = pose(ball, seconds), pose(ball, seconds + 0.0002 / speed)
        contact = before.translation.copy()
        contact.z -= 25 * COS_ALPHA * UNIT
        slip = (after @ before.inverted() @ contact - contact).length
        assert slip < 0.05 * (after.translation - before.translation).length


def test_it_rolls_on_across_a_joint(scene, rail):
    ops.add()
    second = bpy.context.active_object
    second.location.y = 500 * UNIT
    select(rail, second)
    bpy.context.view_layer.objects.active = second
    ops.connect()
    select(rail)
    assert pose(bake(entry_speed=0.5), 0.9).translation.y == pytest.approx(0.45, abs=UNIT)


def test_it_is_no_obstacle_even_after_saving(scene, rail, tmp_path):
    bake(entry_speed=0.2)
    ops.test_roll()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "ball.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "ball.blend"))
    bpy.context.scene.frame_set(15)
    assert bpy.data.objects["Rail"].wire_rail.problems() == []
    assert bpy.data.objects["Rail_Ball"].location.y > 0.1


def test_a_ball_that_leaves_falls_and_spins_on(scene):
    settings = rail_along(poly((0, 0, 0), (0, 400, 0), (400, 400, 0))).wire_rail
    settings.rails, settings.bend_radius = 2, 150
    ball = bake(entry_speed=2.0)
    assert pose(ball, 5).translation.z < -3 * 50 * UNIT
    turns = [
        pose(ball, t).to_quaternion().rotation_difference(pose(ball, t + 0.002).to_quaternion())
        for t in (0.02, 0.15)
    ]
    assert turns[1].angle == pytest.approx(turns[0].angle, rel=0.1)


def test_what_cannot_be_baked_adds_nothing(scene, rail):
    rail.wire_rail.roll.playback_speed, scene.render.fps = 0.01, 60
    with pytest.raises(RuntimeError, match="limit is 100,000"):
        ops.bake_roll(entry_speed=0.01)
    for wire in rail.wire_rail.layouts[0].wires:
        wire.offset[0] *= 9
    with pytest.raises(RuntimeError, match="no seat"):
        ops.bake_roll()
    assert not any("Ball" in each.name for each in bpy.data.objects)
