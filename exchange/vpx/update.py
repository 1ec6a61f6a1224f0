"""Works out the streams that change when rails go into a table. Nothing is ever taken out."""

import math
import re
import struct
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from ...geometry.numeric.vectors import Floats, Ints
from ...geometry.problems import Level, Problem
from .mac import MAC, VERSION, Hasher
from .marks import MARK_TAG, Mark, mark_of, rail_key
from .materials import Material, PhysicsValues, with_materials
from .primitives import MESH_TAGS, mesh_records
from .records import TableError, Value, edited, first_text, pack, with_count
from .table import GAME_DATA, ITEM_START, ItemType, Ramp, RampKind, Table, item_name

OLDEST_VERSION = 1000  # Before VPX, the hash covers the items too.
LONGEST_NAME = 31
SAME_PLACE = 1.0  # Table units.

_PREFIX = "WR_"  # Keeps a name clear of VBScript's words, and of those of VPX's own scripts.
_INERT: dict[bytes, Value] = {b"TVIS": False, b"CLDR": False, b"ISTO": True}


@dataclass(frozen=True, eq=False)
class Primitive:
    """One mesh of a rail, in the table's axes: a toy with a material, or a collider."""

    part: str  # One word, which tells it from the rail's others. Empty for the first toy.
    vertices: Floats  # (n, 8): the position, the normal and the UV.
    triangles: Ints
    material: Material | None = None
    physics: PhysicsValues | None = None


class RampOrigin(NamedTuple):
    """The ramp that a rail came from. Other tables use its name, so its ends count too."""

    name: str
    ends: Sequence[Sequence[float]]  # In plan.
    is_this_table: bool = False


@dataclass(frozen=True)
class Entry:
    """All that one rail puts into a table."""

    name: str
    former_name: str  # Under which the table may hold it.
    primitives: Sequence[Primitive]
    visible: bool
    has_collider: bool
    origin: RampOrigin
    is_flat: bool = False  # A ramp of ours replaces only a flat one, and a rail only wires.


class _Held(NamedTuple):
    """A primitive from an earlier export."""

    path: str
    name: str
    mark: Mark


