from types import SimpleNamespace

import numpy as np
import pytest

from wire_rail.exchange.vpx.shape import ramp_shape
from wire_rail.exchange.vpx.table import ControlPoint, RampKind
from wire_rail.geometry.mesh.tangles import tangles
from wire_rail.geometry.mesh.tubes import as_swept, build_tubes
from wire_rail.geometry.numeric.polylines import Polylines
from wire_rail.geometry.problems import Level, RefusedError
from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.route.route import Route
from wire_rail.geometry.spec import RailSpec, Wire, default_layout, default_offsets
from wire_rail.tests.geometry import shapes, soundness
from wire_rail.tests.geometry.random_rails import random_rail


def render(spline, **settings):
    return RailModel((spline,), RailSpec(**settings)).render.mesh


@pytest.mark.parametrize("name", shapes.AWKWARD)
def test_awkward_routes_build_cleanly(name):
    model = RailModel((shapes.AWKWARD[name],), RailSpec())
    soundness.assert_sound_tubes(model.render.mesh, count=4)
    assert not model.render.problems + model.collider.problems
    assert not len(soundness.crossings(model.collider.mesh))
    slack = 0.5 if name == "far away" else 0.02  # Single precision is coarse out there.
    assert (
        max(soundness.turns(line).max() for line in soundness.centre_lines(model.render.mesh))
        < 5 + slack
    )


@pytest.mark.parametrize("sides", [6, 10, 16])
@pytest.mark.parametrize("bevel", [0, 0.5, 3.25, 50])
def test_volume_is_a_prism_less_two_chamfers(sides, bevel):
    mesh = render(
        shapes.straight(100),
        layouts=(default_layout(1),),
        tube_sides=sides,
        cap_bevel=bevel,
        min_samples=64,
    )
    soundness.assert_sound_tubes(mesh, count=1)
    radius, cut = 3.25, min(bevel, 3.25)
    tip = radius - cut
    frustum = cut * (radius**2 + radius * tip + tip**2) / 3
    expected = sides / 2 * np.sin(2 * np.pi / sides) * (radius**2 * (100 - 2 * cut) + 2 * frustum)
    assert soundness.volume(mesh) == pytest.approx(expected, rel=1e-5)
    assert (mesh.positions[:, 1].min(), mesh.positions[:, 1].max()) == pytest.approx((0, 100))


def test_edges_match_the_faces_and_only_the_caps_are_crisp():
    mesh = render(shapes.helix(150))
    topology = mesh.topology
    following = np.arange(len(topology.corner_verts)) + 1
    following[np.roll(topology.face_starts, -1) - 1] = topology.face_starts
    sides = np.sort([topology.corner_verts, topology.corner_verts[following]], axis=0).T
    assert (np.sort(topology.edge_verts[topology.corner_edges]) == sides).all()
    assert len(np.unique(sides, axis=0)) == len(topology.edge_verts)
    assert topology.sharp_edges.sum() == 4 * 2 * 2 * 10


def test_uvs_follow_true_length():
    mesh = render(
        shapes.helix(150, drop=0, turns=0.5), layouts=(shapes.layout(0, (30, 0)),), cap_bevel=0
    )
    quads = mesh.uvs[: -2 * 10 * 3]
    perimeter = 10 * 6.5 * np.sin(np.pi / 10)
    assert (quads[:, 0].min(), quads[:, 0].max()) == pytest.approx((0, 1), abs=1e-6)
    assert quads[:, 1].max() * perimeter == pytest.approx(np.pi * 180, rel=1e-3)
    a, b, c, _ = (quads.reshape(-1, 4, 2) @ (1, 1j)).T
    assert (((b - a).conj() * (c - a)).imag > 0).all()


@pytest.mark.parametrize("per_turn", [4, 8, 24])
def test_one_turn_stays_in_budget(per_turn):
    model = RailModel((shapes.helix(150, per_turn=per_turn),), RailSpec())
    assert model.render.mesh.topology.triangle_count <= 6600
    assert model.collider.mesh.topology.triangle_count <= 900


