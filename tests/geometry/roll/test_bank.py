"""Auto Bank's tilts against the ideal bank, tan φ = v² / (g r)."""

from dataclasses import replace

import numpy as np
import pytest

from wire_rail.geometry.roll.bank import banked
from wire_rail.geometry.route.route import Route
from wire_rail.geometry.route.spline import Spline
from wire_rail.tests.geometry.roll.routes import UNIT, G, conditions, full_loop, ride, wires
from wire_rail.tests.geometry.shapes import AWKWARD, corner, helix, straight, traced

MOST = np.radians(60)


def bank(spline, speed, most=MOST, count=2):
    return replace(spline, tilts=banked(spline, wires(count), conditions(speed), most))


def ideal(spline):
    """At each knot of a circle of radius 400, for the speed that the ball has left there."""
    result, route = ride(spline, wires(2), 1), Route(spline)
    assert result.arrives
    speeds = np.interp(route.knot_distances[: len(spline.tilts)], result.distances, result.speeds)
    return np.arctan(speeds**2 / (G * 400 * UNIT))


def test_a_left_bend_lowers_its_left_side_and_ends_level():
    spline = bank(helix(400, 0.75, drop=0), 1)
    assert spline.tilts[1:-1] == pytest.approx(-ideal(spline)[1:-1], abs=0.03)
    assert not spline.tilts[[0, -1]].any()
    assert Route(spline).frames(900).right[0, 2] > 0.25


def test_a_closed_route_is_banked_all_round():
    ring = traced(
        lambda t: (400 * np.sin(t), 400 * np.cos(t), 0 * t), 0, 2 * np.pi, 12, closed=True
    )
    spline = bank(ring, 1)
    assert spline.tilts[1:] == pytest.approx(ideal(spline)[1:], abs=0.03)
    assert spline.tilts[-1] < spline.tilts[0] < spline.tilts[1]  # It starts and ends the lap.


def test_the_bank_stops_at_the_maximum():
    assert bank(corner(90, 300), 3, most=0.3).tilts.max() == 0.3


def test_earlier_tilts_have_no_say():
    route = corner(90, 300)
    assert (bank(replace(route, tilts=np.ones(4)), 1).tilts == bank(route, 1).tilts).all()


@pytest.mark.parametrize("route", [straight(), full_loop(150, drift=0)])
def test_a_route_that_never_turns_sideways_stays_level(route):
    assert not bank(route, 2).tilts.any()


@pytest.mark.parametrize("leg", [100, 300, 1500])
@pytest.mark.parametrize(("radius", "speed"), [(150, 0.8), (300, 1.2), (600, 1.6)])
def test_a_bend_that_threw_the_ball_holds_it(radius, speed, leg):
    route = corner(90, radius, leg)
    assert ride(route, wires(2), speed).outcome == "LEAVES"
    after = ride(bank(route, speed), wires(2), speed)
    assert after.outcome == "ARRIVES"
    assert after.arrives or leg < radius / 2  # So short a leg leaves no room to ease into the bank.


def test_smoothed_splines_end_level_too():
    arc = helix(400, 0.5, drop=0)
    nurbs = Spline("NURBS", arc.points, arc.tilts, weights=np.ones(len(arc.tilts)))
    for spline in (nurbs, replace(arc, tilt_interpolation="BSPLINE")):
        route = Route(bank(spline, 1))
        start, middle, end = route.frames([0, route.length / 2, route.length]).right[:, 2]
        assert (start, end) == pytest.approx((0, 0), abs=1e-3)
        assert middle > 0.1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_routes_get_tilts_within_the_maximum(name):
    assert np.abs(bank(AWKWARD[name], 1, count=4).tilts).max() <= MOST
