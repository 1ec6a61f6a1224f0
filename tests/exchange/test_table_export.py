"""Export to Table: what goes into the file."""

import re
import struct

import bpy
import numpy as np
import pytest

from wire_rail.exchange.vpx.mac import Hasher
from wire_rail.exchange.vpx.md2 import Md2
from wire_rail.exchange.vpx.table import opened_table
from wire_rail.scene.meshes.materials import plain_material
from wire_rail.scene.rails import select_only
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.samples import sample
from wire_rail.tests.exchange.shapes import (
    area_vectors,
    assert_same_surface,
    dressed,
    lopsided,
    straight,
    track,
    world_triangles,
)
from wire_rail.tests.exchange.tables import ramp, record
from wire_rail.tests.exchange.test_bake_uvs import coverage
from wire_rail.tests.exchange.whole_tables import (
    END,
    Item,
    build_table,
    export_into,
    import_table,
    primitive,
    read_items,
    read_streams,
    split,
    true_mac,
    wall,
    write_streams,
)
from wire_rail.tests.scene.looking import UNIT

pytestmark = pytest.mark.usefixtures("scene")

HASHED = ("blank", "primitives", "ramps", "rubbers", "stripped", "tiny", "walls")
SHOWING = ("TVIS", "CLDR", "ISTO")


@pytest.fixture
def table(tmp_path):
    return build_table(tmp_path / "table.vpx", wall(), primitive())


def on_table(name="Ramp", at=(400, -900, 60)):
    rail = straight(name=name)
    rail.location = np.multiply(at, UNIT)
    bpy.context.view_layer.update()
    return rail


def changed(before, after):
    return {
        name.partition("/")[2] for name in before | after if before.get(name) != after.get(name)
    }


@pytest.mark.parametrize(
    ("message", "digest"),
    [
        (b"", "8350e5a3e24c153df2275c9f80692773"),
        (b"abc", "da853b0d3f88d99b30283a69e6ded6bb"),
        (b"1234567890" * 8, "d5976f79d83d3a0dc9806c3c66f3efd8"),
    ],
)
def test_md2_gives_the_digests_of_its_standard(message, digest):
    assert Md2().fed(message[:21]).fed(message[21:]).digest().hex() == digest


@pytest.mark.parametrize("name", HASHED)
def test_a_sample_has_the_hash_that_we_compute_before_and_after(tmp_path, name):
    on_table()
    source = sample(f"{name}.vpx")
    before, after = read_streams(source), read_streams(export_into(source, tmp_path / "new.vpx"))
    for path, streams in ((source, before), (tmp_path / "new.vpx", after)):
        with opened_table(path) as opened:
            assert Hasher(opened).mac() == streams["GameStg/MAC"]
    count = len(read_items(source))
    assert changed(before, after) == {"GameData", "MAC", f"GameItem{count}", f"GameItem{count + 1}"}


