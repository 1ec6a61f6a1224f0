"""Rides against closed forms."""

from dataclasses import replace
from itertools import groupby
from math import inf

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.roll.playback import centre_at, flight_of
from wire_rail.geometry.roll.trial import trial_of
from wire_rail.geometry.spec import Wire
from wire_rail.tests.geometry.roll.routes import (
    ALPHA,
    INERTIA,
    SEAT,
    UNIT,
    G,
    conditions,
    full_loop,
    hump,
    ride,
    slope,
    trial,
    wires,
)
from wire_rail.tests.geometry.shapes import (
    AWKWARD,
    FLOOR,
    TIGHT,
    WALLS,
    corner,
    helix,
    laid,
    layout,
    loop,
    poly,
    straight,
    traced,
    wandering,
)

RESISTANCE = 0.0015  # To rolling, with bad luck.
SMOOTH = {"curvature_detail": 10**5}  # Facets too fine to take any speed.
SPARE = 1 / 0.98  # A sure arrival has 2% of its entry speed to spare.


def acceleration(degrees, half_gap=15):
    return -G * np.sin(np.radians(degrees)) / (1 + 0.4 / (1 - (half_gap / 28.25) ** 2))


@pytest.mark.parametrize("degrees", [-0.5, -6, -20, -70, 3])
@pytest.mark.parametrize("half_gap", [0, 10, 15, 24])
@pytest.mark.parametrize("unit_size", [UNIT, 0.01])
def test_straight_slopes_follow_the_closed_form(degrees, half_gap, unit_size):
    spec = laid(layout(0, (-half_gap, 0), (half_gap, 0))) if half_gap else wires(1)
    entry, rate = 3.0 * (degrees > 0), acceleration(degrees, half_gap)
    friction = 1.5 if degrees == -70 else 0.15  # Enough for it to roll.
    result = ride(slope(degrees), spec, entry, unit_size=unit_size, friction=friction)
    final = np.sqrt(entry**2 + 2 * rate * 800 * unit_size)
    assert (result.outcome, result.stop_distance) == ("ARRIVES", approx(800))
    assert result.exit_speed == approx(final, rel=1e-4)
    assert result.seconds == approx((final - entry) / rate, rel=1e-4)


@pytest.mark.parametrize("degrees", [-30, -70, 45, 80])
def test_the_ball_slides_on_a_slope_too_steep_for_its_friction(degrees):
    angle = np.radians(degrees)
    rate = -G * (np.sin(angle) - np.sign(angle) * 0.15 * np.cos(angle) / np.cos(ALPHA))
    final = np.sqrt(3**2 + 2 * rate * 800 * UNIT)
    assert ride(slope(degrees), wires(4), 3).exit_speed == approx(final, rel=1e-3)


@pytest.mark.parametrize("entry", [0.05, 0.6])
@pytest.mark.parametrize(("degrees", "pitch"), [(10, 0), (0, 10), (3.5, 6.5)])
def test_a_slow_ball_stalls_on_a_climb(entry, degrees, pitch):
    result, rate = ride(slope(degrees), wires(4), entry, pitch=pitch), -acceleration(10)
    assert (result.outcome, result.exit_speed) == ("STALLS", 0)
    assert result.stop_distance == approx(entry**2 / (2 * rate) / UNIT)
    assert result.seconds == approx(entry / rate)
    resisted = rate + RESISTANCE * G / INERTIA
    assert result.limits == approx((SPARE * np.sqrt(2 * resisted * 800 * UNIT), inf), rel=6e-3)


@pytest.mark.parametrize("degrees", [0, 5])
def test_a_ball_at_rest_stays_unless_the_rail_falls(degrees):
    result = ride(slope(degrees), wires(4), 0)
    assert (result.outcome, result.stop_distance, result.seconds) == ("STALLS", 0, 0)


def test_a_hump_takes_the_speed_to_reach_its_top():
    assert ride(hump(120, 1000), wires(4, **SMOOTH), 1).limits[0] == approx(
        SPARE * np.sqrt(2 * G * (120 + RESISTANCE * 500) * UNIT / INERTIA), rel=5e-3
    )


def test_a_slow_smooth_helix_keeps_all_its_energy():
    result = ride(helix(700, 2, drop=40), wires(4, **SMOOTH), 0.2)
    assert result.exit_speed == approx(np.sqrt(0.2**2 + 2 * G * 80 * UNIT / INERTIA), rel=5e-3)