def test_a_dense_poly_spline_is_as_cheap_as_the_curve_that_it_stands_for():
    model = RailModel(
        (shapes.poly(*shapes.helix(150, per_turn=200).points.astype(np.float32)),), RailSpec()
    )
    assert model.render.mesh.topology.triangle_count <= 6600
    assert model.collider.mesh.topology.triangle_count <= 900


@pytest.mark.parametrize(("radius", "turns"), [(80, 1), (700, 1), (150, 10)])
def test_rings_lie_on_the_true_wires_and_are_as_few_as_five_degrees_takes(radius, turns):
    lines = soundness.centre_lines(render(shapes.helix(radius, turns), cap_bevel=0))
    for line, x in zip(lines[:2], (-15, 15), strict=True):
        assert np.hypot(line[:, 0], line[:, 1]) == pytest.approx(radius + x, abs=0.01)
        assert soundness.turns(line).max() <= 5
        assert len(line) <= 72 * turns * 1.08


def test_a_gentle_kink_between_long_straights_is_not_cut_across():
    spline = shapes.corner(2, leg=5000)
    (line,) = soundness.centre_lines(render(spline, layouts=(default_layout(1),), min_samples=3))
    assert soundness.distance_to(line, spline.points[1:2]) < 0.1


def test_a_closed_route_has_no_cap_or_seam():
    mesh = render(shapes.trefoil())
    assert not mesh.topology.sharp_edges.any()
    assert (np.diff(mesh.topology.face_starts) == 4).all()
    for tube in soundness.rows(mesh):
        spokes = tube[:, 0] - tube.mean(axis=1)
        assert np.linalg.norm(
            spokes - np.roll(spokes, 1, axis=0), axis=1
        ).max() < 3.25 * np.radians(5.5)


def test_every_spline_is_built_and_one_with_no_length_is_noted():
    splines = (
        shapes.straight(),
        shapes.poly((5, 5, 5), (5, 5, 5)),
        shapes.poly((200, 0, 0), (200, 90, 0)),
    )
    part = RailModel(splines, RailSpec()).render
    soundness.assert_sound_tubes(part.mesh, count=8)
    assert [(problem.level, problem.cause[:8]) for problem in part.problems] == [
        (Level.NOTE, "Spline 2")
    ]


def test_the_same_input_gives_the_same_mesh_whatever_came_before():
    before = render(shapes.trefoil()).positions
    render(shapes.loop())
    assert (render(shapes.trefoil()).positions == before).all()


def test_rounded_corners_are_arcs_of_the_radius():
    line = Polylines.alike(np.array([[(0, -50, 0), (0, 0, 0), (50, 0, 0)]], float)).rounded(
        10, np.radians(15)
    )
    assert np.linalg.norm(line.points[1:-1] - (10, -10, 0), axis=1) == pytest.approx([10] * 7)
    soundness.assert_sound_tubes(build_tubes(line, 6.5, 10, 0.5), count=1)


@pytest.mark.parametrize("bevel", [0, 0.5, 2, 3.25])
@pytest.mark.parametrize("scale", [0.3, 1, 3])
def test_a_bevel_never_folds_on_a_wire_that_bends_at_its_end(bevel, scale):
    plan = [(0, 0), (6, 9), (8, 27), (4, 45)]
    ramp = SimpleNamespace(
        kind=RampKind.ONE_WIRE,
        points=[ControlPoint((scale * x, scale * y, 0), True) for x, y in plan],
        start_height=70,
        end_height=70,
        wire_diameter=6.5,
        distance_across=38,
        distance_up=88,
    )
    spline, layouts = ramp_shape(ramp)
    soundness.assert_sound_tubes(render(spline, layouts=layouts, cap_bevel=bevel), count=1)


