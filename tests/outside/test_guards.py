"""In Rapier, guards keep a ball on its rail, and a guide turns one away."""

from math import radians

import bpy
import numpy as np
import pytest

from wire_rail.geometry.spec import REAL_PINBALL
from wire_rail.tests.exchange.exporting import exported_colliders
from wire_rail.tests.exchange.samples import sample
from wire_rail.tests.exchange.shapes import dressed
from wire_rail.tests.exchange.tables import ramp
from wire_rail.tests.geometry.shapes import corner
from wire_rail.tests.outside.rapier import Run, roll
from wire_rail.tests.outside.roll_rails import Case, guarded_case
from wire_rail.tests.outside.roll_table import build, compare
from wire_rail.tests.scene.looking import select

pytestmark = pytest.mark.usefixtures("scene")

HOOK = [(0, 0), (0, 300), (0, 600), (60, 720), (200, 760), (400, 760)]


def assert_delivers(rail, speeds, folder, within=0.1):
    for row in compare(rail, speeds, folder):
        assert row.ours.verdict == row.theirs.verdict == "Arrives", row
        assert row.ours.exit_speed == pytest.approx(row.theirs.exit_speed, rel=within), row


@pytest.mark.parametrize("kind", [1, 2, 3, 4], ids=["four", "two", "left", "right"])
def test_an_imported_ramp_delivers_the_ball(kind, tmp_path):
    item = ramp(points=HOOK, TYPE=kind, HTBT=200.0, HTTP=60.0)
    assert_delivers(build(Case("Hook", item, 0, (), pitch=6)), (0.5, 1.5), tmp_path)


@pytest.mark.parametrize(("name", "is_drawn_from_its_exit"), [("Ramp3", False), ("Ramp4", True)])
def test_the_example_tables_habitrails_deliver_the_ball(name, is_drawn_from_its_exit, tmp_path):
    bpy.ops.wire_rail.import_vpx(filepath=str(sample("example-ramps.vpx")))
    rail = bpy.data.objects[name]
    for other in [obj for obj in bpy.data.objects if rail not in (obj, obj.parent)]:
        bpy.data.objects.remove(other)
    select(rail)
    if is_drawn_from_its_exit:
        bpy.ops.wire_rail.reverse()
    rail.location = (0, 0, 0)
    bpy.context.scene.wire_rail.playfield_pitch = radians(6)
    assert_delivers(rail, (0.5, 1.5), tmp_path, within=0.2)  # It rattles through Ramp4's tight S.


@pytest.mark.parametrize(
    ("route", "wires", "speed"),
    [
        (corner(90, 300, 200), 2, 2.0),
        (corner(90, 300, 200), 3, 1.5),
        (corner(170, 150, 300), 2, 1.5),
    ],
    ids=["bend", "wall inside", "U-turn"],
)
def test_add_guards_holds_a_ball_that_left(route, wires, speed, tmp_path):
    rail = build(Case("Open", route, wires, ()))
    [before] = compare(rail, [speed], tmp_path)
    assert before.theirs.verdict in {"Leaves", "Lands"}
    bpy.ops.wire_rail.add_guards()
    [after] = compare(rail, [speed], tmp_path)
    assert after.ours.verdict == "Arrives"
    assert after.theirs.verdict == "Arrives"


def test_guards_below_the_balls_middle_are_not_said_to_hold_it(tmp_path):
    rail = build(Case("Low", corner(90, 300, 200), 2, (), settings={"guard_height": 3}))
    [row] = compare(rail, [3.0], tmp_path)
    assert row.ours.verdict == row.theirs.verdict == "Leaves"


# On each of these, Rapier's ball trips over a low guard, hops over one, or climbs one.
@pytest.mark.parametrize("seed", [55, 26, 146])
def test_a_ball_that_guards_are_said_to_hold_stays_on(seed, tmp_path):
    case = guarded_case(seed)
    rows = compare(build(case), case.speeds, tmp_path)
    assert any(row.theirs.verdict in {"Leaves", "Lands"} for row in rows)
    assert all(row.agrees for row in rows if row.ours.verdict == "Arrives"), rows


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("speed", [0.5, 3.0])
def test_a_ball_bounces_off_a_guide(side, speed, tmp_path):
    rail = dressed("GUIDE")
    start, velocity = np.array([50 * side, 60, 25]) * REAL_PINBALL, (-speed * side, 0, 0)
    colliders = exported_colliders(tmp_path, rail)
    [path] = roll([Run(colliders, start, velocity, gravity=(0, 0, 0), seconds=0.03 / speed)])
    assert (path.positions[:, 0] * side / REAL_PINBALL).min() > 25
    rebound = side * speed * rail.wire_rail.elasticity
    assert path.velocities[-1] == pytest.approx((rebound, 0, 0), abs=0.03 * speed)
