"""A ball in Rapier stays on the exported collider, and rolls as a ball on two wires does."""

import bpy
import numpy as np
import pytest

from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.exchange.shapes import helix, straight
from wire_rail.tests.outside.rapier import GRAVITY, Run, roll
from wire_rail.tests.scene.looking import UNIT

pytestmark = pytest.mark.usefixtures("scene")

SEAT = np.sqrt(28.25**2 - 15**2)
SLOPE = np.radians(6)
ACCELERATION = GRAVITY * np.sin(SLOPE) / (1 + 0.4 / (SEAT / 28.25) ** 2)


def roll_from_entry(folder, seconds):
    glb = Glb(export(folder / "rail.glb", "GLTF"))
    entry, exit_ = (glb.origin(glb.nodes[f"Ramp_{end}"]) for end in ("Entry", "Exit"))
    # Every rail here starts along +Y. A little way in, the ball is clear of the channel's edge.
    start = entry + np.array([0, np.cos(SLOPE), -np.sin(SLOPE)]) * UNIT
    [path] = roll([Run(glb.colliders(), start, seconds=seconds)])
    return path, exit_


def height_above_straight(path):
    return path.positions @ (0, np.sin(SLOPE), np.cos(SLOPE)) / UNIT


def test_straight(tmp_path):
    straight(1000, SLOPE)
    path, _ = roll_from_entry(tmp_path, 1)
    assert height_above_straight(path) == pytest.approx(SEAT, abs=0.3)
    assert path.speeds[-1] == pytest.approx(ACCELERATION, rel=0.01)


def test_helix(tmp_path):
    helix(400, SLOPE, 1)
    path, _ = roll_from_entry(tmp_path, 1)
    x, y, z = path.positions.T / UNIT
    assert np.hypot(x, y) == pytest.approx(400, abs=0.5)
    floor = -400 * np.tan(SLOPE) * np.arctan2(y, x)
    assert z - floor == pytest.approx(SEAT / np.cos(SLOPE), abs=0.5)
    assert path.speeds[-1] == pytest.approx(ACCELERATION, rel=0.05)


def test_transition_from_an_open_run_into_a_cage(tmp_path):
    settings = straight(1000, SLOPE).wire_rail
    settings.rails = 6
    for distance in (300, 700):
        bpy.ops.wire_rail.layout_add(distance=distance)
    for layout in settings.layouts[:2]:
        for wire, x in zip(layout.wires, (-19, 19, -45, 45, -55, 55), strict=True):
            wire.offset[0] = x
    path, exit_ = roll_from_entry(tmp_path, 1.6)
    last = path.nearest(exit_)
    assert np.linalg.norm(path.positions[last] - exit_) < 2 * UNIT
    assert np.abs(path.positions[:last, 0]).max() < 0.5 * UNIT
    assert np.diff(path.speeds[:last]).min() > -0.01  # It meets no step.
