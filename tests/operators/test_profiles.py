"""A strip with the artist's curve as its cross-section."""

import bpy
import numpy as np
import pytest

from wire_rail.scene.create import create_rail
from wire_rail.scene.inputs.splines import write_splines
from wire_rail.scene.state import state_of
from wire_rail.tests.geometry.shapes import corner, poly, straight
from wire_rail.tests.geometry.soundness import area_vectors, open_edges, volume
from wire_rail.tests.geometry.track.measures import STYLES, arc, assert_solid, assert_unfolded
from wire_rail.tests.operators.rails import furthest_apart, surface
from wire_rail.tests.scene.looking import box, load, save, select, tubes, update

pytestmark = pytest.mark.usefixtures("scene")

UNIT = 0.01
ELL = ((0, 0), (4, 0), (4, 1), (1, 1), (1, 2), (0, 2))  # 5 of its box's 8.
SQUARE = ((0, 0), (4, 0), (4, 4), (0, 4))
HOLE = ((1, 1), (3, 1), (3, 3), (1, 3))


def curve(*lines, closed=True):
    """In rail units."""
    data = bpy.data.curves.new("Shape", "CURVE")
    splines = [poly(*((*point, 0)[:3] for point in line), closed=closed) for line in lines]
    write_splines(data, splines, UNIT)
    shape = bpy.data.objects.new("Shape", data)
    bpy.context.collection.objects.link(shape)
    return shape


def swept(profile, route=None, style="SMOOTH", **settings):
    """One strip, 2 wide and 1 high, along 10 of +Y."""
    track = create_rail(bpy.context, "Track", [route or straight(10)], preset="STREET")
    track.wire_rail.style = style
    strips = track.wire_rail.strips
    while len(strips) > 1:
        strips.remove(1)
    for name, value in {"width": 2, "top": 1, "profile": profile, **settings}.items():
        setattr(strips[0], name, value)
    update()
    select(track)
    return track


def mesh_of(track):
    update()
    return state_of(track).render.mesh


@pytest.mark.parametrize(
    ("lines", "share"),
    [([ELL], 5 / 8), ([ELL[::-1]], 5 / 8), ([SQUARE, HOLE], 3 / 4), ([HOLE, SQUARE[::-1]], 3 / 4)],
)
def test_the_profile_fills_the_strip_s_box(lines, share):
    track = swept(curve(*lines))
    for mesh in (mesh_of(track), state_of(track).collider.mesh):
        assert_solid(mesh)
        assert volume(mesh) == pytest.approx(20 * share, rel=1e-4)
    area = sum(face.area for face in tubes(track).data.polygons if abs(face.normal.y) > 0.9)
    assert area / UNIT**2 == pytest.approx(2 * 2 * share, rel=1e-4)
    assert not tubes(track).data.copy().validate()


def test_a_circle_is_round_and_smooth_at_its_own_resolution():
    bpy.ops.curve.primitive_bezier_circle_add()
    circle = bpy.context.object
    track = swept(circle, top=2)
    x, _, z = mesh_of(track).positions.T
    assert np.hypot(x, z - 1) == pytest.approx(1, abs=2e-3)
    assert (len(x), mesh_of(track).topology.sharp_edges.sum() >= 96) == (96, True)
    ends = mesh_of(track).topology.edge_verts // 48
    assert not mesh_of(track).topology.sharp_edges[ends[:, 0] != ends[:, 1]].any()
    circle.data.resolution_u = 2
    assert mesh_of(track).vertex_count == 16


def test_true_size_follows_edits_scale_and_hiding(tmp_path):
    shape = curve(ELL)
    track = swept(shape, fit_profile=False, offset=1, bottom=3)
    assert box(tubes(track), UNIT) == pytest.approx(np.array([(1, 0, 3), (5, 10, 5)]), abs=1e-4)
    shape.hide_viewport = True
    update()
    shape.scale = (-1, 2, 1)
    shape.data.splines[0].points[5].co.y = 3 * UNIT
    update()
    expected = np.array([(-3, 0, 3), (1, 10, 9)])
    assert box(tubes(track), UNIT) == pytest.approx(expected, abs=1e-4)
    assert_solid(mesh_of(track))
    save(tmp_path / "track.blend")
    load(tmp_path / "track.blend")
    assert box(tubes(bpy.data.objects["Track"]), UNIT) == pytest.approx(expected, abs=1e-4)


