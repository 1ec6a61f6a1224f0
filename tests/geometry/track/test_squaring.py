"""Bends that are too tight to sweep."""

import numpy as np
import pytest

from wire_rail.geometry.problems import Level
from wire_rail.geometry.track.model import TrackModel
from wire_rail.geometry.track.presets import PRESET_STRIPS
from wire_rail.geometry.track.spec import Strip, TrackSpec
from wire_rail.tests.geometry.shapes import corner, poly
from wire_rail.tests.geometry.soundness import distance_to, islands, tree, volume
from wire_rail.tests.geometry.track.measures import (
    STYLES,
    arc,
    assert_solid,
    assert_unfolded,
    coincident_faces,
    heights,
    part,
    track,
)

every_style = pytest.mark.parametrize("style", STYLES)
RADII = [20, 6.2, 5.9, 5.1, 5, 4.4, 3.7, 3.5, 2.5, 1]
BENDS = {
    "alone": arc,
    "between straights": lambda radius: corner(90, radius, leg=9),
    "of 140 degrees": lambda radius: corner(140, radius, leg=20),
    "all the way round": lambda radius: arc(radius, 360, closed=True),
}


def centre_line(model):
    route = model.routes[0]
    return route.frames(np.linspace(0, route.length, 150)).origin * (1, 1, 0)


def assert_clean(model):
    assert_solid(model.render.mesh)
    assert_unfolded(model.render.mesh)
    assert not len(coincident_faces(model.render.mesh))
    assert all(problem.level == Level.NOTE for problem in model.render.problems)


@every_style
@pytest.mark.parametrize("bend", BENDS)
def test_a_street_has_no_fin_and_no_hole_as_its_radius_shrinks(bend, style):
    random = np.random.default_rng(1)
    for radius in RADII:
        model = track("STREET", BENDS[bend](radius), style=style)
        assert_clean(model)
        line, mesh = centre_line(model), model.render.mesh
        assert distance_to(line, mesh.positions * (1, 1, 0)).max() < 5.06

        # Wherever the street truly lies there is a surface, and its middle is asphalt.
        route, across = model.routes[0], random.uniform(-4.9, 4.9, 500)
        frames = route.frames(random.uniform(0.02, route.length - 0.02, len(across)))
        places = frames.place(np.column_stack([across, 0 * across]))
        away = distance_to(line, places)
        found = heights(mesh, places[:, :2])
        # A square corner stands back from the arc that it replaces.
        covered = (away > np.abs(across) - 0.001) & (across < min(radius, 5 - 0.3 * (radius - 5)))
        assert np.isfinite(found[covered]).all(), radius
        assert (found[covered & (away < 2.4)] < 0.51).all(), radius


@every_style
@pytest.mark.parametrize(("degrees", "parts"), [(60, 1), (90, 1), (100, 2), (180, 2), (250, 3)])
def test_a_long_turn_is_taken_in_parts_of_a_right_angle_at_most(degrees, parts, style):
    model = TrackModel((arc(1.2, degrees),), TrackSpec((Strip(width=0.4),), style))
    mesh = model.render.mesh
    assert len(mesh.positions) == 4 * (parts + 2)
    polygon = 2 * parts * np.tan(np.radians(degrees) / parts / 2)
    assert volume(mesh) == pytest.approx(polygon * 1.2 * 0.4 * 0.3, rel=1e-3)


@pytest.mark.parametrize(("least", "is_squared"), [(1.5, False), (2.9, False), (3.1, True)])
def test_minimum_sweep_radius_is_the_strips_own(least, is_squared):
    spec = TrackSpec((Strip(offset=2, width=0.4),), min_sweep_radius=least)
    render = TrackModel((arc(5),), spec).render
    assert (len(render.mesh.positions) == 12) == is_squared == bool(render.problems)


@every_style
@pytest.mark.parametrize("preset", PRESET_STRIPS)
@pytest.mark.parametrize(
    "spline",
    [
        corner(3, leg=12),
        corner(90, leg=12),
        corner(150, leg=25),
        poly((0, 0, 0), (0, 14, 0), (14, 14, 0), (14, 0, 0), closed=True),
        poly((0, 0, 0), (0, 12, 0), (6, 12, 0), (6, 24, 0)),
        poly((0, 0, 0), (0, 8, 0), (0, 16, 3), (0, 24, 3)),
    ],
    ids=["kink", "right angle", "sharp", "square", "zigzag", "ramp"],
)
def test_sharp_corners_are_mitred(spline, preset, style):
    assert_clean(track(preset, spline, style=style))


@every_style
@pytest.mark.parametrize("preset", PRESET_STRIPS)
@pytest.mark.parametrize("radius", [0, 0.4, 1, 1.6])
def test_no_squared_strip_pokes_out_of_the_track(radius, preset, style):
    model = track(preset, corner(90, radius, leg=8), style=style)
    half = max(abs(strip.offset) + strip.width / 2 for strip in model.spec.strips)
    points = model.render.mesh.positions * (1, 1, 0)
    assert distance_to(centre_line(model), points).max() < half + 0.06


def test_each_strip_stays_one_prism_round_sharp_corners():
    square = poly((0, 0, 0), (0, 14, 0), (14, 14, 0), (14, 0, 0), closed=True)
    model = track("STREET", square)
    assert islands(model.render.mesh).max() + 1 == 5
    assert volume(part(model, "Footway Right")) == pytest.approx((6.4**2 - 4**2) * 0.7, rel=1e-4)


@every_style
@pytest.mark.parametrize("radius", [4, 3.2, 2.6, 2.4, 1.5, 0.6, 0])
def test_planks_keep_clear_of_rails_that_are_squared(radius, style):
    model = track("CROSSING", corner(90, radius, leg=6), style=style)
    assert_clean(model)
    planks, rails = part(model, "Plank"), part(model, "Rail")
    for these, those in ((planks, rails), (rails, planks)):
        search = tree(those)
        edges = these.positions[these.topology.edge_verts]
        points = np.concatenate([these.positions, edges.mean(axis=1)])
        assert min(search.find_nearest(point)[3] for point in points.tolist()) > 0.1


@every_style
def test_a_street_that_doubles_back_over_itself_says_so(style):
    render = track("STREET", corner(180, 2, leg=10), style=style).render
    assert_solid(render.mesh)
    (warning,) = (problem for problem in render.problems if problem.level == Level.WARNING)
    assert "no room for" in warning.cause
    assert "Footway Right" in warning.cause
    assert warning.stretch[0] < 10 < warning.stretch[1]
