"""The table round the rails."""

import contextlib
import random
import struct
import tracemalloc
import zlib
from math import radians

import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree

from wire_rail.exchange.vpx.records import TableError
from wire_rail.exchange.vpx.survey import survey
from wire_rail.exchange.vpx.table import Table
from wire_rail.tests.exchange.samples import sample
from wire_rail.tests.exchange.shapes import area_vectors, dressed, straight, world_triangles
from wire_rail.tests.exchange.tables import part_group, ramp, record
from wire_rail.tests.exchange.test_vpx_table import damaged
from wire_rail.tests.exchange.whole_tables import (
    END,
    build_table,
    export_into,
    image,
    import_table,
    primitive,
    read_streams,
    rubber,
    wall,
)
from wire_rail.tests.scene.looking import UNIT

pytestmark = pytest.mark.usefixtures("scene")


@pytest.fixture
def bring_in(tmp_path, capfd):
    """Imports a whole table of these items, and returns the report."""

    def run(*items, **settings):
        import_table(build_table(tmp_path / "table.vpx", *items, **settings), whole_table=True)
        return capfd.readouterr().out

    return run


def triangles(name):
    return world_triangles(bpy.data.objects[name]) / UNIT


def bounds(name):
    corners = triangles(name).reshape(-1, 3)
    return pytest.approx([*corners.min(axis=0), *corners.max(axis=0)], abs=0.01)


def obj_meshes(path):
    """By name, the triangles of an .obj that VPX wrote, in Blender's axes."""
    vertices, faces = [], {}
    for keyword, *words in filter(None, map(str.split, path.read_text("utf-8").splitlines())):
        if keyword == "o":
            current = faces[words[0]] = []
        elif keyword == "v":
            vertices.append(words)
        elif keyword == "f":
            current.append([int(word.partition("/")[0]) - 1 for word in words])
    return {
        name: np.array(vertices, float)[each] * (1, -1, -1) for name, each in faces.items() if each
    }


def median_distance(points, to):
    tree = BVHTree.FromPolygons(
        to.reshape(-1, 3).tolist(), np.arange(to.size // 3).reshape(-1, 3).tolist()
    )
    return np.median([tree.find_nearest(point)[3] for point in points.reshape(-1, 3).tolist()])


@pytest.mark.parametrize(
    ("name", "table_height", "items"),
    [
        ("walls", 10, ("Wall", "TopInvisible", "SideInvisible")),
        ("rubbers", 0, ("Rubber1", "Rubber2")),
        ("primitives", 10, ("Cube", "Triangle", "Primitive1", "Books")),
    ],
)
def test_items_lie_where_vpx_has_them(name, table_height, items):
    import_table(sample(f"{name}.vpx"), whole_table=True)
    theirs = obj_meshes(sample(f"{name}.obj"))
    for item in items:
        ours, true = triangles(item), theirs[item] - (0, 0, table_height)
        assert median_distance(true, ours) < 0.5, item
        if item != "SideInvisible":  # It has its sides here, as the ball hits them.
            assert median_distance(ours, true) < 0.5, item


def test_the_table_is_a_collection_of_obstacles_with_its_pitch(scene, bring_in):
    flat = ramp("Flat", ((500, 900), (500, 400)), TYPE=0, WDBT=80.0, WDTP=80.0, WVHL=0.0, WLHL=0.0)
    items = (
        wall(HTBT=5.0, TOMA="steel"),
        rubber(smooth=False),
        flat,
        primitive(at=(7, 8, 9)),
        ramp(),
    )
    report = bring_in(*items, struct.pack("<I", 1) + END, SLOP=5.0, SLPX=10.0, GLAB=300.0)
    table = scene.wire_rail.obstacles
    assert {obj.name for obj in table.objects} == {
        *("Playfield", "Glass", "Wall", "Rubber", "Flat Walls", "Toy")
    }
    assert scene.wire_rail.playfield_pitch == pytest.approx(radians(6))
    assert "Imported 1 wire ramp. Imported 1 flat ramp. The table is 6 meshes" in report
    assert "Left out: flippers (1)." in report
    assert bounds("Playfield") == [0, -2162, 0, 952, 0, 0]
    assert bounds("Glass") == [0, -2162, 300, 952, 0, 400]
    assert bounds("Wall") == [100, -300, 5, 300, -100, 50]
    assert bounds("Flat_Render") == [460, -900, -0.2, 540.2, -400, 80]
    assert bounds("Flat Walls") == [540, -900, 30, 540, -400, 112]
    assert bounds("Toy") == [7, -108, 9, 107, -8, 9]
    assert (area_vectors(triangles("Playfield"))[:, 2] > 0).all()
    outward = triangles("Wall").mean(axis=1) - (200, -200, 25)
    assert ((area_vectors(triangles("Wall")) * outward).sum(axis=1) > 0).all()
    steel = bpy.data.objects["Wall"].active_material
    shader = steel.node_tree.nodes["Principled BSDF"]
    assert (steel.name, shader.inputs["Metallic"].default_value) == ("Steel", 1)
    assert steel.diffuse_color[0] > steel.diffuse_color[2]

    assert 'keeps "table" as its Obstacles' in bring_in()
    assert scene.wire_rail.obstacles == table


def test_without_the_option_only_rails_come(scene, tmp_path):
    import_table(build_table(tmp_path / "table.vpx", wall(), ramp()))
    assert (len(bpy.data.collections), scene.wire_rail.playfield_pitch) == (0, 0)


def test_an_invisible_item_comes_only_if_the_ball_hits_it(bring_in):
    report = bring_in(
        wall("Blocker", VSBL=0, SVBL=0),
        wall("Helper", VSBL=0, SVBL=0, CLDW=0),
        primitive("Spare", TVIS=0, ISTO=1),
        primitive("Room", GRUP="Cabinet"),
        part_group("Cabinet", 1),
        ramp(RVIS=0),
    )
    assert set(bpy.data.collections["table"].objects.keys()) == {"Playfield", "Glass", "Blocker"}
    blocker = bpy.data.objects["Blocker"]
    assert (blocker.display_type, blocker.hide_render) == ("WIRE", True)
    assert "outside the playfield's space (1), items that are neither seen nor hit (2)" in report
    assert "Every wire ramp is invisible" in report


def test_a_rail_is_told_of_a_wall_and_the_glass_but_not_of_the_floor_that_it_stands_on(bring_in):
    bring_in(wall(VSBL=0, SVBL=0))
    rail = straight(name="Probe")
    bpy.ops.wire_rail.fixture_add(kind="STAND")
    for at, named in (
        ((600, -600, 60), []),
        ((200, -600, 20), ["Wall"]),
        ((600, -600, 370), ["Glass"]),
    ):
        rail.location = np.multiply(at, UNIT)
        bpy.context.view_layer.update()
        found = {each.message.split('"')[1] for each in rail.wire_rail.problems()}
        assert found == set(named)


@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "WEBP"])
def test_the_playfield_has_its_picture(tmp_path, bring_in, file_format):
    drawn = bpy.data.images.new("Drawn", 32, 32)
    pixels = np.tile(np.float32([0, 0, 1, 1]), (32, 32, 1))
    pixels[16:, :16] = 1, 0, 0, 1  # The top left.
    drawn.pixels[:], drawn.file_format = pixels.ravel(), file_format
    drawn.save(filepath=str(tmp_path / "picture"))
    [file] = tmp_path.glob("picture*")
    images = image("Other", b"?"), image("Wood", file.read_bytes())
    assert "Left out" not in bring_in(images=images, IMAG="wood")
    file.unlink()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))

    floor = bpy.data.objects["Playfield"]
    shown = floor.active_material.node_tree.nodes.active.image
    assert np.reshape(shown.pixels, (32, 32, 4))[24, 8] == pytest.approx((1, 0, 0, 1), abs=0.1)
    uvs = [each.vector[:] for each in floor.data.uv_layers[0].uv]
    corners = triangles("Playfield").reshape(-1, 3)
    assert uvs == pytest.approx(corners[:, :2] / (952, 2162) + (0, 1), abs=1e-5)


