"""Ramps, against their true sizes."""

import numpy as np
import pytest

from wire_rail.geometry.problems import Level, RefusedError
from wire_rail.geometry.ramp.model import RampModel
from wire_rail.geometry.ramp.spec import RampSpec, Wall, Width
from wire_rail.tests.geometry import shapes
from wire_rail.tests.geometry.soundness import (
    area_vectors,
    corners,
    crossings,
    open_edges,
    tree,
    volume,
)

TAPER = (Width(100), Width(60, from_end=True))


def ramp(spline=None, **settings):
    return RampModel((spline or shapes.straight(),), RampSpec(**settings))


def width_at(mesh, y):
    search = tree(mesh)
    return sum(search.ray_cast((0, y, 10), (x, 0, 0))[3] for x in (-1, 1))


def test_a_straight_ramp_is_a_solid_of_its_sizes():
    mesh = ramp(left_wall=Wall(20), right_wall=Wall(40), thickness=2).render.mesh
    assert not len(open_edges(mesh))
    assert mesh.positions.min(axis=0).tolist() == [-32, 0, -2]
    assert mesh.positions.max(axis=0).tolist() == [32, 500, 40]
    assert volume(mesh) == pytest.approx(500 * 2 * (64 + 20 + 40))
    assert np.linalg.norm(area_vectors(mesh), axis=1).sum() == pytest.approx(
        500 * 2 * (64 + 62) + 2 * 2 * 124
    )


def test_the_collider_has_only_the_faces_round_the_ball():
    mesh = ramp(left_wall=Wall(20, 50), right_wall=Wall(40, -10)).collider.mesh
    assert mesh.topology.triangle_count == 6
    assert {tuple(each) for each in mesh.positions[:, ::2].tolist()} == {
        *((-30, 70), (-30, 0), (30, 0), (30, 30))
    }
    to_ball = ((0, 0, 25) - corners(mesh).mean(axis=0)) * (1, 0, 1)
    assert ((area_vectors(mesh) * to_ball).sum(axis=1) > 0).all()


@pytest.mark.parametrize(("walls", "triangles"), [((0, 0), 2), ((0, 30), 4), ((30, 0), 4)])
def test_a_wall_of_no_height_is_left_out(walls, triangles):
    model = ramp(left_wall=Wall(walls[0], 0), right_wall=Wall(walls[1], 0))
    assert model.collider.mesh.topology.triangle_count == triangles
    assert not len(open_edges(model.render.mesh))
    assert volume(model.render.mesh) == pytest.approx(500 * 3 * (60 + 33 * (triangles / 2 - 1)))


def test_the_width_changes_evenly_between_its_places():
    model = ramp(widths=(Width(60, 50, from_end=True), Width(100, 100), Width(70, 200)))
    for mesh in (model.render.mesh, model.collider.mesh):
        found = [width_at(mesh, y) for y in (1, 100, 150, 200, 325, 499)]
        assert found == pytest.approx([100, 100, 85, 70, 65, 60], abs=1e-3)


def test_a_closed_ramp_comes_back_to_its_first_width():
    circle = shapes.traced(
        lambda t: (300 * np.cos(t), 300 * np.sin(t), 0 * t), 0, 2 * np.pi, 16, closed=True
    )
    model = ramp(circle, widths=(Width(60), Width(100, 300 * np.pi)))
    assert not len(open_edges(model.render.mesh))
    x, y, _ = model.collider.mesh.positions.T
    true = 30 + 20 * np.abs(np.arctan2(y, x)) / np.pi
    assert np.abs(np.hypot(x, y) - 300) == pytest.approx(true, abs=0.05)


def test_a_place_that_the_ball_cannot_pass_is_named():
    [problem] = ramp(widths=(Width(60), Width(40, 200), Width(60, 400))).collider.problems
    assert (problem.level, problem.stretch) == (Level.WARNING, (100, 300))
    assert not ramp(widths=(Width(10),), left_wall=Wall(0, 0)).collider.problems


def test_odd_widths():
    step = ramp(widths=(Width(100, 200), Width(60, 200), Width(60, 900)))
    assert [width_at(step.collider.mesh, y) for y in (199, 202)] == pytest.approx([100, 60])
    assert [each.cause for each in step.render.problems] == ["Width 3 lies off the route."]
    with pytest.raises(RefusedError, match="Widths"):
        ramp(widths=()).render  # noqa: B018


def test_a_ball_sits_true_all_down_a_helix():
    mesh = ramp(shapes.helix(120, drop=150)).collider.mesh
    assert mesh.topology.triangle_count < 1500
    search, climb = tree(mesh), 150 / (2 * np.pi)
    for angle in np.linspace(0.05, 6.2, 300):
        out, ahead = (np.array([np.cos(a), np.sin(a), 0]) for a in (angle, angle + np.pi / 2))
        up = (climb * ahead + (0, 0, 120)) / np.hypot(climb, 120)
        centre = 120 * out + (0, 0, -climb * angle) + 25 * up
        assert search.find_nearest(centre)[3] == pytest.approx(25, abs=0.11)
        assert search.ray_cast(centre, out)[3] == pytest.approx(30, abs=0.25)


def test_plumb_walls_stand_along_z():
    model = ramp(shapes.poly((0, 0, 0), (0, 400, 200)), plumb_walls=True)
    tops = {tuple(each) for each in model.collider.mesh.positions.round(3)[:, 1:].tolist()}
    assert tops == {(0, 0), (0, 62), (400, 200), (400, 262)}
    [problem] = ramp(shapes.loop(), plumb_walls=True).render.problems
    assert problem.fix == "Turn off Plumb Walls."


@pytest.mark.parametrize("plumb", [False, True])
@pytest.mark.parametrize("name", [n for n in shapes.TIGHT if "short legs" not in n])
def test_tight_bends_close_up_with_no_hole(name, plumb):
    model = ramp(shapes.TIGHT[name], widths=TAPER, plumb_walls=plumb)
    assert Level.ERROR not in {each.level for each in model.collider.problems}
    assert not len(crossings(model.collider.mesh))
    assert not len(open_edges(model.render.mesh))
    assert volume(model.render.mesh) > 0
    search, route = tree(model.collider.mesh), model.routes[0]
    # On a slope the legs' inner edges pass up to 14 apart. They meet halfway, and tilt the floor.
    lift = 14 / 4 if "sloping" in name else 0.1
    frames = route.frames(np.linspace(40, route.length - 40, 100))
    for above, up in zip(frames.place((0, 5)), frames.up, strict=True):
        assert search.ray_cast(above, -up)[3] == pytest.approx(5, abs=lift)


@pytest.mark.parametrize(
    ("route", "mitred", "warns"),
    [("right angle", False, False), ("right angle", True, True), ("dip", False, True)],
)
def test_only_a_corner_that_the_ball_hits_gets_a_warning(route, mitred, warns):
    assert bool(ramp(shapes.TIGHT[route], mitre_corners=mitred).collider.problems) == warns


def test_a_hairpin_narrower_than_the_ramp_is_an_error():
    model = ramp(shapes.corner(179, 10))
    assert Level.ERROR in {each.level for each in model.collider.problems}
    assert "breaks off" in model.render.problems[0].cause
    assert not len(open_edges(model.render.mesh))
