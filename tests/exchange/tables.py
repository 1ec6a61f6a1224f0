"""Writes small Visual Pinball tables."""

import struct

SECTOR = 512
FREE, END_OF_CHAIN, FAT_SECTOR = -1, -2, -3
SMALLEST_PLAIN_STREAM = 4096  # Shorter ones would belong in the container's mini stream.


def counted(data):
    return struct.pack("<I", len(data)) + data


def record(tag, value=b""):
    if isinstance(value, str):
        value = counted(value.encode("utf-16-le" if tag == "NAME" else "cp1252"))
    elif not isinstance(value, bytes):
        value = struct.pack("<f" if isinstance(value, float) else "<i", value)
    return counted(tag.encode() + value)


def ramp(name="Ramp", points=((100, 900), (150, 600), (400, 400)), corners=(), **records):
    """A ramp's stream. A point is (x, y) or (x, y, extra height)."""
    parts = [record(tag, value) for tag, value in {"NAME": name, "TYPE": 1, **records}.items()]
    for index, point in enumerate(points):
        parts += [record("DPNT"), record("VCEN", struct.pack("<2f", *point[:2]))]
        parts += [record("POSZ", float(height)) for height in point[2:]]
        parts += [record("SMTH", index not in corners), record("ENDB")]
    return struct.pack("<I", 12) + b"".join(parts) + record("ENDB")


def part_group(name, space, parent=""):
    records = record("NAME", name) + record("SPRF", space) + record("GRUP", parent)
    return struct.pack("<I", 24) + records + record("ENDB")


def material_record(name, physics):
    """A material as version 10.8 stores it."""
    values = map(record, ("ELAS", "ELFO", "FRIC", "SCAT"), map(float, physics))
    return record(
        "MATR", record("NAME", counted(name.encode())) + b"".join(values) + record("ENDB")
    )


def write_table(path, *items, physics_materials=(), material_records=(), count=None):
    rows = b"".join(struct.pack("<31sx4f", name.encode(), *row) for name, row in physics_materials)
    materials = record("PHMA", rows) + b"".join(material_record(*each) for each in material_records)
    script = record("CODE") + counted(b'MsgBox "ENDB"')
    counts = record("SEDT", len(items) if count is None else count)
    streams = {"GameData": materials + counts + script + record("ENDB")}
    streams |= {f"GameItem{index}": item for index, item in enumerate(items)}
    path.write_bytes(compound_file("GameStg", streams))
    return path


def compound_file(storage, streams):
    """An OLE compound file with one storage of streams."""
    fat, body = [], b""

    def store(data):
        nonlocal body
        start, count = len(fat), -(-len(data) // SECTOR)
        fat.extend([*range(start + 1, start + count), END_OF_CHAIN])
        body += data.ljust(count * SECTOR, b"\0")
        return start

    entries = [_entry("Root Entry", 5, child=1), _entry(storage, 1, child=2)]
    for number, (name, data) in enumerate(streams.items(), start=1):
        padded = data.ljust(SMALLEST_PLAIN_STREAM, b"\0")
        sibling = number + 2 if number < len(streams) else FREE
        entries.append(_entry(name, 2, sibling=sibling, start=store(padded), size=len(padded)))
    directory = store(b"".join(entries))
    fat_sectors = range(len(fat), len(fat) + len(fat) // 127 + 1)
    fat += [FAT_SECTOR] * len(fat_sectors)
    header = struct.pack(
        "<8s16x5H10x8i",
        *(bytes.fromhex("d0cf11e0a1b11ae1"), 0x3E, 3, 0xFFFE, 9, 6, len(fat_sectors), directory),
        *(0, SMALLEST_PLAIN_STREAM, END_OF_CHAIN, 0, END_OF_CHAIN, 0),
    )
    header += struct.pack(f"<{len(fat_sectors)}i", *fat_sectors)
    table = struct.pack(f"<{len(fat)}i", *fat)
    return header.ljust(SECTOR, b"\xff") + body + table.ljust(len(fat_sectors) * SECTOR, b"\xff")


def _entry(name, kind, *, child=FREE, sibling=FREE, start=END_OF_CHAIN, size=0):
    text = name.encode("utf-16-le")
    return struct.pack(
        "<64sHBB3i36xiQ", text, len(text) + 2, kind, 1, FREE, sibling, child, start, size
    )
