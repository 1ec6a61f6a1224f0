"""Reads a PropertyGroup into the frozen dataclass whose fields have the same names."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from math import isfinite
from operator import attrgetter
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from bpy.types import PropertyGroup

from ..geometry.problems import RefusedError

Spec = TypeVar("Spec")


def read(spec_type: type[Spec], group: PropertyGroup, **given: object) -> Spec:
    """Fills each field that is not `given` from the property of its name.

    A dataclass field is read from a nested group, a tuple of dataclasses from a collection, and
    any other tuple from a vector. A field with no such property keeps its default.
    """
    readers = _field_readers(spec_type, type(group), tuple(given))  # type: ignore[arg-type]
    return spec_type(**{name: reader(group) for name, reader in readers}, **given)


def check_finite(value: object, name: str = "") -> None:
    """Refuses a spec that holds a NaN, which a script can put in any number."""
    if isinstance(value, float):
        if not isfinite(value):
            raise RefusedError(f"{name.replace('_', ' ').title()} is not a finite number.")
    elif isinstance(value, tuple):
        for item in value:
            check_finite(item, name)
    else:
        for field in getattr(value, "__dataclass_fields__", ()):  # Quicker than `fields`.
            check_finite(getattr(value, field), field)


@cache
def _field_readers(
    spec_type: type, group_type: type[PropertyGroup], given: tuple[str, ...]
) -> tuple[tuple[str, Callable[[PropertyGroup], Any]], ...]:
    hints = get_type_hints(spec_type)
    return tuple(
        (field.name, _field_reader(field.name, hints[field.name]))
        for field in fields(spec_type)
        if field.name in group_type.bl_rna.properties and field.name not in given
    )


def _field_reader(name: str, hint: Any) -> Callable[[PropertyGroup], Any]:
    get = attrgetter(name)
    if isinstance(hint, type) and is_dataclass(hint):
        return lambda group: read(hint, get(group))
    if get_origin(hint) is not tuple:
        return get
    item = get_args(hint)[0]
    if isinstance(item, type) and is_dataclass(item):
        return lambda group: tuple([read(item, member) for member in get(group)])
    return lambda group: get(group)[:]
