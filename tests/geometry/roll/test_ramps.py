"""A ball on a ramp, against the mechanics of a sphere on a plane."""

from math import radians, sin, sqrt

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from wire_rail.geometry.ramp.model import RampModel
from wire_rail.geometry.ramp.spec import RampSpec, Wall, Width
from wire_rail.geometry.roll.trial import trial_of
from wire_rail.tests.geometry.roll.routes import UNIT, G, conditions, hump, slope
from wire_rail.tests.geometry.shapes import corner, poly
from wire_rail.tests.geometry.test_random_ramps import CASES, random_ramp

NO_WALL = Wall(0, 0)


def trial(spline, speed, pitch=0.0, **settings):
    return trial_of(RampModel((spline,), RampSpec(**settings)), conditions(speed, pitch))


def ride(*arguments, **settings):
    return trial(*arguments, **settings).decisive


def climbing_cost(degrees):
    """Of speed squared, over 800 units, for a sphere that has 7/5 of a sliding one's energy."""
    return 2 * G * sin(radians(degrees)) * 800 * UNIT / 1.4


@pytest.mark.parametrize("degrees", [-10, 0, 15])
def test_it_rolls_as_on_a_plane(degrees):
    found = ride(slope(degrees), 2)
    assert found.exit_speed == approx(sqrt(4 - climbing_cost(degrees)), rel=2e-3)
    assert np.linalg.norm(found.levers, axis=1) == approx(25, abs=0.01)


def test_a_slow_ball_stalls_where_its_energy_is_spent():
    found = ride(slope(15), 1)
    assert found.verdict == "Stalls"
    assert found.stop_distance == approx(800 / climbing_cost(15), rel=5e-3)
    assert 1 < found.limits[0] / sqrt(climbing_cost(15)) < 1.05


def test_the_ball_runs_round_the_outer_wall():
    found = ride(corner(90, 200, 300), 2, widths=(Width(100),))
    x, y, _ = found.points[(found.points[:, 1] > 150) & (found.points[:, 0] < 200)].T
    assert np.hypot(x - 200, y) == approx(200 + 25, abs=0.5)


def test_a_wider_bend_knocks_more_speed_off():
    narrow, wide = (ride(corner(90, 150), 2, widths=(Width(w),)).speeds[-1] for w in (55, 150))
    assert wide < 0.95 * narrow


def test_low_walls_hold_only_a_slower_ball():
    high, low = (
        ride(corner(90, 200), 1, left_wall=wall, right_wall=wall).limits[1]
        for wall in (Wall(), Wall(10, 0))
    )
    assert low < high / 2


def test_a_bend_with_no_outer_wall_loses_the_ball():
    found = trial(corner(90, 200), 1.5, left_wall=NO_WALL)
    assert found.decisive.verdict == "Leaves"
    assert found.decisive.stop_distance == approx(600, abs=25)
    assert "raise the walls" in found.problems[0].fix


def test_with_no_walls_it_is_sure_only_where_nothing_pushes_it_aside():
    bare = {"left_wall": NO_WALL, "right_wall": NO_WALL}
    assert ride(slope(0), 1.5, 6.5, **bare).arrives
    assert ride(poly((0, 0, 0), (40, 800, 0)), 1.5, 6.5, **bare).may_leave


def test_a_fast_ball_flies_over_a_crest():
    assert ride(hump(100, 900), 1.2).arrives
    assert ride(hump(100, 900), 4).may_leave


def test_it_stops_where_the_floor_is_narrower_than_it_is():
    found = ride(slope(0), 1, widths=(Width(60), Width(40, 800)))
    assert (found.verdict, found.stop_distance) == ("Stops", approx(400))


@pytest.mark.parametrize(
    "settings",
    [{"widths": (Width(120, 300), Width(60, 300))}, {"plumb_walls": True}],
    ids=["a step in the walls", "plumb walls on a steep bank"],
)
def test_it_may_jam(settings):
    spline = poly((0, 0, 0), (0, 800, -100), tilts=(0, 0.7 * ("plumb_walls" in settings)))
    assert ride(spline, 1, **settings).verdict == "Cannot tell: may jam"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(CASES))
def test_any_ramp_has_a_ride(seed):
    for found in trial_of(random_ramp(seed), conditions(seed % 4, 6.5)).rides:
        assert np.isfinite(np.column_stack([found.points, found.speeds, found.times])).all()
