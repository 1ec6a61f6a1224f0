import contextlib
import random
import struct

import pytest

from wire_rail.exchange.vpx.records import TableError, parse
from wire_rail.exchange.vpx.shape import ramp_shape
from wire_rail.exchange.vpx.table import RampKind, read_ramps
from wire_rail.tests.exchange.samples import sample
from wire_rail.tests.exchange.tables import compound_file, part_group, ramp, record, write_table


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.vpx"


def test_absent_records_take_the_defaults_and_unknown_ones_are_skipped(path):
    [read] = read_ramps(write_table(path, ramp("Rampe é", WHAT=b"new in a later version")))
    assert (read.name, read.kind) == ("Rampe é", RampKind.FOUR_WIRE)
    assert (read.start_height, read.end_height) == (0, 50)
    assert (read.wire_diameter, read.distance_across, read.distance_up) == (8, 38, 88)
    assert read.physics == (0.3, 0, 0.3, 0)
    assert read.collidable
    assert read.visible


def test_ramps_come_in_the_tables_order_and_other_items_are_not_parsed(path):
    primitive = struct.pack("<I", 19) + b"\xff" * 40
    names = [f"R{number}" for number in range(12)]
    assert [r.name for r in read_ramps(write_table(path, primitive, *map(ramp, names)))] == names


@pytest.mark.parametrize(
    ("records", "material", "physics"),
    [
        ({"MAPH": "Steel", "OVPH": 0}, "Steel", (0.5, 0, 0.125, 2)),
        ({"MAPH": "sTEEL", "OVPH": 0}, "Steel", (0.5, 0, 0.125, 2)),
        ({"MAPH": "Steel", "OVPH": 1}, "", (0.75, 0, 0.3, 0)),
        ({"MAPH": "Steel"}, "", (0.75, 0, 0.3, 0)),
        ({"MAPH": "Deleted", "OVPH": 0}, "", (0, 0, 0, 0)),
        ({"OVPH": 0}, "", (0, 0, 0, 0)),
    ],
)
def test_physics_come_from_the_material_only_where_the_table_uses_it(
    path, records, material, physics
):
    steel = ("Steel", (0.5, 0.25, 0.125, 2))
    [read] = read_ramps(write_table(path, ramp(ELAS=0.75, **records), physics_materials=[steel]))
    assert (read.physics_material, read.physics) == (material, physics)


def test_material_records_replace_the_list_that_cuts_long_names(path):
    name = "Polished stainless steel, second batch"
    materials = [(f"{name} too", (1, 1, 1, 1)), (name, (0.5, 0.25, 0.125, 2))]
    item = ramp(MAPH=name, OVPH=0, MATR=name.upper())
    write_table(path, item, physics_materials=materials, material_records=materials)
    [read] = read_ramps(path)
    assert (read.physics_material, read.material, read.physics) == (name, name, (0.5, 0, 0.125, 2))


@pytest.mark.parametrize(
    ("group", "collides"),
    [
        *[(name, True) for name in ("Playfield", "OnPlayfield", "Orphan", "Circular", "Deleted")],
        *[(name, False) for name in ("Cabinet", "InCabinet")],
    ],
)
def test_only_ramps_in_the_playfields_space_collide(path, group, collides):
    groups = [
        part_group("Cabinet", 1),
        part_group("InCabinet", 4, "Cabinet"),
        part_group("Playfield", 0, "Cabinet"),
        part_group("OnPlayfield", 4, "Playfield"),
        part_group("Orphan", 4),
        part_group("Circular", 4, "Circular"),
    ]
    [read] = read_ramps(write_table(path, ramp(GRUP=group), *groups))
    assert read.collidable == collides


def test_items_past_the_tables_count_are_ignored(path):
    write_table(path, ramp("Kept"), ramp("Deleted"), ramp()[:-8], count=1)
    assert [read.name for read in read_ramps(path)] == ["Kept"]


