"""A playable project shoots its ball hard enough for a ramp, which shows no Entry Speed."""

import re

import bpy
import numpy as np
import pytest

from wire_rail.tests.exchange.ramps import shot
from wire_rail.tests.scene.looking import UNIT


def speed_in(folder):
    bpy.ops.wire_rail.export(filepath=str(folder / "shot.glb"), target="GODOT", playable=True)
    text = (folder / "playable.tscn").read_text()
    (velocity,) = re.findall(r"^linear_velocity = Vector3\((.*)\)", text, re.MULTILINE)
    return np.linalg.norm([float(each) for each in velocity.split(",")])


def test_the_ball_has_speed_left_at_the_top(scene, tmp_path):
    shot()
    assert speed_in(tmp_path) ** 2 - 2 * 9.81 * 150 * UNIT == pytest.approx(1.5**2, rel=0.02)


def test_a_script_may_set_the_speed(scene, tmp_path):
    ramp, _ = shot()
    ramp.wire_rail.roll.entry_speed = 1.0
    assert speed_in(tmp_path) == pytest.approx(1.0, rel=1e-3)