def test_it_follows_edit_mode():
    shape = curve(ELL)
    track = swept(shape, fit_profile=False)
    select(shape)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(0, UNIT, 0))
    assert mesh_of(track).positions[:, 2].max() == pytest.approx(3)


@pytest.mark.parametrize(
    "line", [[(0, 1), (1, 0), (2, 1)], [(0, 0), (2, 0)], [(2, 0, 1), (0, 0, 0)]]
)
def test_an_open_curve_is_a_sheet_that_faces_up(line):
    mesh = mesh_of(swept(curve(line, closed=False)))
    assert len(open_edges(mesh))
    assert area_vectors(mesh)[:, 2].sum() == pytest.approx(20)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("offset", [-3, 0, 3])
@pytest.mark.parametrize(
    "route",
    [corner(90, leg=20), corner(120, 2, leg=20, slope=0.1), arc(9, 360, closed=True)],
    ids=["corner", "tight", "ring"],
)
def test_it_is_sound_at_tight_bends(style, offset, route):
    mesh = mesh_of(swept(curve(ELL), route, style, offset=offset))
    assert_solid(mesh)
    assert_unfolded(mesh)
    plain = mesh_of(swept(None, route, offset=offset))
    assert volume(mesh) == pytest.approx(volume(plain) * 5 / 8, rel=0.05)


def test_spaced_boxes_take_it():
    mesh = mesh_of(swept(curve(ELL), spaced=True, spacing=2, length=0.5))
    assert_solid(mesh)
    assert volume(mesh) == pytest.approx(5 * 0.5 * 2 * 5 / 8)


def test_mirror_strip_and_reverse_turn_it_round():
    track = swept(curve(ELL), offset=3)
    before = surface(track)
    bpy.ops.wire_rail.reverse()
    update()
    assert furthest_apart(before, surface(track)) < 1e-3
    bpy.ops.wire_rail.strip_mirror()
    points = mesh_of(track).positions.round(4)
    assert {*map(tuple, points)} == {*map(tuple, points * (-1, 1, 1))}


def a_mesh():
    bpy.ops.mesh.primitive_cube_add()
    return bpy.context.object


ZIGZAG = [(n, n % 2) for n in range(1001)]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (a_mesh, "is not a curve"),
        (curve, "has no length"),
        (lambda: curve([(1, 1)]), "has no length"),
        (lambda: curve(ZIGZAG, closed=False), "has 1,001 points"),
        (lambda: curve([(0, 0), (1, 1), (1, 0), (0, 1)]), "crosses itself"),
        (lambda: curve([(0, 0, 0), (1, 0, 0), (0, 1, 1)]), "is not flat"),
        (lambda: curve([(0, 0), (1, 0), (0, 20_000)]), "reaches over 10,000"),
        (lambda: curve([(0, 0), (1, 0), (0, np.nan)]), "not finite"),
    ],
)
def test_a_bad_profile_is_named_and_the_strip_stays(make, words):
    track = swept(make(), fit_profile=False)
    [problem] = track.wire_rail.problems()
    assert problem.message.startswith('Asphalt has a Profile, "')
    assert words in problem.message
    assert volume(mesh_of(track)) == pytest.approx(20)


def test_a_deleted_profile_and_the_track_s_own_curve():
    shape = curve(ELL)
    track = swept(shape)
    select(shape)
    bpy.ops.object.delete()
    assert volume(mesh_of(track)) == pytest.approx(20)
    assert "has been deleted" in track.wire_rail.problems()[0].message
    track.wire_rail.strips[0].profile = track
    assert "own route" in track.wire_rail.problems()[0].message
