"""Reads a .vpx: its settings, its items and its ramps. Its script is never run."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import Path

from .container import Container, opened
from .materials import Material, PhysicsValues, read_materials
from .records import Records, TableError, parse

GAME_DATA = "GameStg/GameData"
ITEM_START = 4  # An item's records come after its type.

_PLAYFIELD_SPACE, _PARENTS_SPACE = 0, 4  # Where a part group stands.


class ItemType(IntEnum):
    """The table's own numbers for the types of item that are read."""

    WALL = 0
    RAMP = 12
    PRIMITIVE = 19
    RUBBER = 21
    PART_GROUP = 24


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
    wire_diameter: float = 8
    distance_across: float = 38
    distance_up: float = 88
    physics: PhysicsValues = (0, 0, 0, 0)
    physics_material: str = ""  # The shared material that `physics` came from, if any.
    material: str = ""
    collidable: bool = True
    visible: bool = True
    # Of a flat one: at its start and its end, and then left and right.
    widths: tuple[float, float] = (75, 60)
    drawn_walls: tuple[float, float] = (30, 30)
    hit_walls: tuple[float, float] = (62, 62)
    image: str = ""


@dataclass(frozen=True)
class Cabinet:
    """The space that the ball has, in the table's own axes."""

    left: float
    top: float
    right: float
    bottom: float  # The player's end.
    glass_heights: tuple[float, float]  # At the top, and at the bottom.
    pitch: float  # Degrees, at the table's own difficulty.


class Table:
    """An open table. Streams are read when they are asked for, and not kept."""

    def __init__(self, container: Container) -> None:
        if GAME_DATA not in container:
            raise TableError("it holds no table")
        self.container = container
        self.game_data = parse(container.read(GAME_DATA))

    def numbered(self, kind: str, count_tag: bytes) -> list[str]:
        """The streams such as Image0 and Image1. Those past the table's count are leftovers."""
        matches = (re.fullmatch(rf"GameStg/{kind}([0-9]+)", path) for path in self.container)
        streams = sorted((int(match[1]), match[0]) for match in matches if match)
        count = self.game_data.integer(count_tag, len(streams))
        return [path for number, path in streams if number < count]

    @cached_property
    def item_types(self) -> dict[str, int]:
        """The type of each item, by its stream."""
        return {
            path: int.from_bytes(self.container.head(path)[:ITEM_START], "little")
            for path in self.numbered("GameItem", b"SEDT")
        }

    def items(self, item_type: ItemType) -> Iterator[tuple[str, Records]]:
        """The stream and the records of each item of one type, in the table's order."""
        for path, found in self.item_types.items():
            if found == item_type:
                yield path, parse(self.container.read(path), ITEM_START)

    @cached_property
    def materials(self) -> dict[str, Material]:
        """By name in lower case, since names ignore case. The first of a name counts."""
        return {each.name.lower(): each for each in reversed(read_materials(self.game_data))}

    @cached_property
    def cabinet(self) -> Cabinet:
        """The playfield's edges and pitch, and the glass."""
        real = self.game_data.real
        edges = real(b"LEFT", 0), real(b"TOPX", 0), real(b"RGHT", 952), real(b"BOTM", 2162)
        glass, easiest = real(b"GLAS", 400), real(b"SLOP", 6)
        pitch = easiest + (real(b"SLPX", easiest) - easiest) * real(b"TDFT", 0.2)
        return Cabinet(*edges, (glass, real(b"GLAB", glass)), pitch)

    def is_on_playfield(self, item: Records) -> bool:
        """Whether the item's part groups leave it in the playfield's space. No other collides."""
        for _ in self._groups:  # Groups that hold one another cannot keep this going.
            group = self._groups.get(item.text(b"GRUP").lower())
            if group is None:
                break
            if (space := group.integer(b"SPRF", _PLAYFIELD_SPACE)) != _PARENTS_SPACE:
                return space == _PLAYFIELD_SPACE
            item = group
        return True

    def ramp(self, records: Records) -> Ramp:
        """The ramp that one of the table's items describes."""
        name, kind = item_name(records), records.integer(b"TYPE", RampKind.FLAT)
        if kind not in list(RampKind):
            raise TableError(f"ramp {name} is of an unknown type, {kind}")
        shared, physics = self._physics(records)
        look = records.text(b"MATR")
        return Ramp(
            name=name,
            kind=RampKind(kind),
            points=control_points(records),
            start_height=records.real(b"HTBT", 0),
            end_height=records.real(b"HTTP", 50),
            wire_diameter=records.real(b"RADI", Ramp.wire_diameter),
            distance_across=records.real(b"RADX", Ramp.distance_across),
            distance_up=records.real(b"RADY", Ramp.distance_up),
            physics=physics,
            physics_material=shared,
            material=self.materials.get(look.lower(), Material(look)).name,
            collidable=records.flag(b"CLDR", default=True) and self.is_on_playfield(records),
            visible=records.flag(b"RVIS", default=True),
            widths=_pair(records, (b"WDBT", b"WDTP"), Ramp.widths),
            drawn_walls=_pair(records, (b"WVHL", b"WVHR"), Ramp.drawn_walls),
            hit_walls=_pair(records, (b"WLHL", b"WLHR"), Ramp.hit_walls),
            image=records.text(b"IMAG"),
        )

    @cached_property
    def _groups(self) -> dict[str, Records]:
        groups = [group for _, group in self.items(ItemType.PART_GROUP)]
        return {item_name(group).lower(): group for group in reversed(groups)}

    def _physics(self, ramp: Records) -> tuple[str, PhysicsValues]:
        """What the ramp collides with, named only if it is shared. No ramp uses a falloff."""
        if ramp.flag(b"OVPH", default=True):
            return "", (
                ramp.real(b"ELAS", 0.3),
                0.0,
                ramp.real(b"RFCT", 0.3),
                ramp.real(b"RSCT", 0),
            )
        material = self.materials.get(ramp.text(b"MAPH").lower(), Material(""))
        elasticity, _, friction, scatter = material.physics
        if not math.isfinite(elasticity + friction + scatter):
            raise TableError(f"a value of physics material {material.name} is not a number")
        return material.name, (elasticity, 0.0, friction, scatter)


@contextmanager
def opened_table(path: Path) -> Iterator[Table]:
    """Opens a table to read. Any `TableError` meanwhile gets the file's name."""
    try:
        with opened(path) as container:
            yield Table(container)
    except TableError as error:
        raise TableError(f"Cannot read {path.name} as a Visual Pinball table: {error}") from error


def read_ramps(path: Path) -> list[Ramp]:
    """Every ramp, flat ones too, in the table's order."""
    with opened_table(path) as table:
        return [table.ramp(records) for _, records in table.items(ItemType.RAMP)]


def item_name(item: Records) -> str:
    """The name by which the editor and the script know an item."""
    return item.text(b"NAME", "utf-16-le")


def control_points(item: Records) -> tuple[ControlPoint, ...]:
    """Those of a ramp, a wall or a rubber."""
    return tuple(map(_control_point, item.points))


def _pair(
    records: Records, tags: tuple[bytes, bytes], defaults: tuple[float, float]
) -> tuple[float, float]:
    return records.real(tags[0], defaults[0]), records.real(tags[1], defaults[1])


def _control_point(records: Records) -> ControlPoint:
    x, y = records.numbers(b"VCEN", "<2f")
    return ControlPoint((x, y, records.real(b"POSZ", 0)), records.flag(b"SMTH", default=False))
