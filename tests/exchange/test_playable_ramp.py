"""A playable project shoots its ball hard enough for a ramp and the rail after it."""

import re

import bpy
import numpy as np
import pytest

from wire_rail.tests.exchange.ramps import shot
from wire_rail.tests.scene.looking import select


def speed_in(folder):
    bpy.ops.wire_rail.export(filepath=str(folder / "shot.glb"), target="GODOT", playable=True)
    text = (folder / "playable.tscn").read_text()
    (velocity,) = re.findall(r"^linear_velocity = Vector3\((.*)\)", text, re.MULTILINE)
    return np.linalg.norm([float(each) for each in velocity.split(",")])


def test_the_ball_is_fast_enough_to_arrive(scene, tmp_path):
    ramp, _ = shot()
    speed = speed_in(tmp_path)
    select(ramp)
    for entry_speed, arrives in ((1.0, False), (speed, True)):
        bpy.ops.wire_rail.test_roll(entry_speed=entry_speed)
        assert ramp.wire_rail.roll.arrives == arrives


def test_with_test_roll_on_it_has_the_entry_speed(scene, tmp_path):
    ramp, _ = shot()
    ramp.wire_rail.roll.enabled = True
    assert speed_in(tmp_path) == pytest.approx(1.0, rel=1e-3)