@pytest.mark.parametrize(
    "stream",
    [image("Wood", b"No picture"), image("Wood", b"")[:16] + record("BITS") + b"\xff" * 9],
    ids=["damaged", "bitmap"],
)
def test_a_picture_that_cannot_be_shown_is_reported(bring_in, stream):
    assert 'Left out: the playfield\'s picture "Wood"' in bring_in(images=[stream], IMAG="Wood")
    assert not bpy.data.images


def test_a_playfield_mesh_takes_the_rectangles_place(bring_in):
    bring_in(primitive("playfield_mesh"))
    assert set(bpy.data.collections["table"].objects.keys()) == {"playfield_mesh", "Glass"}


def test_a_rail_is_not_in_the_way_of_its_own_primitives(tmp_path):
    dressed("RETURN")
    path = export_into(build_table(tmp_path / "table.vpx"))
    import_table(path, whole_table=True)
    assert len(bpy.data.collections["table"].objects) == 2
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    import_table(path, whole_table=True)
    assert len(bpy.data.collections["table"].objects) == 4


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ({"M3VN": 2**31 - 1}, "past the limit"),
        ({"M3FN": -3}, "past the limit"),
        ({"M3VN": 4_000_000}, "not of the size"),
        ({"M3VN": 4}, "not of the size"),
        ({"M3CX": "bomb"}, "not of the size"),
        ({"M3CI": b"junk"}, "damaged"),
        ({"triangles": [(0, 1, 3)]}, "without three of its vertices"),
        ({"positions": np.full((3, 3), np.nan)}, "not a number"),
        ({"positions": np.full((3, 3), 1e30)}, "from the table"),
    ],
)
def test_a_mesh_that_lies_is_refused_at_once(tmp_path, records, cause):
    if "M3CX" in records:
        records = {"M3CX": zlib.compress(bytes(30_000_000), 1)}
    path = build_table(tmp_path / "table.vpx", ramp(), primitive(**records))
    tracemalloc.start()
    try:
        with pytest.raises(RuntimeError, match=f"in Toy, .*{cause}"):
            import_table(path, whole_table=True)
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()
    assert not bpy.data.objects


class Streams(dict):
    """A container in memory."""

    read = head = dict.__getitem__


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("part", ["GameData", "Image0", *(f"GameItem{n}" for n in range(5))])
def test_fuzzed_items_give_sound_meshes_or_are_refused(tmp_path, part):
    items = (
        wall(smooth=True, HTTP=40.0),
        rubber(WDTP=8, ROTX=10.0),
        ramp(TYPE=0, WDBT=70.0, HTTP=90.0),
        primitive(RTV0=5.0),
        primitive(U3DM=False, SIDS=6),
    )
    path = build_table(
        tmp_path / "t.vpx", *items, images=[image("A", b"?")], IMAG="A", version=1080
    )
    streams, rng, read = read_streams(path), random.Random(part), 0
    for _ in range(120):
        fuzzed = {f"GameStg/{part}": damaged(streams[f"GameStg/{part}"], rng)}
        with contextlib.suppress(TableError):
            for body in survey(Table(Streams(streams | fuzzed)), ()).bodies:
                assert np.isfinite(body.positions).all()
                assert 0 <= body.triangles.min() <= body.triangles.max() < len(body.positions)
            read += 1
    assert 0 < read < 120
