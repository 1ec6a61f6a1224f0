"""Wherever Test Roll says that the ball gets through a junction, it does in Rapier and in Godot."""

import pytest

from wire_rail.tests.exchange.junctions import Case, junction
from wire_rail.tests.outside.godot import needs_godot
from wire_rail.tests.outside.junction_rides import (
    broken_promises,
    in_godot,
    in_rapier,
    random_junction,
)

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


def test_no_promise_for_a_bouncy_ball_that_leaves_the_kerbs_in_a_bend(tmp_path):
    results = list(in_rapier(random_junction(16), tmp_path, (1.6, 2.0)))
    assert not broken_promises(results)


@needs_godot
def test_in_godot_where_one_property_swings_the_blade(tmp_path):
    assert_as_foretold(list(in_godot(CASES[1:5], tmp_path, SPEEDS)))
