"""Builds tables with all their streams, and reads written ones without the add-on's parser."""

import struct
import zlib
from typing import NamedTuple

import bpy
import numpy as np
import olefile
from aaf2.auid import AUID
from aaf2.cfb import CompoundFileBinary

from wire_rail.exchange.vpx.md2 import Md2
from wire_rail.tests.exchange.tables import counted, material_record, ramp, record

END = record("ENDB")
SQUARE = ((100, 100), (300, 100), (300, 300), (100, 300))
TRIANGLE = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0)])
INFO = ("TableName", "AuthorName", "TableDescription", "Screenshot")  # In the order of the hash.


def records(**values):
    return b"".join(record(tag, value) for tag, value in values.items())


def outlined(item_type, name, points, smooth, **values):
    corners = () if smooth else range(len(points))
    return struct.pack("<I", item_type) + ramp(name, points, corners, **values)[4:]


def wall(name="Wall", points=SQUARE, smooth=False, **values):
    return outlined(0, name, points, smooth, **values)


def rubber(name="Rubber", points=SQUARE, smooth=True, **values):
    return outlined(21, name, points, smooth, **values)


def primitive(name="Toy", positions=TRIANGLE, triangles=((0, 1, 2),), at=(0, 0, 0), **values):
    vertices = np.pad(np.array(positions, "<f4"), ((0, 0), (0, 5)))
    indices = np.array(triangles, "<u4" if len(vertices) > 65535 else "<u2")
    packed = [zlib.compress(each.tobytes(), 1) for each in (vertices, indices)]
    mesh = {"M3VN": len(vertices), "M3CY": len(packed[0]), "M3CX": packed[0]}
    mesh |= {"M3FN": indices.size, "M3CJ": len(packed[1]), "M3CI": packed[1]}
    head = records(NAME=name, VPOS=struct.pack("<4f", *at, 0), U3DM=True)
    return struct.pack("<I", 19) + head + records(**mesh | values) + END


def image(name, file):
    named = record("NAME", counted(name.encode()))
    return named + record("JPEG") + named + records(SIZE=len(file), DATA=file) + END + END


def build_table(
    path, *items, version=1072, images=(), sounds=(), script="", sector_size=4096, **settings
):
    """A table with one material, Steel, and one collection, Lamps."""
    look = struct.pack("<32sI12xi24x", b"Steel", 0x4080C0, 1)
    materials = records(MASI=1, MATE=look, PHMA=struct.pack("<32s4f", b"Steel", 0.5, 0, 0.25, 0))
    materials += material_record("Steel", (0.5, 0, 0.25, 0)) * (version >= 1080)
    cabinet = {"LEFT": 0.0, "TOPX": 0.0, "RGHT": 952.0, "BOTM": 2162.0, "GLAS": 400.0}
    cabinet |= {"SLOP": 6.0, "SLPX": 6.0, "TDFT": 0.2}
    counts = records(SEDT=len(items), SSND=len(sounds), SIMG=len(images), SCOL=1, NAME="Table1")
    code = record("CODE") + counted(f"Option Explicit\r\n{script}".encode())
    streams = {
        "GameStg/Version": struct.pack("<I", version),
        "GameStg/GameData": records(**cabinet | settings) + materials + counts + code + END,
        "GameStg/Collection0": records(NAME="Lamps") + END,
        "GameStg/CustomInfoTags": records(CUST="Note") + END,
        **{f"TableInfo/{name}": name.encode("utf-16-le") for name in (*INFO, "Note")},
    }
    for kind, each in (("GameItem", items), ("Image", images), ("Sound", sounds)):
        streams |= {f"GameStg/{kind}{number}": data for number, data in enumerate(each)}
    return write_streams(path, streams | {"GameStg/MAC": true_mac(streams)}, sector_size)