class Update:
    """Takes rails one by one, and then gives the streams to write."""

    def __init__(self, table: Table) -> None:
        self._table, self._read, self._hasher = table, table.container.read, Hasher(table)
        self._mac = self._read(MAC)[:16]
        self._check()
        self._streams: dict[str, bytes] = {}
        self._item_count = len(table.item_types)
        self._materials: dict[str, Material] = {}
        self._names = {name[:LONGEST_NAME].lower() for name in _names_in(table)}
        self._ramps = [(path, table.ramp(item)) for path, item in table.items(ItemType.RAMP)]
        self._held: dict[str, list[_Held]] = defaultdict(list)
        for path, item in table.items(ItemType.PRIMITIVE):
            if mark := mark_of(item):
                self._held[mark.rail].append(_Held(path, item_name(item), mark))

    def put(self, entry: Entry) -> tuple[list[str], list[Problem]]:
        """Adds or updates a rail's primitives. Returns their names, and what became of its ramp."""
        key = rail_key(entry.name)
        earlier = self._held.pop(key, None) or self._held.pop(rail_key(entry.former_name), [])
        # Of an item and the copies that the artist made of it in VPX, the first is ours.
        held = {each.mark.part: each for each in reversed(earlier)}
        for_ramp, remarks = self._replace_ramp(entry, any(e.mark.for_ramp for e in held.values()))

        names = []
        for primitive in entry.primitives:
            mark = Mark(key, primitive.part or "Toy", for_ramp)
            if found := held.pop(mark.part, None):
                path, name, stream = found.path, found.name, self._read(found.path)
            else:
                path, name = self._new_path(), self._new_name(entry.name, primitive.part)
                stream = _new_primitive(name)
            values = {MARK_TAG: str(mark), **self._values(primitive, entry)}
            self._streams[path] = _with_mesh(edited(stream, ITEM_START, values), primitive)
            names.append(name)
        for path, _, mark in held.values():  # The script or a collection may still name it.
            self._edit(path, {**_INERT, MARK_TAG: str(Mark(key, mark.part, for_ramp))})
        return names, remarks

    def streams(self) -> dict[str, bytes]:
        """Every stream that is new or changed."""
        old = self._read(GAME_DATA)
        new = with_materials(old, list(self._materials.values()))
        new = edited(new, 0, {b"SEDT": self._item_count})
        mac = self._mac if new == old and self._mac else self._hasher.mac(new)
        return {**self._streams, GAME_DATA: new, MAC: mac}

    def _check(self) -> None:
        version = self._read(VERSION)[:4]
        if version and int.from_bytes(version, "little") < OLDEST_VERSION:
            raise TableError("it is older than Visual Pinball X. Save it there first")
        if MAC in self._table.container and self._mac != self._hasher.mac():
            # A new hash would hide the damage from VPX.
            raise TableError(
                "its hash is wrong, so it may be damaged. If Visual Pinball opens it, save it there"
            )
        paths = list(self._table.item_types)
        is_counted = self._table.game_data.integer(b"SEDT", len(paths)) == len(paths)
        if not is_counted or paths != [_item_path(number) for number in range(len(paths))]:
            raise TableError("some of its items are missing")

    def _edit(self, path: str, values: dict[bytes, Value]) -> None:
        self._streams[path] = edited(
            self._streams.get(path) or self._read(path), ITEM_START, values
        )

    def _replace_ramp(self, entry: Entry, had_stopped: bool) -> tuple[bool, list[Problem]]:
        """Hides the rail's ramp. Returns whether it leaves the ball to the rail, and remarks."""
        origin = entry.origin
        namesakes = [
            (path, ramp)
            for path, ramp in self._ramps
            if (ramp.kind == RampKind.FLAT) == entry.is_flat
            and ramp.name.lower() == origin.name.lower()
        ]
        found = [each for each in namesakes if _shares_an_end(each[1], origin)]
        if not found and not (origin.is_this_table and namesakes):
            cause = f'The table\'s ramp "{origin.name}" lies elsewhere, and was left as it is.'
            return had_stopped, [Problem(Level.NOTE, cause)] if namesakes else []
        path, ramp = (found or namesakes)[0]
        values: dict[bytes, Value] = {b"RVIS": False}
        if entry.has_collider or had_stopped:
            values[b"CLDR"] = not entry.has_collider
        self._edit(path, values)
        collides = values.get(b"CLDR", ramp.collidable)
        outcome = "still carries the ball" if collides else "does not collide"
        remarks = [Problem(Level.NOTE, f'The ramp "{ramp.name}" is hidden, and {outcome}.')]
        if ramp.image and ramp.visible and entry.is_flat:
            cause = f'The ramp showed the image "{ramp.image}", which is not carried over.'
            remarks.append(Problem(Level.WARNING, cause, "Give it to the new primitive in VPX."))
        return entry.has_collider and (ramp.collidable or had_stopped), remarks

    def _new_path(self) -> str:
        self._item_count += 1
        return _item_path(self._item_count - 1)

    def _new_name(self, rail: str, part: str) -> str:
        stem = _PREFIX + (re.sub(r"\W+", "_", _ascii(rail)).strip("_") or "Rail")
        endings = (f"_{n}" * (n > 1) + f"_{part}" * bool(part) for n in count(1))
        names = (stem[: LONGEST_NAME - len(ending)] + ending for ending in endings)
        name = next(name for name in names if name.lower() not in self._names)
        self._names.add(name.lower())
        return name

    def _material_name(self, material: Material) -> str:
        """That of the table's own material, which is never changed, or else of a new one."""
        name, known = material.name, self._table.materials
        if name.lower() not in known and (name != _ascii(name) or len(name) > LONGEST_NAME):
            name = f"{_ascii(name)[: LONGEST_NAME - 9]} {zlib.crc32(name.encode()):08x}".strip()
        if name.lower() in known:
            return known[name.lower()].name
        return self._materials.setdefault(name.lower(), material._replace(name=name)).name

    def _values(self, primitive: Primitive, entry: Entry) -> dict[bytes, Value]:
        """The records that an export owns. The others are the artist's to change in VPX."""
        values: dict[bytes, Value] = {
            b"VPOS": struct.pack("<4f", 0, 0, 0, 0),
            b"VSIZ": struct.pack("<4f", 1, 1, 1, 0),
            **{b"RTV%d" % number: 0.0 for number in range(9)},
            b"U3DM": True,
            **_INERT,
        }
        if primitive.material is not None:
            values |= {b"TVIS": entry.visible, b"MATR": self._material_name(primitive.material)}
        if primitive.physics is not None:
            tags = (b"ELAS", b"ELFO", b"RFCT", b"RSCT")
            values |= zip(tags, map(float, primitive.physics), strict=True)
            values |= {b"CLDR": True, b"ISTO": False, b"OVPH": True, b"CORF": 0.0}
        return values


def _item_path(number: int) -> str:
    return f"GameStg/GameItem{number}"


def _new_primitive(name: str) -> bytes:
    values: dict[bytes, Value] = {
        b"NAME": with_count(name.encode("utf-16-le")),
        b"MATR": "",
        b"MAPH": "",
        b"STRE": True,
        b"EBFC": False,
        b"HTEV": False,
        b"LANR": "Wire Rail",
        b"ENDB": b"",
    }
    return struct.pack("<I", ItemType.PRIMITIVE) + pack(values)


def _with_mesh(stream: bytes, primitive: Primitive) -> bytes:
    """The old mesh's records go first, so that the new ones stand in their own order."""
    bare = edited(stream, ITEM_START, dict.fromkeys(MESH_TAGS))
    return edited(bare, ITEM_START, mesh_records(primitive.vertices, primitive.triangles))


def _names_in(table: Table) -> Iterator[str]:
    """Items, collections, the table and the words of its script all share one set of names."""
    yield item_name(table.game_data)
    yield from re.findall(r"\w+", table.game_data.payload(b"CODE").decode("latin-1"), re.ASCII)
    starts = dict.fromkeys(table.item_types, ITEM_START)
    starts |= dict.fromkeys(table.numbered("Collection", b"SCOL"), 0)
    for path, start in starts.items():
        with suppress(TableError):  # An item of an unknown form is only ever copied.
            yield first_text(table.container.read(path), start, b"NAME", "utf-16-le")


def _shares_an_end(ramp: Ramp, origin: RampOrigin) -> bool:
    ends = [point.position[:2] for point in (*ramp.points[:1], *ramp.points[-1:])]
    return any(math.dist(end, other) < SAME_PLACE for end in ends for other in origin.ends)


def _ascii(text: str) -> str:
    """The printable ASCII in a text, with the accents taken off its letters."""
    return re.sub(r"[^ -~]", "", unicodedata.normalize("NFKD", text))
