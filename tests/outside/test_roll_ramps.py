"""Test Roll's verdicts on ramps, against balls in Rapier and in Godot."""

import pytest

from wire_rail.tests.outside.godot import needs_godot
from wire_rail.tests.outside.roll_ramps import RampEngine, compared

pytestmark = pytest.mark.usefixtures("scene")


def assert_borne_out(rows):
    for _, ride, balls in rows:
        outcomes = {outcome for outcome, _ in balls}
        if ride.arrives:
            assert outcomes == {"Arrives"}, (ride.speeds[0], balls)
        elif ride.verdict == "Stalls":
            assert "Arrives" not in outcomes, (ride.speeds[0], balls)
    assert any(ride.arrives for _, ride, _ in rows)


# Each of these was once said to arrive and did not: for a low wall, a wide throat or a climb,
LOST_ONCE = (33, 44, 81, 120, 1006, 2003, 2087)
THROATS_IN_BENDS, STEEP_TAPER = (2101, 2191), 2341  # or for these.


@pytest.mark.parametrize("seed", [0, 2, 5, *LOST_ONCE, *THROATS_IN_BENDS, STEEP_TAPER])
def test_in_rapier(seed, tmp_path):
    assert_borne_out(list(compared(seed, tmp_path)))


@needs_godot
def test_in_godot(tmp_path):
    assert_borne_out(list(compared(5, tmp_path, RampEngine.in_godot)))