def write_streams(path, streams, sector_size=4096):
    with path.open("wb+") as file:
        compound = CompoundFileBinary(file, "wb+", sector_size)
        compound.class_id = AUID(int=0)
        compound.major_version = 3 if sector_size == 512 else 4
        for storage in {name.partition("/")[0] for name in streams}:
            compound.makedir(f"/{storage}")
        for name, data in streams.items():
            compound.open(f"/{name}", "w").write(data)
        compound.close()
        if sector_size == 512:
            file.seek(40)
            file.write(bytes(4))
    return path


def read_streams(path):
    """Also checks that each storage is a sorted tree, as Windows finds a stream by searching it."""
    with olefile.OleFileIO(str(path), raise_defects=olefile.DEFECT_INCORRECT) as file:

        def in_order(number):
            if number == olefile.NOSTREAM:
                return []
            entry = file.direntries[number]
            key = len(entry.name), entry.name.upper()
            return [*in_order(entry.sid_left), key, *in_order(entry.sid_right)]

        for storage in (file.root, *file.root.kids):
            assert in_order(storage.sid_child) == sorted(in_order(storage.sid_child))
        return {"/".join(entry): file.openstream(entry).read() for entry in file.listdir()}


def split(stream, position=0):
    """Every tag with its payload, those of control points too."""
    while position < len(stream):
        size, tag = struct.unpack_from("<I4s", stream, position)
        start, position = position + 8, position + 4 + size
        if tag == b"CODE":
            start, position = position + 4, position + 4 + integer(stream, position)
        yield tag.decode(), stream[start:position]
        if tag == b"FONT":  # What follows is no record.
            return


def integer(stream, position=0):
    return struct.unpack_from("<i", stream, position)[0]


def true_mac(streams):
    def hashed(name):
        return b"".join(tag.encode() + data for tag, data in split(streams[f"GameStg/{name}"]))

    parts = [b"Visual Pinball", streams["GameStg/Version"]]
    parts += [streams[f"TableInfo/{name}"] for name in INFO]
    parts += [hashed("CustomInfoTags"), streams["TableInfo/Note"]]
    return Md2().fed(b"".join([*parts, hashed("GameData"), hashed("Collection0")])).digest()


class Item(NamedTuple):
    """One item's payloads by tag."""

    payloads: dict

    def flags(self, *tags):
        return tuple(integer(self.payloads[tag]) for tag in tags)

    def reals(self, *tags):
        return tuple(struct.unpack("<f", self.payloads[tag])[0] for tag in tags)

    def text(self, tag):
        return self.payloads[tag][4:].decode("utf-16-le" if tag == "NAME" else "cp1252")

    @property
    def corners(self):
        """(triangles, 3, 8), in the table's axes."""
        vertex_count, index_count = self.flags("M3VN", "M3FN")
        assert self.flags("M3CY", "M3CJ") == (
            len(self.payloads["M3CX"]),
            len(self.payloads["M3CI"]),
        )
        vertices = np.frombuffer(zlib.decompress(self.payloads["M3CX"]), "<f4")
        kind = "<u4" if vertex_count > 65535 else "<u2"
        indices = np.frombuffer(zlib.decompress(self.payloads["M3CI"]), kind)
        return vertices.reshape(vertex_count, 8)[indices.reshape(index_count // 3, 3)].astype(float)


def read_items(path):
    """The items that the table counts, by name. No two names may be alike."""
    streams = read_streams(path)
    count = integer(dict(split(streams["GameStg/GameData"]))["SEDT"])
    items = [Item(dict(split(streams[f"GameStg/GameItem{n}"], 4))) for n in range(count)]
    assert len({item.text("NAME").lower() for item in items}) == count
    return {item.text("NAME"): item for item in items}


def import_table(path, **options):
    assert bpy.ops.wire_rail.import_vpx(filepath=str(path), **options) == {"FINISHED"}


def export_into(source, path=None, **options):
    """Exports the selection."""
    path = path or source
    done = bpy.ops.wire_rail.export_to_table(source=str(source), filepath=str(path), **options)
    assert done == {"FINISHED"}
    return path