@pytest.mark.parametrize(("version", "sector_size"), [(1060, 512), (1072, 4096), (1080, 4096)])
def test_only_the_counts_the_materials_and_the_hash_change(tmp_path, version, sector_size):
    on_table().wire_rail.material = plain_material("Brass", (1, 0.2159, 0), metallic=1)
    path = tmp_path / "table.vpx"
    build_table(path, wall(), version=version, sector_size=sector_size, sounds=[bytes(9000)])
    before, after = read_streams(path), read_streams(export_into(path))
    assert changed(before, after) == {"GameData", "MAC", "GameItem1", "GameItem2"}
    assert after["GameStg/MAC"] == true_mac(after)
    assert path.read_bytes()[40:44] == bytes(4) or sector_size == 4096

    old, new = (list(split(streams["GameStg/GameData"])) for streams in (before, after))
    added = [each for each in new if each not in old]
    assert [tag for tag, _ in added] == [
        "MASI",
        "MATE",
        "PHMA",
        *["MATR"] * (version > 1072),
        "SEDT",
    ]
    assert [tag for tag, data in old if (tag, data) not in new] == ["MASI", "MATE", "PHMA", "SEDT"]
    values = dict(added)
    assert Item(values).flags("MASI", "SEDT") == (2, 3)
    assert (values["MATE"][:76], values["PHMA"][:48]) == (dict(old)["MATE"], dict(old)["PHMA"])
    name, colour, is_metal = struct.unpack("<32sI12xi24x", values["MATE"][76:])
    assert (name.rstrip(b"\0"), colour, is_metal) == (b"Brass", 0x0080FF, 1)
    if version > 1072:
        assert Item(dict(split(values["MATR"]))).flags("TYPE", "BASE") == (1, 0x0080FF)
    assert read_items(path)["WR_Ramp"].text("MATR") == "Brass"


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_rail_is_a_toy_and_a_collider_where_it_stands(table, mirrored):
    rail = lopsided(unit_size=0.01)
    settings = rail.wire_rail
    settings.elasticity, settings.friction, settings.scatter = 0.25, 0.125, 2
    if mirrored:
        rail.parent = bpy.data.objects.new("Mirror", None)
        bpy.context.scene.collection.objects.link(rail.parent)
        rail.parent.scale.x = -1
    items = read_items(export_into(table, two_sided=False))
    toy, collider = items["WR_Ramp"], items["WR_Ramp_Collider"]
    assert (toy.flags(*SHOWING), collider.flags(*SHOWING, "OVPH")) == ((1, 0, 1), (0, 1, 0, 1))
    assert collider.reals("ELAS", "ELFO", "RFCT", "RSCT", "CORF") == (0.25, 0.5, 0.125, 2, 0)
    for item, obj in ((toy, settings.render_object), (collider, settings.collider_object)):
        assert struct.unpack("<8f", item.payloads["VPOS"] + item.payloads["VSIZ"])[:7] == (
            *(0, 0, 0, 0, 1, 1, 1),
        )
        positions, normals = item.corners[..., :3], item.corners[..., 3:6].sum(axis=1)
        assert ((area_vectors(positions) * normals).sum(axis=1) > 0).all()
        expected = world_triangles(obj)[:, :: 1 if mirrored else -1] * (100, -100, 100)
        assert_same_surface(positions, expected)


def test_a_mesh_of_many_vertices_has_wide_indices(table):
    tubes = on_table().wire_rail.render_object
    tubes.modifiers.new("Copies", "ARRAY").count = 66_000 // len(tubes.data.vertices) + 1
    toy = read_items(export_into(table))["WR_Ramp"]
    assert toy.flags("M3VN")[0] > 65535
    assert np.linalg.norm(area_vectors(toy.corners[..., :3]), axis=1).max() < 1000


def test_each_material_gets_a_toy_and_the_tables_own_is_kept(table):
    track()
    bpy.context.active_object.name = "Line"
    used = {slot.name for slot in bpy.context.active_object.wire_rail.render_object.material_slots}
    toys = [item for item in read_items(export_into(table)).values() if "MATR" in item.payloads]
    assert len(used) > 1
    assert {item.text("MATR") for item in toys if item.flags("TVIS")[0]} == used

    select_only(bpy.context, [on_table()])
    bpy.context.active_object.wire_rail.material = plain_material("sTEEL", (0, 1, 0))
    before = dict(split(read_streams(table)["GameStg/GameData"]))["MATE"]
    assert read_items(export_into(table))["WR_Ramp"].text("MATR") == "Steel"
    assert dict(split(read_streams(table)["GameStg/GameData"]))["MATE"] == before


