"""The tagged records that make up each stream of a table."""

import math
import struct
from dataclasses import dataclass, field

from ...geometry.problems import RefusedError


class TableError(RefusedError):
    """The file cannot be read as a table. The message says why."""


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


def parse(stream: bytes, position: int = 0) -> Records:
    """The object that starts at `position`."""
    current = outer = Records()
    while True:
        record = _counted(stream, position)
        if len(record) < 4:
            raise TableError("a record is too short to hold its tag")
        position += 4 + len(record)
        tag = record[:4]
        if tag == b"ENDB":
            if current is outer:
                return outer
            current = outer
        elif tag == b"DPNT":
            current = Records()
            outer.points.append(current)
        elif tag == b"CODE":  # The script lies after its record, with a count of its own.
            position += 4 + len(_counted(stream, position))
        else:
            current.payloads.setdefault(tag, []).append(record[4:])


def _counted(data: bytes, position: int) -> bytes:
    """The bytes that follow a 32-bit count of them."""
    start = position + 4
    end = start + int.from_bytes(data[position:start], "little")
    if end > len(data):
        raise TableError("a record runs past the end of its data")
    return data[start:end]
