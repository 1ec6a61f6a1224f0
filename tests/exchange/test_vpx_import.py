import bpy
import numpy as np
import pytest

from wire_rail.geometry.problems import Level
from wire_rail.scene.state import state_of
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.samples import sample
from wire_rail.tests.exchange.shapes import world_triangles
from wire_rail.tests.exchange.tables import ramp, write_table
from wire_rail.tests.exchange.vpx_obj import read_as_vpx

pytestmark = pytest.mark.usefixtures("scene")

SAMPLE_WIRES = {"Wire1": 1, "Wire2": 2, "Wire3L": 3, "Wire3R": 3, "Wire4": 4}
SAMPLE_TABLE_HEIGHT = 10


def import_ramps(folder, *items, physics_materials=(), **options):
    path = write_table(folder / "table.vpx", *items, physics_materials=physics_materials)
    bpy.ops.wire_rail.import_vpx(filepath=str(path), **options)
    return bpy.data.objects.get("Ramp")


def centre_lines(rail):
    """(wires, samples, 3) in the table's axes and units."""
    model = state_of(rail).model
    distances = np.linspace(0, model.routes[0].length, 6000)
    local = model.routes[0].frames(distances).place(model.bundles[0].offsets(distances))
    return (local + np.array(rail.location) / rail.wire_rail.unit_length) * (1, -1, 1)


def distances_to(line, points):
    return np.array([np.linalg.norm(line - point, axis=1).min() for point in points])


def table_route(points, corners, start_height, end_height):
    """The Barry–Goldman pyramid, a form of the spline that shares nothing with the importer's."""
    points, pieces = np.array(points, float), []
    for i in range(len(points) - 1):
        four = points[[max(i - (i not in corners), 0), i, i + 1, i + 1]]
        four[3] = points[min(i + 1 + (i + 1 not in corners), len(points) - 1)]
        gaps = np.linalg.norm(np.diff(four, axis=0), axis=1) ** 0.5
        knots = np.cumsum([0, *np.where(gaps < 1e-4, gaps[1], gaps)])
        t, level = np.linspace(knots[1], knots[2], 200)[:, None], list(four)
        for span in (1, 2):
            shares = [(t - knots[j]) / (knots[j + span] - knots[j]) for j in range(len(level) - 1)]
            level = [level[j] + (level[j + 1] - level[j]) * s for j, s in enumerate(shares)]
        pieces.append(level[0] + (level[1] - level[0]) * (t - knots[1]) / (knots[2] - knots[1]))
    route = np.vstack(pieces)
    plan = np.cumsum([0, *np.linalg.norm(np.diff(route[:, :2], axis=0), axis=1)])
    route[:, 2] += start_height + (end_height - start_height) * plan / plan[-1]
    return route


@pytest.mark.parametrize("corners", [(), (2,)])
def test_wires_lie_where_the_table_draws_them_on_a_steep_uneven_ramp(tmp_path, corners):
    points = [(100, 1500, 0), (130, 1150, 50), (260, 850, 0), (650, 650, -30), (800, 400, 0)]
    rail = import_ramps(tmp_path, ramp(points=points, corners=corners, HTBT=20.0, HTTP=260.0))
    route = table_route(points, corners, 20, 260)
    heading = np.gradient(route[:, :2], axis=0)
    right = heading[:, ::-1] * (-1, 1) / np.linalg.norm(heading, axis=1, keepdims=True)
    away_from_knots = np.isin(np.arange(len(route)) % 200, range(30, 171, 10))
    places = [(-19, 3), (19, 3), (-19, 44), (19, 44)]
    for line, (across, up) in zip(centre_lines(rail), places, strict=True):
        wire = route + np.column_stack([right * across, np.full(len(route), up)])
        assert distances_to(line, wire[away_from_knots]).max() < (0.25 if up == 3 else 0.75)


def test_a_doubled_point_is_a_corner_and_a_ramp_with_no_length_is_skipped(tmp_path):
    points = [(0, 900), (0, 500), (0, 500), (400, 500)]
    dot = ramp("Dot", [(5, 5), (5, 5)])
    rail = import_ramps(tmp_path, ramp(points=points, TYPE=5, HTTP=0.0), dot, ramp("Slab", TYPE=0))
    assert state_of(rail).model.routes[0].length == pytest.approx(800, abs=0.5)
    assert {obj.name for obj in bpy.data.objects if obj.type == "CURVE"} == {"Ramp"}


def test_the_default_four_wire_ramp_has_a_collider_and_a_warning(tmp_path):
    rail = import_ramps(tmp_path, ramp(points=[(100, 900), (100, 400)], HTTP=0.0))
    assert len(rail.wire_rail.collider_object.data.polygons)
    assert {problem.level for problem in state_of(rail).problems} == {Level.WARNING}


def test_settings_come_along(tmp_path):
    own = ramp(RADI=5.0, ELAS=0.5, RFCT=0.25, RSCT=3.0, MATR="Brass", TYPE=3)
    shared = [ramp(name, MAPH="Steel", OVPH=0) for name in "AB"]
    steel = ("Steel", (0.125, 0.25, 0.75, 2))
    settings = import_ramps(tmp_path, own, *shared, physics_materials=[steel]).wire_rail
    assert (settings.rails, settings.third_rail, settings.wire_diameter) == (3, "LEFT", 5)
    assert (settings.elasticity, settings.friction, settings.scatter) == (0.5, 0.25, 3)
    assert settings.material.name == "Brass"
    a, b = (bpy.data.objects[name].wire_rail for name in "AB")
    assert not a.overwrite_physics
    assert a.physics_material == b.physics_material
    assert a.physics_material.wire_rail.friction == 0.75


