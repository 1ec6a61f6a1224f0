"""Test Roll, Auto Bank and the hairpin warning, against Rapier on the exported collider."""

import re

import bpy
import pytest

from wire_rail.scene.roll import current_trial
from wire_rail.tests.exchange.tables import ramp
from wire_rail.tests.geometry.roll.routes import slope
from wire_rail.tests.geometry.shapes import corner
from wire_rail.tests.outside.rapier import roll
from wire_rail.tests.outside.roll_rails import CASES, Case, random_case
from wire_rail.tests.outside.roll_table import Engine, build, compare, predict

pytestmark = pytest.mark.usefixtures("scene")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_rapier_bears_out_every_sure_verdict_and_its_exit_speed(case, tmp_path):
    rows = compare(build(case), case.speeds, tmp_path)
    sure = [row for row in rows if row.ours.is_sure]
    assert 2 * len(sure) >= len(rows), rows
    for row in sure:
        assert row.agrees, row
        assert row.ours.exit_speed == pytest.approx(row.theirs.exit_speed, rel=case.within), row


def chicane(**settings):
    points = [(0, 0), (0, 250), (0, 500), (80, 570), (80, 640), (80, 770)]
    item = ramp(points=points, TYPE=3, HTBT=150.0, HTTP=70.0)
    return build(Case("Chicane", item, 3, (), settings=settings))


def test_the_guards_of_an_imported_ramp_take_the_ball_through_a_chicane(tmp_path):
    for row in compare(chicane(), (0.3, 0.5, 0.7, 1.0, 3.0), tmp_path):
        assert row.ours.verdict == row.theirs.verdict == "Arrives", row


def test_a_ball_that_may_fly_across_a_chicane_and_land_is_not_said_to_leave(tmp_path):
    rail = chicane(guard_height=0)
    *slow, fast = compare(rail, (0.3, 0.5, 0.7, 1.0, 3.0), tmp_path)
    assert {row.ours.verdict for row in slow} == {"Cannot tell: may leave"}
    assert "Lands" in {row.theirs.verdict for row in slow}
    assert fast.ours.verdict == fast.theirs.verdict == "Leaves"


# Each of these once stalled in Rapier though it was said to arrive: they are pinched, or twisted.
@pytest.mark.parametrize("seed", [25, 26, 43, 53, 59, 67, 75])
def test_a_ball_that_is_said_to_arrive_does(seed, tmp_path):
    case = random_case(seed)
    for row in compare(build(case), case.speeds, tmp_path):
        assert row.theirs.verdict == "Arrives" or row.ours.verdict != "Arrives", row


@pytest.mark.parametrize(("radius", "leg", "speed"), [(300, 200, 1.3), (600, 800, 1.6)])
def test_auto_bank_holds_a_ball_that_an_open_bend_threw_off(radius, leg, speed, tmp_path):
    rail = build(Case("Bend", corner(90, radius, leg), 2, ()))
    [before] = Engine(rail, tmp_path).results([speed])
    bpy.ops.wire_rail.auto_bank(entry_speed=speed)
    [after] = Engine(rail, tmp_path).results([speed])
    assert (before.verdict, after.verdict) == ("Leaves", "Arrives")


def jumps(rail, speeds, folder):
    """Whether each ball is beyond the hairpin's tip when it falls past the wires."""
    hairpin, engine = rail.wire_rail.fixtures[0].hairpin, Engine(rail, folder)
    tip = 100 + hairpin.lead_length + hairpin.loop_diameter / 2
    paths = roll([engine.launch(speed, 0.5) for speed in speeds])
    return [
        (path.positions[path.positions[:, 2] > 0, 1] > tip * engine.unit).any() for path in paths
    ]


def with_hairpin(**settings):
    rail = build(Case("Drop", slope(0, 100), 4, ()))
    bpy.ops.wire_rail.fixture_add(kind="HAIRPIN")
    for name, value in settings.items():
        setattr(rail.wire_rail.fixtures[0].hairpin, name, value)
    return rail


@pytest.mark.parametrize("settings", [{}, {"loop_diameter": 100}, {"lead_length": 80}], ids=str)
def test_the_hairpin_warning_comes_a_little_before_the_jump(settings, tmp_path):
    rail = with_hairpin(**settings)
    predict(rail, 3)
    [warning] = current_trial(rail, bpy.context.scene).problems
    limit = float(re.search(r"up to ([\d.]+)", warning.cause)[1])
    assert jumps(rail, [0.7 * limit, limit, 1.4 * limit], tmp_path) == [False, False, True]


def test_a_backstop_needs_no_warning(tmp_path):
    rail = with_hairpin()
    bpy.ops.wire_rail.fixture_add(kind="HAIRPIN")
    backstop = rail.wire_rail.fixtures[1].hairpin
    backstop.rail_a, backstop.rail_b = 3, 4
    predict(rail, 3)
    assert not current_trial(rail, bpy.context.scene).problems
    assert not any(jumps(rail, [1.5, 3], tmp_path))
