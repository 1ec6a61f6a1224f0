"""Streets that meet, measured by rays against the lines that were drawn."""

import os
from dataclasses import replace

import numpy as np
import pytest

from wire_rail.geometry.mesh.arrays import Mesh, Topology
from wire_rail.geometry.track.lofts import Outline
from wire_rail.geometry.track.model import TrackModel
from wire_rail.geometry.track.presets import PRESET_STRIPS
from wire_rail.geometry.track.spec import Strip, TrackSpec
from wire_rail.geometry.track.streets import network
from wire_rail.tests.geometry.shapes import poly, traced
from wire_rail.tests.geometry.soundness import area_vectors, corners, islands, tree
from wire_rail.tests.geometry.track.maps import (
    distances_to,
    drops,
    lane_faults,
    line,
    long_streets,
    scribble,
    town,
)
from wire_rail.tests.geometry.track.measures import (
    STYLES,
    arc,
    assert_solid,
    coincident_faces,
    grid,
    heights,
    part,
    track,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
every_style = pytest.mark.parametrize("style", STYLES)
SEEDS = range(int(os.environ.get("RANDOM_MAPS", "2")))
STREET = PRESET_STRIPS["STREET"]
MAIN, SIDE, ACROSS = line((-30, 0), (30, 0)), line((0, -30), (0, 0)), line((0, -30), (0, 30))


def star(*degrees):
    """Every other street runs toward the middle."""
    ends = [(40 * np.cos(angle), 40 * np.sin(angle)) for angle in np.radians(degrees)]
    return [line(*[(0, 0), end][:: (-1) ** n]) for n, end in enumerate(ends)]


LAYOUTS = {
    "T": [MAIN, SIDE],
    "T, side street first": [SIDE, MAIN],
    "crossroads": [MAIN, ACROSS],
    "Y": star(90, 210, 330),
    "three ends in a T": star(0, 180, 270),
    "five ends": star(0, 40, 130, 200, 290),
    "a fan": star(10, 45, 100),
    "a V": star(0, 30),
    "a fork at 30°": [MAIN, line((-9, 0), (30, 22.5))],
    "staggered": [MAIN, SIDE, line((3, 0), (3, 30))],
    "a triangle": [MAIN, line((-30, -30), (14, 30)), line((30, -30), (-14, 30))],
    "side by side": [MAIN, line((-30, 8), (30, 8)), ACROSS],
    "drawn twice": [MAIN, SIDE, line((30, 0), (-30, 0))],
    "a hairpin that turns back": [
        line((-40, 0), (15, 0), (7, -1), (3, 30)),
        line((-25, -30), (-25, 30)),
    ],
    "one line that turns back": [line((-14, -55), (4, 0), (1, -22))],
    "and then veers off": [line((-19, 35), (19, -22), (-1, 12), (-1, 40))],
    "a loop": [line((0, -30), (0, 14), (14, 14), (14, 0), (-30, 3))],
    "a P": [line((0, -30), (0, 14), (14, 14), (14, 0), (0, 0))],
    "a ring's seam": [line((0, 0), (40, 0), (40, 40), (0, 40), closed=True), SIDE],
}


def assert_drivable(model, splines=None, **options):
    assert not [problem for problem in model.render.problems if problem.level]
    for mesh in (model.render.mesh, model.collider.mesh):
        assert_solid(mesh)
        assert not lane_faults(mesh, splines or model.splines, **options)
        assert not len(coincident_faces(mesh))


def assert_strips_follow(mesh, splines, places):
    """Each place has the strip that belongs at its distance from the nearest line."""
    apart = distances_to(splines, places)
    is_clear = np.abs(apart[:, None] - (3.5, 3.8, 5)).min(axis=1) > 0.01
    expected = np.select([apart < 3.5, apart < 3.8, apart < 5], [0.5, 0.75, 0.7], np.nan)
    np.testing.assert_allclose(heights(mesh, places[is_clear]), expected[is_clear], atol=0.011)


@every_style
@pytest.mark.parametrize("name", LAYOUTS)
def test_carriageways_open_and_kerbs_turn_the_corner(name, style):
    model = track("STREET", *LAYOUTS[name], style=style)
    assert_drivable(model)
    assert_strips_follow(model.render.mesh, LAYOUTS[name], grid(-20, 20, 0.37))


@pytest.mark.parametrize("grade", [0, 0.08])
@pytest.mark.parametrize("seed", SEEDS)
def test_random_grids(seed, grade):
    assert_drivable(track("STREET", *long_streets(seed, grade), style=STYLES[seed % 2]))


@pytest.mark.parametrize("grade", [0, 0.08])
@pytest.mark.parametrize("seed", SEEDS)
def test_random_maps_of_short_splines(seed, grade):
    assert_drivable(track("STREET", *town(seed, grade=grade), style=STYLES[seed % 2]))


@pytest.mark.parametrize("seed", sorted({*SEEDS, 9, 49}))
def test_scribbles(seed):
    model = track("STREET", *scribble(seed, grade=0.05 * (seed % 2)))
    routes = [road.route for road in model.roads]  # An end beside a street has moved on to it.
    drawn = [poly(*r.frames(np.unique(r.knot_distances)).origin, closed=r.closed) for r in routes]
    assert not [problem for problem in model.render.problems if problem.level]
    assert_solid(model.render.mesh)
    assert not lane_faults(model.render.mesh, drawn)
    # Only tops count: at the very tip of a pointed island, its two walls pass for one plane.
    mesh = model.render.mesh
    areas = area_vectors(mesh)
    tops = mesh.topology.triangles[areas[:, 2] > 0.9 * np.linalg.norm(areas, axis=1)]
    faces = Topology.from_faces(mesh.vertex_count, tops)
    assert not len(coincident_faces(Mesh(mesh.positions, faces)))


@pytest.mark.parametrize("seed", [118, 130])
def test_a_tile_as_sharp_as_a_needle_leaves_no_slit(seed):
    assert not len(coincident_faces(track("STREET", *scribble(seed)).render.mesh))


@pytest.mark.parametrize("seed", SEEDS)
def test_ends_that_miss_their_nodes(seed):
    model = track("STREET", *town(seed, slip=0.15), style=STYLES[seed % 2])
    assert_drivable(model, offsets=(-2.4, 0, 2.4))


@pytest.mark.parametrize("short", [5, 3, 0.3, -0.3, -2])
@pytest.mark.parametrize("degrees", [90, 30])
def test_an_end_beside_a_street_runs_to_its_middle(degrees, short):
    lean = 1 / np.tan(np.radians(degrees))
    meant = [line((-60, 0), (60, 0)), line((-30 * lean, -30), (0, 0))]
    model = track("STREET", meant[0], line((-30 * lean, -30), (-short * lean, -short)))
    assert_drivable(model, meant)
    assert_strips_follow(model.render.mesh, meant, grid(-20, 20, 0.53))


def test_an_end_clear_of_a_street_stays_where_it_is():
    mesh = track("STREET", MAIN, line((0, -30), (0, -5.5))).render.mesh
    found = heights(mesh, [(0, -6), (0, -5.2), (0, -4.5), (0, -3.6)])
    np.testing.assert_allclose(found, [0.5, np.nan, 0.7, 0.75], atol=1e-4)


def drawn_along(model):
    """Curved routes as poly lines, for the measures."""
    stations = (np.linspace(0, route.length, 150) for route in model.routes)
    return [poly(*r.frames(each).origin) for r, each in zip(model.routes, stations, strict=True)]


@every_style
@pytest.mark.parametrize(
    "splines",
    [
        [arc(9, 360, closed=True), *(line((9 * x, 9 * y), (40 * x, 40 * y)) for x, y in np.eye(2))],
        [arc(30, 360, closed=True), line((-50, 0), (50, 20))],
        [arc(5.5, 360, closed=True), line((-5.5, 0), (-40, 0))],
        [
            traced(
                lambda t: (50 * np.sin(t), 25 * np.sin(2 * t), 0 * t), 0, 2 * np.pi, 12, closed=True
            )
        ],
    ],
    ids=["roundabout", "ring road", "tight roundabout", "figure of eight"],
)
def test_curved_streets(splines, style):
    model = track("STREET", *splines, style=style)
    assert_drivable(model, drawn_along(model))


@pytest.mark.parametrize("height", [1.5, 6])
def test_an_overpass_stays_one(height):
    over = poly((0, -30, height), (0, 30, height))
    both = track("STREET", MAIN, over).render.mesh.positions
    alone = [track("STREET", each).render.mesh.positions for each in (MAIN, over)]
    assert (both == np.concatenate(alone)).all()


def test_a_street_that_meets_another_and_then_bridges_it():
    ramp = poly((-40, 0, 0), (-40, 40, 2), (20, 40, 5), (20, -30, 5))
    mesh = track("STREET", line((-70, 0), (50, 0)), ramp).render.mesh
    assert not lane_faults(
        mesh, [line((-70, 0), (50, 0)), poly(*ramp.points[:2] * 0.5 + (-20, 0, 0))]
    )
    places = np.array([(20, 3.65, 0), (20, 3.65, 5), (23.65, 0, 5), (23.65, 0, 0)])
    assert drops(tree(mesh), places) == pytest.approx([0.75, 5.5, 5.75, 0.5], abs=1e-3)


def test_a_sloping_junction_has_no_step_between_rays_a_hair_apart():
    splines = [line(*each.points[:, :2], ground=lambda x, y: 0.12 * x) for each in (MAIN, ACROSS)]
    search = tree(track("STREET", *splines).collider.mesh)
    along = np.arange(-15, 15, 0.01) + 0.0003
    for offset in (-3.3, 0.1, 3.3):
        places = np.column_stack(np.broadcast_arrays(along, offset, 0))
        for order in ([0, 1, 2], [1, 0, 2]):
            assert np.abs(np.diff(drops(search, places[:, order], 4))).max() < 0.004


def test_a_junctions_carriageway_is_one_solid_with_no_wall_inside():
    asphalt = part(track("STREET", *star(0, 40, 130, 200, 290)), "Asphalt")
    assert islands(asphalt).max() + 1 == 1 + 5
    walls = corners(asphalt).mean(axis=0)[np.abs(area_vectors(asphalt)[:, 2]) < 1e-6]
    inner = walls[np.hypot(*walls.T[:2]) < 6]
    assert distances_to(star(0, 40, 130, 200, 290), inner[:, :2]) == pytest.approx(3.5, abs=0.01)


@pytest.mark.parametrize("size", [1.0, 2.5])
def test_a_junctions_texture_has_the_streets_scale(size):
    mesh = track("STREET", *star(0, 40, 130, 200), texture_size=size).render.mesh
    starts = mesh.topology.face_starts[:, None] + np.arange(3)
    points, uvs = mesh.positions[mesh.topology.corner_verts[starts]], mesh.uvs[starts]
    sides, uv_sides = (np.roll(each, -1, axis=1) - each for each in (points, uvs))
    is_paved = np.hypot(*points.T[:2]).max(axis=0) < 12
    lengths, uv_lengths = (np.linalg.norm(each[is_paved], axis=2) for each in (sides, uv_sides))
    assert size * uv_lengths == pytest.approx(lengths, rel=0.12, abs=0.003)
    (u0, v0), (u1, v1), _ = uv_sides[is_paved].transpose(1, 2, 0)
    assert (u0 * v1 - u1 * v0 > -1e-6).all()


def with_strips(splines, *strips):
    return TrackModel(tuple(splines), TrackSpec(strips))


@pytest.mark.parametrize("name", ["T", "five ends", "a fan", "staggered", "a loop"])
@pytest.mark.parametrize(
    "strips",
    [
        STREET[:1],
        (STREET[0], STREET[2], STREET[4]),
        (*STREET, Strip("Wall", 5.6, 0.3, 0, 2), Strip("Wall", -5.6, 0.3, 0, 2)),
        (*STREET, Strip("Base", 0, 12, -1, 0), Strip("Line", 0, 0.2, 0.5, 0.52)),
        (Strip("Asphalt", 0, 10, 0, 0.5), *(replace(each, bottom=0.5) for each in STREET[1:])),
    ],
    ids=["asphalt alone", "one footway", "walls", "base and line", "kerbs on the asphalt"],
)
def test_an_artists_own_streets(strips, name):
    splines = LAYOUTS[name]
    model = with_strips(splines, *strips)
    assert_solid(model.render.mesh)
    assert not lane_faults(model.render.mesh, splines, offsets=(-3.2, 0, 1.75))
    assert not len(coincident_faces(model.render.mesh))


@pytest.mark.parametrize("name", ["T", "three ends in a T"])
def test_a_median_stops_short_of_a_junction(name):
    mesh = with_strips(LAYOUTS[name], *STREET, Strip("Median", 0, 0.8, 0.5, 0.8)).render.mesh
    assert_solid(mesh)
    assert heights(mesh, grid(-3.4, 3.4, 0.2)) == pytest.approx(0.5, abs=1e-4)
    assert heights(mesh, [(-3.6, 0.3), (3.6, -0.3), (0.3, -3.6), (20, 0)]) == pytest.approx(
        0.8, abs=1e-4
    )


def test_tram_rails_run_on_through_a_junction():
    rails = [Strip("Rail", offset, 0.2, 0.5, 0.6) for offset in (-1, 1)]
    mesh = with_strips([MAIN, ACROSS], *STREET, *rails).render.mesh
    along = np.arange(-20, 20, 0.07)
    on_rails = [place for x in along for place in ((x, 1), (-1, x))]
    assert heights(mesh, on_rails) == pytest.approx(0.6, abs=1e-4)
    assert heights(mesh, [(0, 3.65), (4.4, 0)]) == pytest.approx(0.5, abs=1e-4)
    assert not len(coincident_faces(mesh))


def test_lamp_posts_keep_their_rhythm_and_stay_off_the_carriageway():
    posts = Strip("Post", 4.5, 0.2, 0.7, 4, spaced=True, spacing=3, length=0.2)
    places = part(with_strips([MAIN, SIDE], *STREET, posts), "Post").positions.reshape(-1, 8, 3)
    found = sorted(map(tuple, places.mean(axis=1)[:, :2].round(3).tolist()))
    on_main = {(x, -4.5) for x in np.arange(-28.5, 30, 3) if abs(x) > 4.6}
    on_side = {(4.5, y) for y in np.arange(-28.5, -5, 3)}
    assert on_main | on_side <= set(found)
    assert distances_to([MAIN, SIDE], np.array(found)).min() > 4.4
    assert len(found) == len(set(found))


@pytest.mark.parametrize("scale", [0.1, 8])
def test_a_junction_scales_with_its_strips(scale):
    sizes = ("offset", "width", "bottom", "top")
    strips = [replace(s, **{name: scale * getattr(s, name) for name in sizes}) for s in STREET]
    splines = [*star(10, 45, 100), line((-20, 25), (30, 25))]
    mesh = with_strips([poly(*scale * each.points) for each in splines], *strips).render.mesh
    mesh = Mesh(mesh.positions / scale, mesh.topology)
    assert_solid(mesh)
    assert_strips_follow(mesh, splines, grid(-8, 14, 0.23))


def test_a_wide_street_opens_into_a_narrow_one():
    wide = [replace(s, offset=2 * s.offset, width=2 * s.width, splines="FIRST") for s in STREET]
    model = with_strips([MAIN, SIDE], *wide, *(replace(s, splines="OTHERS") for s in STREET))
    assert_drivable(model)
    assert not lane_faults(model.render.mesh, [MAIN], offsets=(-6.8, 6.8))
    assert heights(model.render.mesh, [(3.65, -8), (5, -7.3), (5, -8)]) == pytest.approx(
        [0.75, 0.75, 0.7], abs=1e-4
    )


def outline(*points):
    """From (x, z) points that run counter-clockwise, and can all be seen from the first."""
    count = len(points)
    edges = tuple((n, (n + 1) % count) for n in range(count))
    caps = tuple((0, n, n + 1) for n in range(1, count - 1))
    return Outline(tuple(complex(*each) for each in points), edges, caps, (True,) * count)


@pytest.mark.parametrize("name", ["T", "Y", "a fork at 30°", "a fan"])
def test_a_whole_street_drawn_as_one_profile_keeps_its_shape_round_the_corners(name):
    half = [(5, 0.7), (3.7, 0.75), (3.5, 0.5), (0, 0.62)]
    shape = outline((0, 0), (5, 0), *half, *((-x, z) for x, z in half[-2::-1]), (-5, 0))
    mesh = with_strips(LAYOUTS[name], Strip("Street", 0, 10, 0, 0.75, outline=shape)).render.mesh
    assert_solid(mesh)
    assert not lane_faults(mesh, LAYOUTS[name])
    places = grid(-15, 15, 0.23)
    apart = distances_to(LAYOUTS[name], places)
    expected = np.interp(apart[apart < 4.98], *np.transpose(half[::-1]))
    assert heights(mesh, places[apart < 4.98]) == pytest.approx(expected, abs=0.04)


def test_only_strips_that_collide_are_in_a_junctions_collider():
    strips = [replace(each, collides=each.name != "Kerb Left") for each in STREET]
    collider = with_strips([MAIN, ACROSS], *strips).collider.mesh
    assert_solid(collider)
    assert collider.topology.materials is collider.uvs is None
    np.testing.assert_allclose(
        heights(collider, [(5, 3.65), (5, -3.65)]), [np.nan, 0.75], atol=1e-4
    )


def test_a_drag_paves_only_the_junctions_of_its_own_spline(monkeypatch):
    paved = []

    class Counted(network.Paving):
        def __init__(self, arm, *others):
            paved.append(arm.rows.origin.mean(axis=0)[0])
            super().__init__(arm, *others)

    monkeypatch.setattr(network, "Paving", Counted)
    mains = [line((x, 0), (x + 50, 0)) for x in range(0, 500, 50)]
    sides = [line((x, 0), (x, 40)) for x in range(50, 500, 50)]
    model = track("STREET", *mains, *sides)
    _ = model.render
    paved.clear()
    splines = (*mains, line((50, 0), (60, 40)), *sides[1:])
    dragged = TrackModel(splines, model.spec, model.cache).render.mesh
    assert paved
    assert np.abs(np.array(paved) - 50).max() < 10
    assert (dragged.positions == track("STREET", *splines).render.mesh.positions).all()


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("grade", [0, 0.05])
def test_nor_those_of_its_spline_that_only_move_along_it(monkeypatch, grade, closed):
    def comb(shift):
        knots = [(0, 0), (50, 8 + shift), *((50 * n, 8 * (n % 2)) for n in range(2, 7))]
        knots += [(300, -70), (0, -70)] * closed
        sides = [((50 * n + 25, 4), (50 * n + 25, 44)) for n in range(2, 6)]
        street = line(*knots, ground=lambda x, y: grade * x, closed=closed)
        return (street, *(line(*ends, ground=lambda x, y: grade * x) for ends in sides))

    fresh, paved = track("STREET", *comb(3.3)).render.mesh, []

    class Counted(network.Paving):
        def __init__(self, arm, *others):
            paved.append(arm.rows.origin[:, 0].min())
            super().__init__(arm, *others)

    model = track("STREET", *comb(0))
    monkeypatch.setattr(network, "Paving", Counted)
    assert model.render.mesh.vertex_count
    paved.clear()
    dragged = TrackModel(comb(3.3), model.spec, model.cache).render.mesh
    assert 0 < max(paved) < 100
    np.testing.assert_allclose(dragged.positions, fresh.positions, atol=1e-4)
    np.testing.assert_allclose(dragged.uvs, fresh.uvs, atol=1e-4)
