"""When the hairpin warning shows. tests/outside/test_roll.py checks its speed against Rapier."""

import pytest

from wire_rail.geometry.fixtures.hairpin import Hairpin
from wire_rail.geometry.fixtures.spec import Fitting
from wire_rail.tests.geometry.roll.routes import slope, trial, wires

PLAIN = Fitting(Hairpin())


def warnings(speed, *fixtures, degrees=0, count=6):
    problems = trial(slope(degrees), wires(count, fixtures=fixtures), speed).problems
    return [problem for problem in problems if "jump" in problem.cause]


def test_a_plain_hairpin_is_jumped_at_0_8_metres_a_second():
    assert not warnings(0.6, PLAIN)
    [warning] = warnings(0.8, PLAIN)
    assert (warning.fixture, warning.stretch) == (0, pytest.approx((800, 800)))
    assert "Hairpin 1" in warning.cause


def test_a_hairpin_that_is_pulled_back_is_jumped_there():
    [warning] = warnings(1.5, Fitting(Hairpin(offset=100)), count=4)
    assert warning.stretch == pytest.approx((700, 700))


def test_the_speed_at_the_hairpin_counts():
    assert warnings(0, PLAIN, degrees=-10)
    assert not warnings(1.1, PLAIN, degrees=10)


@pytest.mark.parametrize(
    ("fixtures", "jumps"),
    [
        ((Fitting(Hairpin(), enabled=False),), True),
        ((Fitting(Hairpin(), end="START"),), False),
        ((Fitting(Hairpin(1, 1)),), False),
        ((Fitting(Hairpin(lead_length=120)),), False),
        ((PLAIN, Fitting(Hairpin(3, 4))), False),
        ((PLAIN, Fitting(Hairpin(3, 4, lead_length=200))), True),
        ((PLAIN, Fitting(Hairpin(5, 6))), True),
        ((Fitting(Hairpin(5, 6)),), False),
    ],
)
def test_only_an_unguarded_hairpin_under_the_exit_is_jumped(fixtures, jumps):
    assert len(warnings(1.5, *fixtures)) == jumps