@pytest.mark.parametrize(
    ("name", "ramps"),
    {"tiny": 0, "walls": 0, "blank": 3, "stripped": 3, "ramps": 10, "example-ramps": 18}.items(),
)
@pytest.mark.parametrize("trailing", [b"", b"\r\n"])
def test_an_intact_table_is_never_called_damaged(path, name, ramps, trailing):
    path.write_bytes(sample(f"{name}.vpx").read_bytes() + trailing)
    assert len(read_ramps(path)) == ramps


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b"PK\x03\x04" * 500, "some other kind of file"),
        (compound_file("Workbook", {"Sheet": b"1"}), "holds no table"),
    ],
    ids=["empty", "zip", "spreadsheet"],
)
def test_other_files_are_named_for_what_they_are(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(TableError, match=f"table.vpx .* {cause}"):
        read_ramps(path)


def test_a_missing_file_says_so(path):
    with pytest.raises(TableError, match="no such file"):
        read_ramps(path)


@pytest.mark.parametrize("source", ["written", "ramps.vpx", "blank.vpx", "tiny.vpx"])
def test_a_table_cut_short_anywhere_is_refused(path, source):
    whole = (write_table(path, ramp()) if source == "written" else sample(source)).read_bytes()
    for size in [*range(8, len(whole), len(whole) // 60), len(whole) - 512, len(whole) - 1]:
        path.write_bytes(whole[:size])
        with pytest.raises(TableError, match="cut short"):
            read_ramps(path)


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        (struct.pack("<II", 12, 0xFFFFFFF0) + b"NAME", "past the end"),
        (struct.pack("<II", 12, 2) + b"NAME", "too short to hold its tag"),
        (ramp()[:-8], "too short to hold its tag"),
        (ramp(MATR=struct.pack("<I", 2**31) + b"x"), "past the end"),
        (ramp(RADI=b"\0"), "RADI record is missing or too short"),
        (ramp(HTTP=float("nan")), "HTTP record is not a number"),
        (ramp()[:-8] + record("DPNT") + record("ENDB") * 2, "VCEN record is missing"),
        (ramp(TYPE=9), "unknown type, 9"),
    ],
    ids=range(8),
)
def test_records_that_lie_are_refused(path, item, cause):
    with pytest.raises(TableError, match=cause):
        read_ramps(write_table(path, item))


def test_a_physics_material_that_is_not_a_number_is_refused(path):
    steel = ("Steel", (float("nan"), 0, 0, 0))
    with pytest.raises(TableError, match="Steel is not a number"):
        read_ramps(write_table(path, ramp(MAPH="Steel", OVPH=0), physics_materials=[steel]))


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data))
        replacement = rng.choice([rng.randbytes(1), rng.randbytes(4), b"\xff" * 4, b"\0" * 4])
        data[at : at + len(replacement)] = replacement
    return bytes(data)


def test_fuzzed_records_parse_or_are_refused():
    rng, outcomes = random.Random(1), set()
    for _ in range(5000):
        try:
            parse(damaged(ramp(), rng), 4)
            outcomes.add("parsed")
        except TableError:
            outcomes.add("refused")
    assert outcomes == {"parsed", "refused"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("part", ["ramp", "header", "directory"])
def test_fuzzed_tables_give_a_shape_or_are_refused(path, part):
    rng, shapes = random.Random(part), []
    item = ramp(HTBT=5.0, HTTP=80.0, RADX=40.0, RADY=90.0, MATR="Chrome")
    whole = write_table(path, item).read_bytes()
    for _ in range(400):
        if part == "ramp":
            write_table(path, damaged(item, rng))
        elif part == "header":
            path.write_bytes(damaged(whole[:80], rng) + whole[80:])
        else:
            path.write_bytes(whole[:-1024] + damaged(whole[-1024:], rng))
        with contextlib.suppress(TableError):
            shapes += map(ramp_shape, read_ramps(path))
    assert 0 < len(shapes) < 400


def test_the_sample_table_holds_each_kind_of_ramp():
    kinds = {read.name: read.kind for read in read_ramps(sample("ramps.vpx"))}
    assert [name for name, kind in kinds.items() if kind] == [
        *("Wire1", "Wire2", "Wire3L", "Wire3R", "Wire4")
    ]
    assert set(kinds.values()) == set(RampKind)
