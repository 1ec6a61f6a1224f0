"""The objects that can be exported: rails and tracks, live or frozen."""

from collections.abc import Iterable

import bpy
from bpy.types import Object

from ..scene.frozen import TUBES_SUFFIX, frozen_parts, frozen_rail_of, is_frozen
from ..scene.rails import is_rail, rail_of


def is_source(obj: Object | None) -> bool:
    """True for a rail's curve, and for a frozen rail's tubes."""
    return is_rail(obj) or is_frozen(obj)


def all_sources() -> list[Object]:
    """Those of every scene."""
    return list(filter(is_source, bpy.data.objects))


def sources_among(objects: Iterable[Object | None]) -> list[Object]:
    """The rails that these objects are, or are parts of."""
    found = (rail_of(obj) or frozen_rail_of(obj) for obj in objects)
    return list(dict.fromkeys(rail for rail in found if rail is not None))


def read_objects(rail: Object) -> list[Object]:
    """The objects whose evaluated meshes an export of the rail reads."""
    return list(frozen_parts(rail).values()) if is_frozen(rail) else [rail.wire_rail.render_object]


def full_name(rail: Object) -> str:
    """A name that no other rail of the .blend has."""
    library = (rail.override_library.reference if rail.override_library else rail).library
    return rail.name if library is None else f"{rail.name} {library.name}"


def given_name(rail: Object) -> str:
    """What the rail is called in an export. Freezing keeps it, unless another rail takes it."""
    if is_frozen(rail):
        name = rail.name.removesuffix(TUBES_SUFFIX)
        if not (rail.library or is_source(bpy.data.objects.get(name))):
            return name
    return full_name(rail) if rail.library else rail.name
