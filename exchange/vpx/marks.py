"""The mark on each primitive that Wire Rail wrote, by which a later export finds it again.

It stands where VPX keeps a mesh's file name, so it outlasts a save there, and a new name.
"""

import hashlib
import re
from typing import NamedTuple

from .records import Records

MARK_TAG = b"M3DN"

_FOR_RAMP = " for a ramp"


class Mark(NamedTuple):
    """Which part of which rail a primitive is."""

    rail: str  # From `rail_key`.
    part: str
    for_ramp: bool  # Whether a ramp stopped colliding for this rail.

    def __str__(self) -> str:
        return f"Wire Rail {self.rail} {self.part}{_FOR_RAMP * self.for_ramp}"


def rail_key(name: str) -> str:
    """A rail's name in a form that any code page keeps."""
    return hashlib.sha256(name.encode()).hexdigest()[:16]


def mark_of(primitive: Records) -> Mark | None:
    """None for any primitive of the table's own."""
    pattern = rf"Wire Rail ([0-9a-f]{{16}}) (\w+)({_FOR_RAMP})?"
    found = re.fullmatch(pattern, primitive.text(MARK_TAG), re.ASCII)
    return Mark(found[1], found[2], bool(found[3])) if found else None
