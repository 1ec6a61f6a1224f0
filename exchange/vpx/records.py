"""The tagged records that make up each stream of a table."""

import math
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...geometry.problems import RefusedError

Value = bytes | str | int | float
"""What a record holds. Bytes are its whole payload, and text is stored as a counted string."""

_FONT_HEADER = 10  # Bytes before the one that counts a font's name.


class TableError(RefusedError):
    """The file cannot be read as a table. The message says why."""


class Record(NamedTuple):
    """One record, and the bytes of its stream that it takes up."""

    tag: bytes
    payload: bytes
    start: int
    end: int
    in_point: bool  # From a control point's opening record to its closing one.


@dataclass
class Records:
    """One object's payloads by tag, and the control points nested in it.

    Where a tag comes more than once, the last counts, unless it makes a list.
    """

    payloads: dict[bytes, list[bytes]] = field(default_factory=dict)
    points: list["Records"] = field(default_factory=list)

    def payload(self, tag: bytes) -> bytes:
        """A record's bytes, which are empty if it is absent."""
        return self.payloads.get(tag, [b""])[-1]

    def numbers(self, tag: bytes, layout: str) -> tuple[float, ...]:
        """A record that must be there, unpacked by a `struct` format."""
        payload = self.payload(tag)
        if len(payload) < struct.calcsize(layout):
            raise TableError(f"its {tag.decode()} record is missing or too short")
        values = struct.unpack_from(layout, payload)
        if not all(map(math.isfinite, values)):
            raise TableError(f"its {tag.decode()} record is not a number")
        return values

    def real(self, tag: bytes, default: float) -> float:
        """A record of one float."""
        return self.numbers(tag, "<f")[0] if tag in self.payloads else default

    def integer(self, tag: bytes, default: int) -> int:
        """A record of one signed integer."""
        return int(self.numbers(tag, "<i")[0]) if tag in self.payloads else default

    def flag(self, tag: bytes, *, default: bool) -> bool:
        """A record of one truth value."""
        return bool(self.integer(tag, default))

    def text(self, tag: bytes, encoding: str = "cp1252") -> str:
        """A record of one counted string, which is empty if it is absent."""
        if tag not in self.payloads:
            return ""
        return decode(_counted(self.payload(tag), 0), encoding)


def decode(text: bytes, encoding: str = "cp1252") -> str:
    """Text up to its first zero."""
    return text.decode(encoding, "replace").partition("\0")[0]


def walk(stream: bytes, position: int = 0) -> Iterator[Record]:
    """Each record of the object that starts at `position`, up to and with its closing one."""
    in_point = False
    while True:
        content = _counted(stream, position)
        if len(content) < 4:
            raise TableError("a record is too short to hold its tag")
        tag, payload, end = content[:4], content[4:], position + 4 + len(content)
        if tag == b"CODE":  # The script lies after its record, with a count of its own.
            payload = _counted(stream, end)
            end += 4 + len(payload)
        elif tag == b"FONT" and not payload:  # So does a font, in a form of Windows'.
            end += _FONT_HEADER
            end += 1 + int.from_bytes(stream[end : end + 1])
        in_point |= tag == b"DPNT"
        yield Record(tag, payload, position, end, in_point)
        if tag == b"ENDB":
            if not in_point:
                return
            in_point = False
        position = end


def parse(stream: bytes, position: int = 0) -> Records:
    """The object that starts at `position`."""
    outer = Records()
    for record in walk(stream, position):
        if record.tag == b"DPNT":
            outer.points.append(Records())
        elif record.tag != b"ENDB":
            owner = outer.points[-1] if record.in_point else outer
            owner.payloads.setdefault(record.tag, []).append(record.payload)
    return outer


def first_text(stream: bytes, position: int, tag: bytes, encoding: str = "cp1252") -> str:
    """As `Records.text`, but it reads no further than the first such record."""
    found = (each for each in walk(stream, position) if each.tag == tag and not each.in_point)
    return next((decode(_counted(each.payload, 0), encoding) for each in found), "")


def with_count(data: bytes) -> bytes:
    """The bytes after a 32-bit count of them."""
    return struct.pack("<I", len(data)) + data


def pack(values: Mapping[bytes, Value]) -> bytes:
    """A record for each tag, in order."""
    return b"".join(with_count(tag + _payload(value)) for tag, value in values.items())


def edited(stream: bytes, position: int, values: Mapping[bytes, Value | None]) -> bytes:
    """The stream with these records replaced, or for None removed, and every other byte kept.

    Those that the object lacks are added at its start.
    """
    missing = {tag: value for tag, value in values.items() if value is not None}
    parts, kept_from = [], position
    for record in walk(stream, position):
        if record.tag in values and not record.in_point:
            value = values[record.tag]
            parts.append(stream[kept_from : record.start])
            parts.append(b"" if value is None else pack({record.tag: value}))
            missing.pop(record.tag, None)
            kept_from = record.end
    return b"".join([stream[:position], pack(missing), *parts, stream[kept_from:]])


def _payload(value: Value) -> bytes:
    if isinstance(value, str):
        return with_count(value.encode("cp1252", "replace"))
    if isinstance(value, bytes):
        return value
    return struct.pack("<f" if isinstance(value, float) else "<i", value)


def _counted(data: bytes, position: int) -> bytes:
    """The bytes that follow a 32-bit count of them."""
    start = position + 4
    end = start + int.from_bytes(data[position:start], "little")
    if end > len(data):
        raise TableError("a record runs past the end of its data")
    return data[start:end]