def test_doing_it_again_updates_the_items_even_after_new_names(table):
    rail = on_table()
    streams = read_streams(export_into(table))
    # In VPX, the artist renames the toy and gives it an image.
    renamed = record("NAME", "Shiny") + record("IMAG", "Scratches")
    toy = streams["GameStg/GameItem2"].replace(record("NAME", "WR_Ramp"), renamed)
    before = read_streams(write_streams(table, streams | {"GameStg/GameItem2": toy}))
    rail.name, rail.location.z = "Left Ramp", 160 * UNIT
    assert bpy.ops.wire_rail.reexport() == {"FINISHED"}
    assert changed(before, read_streams(table)) == {"GameItem2", "GameItem3"}
    toy = read_items(table)["Shiny"]
    assert toy.text("IMAG") == "Scratches"
    assert toy.corners[..., 2].min() == pytest.approx(160, abs=4)

    bpy.ops.object.duplicate()
    assert len(read_items(export_into(table))) == 6


def test_a_part_that_has_gone_is_left_inert(table):
    rail = dressed("INLANE_DROP")
    first = read_items(export_into(table))
    assert [name.rpartition("_")[2] for name in first][-2:] == ["Collider", "Impact"]
    rail.wire_rail.use_collider = False
    second = read_items(export_into(table))
    assert list(second) == list(first)
    assert [item.flags(*SHOWING) for item in list(second.values())[-2:]] == [(0, 0, 1)] * 2


def test_names_never_collide(tmp_path):
    font = record("FONT") + bytes(10) + b"\x05Arial"
    text_box = struct.pack("<I", 4) + font + record("NAME", "wr_box") + END
    taken = [wall("WR_RAMP"), wall("WR_Ramp_Collider"), text_box]
    path = build_table(tmp_path / "table.vpx", *taken, script="Dim WR_Word")
    names = ("Ramp", "ramp", "Box", "Word", "レール", "線", "Rampe é", '"; End', "x" * 60, "x" * 61)
    for number, name in enumerate(names):
        rail = on_table(name, (80 * number + 60, -900, 60))
        rail.wire_rail.material = plain_material(name, (1, 1, 1))
    streams = read_streams(export_into(path))
    items = [Item(dict(split(streams[f"GameStg/GameItem{n}"], 4))) for n in range(3, 23)]
    given = {item.text("NAME").lower() for item in items}
    assert len(given - {"wr_ramp", "wr_ramp_collider", "wr_box", "wr_word"}) == 20
    assert all(re.fullmatch(r"[a-z]\w{,30}", name, re.ASCII) for name in given)
    looks = dict(split(streams["GameStg/GameData"]))["MATE"]
    listed = {name.rstrip(b"\0").decode() for (name,) in struct.iter_unpack("31s45x", looks)}
    assert {item.text("MATR") for item in items[::2]} == listed - {"Steel"}
    assert len(listed) == 10  # With Steel, and one for Ramp and ramp.
    assert read_streams(export_into(path)) == streams


def test_the_ramp_gives_way_to_its_rail_and_takes_the_ball_back(tmp_path):
    path = build_table(tmp_path / "table.vpx", ramp("Left", RVIS=1, CLDR=1), ramp("Other"))
    before = read_streams(path)
    import_table(path)
    rail = bpy.data.objects["Left"]
    rail.name, rail.location.x = "Renamed", 0.1
    select_only(bpy.context, [rail])
    for has_collider in (False, True, True, False):
        rail.wire_rail.use_collider = has_collider
        after = read_streams(export_into(path))
        assert after["GameStg/GameItem0"] == ramp("Left", RVIS=0, CLDR=not has_collider)
        assert after["GameStg/GameItem1"] == before["GameStg/GameItem1"]


def test_a_frozen_rail_and_one_from_the_first_release_still_replace_their_ramps(tmp_path):
    path = build_table(tmp_path / "table.vpx", ramp("Old"), ramp("Frozen", ((9, 9), (9, 500))))
    import_table(path)
    bpy.data.objects["Old"].wire_rail.last_export.property_unset("table")
    bpy.data.objects["Frozen"].name = "Ice"
    select_only(bpy.context, [bpy.data.objects["Ice"]])
    bpy.ops.wire_rail.freeze()
    bpy.ops.object.select_all(action="SELECT")
    items = read_items(export_into(path))
    assert items["Old"].flags("RVIS", "CLDR") == items["Frozen"].flags("RVIS", "CLDR") == (0, 0)


