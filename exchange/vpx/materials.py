"""A table's materials, in both the forms that it stores them."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from .records import Records, TableError, Value, decode, pack, parse, walk

PhysicsValues = tuple[float, float, float, float]
"""Elasticity, elasticity falloff, friction, and scatter in degrees."""

# Name; base, glossy and clearcoat colours; wrap; metal; shininess; 255 − image lerp; edge;
# thickness; opacity; edge alpha × 2 + whether opacity counts.
_LOOK_ROW = struct.Struct("<32s3If?3xfB3xfB3xfB3x")
_PHYSICS_ROW = struct.Struct("<32s4f")
_PHYSICS_TAGS = (b"ELAS", b"ELFO", b"FRIC", b"SCAT")
_LIST_TAGS = (b"MASI", b"MATE", b"PHMA")  # The count, the looks and the physics, in this order.
_THICKNESS = 0.05


class Material(NamedTuple):
    """As much of a material as Blender has a use for."""

    name: str
    physics: PhysicsValues = (0.0, 0.0, 0.0, 0.0)
    colour: int = 0xB4B4B4  # sRGB, as 0xBBGGRR.
    is_metal: bool = False
    shininess: float = 0.0
    opacity: float = 1.0


def read_materials(game_data: Records) -> list[Material]:
    """From version 10.8 each has a record of its own. Those replace the lists of cut names."""
    if b"MATR" in game_data.payloads:
        return [_from_record(parse(payload)) for payload in game_data.payloads[b"MATR"]]
    looks, physics = game_data.payload(b"MATE"), game_data.payload(b"PHMA")
    if len(looks) % _LOOK_ROW.size or len(physics) % _PHYSICS_ROW.size:
        raise TableError("its list of materials is cut short")
    found: dict[str, Material] = {}
    for row in _LOOK_ROW.iter_unpack(looks):
        name, colour, _, _, _, is_metal, shininess, _, _, _, opacity, flags = row
        look = Material(decode(name), colour=colour, is_metal=is_metal, shininess=shininess)
        found.setdefault(look.name, look._replace(opacity=opacity if flags & 1 else 1.0))
    values = {decode(row[0]): row[1:] for row in reversed([*_PHYSICS_ROW.iter_unpack(physics)])}
    return [
        found.get(name, Material(name))._replace(physics=values.get(name, (0.0, 0.0, 0.0, 0.0)))
        for name in (*found, *reversed(values))
    ]


def with_materials(game_data: bytes, added: Sequence[Material]) -> bytes:
    """The GameData stream with more opaque materials, whose names are ASCII and under 32 long."""
    if not added:
        return game_data
    old, records = parse(game_data), list(walk(game_data))
    count, looks, physics = old.integer(b"MASI", 0), old.payload(b"MATE"), old.payload(b"PHMA")
    if len(looks) != count * _LOOK_ROW.size:
        raise TableError("its list of materials does not match their count")
    lists: dict[bytes, Value] = {
        b"MASI": count + len(added),
        b"MATE": looks + b"".join(map(_look_row, added)),
    }
    if physics or not count:  # The first tables have looks alone.
        rows = (_PHYSICS_ROW.pack(each.name.encode(), *each.physics) for each in added)
        lists[b"PHMA"] = physics + b"".join(rows)

    parts = [b"" if r.tag in _LIST_TAGS else game_data[r.start : r.end] for r in records]
    first = next((n for n, record in enumerate(records) if record.tag in _LIST_TAGS), 0)
    parts[first] = pack(lists) + parts[first]
    if own_records := [n for n, record in enumerate(records) if record.tag == b"MATR"]:
        parts[own_records[-1]] += b"".join(map(_as_record, added))
    return b"".join(parts) + game_data[records[-1].end :]


def _from_record(records: Records) -> Material:
    elasticity, falloff, friction, scatter = (records.real(tag, 0) for tag in _PHYSICS_TAGS)
    return Material(
        records.text(b"NAME"),
        (elasticity, falloff, friction, scatter),
        colour=records.integer(b"BASE", Material("").colour),
        is_metal=records.integer(b"TYPE", 0) == 1,
        shininess=records.real(b"ROUG", 0),
        opacity=records.real(b"OPAC", 1) if records.flag(b"EOPA", default=False) else 1.0,
    )


def _look_row(material: Material) -> bytes:
    name, _, colour, is_metal, shininess, _ = material
    thickness = int(_THICKNESS * 255)
    return _LOOK_ROW.pack(
        name.encode(), colour, 0, 0, 0.0, is_metal, shininess, 0, 1.0, thickness, 1.0, 254
    )


def _as_record(material: Material) -> bytes:
    values: dict[bytes, Value] = {
        b"TYPE": int(material.is_metal),
        b"NAME": material.name,
        b"WLIG": 0.0,
        b"ROUG": float(material.shininess),
        b"GIML": 1.0,
        b"THCK": _THICKNESS,
        b"EDGE": 1.0,
        b"EALP": 1.0,
        b"OPAC": 1.0,
        b"BASE": material.colour,
        b"GLOS": 0,
        b"COAT": 0,
        b"RTNT": 0xFFFFFF,
        b"EOPA": False,
        **dict(zip(_PHYSICS_TAGS, map(float, material.physics), strict=True)),
        b"ENDB": b"",
    }
    return pack({b"MATR": pack(values)})
