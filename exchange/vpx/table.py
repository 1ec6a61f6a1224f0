"""Reads the ramps of a .vpx. The file is only read, and its script is passed over."""

import math
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from .container import Container, opened
from .records import Records, TableError, decode, parse

_STORAGE = "GameStg"
_RAMP, _PART_GROUP = 12, 24  # Types of item.
_PLAYFIELD_SPACE, _PARENTS_SPACE = 0, 4  # Where a part group stands.
_PHYSICS_ROW = struct.Struct("<32s4f")

PhysicsValues = tuple[float, float, float, float]
"""Elasticity, elasticity falloff, friction, and scatter in degrees."""


class RampKind(IntEnum):
    """The table's own numbers for a ramp's type."""

    FLAT = 0
    FOUR_WIRE = 1
    TWO_WIRE = 2
    THREE_WIRE_LEFT = 3
    THREE_WIRE_RIGHT = 4
    ONE_WIRE = 5


@dataclass(frozen=True)
class ControlPoint:
    """A point that a ramp's route passes through."""

    position: tuple[float, float, float]  # The table's own axes: Y runs toward the player.
    smooth: bool


@dataclass(frozen=True)
class Ramp:
    """One ramp of a table, with the physics values that Visual Pinball would use for it."""

    name: str
    kind: RampKind
    points: tuple[ControlPoint, ...]
    start_height: float
    end_height: float
    wire_diameter: float
    distance_across: float
    distance_up: float
    physics: PhysicsValues
    physics_material: str  # The shared material that `physics` came from, if any.
    material: str
    collidable: bool
    visible: bool


class _Material(NamedTuple):
    name: str
    physics: PhysicsValues


def read_ramps(path: Path) -> list[Ramp]:
    """Every ramp, flat ones too, in the table's order."""
    try:
        with opened(path) as container:
            if "GameData" not in container.names(_STORAGE):
                raise TableError("it holds no table")
            game_data = parse(container.read(_STORAGE, "GameData"))
            items = _items(container, game_data, (_RAMP, _PART_GROUP))
        # Names ignore case, and the first of a name counts.
        materials = {each.name.lower(): each for each in reversed([*_materials(game_data)])}
        groups = {_name(group).lower(): group for group in reversed(items[_PART_GROUP])}
        return [_ramp(records, materials, groups) for records in items[_RAMP]]
    except TableError as error:
        raise TableError(f"Cannot read {path.name} as a Visual Pinball table: {error}") from error


def _items(
    container: Container, game_data: Records, types: tuple[int, ...]
) -> dict[int, list[Records]]:
    """The items of each of these types. Streams numbered past the table's count are leftovers."""
    matches = (re.fullmatch(r"GameItem([0-9]+)", name) for name in container.names(_STORAGE))
    streams = sorted((int(match[1]), match[0]) for match in matches if match)
    count = game_data.integer(b"SEDT", len(streams))
    items: dict[int, list[Records]] = {each: [] for each in types}
    for number, name in streams:
        stream = container.read(_STORAGE, name) if number < count else b""
        if (item_type := int.from_bytes(stream[:4], "little")) in items:
            items[item_type].append(parse(stream, 4))
    return items


def _materials(game_data: Records) -> Iterator[_Material]:
    """From version 10.8 each has a record of its own. Those replace the list of cut names."""
    if b"MATR" in game_data.payloads:
        for records in map(parse, game_data.payloads[b"MATR"]):
            elasticity, falloff, friction, scatter = (
                records.real(tag, 0) for tag in (b"ELAS", b"ELFO", b"FRIC", b"SCAT")
            )
            yield _Material(records.text(b"NAME"), (elasticity, falloff, friction, scatter))
        return
    rows = game_data.payload(b"PHMA")
    if len(rows) % _PHYSICS_ROW.size:
        raise TableError("its list of physics materials is cut short")
    for row in _PHYSICS_ROW.iter_unpack(rows):
        yield _Material(decode(row[0]), row[1:])


def _name(item: Records) -> str:
    return item.text(b"NAME", "utf-16-le")


def _is_on_playfield(item: Records, groups: dict[str, Records]) -> bool:
    """Whether the item's part groups leave it in the playfield's space. Nothing else collides."""
    for _ in groups:  # Groups that hold one another cannot keep this going.
        group = groups.get(item.text(b"GRUP").lower())
        if group is None:
            break
        if (space := group.integer(b"SPRF", _PLAYFIELD_SPACE)) != _PARENTS_SPACE:
            return space == _PLAYFIELD_SPACE
        item = group
    return True


def _physics(ramp: Records, materials: dict[str, _Material]) -> _Material:
    """What the ramp collides with, named only if it is shared. No ramp uses a falloff."""
    if ramp.flag(b"OVPH", default=True):
        own = ramp.real(b"ELAS", 0.3), 0.0, ramp.real(b"RFCT", 0.3), ramp.real(b"RSCT", 0)
        return _Material("", own)
    missing = _Material("", (0.0, 0.0, 0.0, 0.0))
    name, (elasticity, _, friction, scatter) = materials.get(ramp.text(b"MAPH").lower(), missing)
    if not math.isfinite(elasticity + friction + scatter):
        raise TableError(f"a value of physics material {name} is not a number")
    return _Material(name, (elasticity, 0.0, friction, scatter))


def _ramp(records: Records, materials: dict[str, _Material], groups: dict[str, Records]) -> Ramp:
    name, kind = _name(records), records.integer(b"TYPE", RampKind.FLAT)
    if kind not in list(RampKind):
        raise TableError(f"ramp {name} is of an unknown type, {kind}")
    shared, physics = _physics(records, materials)
    look = records.text(b"MATR")
    return Ramp(
        name=name,
        kind=RampKind(kind),
        points=tuple(map(_control_point, records.points)),
        start_height=records.real(b"HTBT", 0),
        end_height=records.real(b"HTTP", 50),
        wire_diameter=records.real(b"RADI", 8),
        distance_across=records.real(b"RADX", 38),
        distance_up=records.real(b"RADY", 88),
        physics=physics,
        physics_material=shared,
        material=materials[look.lower()].name if look.lower() in materials else look,
        collidable=records.flag(b"CLDR", default=True) and _is_on_playfield(records, groups),
        visible=records.flag(b"RVIS", default=True),
    )


def _control_point(records: Records) -> ControlPoint:
    x, y = records.numbers(b"VCEN", "<2f")
    return ControlPoint((x, y, records.real(b"POSZ", 0)), records.flag(b"SMTH", default=False))
