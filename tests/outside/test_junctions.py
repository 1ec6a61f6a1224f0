"""Wherever Test Roll says that the ball gets through a junction, it does in Rapier and in Godot."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from wire_rail.scene.rails import all_rails
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.exchange.junctions import Case, junction
from wire_rail.tests.exchange.shapes import straight
from wire_rail.tests.outside.godot import needs_godot
from wire_rail.tests.outside.junction_rides import (
    broken_promises,
    in_godot,
    in_rapier,
    random_junction,
)
from wire_rail.tests.outside.rapier import Run, roll
from wire_rail.tests.scene.looking import UNIT, select

pytestmark = pytest.mark.usefixtures("scene")

SPEEDS = (0.4, 1.2, 3.0)
CASES = (
    Case(2, 0, "LEFT"),
    Case(2, 1500, "RIGHT", merge=True),
    Case(4, 0, "RIGHT"),
    Case(4, 400, "LEFT", merge=True),
    Case(6, 400, "LEFT"),
    Case(6, 0, "RIGHT", merge=True),
)


def assert_as_foretold(results):
    assert not broken_promises(results)
    assert any(each.verdict == "Arrives" for each in results)
    for each in results:
        assert each.verdict == "Arrives" or each.wires < 4
        if each.verdict == "Arrives":
            assert each.exit_speed == pytest.approx(each.foretold_speed, rel=0.25), each


@pytest.mark.parametrize("case", CASES, ids=str)
def test_in_rapier(tmp_path, case):
    junction(case)
    assert_as_foretold(list(in_rapier(case, tmp_path, SPEEDS)))


@pytest.mark.parametrize("case", [Case(2, merge=True), Case(3, 0, "LEFT", merge=True)], ids=str)
def test_kerbs_hold_every_ball_in_a_straight_merge_of_open_wires(tmp_path, case):
    junction(case)
    results = list(in_rapier(case, tmp_path, SPEEDS))
    assert all(each.exit_speed for each in results)
    assert all(each.verdict == "Arrives" for each in results if each.speed < 2)


@pytest.mark.parametrize("seed", [16, 583], ids=["kerbs", "guards"])
def test_no_promise_for_a_fast_ball_that_leaves_a_merge_of_open_wires_in_a_bend(tmp_path, seed):
    results = list(in_rapier(random_junction(seed), tmp_path, (1.6, 2.0, 2.6)))
    assert not broken_promises(results)


@pytest.mark.parametrize("degrees", [90, -30])
def test_a_kicked_ball_comes_through_the_merge_that_connect_adds(tmp_path, degrees):
    trunk = straight(1500, name="Trunk")
    trunk.location.z = 40 * UNIT
    bpy.ops.wire_rail.add_starting_point(kind="UP_KICKER")
    kicker, turn = bpy.context.object, Matrix.Rotation(np.radians(degrees), 4, "Z")
    kicker.rotation_euler = turn.to_euler()
    kicker.location = (Vector((0, 500, 0)) - turn @ Vector((0, 450, 0))) * UNIT
    select(trunk, kicker)
    bpy.ops.wire_rail.connect()
    glb = Glb(export(tmp_path / "kicker.glb", "GLTF", *all_rails()))
    start, goal = (*np.array(kicker.location), 0, 0, UNIT), glb.origin(glb.nodes["Trunk_Exit"])
    kicks = [(0, 0, speed) for speed in (1.5, 2, 3)]
    for path in roll([Run(glb.colliders(), start, kick, seconds=3, goal=goal) for kick in kicks]):
        assert np.linalg.norm(path.positions[path.nearest(goal)] - goal) < 20 * UNIT


@needs_godot
def test_in_godot_where_one_property_swings_the_blade(tmp_path):
    assert_as_foretold(list(in_godot(CASES[1:5], tmp_path, SPEEDS)))
