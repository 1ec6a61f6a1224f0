"""Bend Radius gives true arcs."""

from dataclasses import replace

import numpy as np
import pytest

from wire_rail.geometry.numeric.vectors import norm, unit
from wire_rail.geometry.problems import Level
from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.route.route import Route
from wire_rail.geometry.route.spline import Spline
from wire_rail.geometry.spec import RailSpec
from wire_rail.tests.geometry.shapes import bezier, poly
from wire_rail.tests.geometry.soundness import assert_sound_tubes, crossings, distance_to


def with_radii(spline, radii):
    return replace(spline, bend_radii=np.broadcast_to(radii, len(spline.points)).astype(float))


def with_vector_handles(*points, closed=False):
    points = np.array(points, float)
    left, right = ((2 * points + np.roll(points, n, axis=0)) / 3 for n in (1, -1))
    return Spline("BEZIER", points, np.zeros(len(points)), closed, left, right)


def traced(route, count=1500):
    return route.frames(np.linspace(0, route.length, count)).origin


def true_arc(before, knot, after, radius):
    back, ahead = unit(before - knot), unit(after - knot)
    half = np.arccos(back @ ahead) / 2
    centre = knot + unit(back + ahead) * radius / np.sin(half)
    start, sweep = knot + back * radius / np.tan(half) - centre, np.pi - 2 * half
    angles = np.linspace(0, sweep, 400)[:, None]
    return centre + start * np.cos(angles) - back * radius * np.sin(angles)


@pytest.mark.parametrize("draw", [poly, with_vector_handles])
@pytest.mark.parametrize("slopes", [(0, 0), (-0.3, -0.3), (0.4, -0.2)])
@pytest.mark.parametrize("degrees", [8, 20, 90, -135, 160])
@pytest.mark.parametrize("radius", [120, 600])
def test_a_corner_becomes_the_true_arc(draw, slopes, degrees, radius):
    turn = np.radians(degrees)
    points = 4000 * np.array(
        [(0, -1, -slopes[0]), (0, 0, 0), (np.sin(turn), np.cos(turn), slopes[1])]
    )
    truth = np.vstack([points[0], true_arc(*points, radius), points[2]])
    route = Route(with_radii(draw(*points), radius))
    assert distance_to(truth, traced(route)).max() < 0.02
    assert route.length == pytest.approx(norm(np.diff(truth, axis=0)).sum(), abs=0.02)
    assert not route.cramped_corners


def circle(centre, radius, start, end, count):
    """Knots on a level circle, and their handles."""
    angles, step = np.linspace(start, end, count, retstep=True)
    spokes = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    return centre + radius * spokes, np.cross((0, 0, 1), spokes) * radius * np.tan(step / 4) * 4 / 3


@pytest.mark.parametrize("side", [1, -1])
def test_a_corner_between_a_straight_and_a_curve_touches_both(side):
    """The route comes up +Y, and leaves along +X on a circle, past several knots."""
    centre = np.array([0, side * 400.0, 0])
    points, handles = circle(centre, 400, -side * np.pi / 2, -side * 0.3, 12)
    route = Route(
        with_radii(
            bezier(
                [(0, -500, 0), *points],
                [(0, 100, 0), *handles],
                handles_in=[(0, 100, 0), (0, 100, 0), *handles[1:]],
            ),
            100,
        )
    )
    # The arc's centre is 100 from the line, and 100 from the circle.
    middle = np.array([100, side * (400 - np.sqrt((400 + side * 100) ** 2 - 100**2)), 0])
    points = traced(route)
    off = np.array([points[:, 0], norm(points - middle) - 100, norm(points - centre) - 400])
    assert np.abs(off).min(axis=0).max() < 0.02
    assert np.count_nonzero(np.abs(off[1]) < 0.02) > 150
    assert route.tightest_curvature == pytest.approx(1 / 100, rel=0.01)


def test_two_corners_share_a_short_leg_and_a_note_says_so():
    spline = with_radii(poly((0, 0, 0), (0, 500, 0), (160, 500, 0), (160, 0, 0)), 200)
    model = RailModel((spline,), RailSpec())
    points = traced(model.routes[0])
    bend = points[points[:, 1] > 420]
    assert norm(bend - (80, 420, 0)) == pytest.approx(80, abs=0.01)
    (note,) = model.render.problems
    assert (note.level, note.cause) == (
        Level.NOTE,
        "The legs leave room for a Bend Radius of only 80.0.",
    )


@pytest.mark.parametrize("draw", [poly, with_vector_handles])
def test_a_closed_route_is_rounded_at_its_first_knot_too(draw):
    square = draw((0, 0, 0), (600, 0, 0), (600, 600, 0), (0, 600, 0), closed=True)
    route = Route(with_radii(square, [100, 0, 200, 100]))
    assert route.length == pytest.approx(2400 - (2 - np.pi / 2) * 400, abs=0.02)
    assert route.frames(0).origin[0] == pytest.approx([100 - 100 / 2**0.5] * 2 + [0], abs=0.01)
    assert route.frames(route.knot_distances[1]).origin[0] == pytest.approx((600, 0, 0), abs=0.01)
    assert route.as_drawn[1][-1] == pytest.approx(2400, abs=0.01)


def test_smooth_knots_and_reversals_are_left_alone():
    smooth = bezier([(0, 0, 0), (100, 100, 0), (0, 200, 0)], [(40, 0, 0), (0, 40, 0), (-40, 0, 0)])
    for spline in (smooth, poly((0, 0, 0), (0, 300, 0), (0, 100, 0))):
        assert (traced(Route(with_radii(spline, 500))) == traced(Route(spline))).all()


def test_the_knots_tilt_is_the_bank_in_the_middle_of_its_arc():
    spline = poly((0, 0, 0), (0, 500, 0), (500, 500, 0), tilts=(0, 0.5, 0))
    route = Route(with_radii(spline, 200))
    assert route.frames(route.length / 2).right[0, 2] == pytest.approx(-np.sin(0.5), abs=1e-3)


@pytest.mark.parametrize("seed", range(30))
def test_random_corners_come_out_smooth(seed):
    random = np.random.default_rng(seed)
    count, closed = random.integers(3, 8), seed % 3 == 0
    points = random.uniform(-1, 1, (count, 3)) * (900, 900, 60)
    spline = with_vector_handles(*points, closed=closed)
    if seed % 2:  # Curved legs.
        bent = (
            each + random.normal(0, 30, each.shape)
            for each in (spline.handles_left, spline.handles_right)
        )
        spline = Spline("BEZIER", points, random.normal(0, 0.2, count), closed, *bent)
    route = Route(with_radii(spline, random.uniform(20, 400, count)))
    assert route.tightest_curvature < 1
    chords = np.diff(traced(route, 20_000), axis=0)
    assert norm(chords) == pytest.approx(route.length / 19_999, rel=0.01)


def test_a_rounded_rail_is_sound():
    spline = with_radii(poly((0, 0, 90), (0, 500, 60), (400, 500, 30), (100, 100, 0)), 90)
    model = RailModel((spline,), RailSpec())
    assert_sound_tubes(model.render.mesh, count=4)
    assert not model.render.problems + model.collider.problems
    assert not len(crossings(model.collider.mesh))
