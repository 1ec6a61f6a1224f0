"""Reads a PropertyGroup into the frozen dataclass whose fields have the same names."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache, partial
from math import isfinite
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from bpy.types import PropertyGroup

from ...geometry.problems import RefusedError

Spec = TypeVar("Spec")


def read(spec_type: type[Spec], group: PropertyGroup, **given: object) -> Spec:
    """Fills each field that is not `given` from the property of its name.

    A dataclass field is read from a nested group, a tuple of dataclasses from a collection, and
    any other tuple from a vector. A field with no such property keeps its default.
    """
    names, get, conversions = _reader(spec_type, type(group), *given)  # type: ignore[arg-type]
    values = dict(zip(names, get(group), strict=False), **given)
    for name, convert in conversions:
        values[name] = convert(values[name])
    return spec_type(**values)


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


class _Reader(NamedTuple):
    names: tuple[str, ...]
    get: Callable[[PropertyGroup], tuple[Any, ...]]  # Their values, in one call.
    conversions: tuple[tuple[str, Callable[[Any], Any]], ...]


@cache
def _reader(spec_type: type, group_type: type[PropertyGroup], *given: str) -> _Reader:
    hints, stored = get_type_hints(spec_type), group_type.bl_rna.properties
    names = tuple(f.name for f in fields(spec_type) if f.name in stored and f.name not in given)
    conversions = tuple((name, each) for name in names if (each := _conversion(hints[name])))
    # With one name, `attrgetter` would give no tuple.
    return _Reader(names, attrgetter(*names, *["name"] * (2 - len(names))), conversions)


def _conversion(hint: Any) -> Callable[[Any], Any] | None:
    if isinstance(hint, type) and is_dataclass(hint):
        return partial(read, hint)
    if get_origin(hint) is not tuple:
        return None
    item = get_args(hint)[0]
    if isinstance(item, type) and is_dataclass(item):
        return lambda members: tuple([read(item, member) for member in members])
    return itemgetter(slice(None))
