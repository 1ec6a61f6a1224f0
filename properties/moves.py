"""A change to a rail's settings, written down once for their values and their animation alike."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bpy.types import PropertyGroup


@dataclass(frozen=True)
class Move:
    """The setting at the path `source` goes to `target`, as `scale` × value + `shift`.

    A path may name a group, whose settings then all move, or one number of a vector, as in
    "offset[0]". An enum counts as its number, and a switch as 0 or 1.
    """

    source: str
    target: str | None  # None if the setting is removed.
    scale: float = 1.0
    shift: float = 0.0
    swaps: Mapping[int, int] = field(default_factory=dict)  # Whole numbers that become others.

    def convert(self, value: float) -> float:
        return self.scale * self.swaps.get(value, value) + self.shift  # type: ignore[call-overload]

    def between(self, source_group: str, target_group: str) -> "Move":
        """The same move, with its paths inside these two groups."""
        target = self.target and f"{target_group}.{self.target}"
        return replace(self, source=f"{source_group}.{self.source}", target=target)

    def inside(self, group: str) -> "Move":
        return self.between(group, group)


def negated(path: str) -> Move:
    """The move that changes a number's sign."""
    return Move(path, path, scale=-1.0)


def flipped(path: str) -> Move:
    """For a switch, or an enum whose numbers are 0 and 1."""
    return Move(path, path, scale=-1.0, shift=1.0)


def shifted(path: str, shift: float) -> Move:
    """The move that adds `shift` to a number."""
    return Move(path, path, shift=shift)


def move_values(group: PropertyGroup, moves: Iterable[Move]) -> None:
    """Makes moves of single values, all at once, so that two may swap. Paths start at `group`."""
    values = {m.target: m.convert(_read(group, m.source)) for m in moves if m.target}
    for path, value in values.items():
        _write(group, path, value)


def _find(group: PropertyGroup, path: str) -> tuple[PropertyGroup, Any, int | None]:
    """The group that holds the property at `path`, its definition, and any index into it."""
    inner, _, last = path.rpartition(".")
    name, _, index = last.rstrip("]").partition("[")
    owner = group.path_resolve(inner) if inner else group
    return owner, owner.bl_rna.properties[name], int(index) if index else None


def _read(group: PropertyGroup, path: str) -> float:
    _, about, _ = _find(group, path)
    value = group.path_resolve(path)
    return about.enum_items[value].value if about.type == "ENUM" else value


def _write(group: PropertyGroup, path: str, number: float) -> None:
    owner, about, index = _find(group, path)
    value: object = number if about.type == "FLOAT" else round(number)
    if about.type == "ENUM":
        value = next(item.identifier for item in about.enum_items if item.value == value)
    if index is None:
        setattr(owner, about.identifier, value)
    else:
        getattr(owner, about.identifier)[index] = value
