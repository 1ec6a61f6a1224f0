"""Test Roll on a ramp, and on into the rail that it is joined to."""

import bpy
import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from wire_rail.scene.roll import current_trial
from wire_rail.tests.exchange.ramps import shot
from wire_rail.tests.exchange.shapes import straight
from wire_rail.tests.geometry.roll.routes import ALPHA
from wire_rail.tests.scene.looking import UNIT, select, update

pytestmark = pytest.mark.usefixtures("scene")


def joined(first, second):
    second.location.y = 501 * UNIT
    second.location.z = (25 - 28.25 * np.cos(ALPHA)) * UNIT * (second.wire_rail.kind == "WIRE")
    select(first, second)
    update()
    bpy.ops.wire_rail.connect()
    select(first)
    return first


def ride_of(rail, speed):
    select(rail)
    assert bpy.ops.wire_rail.test_roll(entry_speed=speed) == {"FINISHED"}
    return current_trial(rail, bpy.context.scene).decisive


def test_a_shot_goes_up_the_ramp_and_down_the_rail():
    ramp, _ = shot()
    assert [each.leg.rail for each in ride_of(ramp, 2).legs] == ["", "Drop"]
    assert ramp.wire_rail.roll.arrives
    assert not ride_of(ramp, 0.8).arrives
    assert ramp.wire_rail.problems()[0].message.startswith("The ball stalls.")


def test_the_wires_spin_the_ball_up_at_the_cost_of_its_speed():
    """Its angular momentum about the line through the two new contacts is kept."""
    ratio = 1 / np.cos(ALPHA)
    ramp = joined(straight(preset="RAMP"), straight(name="Rail"))
    ramp.wire_rail.widths[0].width = 51
    update()
    kept = (1 + 0.4 * ratio) / (1 + 0.4 * ratio**2)
    assert ride_of(ramp, 1).exit_speed == approx(kept, rel=0.01)


def test_a_rail_leads_on_to_a_ramp():
    rail = joined(straight(name="Rail"), straight(name="Chute", preset="RAMP"))
    ride = ride_of(rail, 1)
    assert ride.arrives
    assert ride.stop_place[0].rail == "Chute"


@pytest.mark.parametrize("change", ["width", "wall"])
def test_a_throat_that_may_not_bring_the_ball_to_the_middle_is_in_doubt(change):
    ramp = joined(straight(preset="RAMP"), straight(name="Rail"))
    assert ride_of(ramp, 1).arrives
    if change == "width":
        ramp.wire_rail.widths[0].width = 160
    else:
        ramp.wire_rail.left_wall.height = ramp.wire_rail.left_wall.guard_height = 0
    update()
    for speed in (0.2, 0.5, 1, 2):
        assert ride_of(ramp, speed).doubt


def test_a_mirrored_ramp_rides_alike():
    ramp, rail = shot()
    before = ride_of(ramp, 2)
    mirror = bpy.data.objects.new("Mirror", None)
    bpy.context.collection.objects.link(mirror)
    ramp.parent = rail.parent = mirror
    mirror.scale.x = -1
    update()
    after = ride_of(ramp, 2)
    assert (after.exit_speed, *after.limits) == approx(
        (before.exit_speed, *before.limits), rel=0.01
    )


def test_a_baked_ball_rolls_on_the_floor_without_slipping(scene):
    select(ramp := straight(preset="RAMP"))
    bpy.ops.wire_rail.bake_roll(entry_speed=0.1)
    ball = bpy.data.objects[f"{ramp.name}_Ball"]
    scene.frame_set(scene.frame_start + 6)
    rolled = 0.1 * 6 / scene.render.fps
    assert tuple(ball.location) == approx((0, rolled, 25 * UNIT), abs=1e-5)
    assert ball.rotation_quaternion.angle == approx(rolled / (25 * UNIT), rel=1e-3)


def test_a_ramp_has_no_auto_bank_and_a_track_no_test_roll():
    select(straight(preset="RAMP"))
    assert not bpy.ops.wire_rail.auto_bank.poll()
    assert not bpy.ops.wire_rail.add_guards.poll()
    select(straight(name="Line", preset="RAILWAY"))
    assert not bpy.ops.wire_rail.test_roll.poll()