@pytest.mark.parametrize("bevel", [0, 0.5, 3.25])
def test_any_centre_line_makes_a_sound_tube_from_end_to_end(bevel):
    random = np.random.default_rng(0)
    for _ in range(40):
        # It always gains along Y, so it never returns to itself, however sharply it turns.
        steps = random.normal(size=(12, 3)) * random.choice([0.01, 0.5, 4, 30], (12, 1))
        steps[:, 1] = np.abs(steps[:, 1]) + np.abs(steps).max(axis=1) / 2
        points = steps.cumsum(axis=0)
        mesh = build_tubes(Polylines.alike(points[None]), 6.5, 10, bevel)
        soundness.assert_sound_tubes(mesh, count=1)
        assert mesh.positions[-2:] == pytest.approx(points[[0, -1]], abs=1e-4)


@pytest.mark.parametrize("closed", [False, True])
def test_a_loop_tighter_than_its_tube_is_left_as_a_stub(closed):
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=not closed)
    points = 2 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    mesh = build_tubes(Polylines.alike(points[None], closed=closed), 6.5, 10, 0.5)
    soundness.assert_sound_tubes(mesh, count=1)


def test_a_route_meets_itself_where_it_crosses_but_not_at_a_corner():
    assert soundness.meets_itself(Route(shapes.helix(150, turns=1.2, drop=60)), 45)
    assert not soundness.meets_itself(Route(shapes.helix(150, turns=1.2, drop=120)), 45)
    for name in ("170 degrees", "radius 10", "square", "zigzag"):
        assert not soundness.meets_itself(Route(shapes.TIGHT[name]), 45)


@pytest.mark.parametrize("route", [shapes.trefoil(), shapes.TIGHT["square"]])
@pytest.mark.parametrize("bevel", [0, 0.5])
def test_a_wire_that_goes_right_round_stops_short_of_its_own_start(route, bevel):
    broken = shapes.layout(0, *(Wire(offset, continuous=False) for offset in default_offsets(4)))
    part = RailModel((route,), shapes.laid(broken, cap_bevel=bevel)).render
    assert not part.problems
    soundness.assert_sound_tubes(part.mesh, count=4)
    whole = render(route, cap_bevel=bevel)
    assert soundness.volume(part.mesh) == pytest.approx(soundness.volume(whole), rel=0.03)


@pytest.mark.parametrize(("rise", "crosses"), [(0, True), (5, True), (8, False)])
def test_a_tube_is_tangled_where_it_passes_itself_within_its_diameter(rise, crosses):
    points = [(0, -50, 0), (0, 50, 0), (50, 50, rise), (50, 0, rise), (-50, 0, rise)]
    lines = as_swept(Polylines.alike(np.array([points], float)), 6.5, 0)
    found = tangles(lines, 6.5)
    assert found.T.tolist() == ([[0, len(lines.points) - 2]] if crosses else [])
    assert bool(len(soundness.crossings(build_tubes(lines, 6.5, 10)))) == crosses


@pytest.mark.parametrize("seed", [553, 3935, 9425])
def test_a_wire_that_runs_through_itself_has_an_error_there(seed):
    model = random_rail(seed)
    mesh, (route,) = model.render.mesh, model.routes
    labels, pairs = soundness.islands(mesh), soundness.crossings(mesh)
    one, other = labels[mesh.topology.triangles[pairs.T, 0]]
    pairs = pairs[one == other]
    # The quick search, on which the other tests rely, misses none of the full one's.
    assert set(map(tuple, soundness.self_crossings(mesh, labels))) == set(map(tuple, pairs))
    errors = [each.stretch for each in model.render.problems if "runs into itself" in each.cause]
    along = np.linspace(0, route.length, 2000)
    points = mesh.positions[mesh.topology.triangles[pairs[:, 0]]].mean(axis=1)
    places = along[np.linalg.norm(points[:, None] - route.frames(along).origin, axis=2).argmin(1)]
    assert len(places)
    assert all(any(start - 5 < at < end + 5 for start, end in errors) for at in places)


def test_too_many_vertices_are_refused_by_name():
    with pytest.raises(RefusedError, match="Tube Sides"):
        render(
            shapes.helix(150, turns=1000, per_turn=4), layouts=(default_layout(6),), tube_sides=16
        )