def kinks_of(route, spec):
    """The collider's own, in radians."""
    [grid] = RailModel((route,), spec).channels[0].grids
    chords = np.diff(grid.positions[:, grid.edges[0, 0]], axis=0)
    chords /= np.linalg.norm(chords, axis=1)[:, None]
    return np.linalg.norm(np.diff(chords, axis=0), axis=1)


@pytest.mark.parametrize("detail", [2, 8, 32])
def test_each_kink_of_a_level_bend_keeps_only_the_motion_along_the_next_facet(detail):
    route, spec = helix(300, 1, drop=0), wires(2, curvature_detail=detail)
    kept = np.cos(kinks_of(route, spec)).prod()
    assert 1 - ride(route, spec, 0.3).speeds[-1] / 0.3 == approx(1 - kept, rel=0.05)


@pytest.mark.parametrize("elasticity", [0, 0.6])
def test_a_kink_under_the_ball_spares_its_spin_and_its_bounce(elasticity):
    route, spec = loop(150, drift=0), wires(4)
    lost = (kinks_of(route, spec) ** 2).sum() * (1 - elasticity**2) / INERTIA
    result = ride(route, spec, 20, elasticity=elasticity)
    assert 2 * np.log(20 / result.exit_speed) == approx(lost, rel=0.05)


@pytest.mark.parametrize("radius", [150, 600])
def test_an_open_bend_tips_the_ball_over_its_outer_wire(radius):
    """Moments about that wire; with grip, the bend must swing the ball's spin round too."""
    sliding = np.sqrt(G * radius * UNIT * np.tan(ALPHA))
    for friction, limit in ((0, sliding), (1, sliding / np.sqrt(INERTIA))):
        result = ride(helix(radius, 1, drop=0), wires(2, **SMOOTH), 0.1, friction=friction)
        assert result.limits[1] == approx(limit, rel=0.01)


def test_the_ball_leaves_where_the_bend_begins_and_a_wall_on_the_outside_holds_it():
    right_turn = corner(90, 300, 200)
    for outside, outcome in ((None, "LEAVES"), (WALLS[1], "LEAVES"), (WALLS[0], "ARRIVES")):
        result = ride(right_turn, laid(layout(0, *FLOOR, outside)), 2)
        assert result.outcome == outcome
        assert result.arrives or result.stop_distance == approx(200, abs=20)


def test_a_wall_too_far_out_lets_the_ball_through_beneath_it():
    assert ride(corner(90, 300), laid(layout(0, *FLOOR, (-75, 30))), 2).outcome == "LEAVES"


def test_a_kink_too_brief_to_lift_the_ball_does_not_throw_it():
    assert ride(poly((0, 0, 0), (0, 300, 0), (10, 600, -10)), wires(2), 2).arrives


def test_a_ball_thrown_on_to_a_rough_wall_keeps_its_angular_momentum_about_the_new_contacts():
    wall = np.pi / 2 + np.arctan((30 - SEAT) / 30)
    half, lean = (wall - ALPHA) / 2, (wall + ALPHA) / 2
    kept = (1 + 0.4 * np.cos(lean) / np.cos(ALPHA) / np.cos(half)) / (1 + 0.4 / np.cos(half) ** 2)
    bend, spec = helix(200, 0.5, drop=0), wires(4, **SMOOTH)
    assert ride(bend, spec, 3, friction=100).exit_speed == approx(3 * kept, rel=0.05)
    assert ride(bend, spec, 3, friction=0).exit_speed > 2.95


def test_a_ball_that_skids_along_a_wall_slows_by_no_more_than_friction_allows():
    """As a rope round a post; the two contacts share a load a little over the bend's force."""
    speed = ride(helix(200, 0.5, drop=0), wires(4, **SMOOTH), 5, friction=0.05).exit_speed
    assert np.exp(-1.2 * 0.05 * np.pi) < speed / 5 < np.exp(-0.5 * 0.05 * np.pi)


