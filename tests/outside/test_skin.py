"""In Rapier, the outer skin keeps a ball out, and does not slow the one inside."""

import numpy as np
import pytest

from wire_rail.tests.exchange.exporting import exported_colliders
from wire_rail.tests.exchange.shapes import helix, straight
from wire_rail.tests.outside.godot_rides import SEAT, SHOTS
from wire_rail.tests.outside.rapier import Run, roll
from wire_rail.tests.scene.looking import UNIT

pytestmark = pytest.mark.usefixtures("scene")


@pytest.mark.parametrize("two_sided", [True, False])
def test_a_ball_from_outside_bounces_off(tmp_path, two_sided):
    colliders = exported_colliders(tmp_path, straight(), two_sided=two_sided)
    seat = np.array([0, 0, SEAT])
    runs = [Run(colliders, (seat + at) * UNIT, velocity, seconds=0.06) for at, velocity in SHOTS]
    x, _, z = (np.concatenate([path.positions for path in roll(runs)]) / UNIT - seat).T
    nearest_to_seat = np.hypot(x, z).min()
    assert nearest_to_seat > 40 if two_sided else nearest_to_seat < 10


@pytest.mark.parametrize("speed", [0, 3])
def test_the_ball_inside_is_as_fast_as_without(tmp_path, speed):
    slope = np.radians(6)
    rail = helix(400, slope, 2)
    forward, up = np.array([(0, np.cos(slope), -np.sin(slope)), (0, np.sin(slope), np.cos(slope))])
    start = ((400, 0, 0) + SEAT * up + forward) * UNIT
    bare, skinned = roll(
        Run(exported_colliders(tmp_path, rail, two_sided=each), start, speed * forward, seconds=0.8)
        for each in (False, True)
    )
    assert skinned.speeds[-1] == pytest.approx(bare.speeds[-1], rel=0.01)


def rolling(colliders, speed, seconds, across=0.0):
    """Along +Y, on a ramp's floor."""
    spin = (-speed / (25 * UNIT), 0, 0)
    start = np.array((0, 20, 25)) * UNIT
    [path] = roll([Run(colliders, start, (across, speed, 0), spin, seconds=seconds)])
    return path.positions / UNIT


def test_a_ball_does_not_sink_into_a_wall_that_is_lower_than_its_middle(tmp_path):
    ramp = straight(preset="RAMP")
    ramp.wire_rail.right_wall.height, ramp.wire_rail.right_wall.guard_height = 20, 0
    x, y, _ = rolling(exported_colliders(tmp_path, ramp), 1.0, 0.2, across=0.2).T
    assert x.max() == pytest.approx(30 - np.sqrt(25**2 - 5**2), abs=0.3)
    assert y[-1] > 350


def test_a_ball_does_not_hop_between_two_colliders_that_only_touch(tmp_path):
    first, second = straight(preset="RAMP"), straight(name="Second", preset="RAMP")
    second.location.y = 500 * UNIT
    colliders = [*exported_colliders(tmp_path, first), *exported_colliders(tmp_path, second)]
    _, y, z = rolling(colliders, 3.0, 0.15).T
    assert y[-1] > 800
    assert z.max() < 25.1
