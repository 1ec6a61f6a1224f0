from dataclasses import replace

import numpy as np
import pytest

from wire_rail.geometry.problems import RefusedError
from wire_rail.geometry.route.route import NoLengthError, Route
from wire_rail.tests.geometry import shapes
from wire_rail.tests.geometry.true_ball import helix_place


def all_along(route, count=2000):
    return route.frames(np.linspace(0, route.length, count))


def test_frames_on_a_helix_match_the_closed_form():
    route = Route(shapes.helix(150, turns=10, drop=166))
    assert route.length == pytest.approx(10 * np.hypot(2 * np.pi * 150, 166), rel=2e-5)
    shares, offset = np.linspace(0, 1, 777), np.array([30.0, 30.0])
    expected = helix_place(150, 166)(shares * 10 * np.hypot(2 * np.pi * 150, 166), offset)
    assert route.frames(shares * route.length).place(offset) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    "name", ["trefoil", "descending quarter", "midpoint on its chord", "doubled knot"]
)
def test_wires_stay_level_side_to_side(name):
    frames = all_along(Route(shapes.AWKWARD[name]))
    assert np.abs(frames.right[:, 2]).max() < 1e-9
    assert frames.up[:, 2].min() > 0


def test_distance_is_true_length_where_handles_have_none():
    route = Route(shapes.bezier([(0, 0, 0), (0, 500, 0)], np.zeros((2, 3))))
    assert route.frames([50, 450]).origin[:, 1] == pytest.approx([50, 450])


def degrees_from_the_centre(frames, radius):
    inward = ((0, 0, radius) - frames.origin) * (0, 1, 1)
    cosines = (frames.up * inward).sum(axis=1) / np.linalg.norm(inward, axis=1)
    return np.degrees(np.arccos(cosines.clip(-1, 1)))


@pytest.mark.parametrize(
    ("radius", "drift"), [(170, 28 * np.pi), (120, 0), (120, 120), (120, -200)]
)
def test_a_loop_faces_its_centre_twists_evenly_and_comes_out_level(radius, drift):
    route = Route(shapes.loop(radius, drift))
    frames = all_along(route, 37)
    assert degrees_from_the_centre(frames, radius).max() < 0.5
    assert frames.up[-1] == pytest.approx((0, 0, 1), abs=1e-6)
    pitch = drift / (2 * np.pi)
    torsion = pitch / (radius**2 + pitch**2)
    twists = np.arcsin((frames.right[1:] * frames.up[:-1]).sum(axis=1)) / (route.length / 36)
    assert np.abs(twists) == pytest.approx(abs(torsion), rel=0.15, abs=1e-6)


@pytest.mark.parametrize("knots", [25, 90, 1000])
def test_a_poly_loop_faces_its_centre_between_level_straights(knots):
    t = np.linspace(0, 2 * np.pi, knots)
    points = np.column_stack([14 * t, 170 * np.sin(t), 170 - 170 * np.cos(t)])
    lead = np.array([28, 340, 0])
    route = Route(shapes.poly(points[0] - lead, *points, points[-1] + lead))
    knots = route.knot_distances[1:-1]
    assert degrees_from_the_centre(route.frames((knots[1:] + knots[:-1]) / 2), 170).max() < 3
    assert route.frames([200, route.length - 200]).up[:, 2] == pytest.approx(1)


@pytest.mark.parametrize("heading", [(0, 1), (1, 0), (-0.6, -0.8)])
@pytest.mark.parametrize("climb", [1, -1])
def test_a_vertical_start_does_not_twist_and_ends_upright(heading, climb):
    ahead = np.array([*heading, 0])
    spline = shapes.bezier(
        [(0, 0, 0), 200 * ahead + (0, 0, 300 * climb)], [(0, 0, 170 * climb), 110 * ahead]
    )
    frames = all_along(Route(spline))
    assert np.abs(frames.right - (heading[1], -heading[0], 0)).max() < 1e-6


def test_a_closed_route_that_turns_over_meets_itself_untwisted():
    half_loop_and_back = shapes.bezier(
        [(0, 0, 0), (0, 500, 0), (0, 500, 300), (0, 0, 300), (-400, -300, 150)],
        [(0, 150, 0), (0, 200, 0), (0, -200, 0), (0, -150, 0), (100, -200, -40)],
        closed=True,
    )
    route = Route(half_loop_and_back)
    ups = route.frames(np.linspace(-100, route.length + 100, 8000)).up
    assert np.linalg.norm(np.diff(ups, axis=0), axis=1).max() < 0.05


def test_knots_keep_their_distances_through_tidying():
    route = Route(shapes.poly((0, 0, 0), (0, 30, 0), (0, 30, 0), (0, 100, 0), (50, 100, 0)))
    assert route.knot_distances == pytest.approx([0, 30, 30, 100, 150], abs=0.01)


@pytest.mark.parametrize("points", [[], [(1, 2, 3)], [(1, 2, 3)] * 3])
def test_no_length(points):
    with pytest.raises(NoLengthError):
        Route(replace(shapes.poly(*points), points=np.array(points, float).reshape(-1, 3)))


@pytest.mark.parametrize(
    ("value", "cause"), [(np.nan, "finite"), (np.inf, "finite"), (1e30, "Unit Size")]
)
def test_wild_coordinates_are_refused(value, cause):
    with pytest.raises(RefusedError, match=cause):
        Route(shapes.poly((0, 0, 0), (0, value, 0)))


def test_endless_twisting_is_refused():
    with pytest.raises(RefusedError, match="tilt"):
        Route(shapes.poly((0, 0, 0), (0, 500, 0), tilts=[0, 1e5]))


@pytest.mark.parametrize("heading", np.linspace(0, 6, 13))
def test_a_route_that_reverses_turns_left_whichever_way_it_points(heading):
    ahead = np.array([np.cos(heading), np.sin(heading), 0])
    start = np.array([13.7, -5.1, 2.0])
    route = Route(shapes.poly(start, start + 300 * ahead, start + 100 * ahead))
    assert route.frames(300 + np.pi / 2000).forward[0] == pytest.approx(
        np.cross((0, 0, 1), ahead), abs=0.01
    )