def test_a_loop_needs_speed_at_the_top_unless_it_has_a_roof():
    """With no friction, the classical figures for a sliding body."""
    radius, circle = (150 - SEAT) * UNIT, full_loop(150, drift=0)
    caged, bare = (ride(circle, wires(count, **SMOOTH), 2, friction=0) for count in (6, 4))
    assert caged.limits[0] == approx(SPARE * np.sqrt(4 * G * radius), rel=0.02)
    # A brief sag from the seat is forgiven, so it is a little under.
    assert 0.93 < bare.limits[0] / SPARE / np.sqrt(5 * G * radius) < 1
    assert ride(circle, wires(4, **SMOOTH), 1.01 * caged.limits[0], friction=0).outcome == "LEAVES"


def test_a_rail_tilted_past_its_seat_spills_the_ball():
    for tilt, outcome in ((ALPHA - 0.03, "ARRIVES"), (ALPHA + 0.03, "LEAVES")):
        assert ride(replace(straight(), tilts=np.full(2, tilt)), wires(2), 0.3).outcome == outcome


def test_one_wire_holds_the_ball_only_on_a_straight():
    assert ride(corner(30, 600), wires(1), 0.5).outcome == "LEAVES"


def test_wires_that_spread_lower_the_ball_and_turn_its_speed_into_spin():
    result = ride(straight(), laid(layout(0, *FLOOR), layout(400, (-24, 0), (24, 0))), 1)
    seat = np.sqrt(28.25**2 - 24**2)
    energy = INERTIA + 2 * G * (SEAT - seat) * UNIT
    assert result.exit_speed == approx(np.sqrt(energy / (1 + 0.4 * (28.25 / seat) ** 2)), 0.01)


def stepped(height):
    first = layout(0, *(Wire(offset, continuous=False) for offset in FLOOR))
    return laid(first, layout(250, (-15, height), (15, height)))


def test_a_drop_to_a_lower_seat_gives_no_speed():
    result = ride(straight(), stepped(-20), 1)
    assert (result.exit_speed, result.seconds) == approx((1, 500 * UNIT))
    assert result.points[-1] == approx((0, 500, SEAT - 20))


@pytest.mark.parametrize(
    ("route", "spec", "place", "words"),
    [
        (straight(), stepped(5), 250, "step"),
        (straight(), laid(layout(0, (-40, 0), (40, 0))), 0, "No wires"),
        (straight(), laid(layout(0, *FLOOR, (0, 60)), layout(400, *FLOOR, (0, 40))), 256, "cuts"),
        (TIGHT["right angle"], wires(4), 365, "too tight"),
    ],
)
def test_an_obstacle_stops_the_ball_at_any_speed(route, spec, place, words):
    result = trial(route, spec, 0.3)
    stopped = result.decisive
    assert (stopped.outcome, stopped.limits) == ("STOPS", None)
    assert stopped.stop_distance == approx(place, abs=5)
    assert words in result.problems[0].cause


@pytest.mark.parametrize("start", [200, 207, 213])
def test_only_a_fast_ball_crosses_a_stretch_with_no_wires(start):
    spec = laid(layout(0, *FLOOR), layout(start, None, None), layout(start + 60, *FLOOR))
    slow = ride(straight(), spec, 0.5)
    assert (slow.outcome, slow.stop_distance) == ("LEAVES", approx(start, abs=20))
    fall = G / 2 * (60 * UNIT / slow.limits[0]) ** 2 / UNIT
    assert 1 < fall < 4


def test_the_ride_runs_from_the_first_seat_to_the_last():
    spec = laid(layout(0, None, None), layout(100, *FLOOR), layout(400, None, None))
    result = ride(straight(), spec, 1)
    assert result.arrives
    assert (result.distances[0], result.stop_distance) == approx((100, 400))
    assert result.seconds == approx(300 * UNIT)
    assert str(trial(straight(), spec, 1).problems[0]).startswith("At 400: The ride ends here")


def test_a_closed_route_is_one_lap():
    ring = traced(
        lambda t: (500 * np.cos(t), 500 * np.sin(t), 0 * t), 0, 2 * np.pi, 16, closed=True
    )
    result = ride(ring, wires(2, **SMOOTH), 0.5)
    assert (result.exit_speed, result.seconds) == approx((0.5, 2000 * np.pi * UNIT), rel=5e-3)