def test_no_other_ramp_is_touched(tmp_path):
    """Neither for a copy of its rail, nor for a rail from a namesake in another table."""
    path = build_table(tmp_path / "table.vpx", ramp())
    other = build_table(tmp_path / "other.vpx", ramp(points=((500, 500), (500, 900))))
    before = read_streams(other)["GameStg/GameItem0"]
    import_table(path)
    assert read_streams(export_into(other))["GameStg/GameItem0"] == before
    bpy.ops.object.duplicate()
    for _ in range(2):
        assert read_streams(export_into(path))["GameStg/GameItem0"] == ramp()


def test_reexport_follows_the_source_until_the_copy_has_work_of_its_own(tmp_path, table):
    on_table()
    copy = export_into(table, tmp_path / "out/copy.vpx")
    build_table(table, wall("Newer"))
    bpy.ops.wire_rail.reexport()
    assert list(read_items(copy)) == ["Newer", "WR_Ramp", "WR_Ramp_Collider"]
    build_table(copy, wall("SavedInTheCopy"))
    for _ in range(2):
        bpy.ops.wire_rail.reexport()
        assert list(read_items(copy)) == ["SavedInTheCopy", "WR_Ramp", "WR_Ramp_Collider"]
    assert list(read_items(table)) == ["Newer"]


def test_reexport_takes_every_rail_that_went_into_the_table(table):
    first = on_table("First")
    export_into(table)
    select_only(bpy.context, [on_table("Second", (600, -900, 60))])
    export_into(table)
    first.location.z = 160 * UNIT
    bpy.ops.wire_rail.reexport()
    assert read_items(table)["WR_First"].corners[..., 2].min() > 150


def test_without_a_source_a_new_name_gets_a_copy_of_the_rails_table(tmp_path):
    import_table(build_table(tmp_path / "table.vpx", ramp()))
    other = build_table(tmp_path / "other.vpx", wall())
    for path, first in ((tmp_path / "new.vpx", "Ramp"), (other, "Wall")):
        bpy.ops.wire_rail.export_to_table(filepath=str(path))
        assert list(read_items(path)) == [first, "WR_Ramp", "WR_Ramp_Collider"]


@pytest.mark.parametrize(
    ("at", "warning"),
    [
        ((400, -900, 60), None),
        ((400, -400, 60), "reaches 100 units off the table"),
        ((400, -900, 300), None),
        ((400, -2100, 300), "above the glass"),
    ],
)
def test_a_rail_that_does_not_fit_gets_a_warning(tmp_path, capfd, at, warning):
    on_table(at=at)
    export_into(build_table(tmp_path / "table.vpx", GLAS=500.0, GLAB=300.0))
    warnings = re.findall(r"Warning: .*", capfd.readouterr().out)
    assert [warning in each for each in warnings] == [True] * bool(warning)


@pytest.mark.parametrize("into_table", [True, False])
def test_baked_uvs_are_the_one_set(tmp_path, table, into_table):
    dressed()
    if into_table:
        uvs = read_items(export_into(table, bake_uvs=True))["WR_Habitrail"].corners[..., 6:]
    else:
        text = export(tmp_path / "out.obj", "VPX", bake_uvs=True).read_text(encoding="utf-8")
        listed = np.array(re.findall(r"(?m)^vt (\S+) (\S+)", text), float)
        uvs = listed[np.array(re.findall(r"/(\d+)/", text), int).reshape(-1, 3) - 1]
    assert 0 < uvs.min() < uvs.max() < 1
    counts = coverage(uvs)
    assert counts.max() == 1
    assert counts.mean() > 0.35