@pytest.mark.parametrize(
    ("kind", "shape", "height"),
    [
        (1, "CHANNEL", 62),
        (2, "CHANNEL", 31),
        (3, "CHANNEL", 62),
        (4, "CHANNEL", 62),
        (5, "WIRES", 0),
    ],
)
def test_a_ramp_gets_the_tables_walls_and_one_wire_is_a_guide(tmp_path, kind, shape, height):
    settings = import_ramps(tmp_path, ramp(TYPE=kind)).wire_rail
    assert (settings.collider_shape, settings.guard_height) == (shape, height)


def test_hidden_ramps_arrive_hidden_and_decorations_get_no_collider(tmp_path):
    hidden = import_ramps(tmp_path, ramp(RVIS=0), ramp("Decoration", CLDR=0))
    bpy.context.view_layer.update()
    tubes = hidden.wire_rail.render_object
    assert (hidden.visible_get(), tubes.visible_get(), tubes.hide_render) == (False, False, True)
    assert len(hidden.wire_rail.collider_object.data.polygons)
    assert bpy.data.objects["Decoration"].wire_rail.collider_object is None


def test_a_bad_ramp_after_good_ones_leaves_the_scene_as_it_was(tmp_path):
    with pytest.raises(RuntimeError, match=r"Cannot read table\.vpx .* past the end"):
        import_ramps(tmp_path, ramp(), ramp()[:-8] + b"\xff\xff\xff\x7fNAME")
    assert not [*bpy.data.objects, *bpy.data.curves, *bpy.data.materials]


def test_a_table_of_flat_ramps_says_so(tmp_path):
    with pytest.raises(RuntimeError, match=r"has no wire ramps\. Skipped flat ramps: Slab\."):
        import_ramps(tmp_path, ramp("Slab", TYPE=0))


def test_the_blank_sample_has_no_wire_ramps():
    with pytest.raises(RuntimeError, match=r"blank\.vpx has no wire ramps"):
        bpy.ops.wire_rail.import_vpx(filepath=str(sample("blank.vpx")))


@pytest.mark.parametrize("unit_size", [0.00053975, 0.01, 1])
def test_a_ramp_goes_back_where_it_came_from_at_any_unit_size(tmp_path, unit_size):
    item = ramp(points=[(100, 900), (100, 400)], TYPE=2, HTBT=20.0, HTTP=20.0)
    rail = import_ramps(tmp_path, item, unit_size=unit_size)
    in_scene = world_triangles(rail.wire_rail.render_object).reshape(-1, 3) / unit_size
    in_file = read_as_vpx(export(tmp_path / "out.obj", "VPX")).reshape(-1, 3)
    for points, middle in ((in_scene, (100, -650, 23)), (in_file, (100, 650, -23))):
        assert (points.min(axis=0) + points.max(axis=0)) / 2 == pytest.approx(middle, abs=0.01)
        assert np.ptp(points, axis=0) == pytest.approx((46, 500, 8), abs=0.4)


def sample_ring_centres(name):
    """The middle of each ring of the wires that Visual Pinball X exported, wire after wire."""
    block = sample("ramps.obj").read_text().split(f"\no {name}\n")[1].split("\no ")[0]
    rows = [line.split() for line in block.splitlines()]
    vertices = np.array([row[1:] for row in rows if row[:1] == ["v"]], float)
    along = np.array([row[1] for row in rows if row[:1] == ["vt"]], float)
    sides = np.flatnonzero(along != along[0])[0]
    centres = vertices.reshape(SAMPLE_WIRES[name], -1, sides, 3).mean(axis=2)
    return centres * (1, 1, -1) - (0, 0, SAMPLE_TABLE_HEIGHT)


def test_the_sample_ramps_match_visual_pinballs_own_export():
    bpy.ops.wire_rail.import_vpx(filepath=str(sample("ramps.vpx")))
    for name in SAMPLE_WIRES:
        lines = centre_lines(bpy.data.objects[name])
        medians = np.array(
            [
                [np.median(distances_to(line, wire)) for line in lines]
                for wire in sample_ring_centres(name)
            ]
        )
        assert sorted(medians.argmin(axis=1)) == list(range(len(lines)))
        assert medians.min(axis=1).max() < 0.5


@pytest.mark.parametrize("unit_size", [0.00053975, 1])
def test_the_sample_ramps_go_back_round_visual_pinballs_own_wires(tmp_path, unit_size):
    bpy.ops.wire_rail.import_vpx(filepath=str(sample("ramps.vpx")), unit_size=unit_size)
    export(f"{tmp_path}/", "VPX")
    for name in SAMPLE_WIRES:
        ours = read_as_vpx(tmp_path / f"{name}.obj").reshape(-1, 3) * (1, 1, -1)
        theirs = sample_ring_centres(name).reshape(-1, 3)
        radius = bpy.data.objects[name].wire_rail.wire_diameter / 2
        assert ours[:, 2].min() == pytest.approx(theirs[:, 2].min() - radius, abs=0.5)
        assert ours[:, 0].min() == pytest.approx(theirs[:, 0].min() - radius, abs=radius)
        assert ours[:, 1].max() == pytest.approx(theirs[:, 1].max(), abs=radius + 3)
        assert len(read_as_vpx(tmp_path / f"{name}_collider.obj"))