def test_a_ball_with_no_speed_to_spare_is_not_sure_to_arrive_or_to_stall():
    needed = np.sqrt(-2 * acceleration(10) * 800 * UNIT)
    rides = [ride(slope(10), wires(4), share * needed) for share in (0.97, 0.99, 1.01, 1.03)]
    unsure = "Cannot tell: may stall"
    assert [each.verdict for each in rides] == ["Stalls", unsure, unsure, "Arrives"]
    assert [each.arrives for each in rides] == [False, False, False, True]
    assert rides[2].exit_speed == 0


def test_a_faster_ball_goes_from_arriving_through_doubt_to_leaving():
    trials = [trial(corner(90, 300, 200), wires(2), speed) for speed in np.arange(0.7, 1.5, 0.02)]
    verdicts = [verdict for verdict, _ in groupby(each.decisive.verdict for each in trials)]
    assert verdicts == ["Arrives", "Cannot tell: may leave", "Leaves"]
    for each in trials:
        said = [problem.cause for problem in each.problems]
        assert any("cannot tell" in cause for cause in said) == bool(each.decisive.doubt)


def test_a_ball_with_no_headroom_may_jam_only_where_the_rail_bends():
    def caged(headroom):
        return laid(layout(0, *FLOOR, *WALLS, (0, SEAT + 28.25 + headroom)))

    bend = corner(90, 300, 200)
    assert ride(straight(), caged(0.2), 1).arrives
    assert ride(bend, caged(3), 1).arrives
    tight = ride(bend, caged(0.2), 1)
    assert (tight.verdict, tight.limits) == ("Cannot tell: may jam", None)
    assert tight.stop_distance == approx(200, abs=40)


def test_the_route_that_fails_decides():
    result = trial_of(RailModel((slope(-5), slope(10), slope(0)), wires(4)), conditions(0.5))
    assert [each.outcome for each in result.rides] == ["ARRIVES", "STALLS", "ARRIVES"]
    assert result.decisive is result.rides[1]
    assert [problem.route for problem in result.problems] == [1]


def test_a_climbing_spiral_needs_less_speed_at_a_higher_curvature_detail():
    route, lossless = helix(700, 2, drop=-30), np.sqrt(2 * G * 60 * UNIT / INERTIA)
    coarse, fine = (ride(route, wires(4, curvature_detail=n), 1).limits[0] for n in (2, 32))
    assert coarse > 1.1 * fine > 1.1 * lossless


@pytest.mark.parametrize("seed", range(40))
def test_the_limits_agree_with_the_verdicts(seed):
    random = np.random.default_rng(seed)
    route, spec = wandering(random, tilt=0.3, closed=seed % 8 == 0), wires(2 + seed % 5)
    entry = random.uniform(0, 2)
    result = ride(route, spec, entry)
    slowest, fastest = result.limits or (inf, 0)
    assert result.arrives == (slowest <= entry <= fastest)
    for limit, inward in ((slowest, 1), (fastest, -1)) if result.limits else ():
        if 0 < limit < inf:
            assert ride(route, spec, limit * (1 + inward * 1e-3)).arrives
            assert not ride(route, spec, limit * (1 - inward * 6e-3)).arrives


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [*AWKWARD, *TIGHT])
def test_every_route_gives_a_whole_ride(name):
    for count, speed in ((1, 1), (2, 0), (4, 1), (6, 1000)):
        result = ride((AWKWARD | TIGHT)[name], wires(count), speed)
        flight = flight_of(result, conditions(speed), 50)
        middle = centre_at(result, flight, result.seconds / 2)
        assert np.isfinite([*result.speeds, *result.times, *flight.points.flat, *middle]).all()
        assert np.diff(result.times).min() >= 0


def test_playback_follows_the_closed_form_between_samples():
    result = ride(slope(-6), wires(2), 0)
    flight = flight_of(result, conditions(0), 50)
    for seconds in (0.03, 0.5, 1.0):
        gone = np.linalg.norm(centre_at(result, flight, seconds) - result.points[0])
        assert gone * UNIT == approx(acceleration(-6) * seconds**2 / 2)
    assert centre_at(result, flight, 99) == approx(result.points[-1])


def test_a_lost_ball_flies_on_along_the_tangent():
    result = ride(corner(90, 300, 200), wires(2), 2)
    flight = flight_of(result, conditions(2), 50)
    seconds = flight.times[-1] - result.seconds
    flown = (flight.points[-1] - result.points[-1]) * UNIT
    assert flown == approx((0, 2 * seconds, -G / 2 * seconds**2), abs=2e-3)
