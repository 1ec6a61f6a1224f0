"""A table's flat ramps come in as ramps, and go back."""

import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree

from wire_rail.scene.rails import is_rail
from wire_rail.tests.exchange.samples import sample
from wire_rail.tests.exchange.shapes import straight, world_triangles
from wire_rail.tests.exchange.tables import ramp, record
from wire_rail.tests.exchange.test_whole_table import obj_meshes
from wire_rail.tests.exchange.whole_tables import build_table, export_into, import_table, read_items
from wire_rail.tests.scene.looking import UNIT, collider, local_points, select, tubes

pytestmark = pytest.mark.usefixtures("scene")

TABLE_HEIGHT = 10  # Of ramps.vpx. Its .obj has it, and today's VPX leaves it out.


def distances(triangles, to):
    """From each corner, and the middle of each face, to the other surface."""
    corners = np.arange(to.size // 3).reshape(-1, 3)
    search = BVHTree.FromPolygons(to.reshape(-1, 3).tolist(), corners.tolist())
    points = np.vstack([np.unique(triangles.reshape(-1, 3), axis=0), triangles.mean(axis=1)])
    return np.array([search.find_nearest(point)[3] for point in points])


def test_flat_ramps_lie_where_vpx_has_them():
    import_table(sample("ramps.vpx"), whole_table=True)
    theirs = obj_meshes(sample("ramps.obj"))
    for name in ("Flat", "FlatR", "FlatL", "FlatNone"):
        ours = world_triangles(tubes(bpy.data.objects[name])) / UNIT
        true = theirs[name] - (0, 0, TABLE_HEIGHT)
        apart = np.append(distances(true, ours), distances(ours, true))
        assert np.percentile(apart, 99) < 1, name
        # VPX's own FlatNone is pinched at one row, to 68 wide between rows of 74 and 73.
        assert apart.max() < (3.5 if name == "FlatNone" else 1), name
    assert not bpy.data.objects["Invisible"].visible_get()


def test_the_walls_and_corners_are_the_table_s(tmp_path):
    points = ((100, 900), (100, 500), (500, 500))
    sizes = {"WDBT": 80.0, "WDTP": 80.0, "HTTP": 0.0, "WLHL": 0.0, "WLHR": 70.0}
    flat = ramp("Flat", points, corners=(1,), TYPE=0, RFCT=0.5, **sizes)
    import_table(build_table(tmp_path / "table.vpx", flat), whole_table=True)
    made = bpy.data.objects["Flat"]
    assert made.wire_rail.friction == 0.5
    found = {tuple(each) for each in (local_points(collider(made).data) / UNIT).round(1).tolist()}
    assert {(-40, 440, 0), (40, 0, 70), (40, 360, 70), (400, 360, 70)} <= found
    assert all(x == 40 or y == 360 for x, y, z in found if z)


def test_one_that_folds_over_itself_stays_a_mesh(tmp_path, capfd):
    points = ((100, 900), (100, 500), (110, 490), (120, 500), (120, 900))
    table = build_table(tmp_path / "table.vpx", ramp("Fold", points, TYPE=0))
    import_table(table, whole_table=True)
    assert bpy.data.objects["Fold"].type == "MESH"
    assert "so are plain meshes: Fold." in capfd.readouterr().out


def test_export_to_table_takes_one_back(tmp_path, capfd):
    picture = record("IMAG", b"\x04\0\0\0Logo")
    flat = ramp("Flat", TYPE=0)
    table = build_table(tmp_path / "table.vpx", flat[:4] + picture + flat[4:], ramp("Wires"))
    import_table(table, whole_table=True)
    made = bpy.data.objects["Flat"]
    assert is_rail(made)
    assert not made.select_get()
    select(made)
    items = read_items(export_into(table))
    assert items["Flat"].flags("RVIS", "CLDR") == (0, 0)
    assert items["WR_Flat_Collider"].flags("TVIS", "CLDR") == (0, 1)
    assert 'showed the image "Logo"' in capfd.readouterr().out


def test_a_wire_rail_replaces_no_flat_ramp(tmp_path):
    table = build_table(tmp_path / "table.vpx", ramp(points=((0, 0), (0, 300)), TYPE=0, RVIS=1))
    straight()
    assert read_items(export_into(table))["Ramp"].flags("RVIS") == (1,)
