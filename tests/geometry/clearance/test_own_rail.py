"""A rail's own wires and supports, in the ball's way on another stretch."""

from dataclasses import replace

import numpy as np
import pytest

from wire_rail.geometry.clearance.rails import Check
from wire_rail.geometry.clearance.ramps import RampCheck
from wire_rail.geometry.fixtures.ground import Ground
from wire_rail.geometry.fixtures.ring import Ring
from wire_rail.geometry.fixtures.spec import Support
from wire_rail.geometry.fixtures.stand import Stand
from wire_rail.geometry.problems import Level
from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.ramp.model import RampModel
from wire_rail.geometry.ramp.spec import RampSpec
from wire_rail.geometry.spec import RailSpec
from wire_rail.tests.geometry.fixtures.dressing import BALL, D, dressed
from wire_rail.tests.geometry.shapes import poly, trefoil
from wire_rail.tests.geometry.soundness import distance_to

STAND = Stand(ground=Ground())


def findings(model):
    return Check(model).against([], np.array([0, 0, 1.0]))


def spiral():
    """Two turns, one 120 above the other."""
    angles = np.linspace(0, 4 * np.pi, 200)
    return poly(*np.c_[200 * np.cos(angles), 200 * np.sin(angles), 300 - 60 * angles / np.pi])


def clearance(model):
    """From the support's surface to the ball's, anywhere but at the support itself."""
    own, gaps = model.spec.fixtures[0].distance, []
    for index, route in enumerate(model.routes):
        along = np.arange(0, route.length, 1.0)
        centres = route.frames(along[(np.abs(along - own) > 100) | (index > 0)]).place(BALL)
        gaps.append(distance_to(model.fixture_lines(0)[0], centres).min())
    return min(gaps) - 25 - D / 2


@pytest.mark.parametrize(("distance", "is_in_the_way"), [(300, True), (1800, False)])
def test_a_leg_through_a_lower_turn(distance, is_in_the_way):
    model = dressed(Support(STAND, distance=distance), route=spiral())
    assert (clearance(model) < 0) == is_in_the_way == bool(findings(model).stops)
    found = [(problem.level, problem.fixture) for problem in findings(model).problems]
    assert found == [(Level.WARNING, 0)] * is_in_the_way


def test_a_leg_that_is_led_round_gets_no_warning():
    aside = Stand(
        start_vector=(1, 0, 0), start_length=60, foot_position=(70, 0, 0), ground=Ground()
    )
    assert not findings(dressed(Support(aside, distance=300), route=spiral())).problems


@pytest.mark.parametrize("shape", [STAND, Ring(scale=3)], ids=["leg", "ring"])
@pytest.mark.parametrize("y", range(170, 300, 13))
def test_the_warning_agrees_with_the_true_gap_to_another_spline(shape, y):
    over, under = poly((0, 0, 200), (0, 500, 200)), poly((-100, y, 80), (100, y, 80))
    model = RailModel((over, under), RailSpec(fixtures=(Support(shape, distance=250),)))
    gap = clearance(model)
    assert -0.5 < gap < 0 or (gap < 0) == any(
        each.fixture == 0 for each in findings(model).problems
    )


def test_a_support_at_the_seam_of_a_closed_route_is_on_its_own_stretch():
    assert not findings(dressed(Support(Ring(), distance=0), route=trefoil())).problems


@pytest.mark.parametrize("drop", [30, 40, 49, 52, 53, 80, 120])
def test_a_spiral_that_drops_too_little_cuts_into_its_ball(drop):
    angles = np.linspace(0, 5 * np.pi, 400)
    route = poly(*np.c_[200 * np.cos(angles), 200 * np.sin(angles), -drop * angles / (2 * np.pi)])
    found = findings(RailModel((route,), RailSpec()))
    # The nearest wires of the turns above and below, from the ball's centre.
    wires = np.array([(15, drop), (30, 30 - drop), (15, -drop), (30, 30 + drop)])
    gap = np.linalg.norm(wires - BALL, axis=1).min() - 25 - D / 2
    levels = {problem.level for problem in found.problems}
    assert levels == ({Level.ERROR} if gap < -5 else {Level.WARNING} if gap < -0.25 else set())
    assert bool(found.stops) == (gap < -0.5)
    assert (found.tightest.size == pytest.approx(gap, abs=0.3)) if gap < 50 else not found.tightest


def test_two_splines_that_meet_end_to_end_are_a_joint():
    halves = poly((0, 0, 0), (0, 300, 0)), poly((0, 300, 0), (0, 600, 0))
    found = findings(RailModel(halves, RailSpec()))
    assert (found.problems, found.stops, found.tightest) == ([], [], None)


def test_a_support_that_cuts_the_ball_in_its_own_section_stops_it_too():
    assert "Ring" in findings(dressed(Support(Ring(scale=0.7), distance=200))).stops[0].cause


def flyover(height):
    """Level along +Y, then round, and level across that at `height`, 600 after its start."""
    points = (
        (0, 0, 0),
        (0, 1200, 0),
        (900, 1200, height / 2),
        (900, 600, height),
        (-600, 600, height),
    )
    return replace(poly(*points), bend_radii=np.full(5, 200.0))


@pytest.mark.parametrize(("guard", "is_cut"), [(0, False), (60, False), (150, True)])
def test_a_rails_own_guards_cut_the_ball_where_it_passes_over_them(guard, is_cut):
    model = RailModel((flyover(120),), RailSpec(guard_height=guard))
    found = findings(model)
    assert len(found.problems) == len(found.stops) == is_cut
    for problem in found.problems:
        assert problem.cause.startswith("The collider on another stretch")
        assert np.mean(problem.stretch) == pytest.approx(model.routes[0].length - 600, abs=3)


@pytest.mark.parametrize(("height", "depths"), [(50, [12]), (61, [1, 1]), (63, [])])
def test_a_ramps_own_walls_cut_the_ball_where_it_passes_over_them(height, depths):
    found = RampCheck(RampModel((flyover(height),), RampSpec())).against([], np.array([0, 0, 1.0]))
    cuts = [float(each.cause.split()[-4]) for each in found.problems]
    assert cuts == pytest.approx(depths, abs=0.25)
