"""Wherever Test Roll says that the ball gets through a junction, it does in Rapier and in Godot."""

import pytest

from wire_rail.tests.exchange.junctions import Case, junction
from wire_rail.tests.outside.godot import needs_godot
from wire_rail.tests.outside.junction_rides import broken_promises, in_godot, in_rapier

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


@needs_godot
def test_in_godot_where_one_property_swings_the_blade(tmp_path):
    assert_as_foretold(list(in_godot(CASES[1:5], tmp_path, SPEEDS)))
