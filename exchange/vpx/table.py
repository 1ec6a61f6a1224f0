"""Reads the ramps of a .vpx. The file is only read, and its script is passed over."""

import math
import re
import struct
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import olefile

from .records import Records, TableError, decode, parse

_RAMP_ITEM = struct.pack("<I", 12)
_PHYSICS_MATERIAL = struct.Struct("<32s4f")

PhysicsValues = tuple[float, float, float, float]
"""Elasticity, elasticity falloff, friction, and scatter in degrees."""


class RampKind(IntEnum):
    FLAT = 0
    FOUR_WIRE = 1
    TWO_WIRE = 2
    THREE_WIRE_LEFT = 3
    THREE_WIRE_RIGHT = 4
    ONE_WIRE = 5


@dataclass(frozen=True)
class ControlPoint:
    position: tuple[float, float, float]  # The table's own axes: Y runs toward the player.
    smooth: bool


@dataclass(frozen=True)
class Ramp:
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


def read_ramps(path: Path) -> list[Ramp]:
    """Every ramp, flat ones too, in the table's order."""
    try:
        game_data, items = _read_streams(path)
        materials = _physics_materials(parse(game_data))
        return [_ramp(parse(item, len(_RAMP_ITEM)), materials) for item in items]
    except TableError as error:
        raise TableError(f"Cannot read {path.name} as a Visual Pinball table: {error}") from error


def _read_streams(path: Path) -> tuple[bytes, list[bytes]]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise TableError(str(error.strerror).lower()) from error
    with file:
        signature = file.read(len(olefile.MAGIC))
        if signature != olefile.MAGIC:
            raise TableError("it is some other kind of file" if signature else "it is empty")
        try:
            container = olefile.OleFileIO(file, raise_defects=olefile.DEFECT_INCORRECT)
            _check_whole(container, path.stat().st_size)
            streams = _game_streams(container)
        # olefile trusts the sizes in the header, so damage surfaces as any of these.
        except (OSError, ValueError, IndexError, OverflowError, RecursionError) as error:
            raise TableError("it is damaged or cut short") from error
    if "GameData" not in streams:
        raise TableError("it holds no table")
    game_data = streams.pop("GameData")
    return game_data, [streams[name] for name in sorted(streams, key=lambda n: (len(n), n))]


def _check_whole(container: olefile.OleFileIO, size: int) -> None:
    """Finds a cut even where it took only streams that are never read, such as images."""
    last_linked = max(sector for sector in container.fat if sector <= olefile.MAXREGSECT)
    if size % container.sector_size or last_linked >= container.nb_sect:
        raise OSError("sectors are missing")


def _game_streams(container: olefile.OleFileIO) -> dict[str, bytes]:
    """The table's settings and its ramps. Images, sounds and other items are not kept."""
    streams = {}
    for entry in container.listdir():
        if re.fullmatch(r"GameStg/(GameData|GameItem\d+)", "/".join(entry)):
            data = container.openstream(entry).read()
            if entry[1] == "GameData" or data.startswith(_RAMP_ITEM):
                streams[entry[1]] = data
    return streams


def _physics_materials(game_data: Records) -> dict[str, PhysicsValues]:
    payload = game_data.payloads.get(b"PHMA", b"")
    if len(payload) % _PHYSICS_MATERIAL.size:
        raise TableError("its list of physics materials is cut short")
    return {decode(row[0]): row[1:] for row in _PHYSICS_MATERIAL.iter_unpack(payload)}


def _ramp(records: Records, materials: dict[str, PhysicsValues]) -> Ramp:
    name = records.text(b"NAME", "utf-16-le")
    kind = records.integer(b"TYPE", RampKind.FLAT)
    if kind not in list(RampKind):
        raise TableError(f"ramp {name} is of an unknown type, {kind}")
    shared = "" if records.flag(b"OVPH", default=True) else records.text(b"MAPH")
    # A ramp has no elasticity falloff of its own.
    own = (records.real(b"ELAS", 0.3), 0.0, records.real(b"RFCT", 0.3), records.real(b"RSCT", 0))
    physics = materials.get(shared, own)
    if not all(map(math.isfinite, physics)):
        raise TableError(f"a value of physics material {shared} is not a number")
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
        physics_material=shared if shared in materials else "",
        material=records.text(b"MATR"),
        collidable=records.flag(b"CLDR", default=True),
        visible=records.flag(b"RVIS", default=True),
    )


def _control_point(records: Records) -> ControlPoint:
    x, y = records.numbers(b"VCEN", "<2f")
    return ControlPoint((x, y, records.real(b"POSZ", 0)), records.flag(b"SMTH", default=False))
