"""Which objects are rails, and which were generated for one."""

from collections.abc import Iterable
from typing import Literal

import bpy
from bpy.types import ID, Context, Object

Role = Literal["render", "collider", "impact", "diverter"]
"""A generated mesh: its name on a model and, with `_object`, on a rail's settings."""

ROLES: tuple[Role, ...] = ("render", "collider", "impact", "diverter")
SHOWN: tuple[Role, ...] = ("render", "diverter")
COLLIDERS: tuple[Role, ...] = ("collider", "impact")  # These are hidden.


def is_local(data: ID) -> bool:
    """Neither linked from a library nor an override, so anything about it can be changed."""
    return not (data.library or data.override_library)


def has_rail_settings(obj: Object) -> bool:
    """True for a rail, and for what Blender's Convert has made of one."""
    # Asking first keeps Blender from storing an empty group on every object that is looked at.
    return obj.is_property_set("wire_rail") and obj.wire_rail.format_version > 0


def is_rail(obj: Object | None) -> bool:
    """True for the curve of a wire rail, a ramp or a track."""
    return obj is not None and obj.type == "CURVE" and has_rail_settings(obj)


def is_wire_rail(obj: Object | None) -> bool:
    """False for a ramp and for a track."""
    return obj is not None and is_rail(obj) and obj.wire_rail.kind == "WIRE"


def is_guide(rail: Object) -> bool:
    """Whether it is a wire rail that a ball hits from the side, and does not ride."""
    return is_wire_rail(rail) and rail.wire_rail.collider_shape == "WIRES"


def is_carrier(obj: Object | None) -> bool:
    """True for a wire rail and for a ramp, which a ball may ride."""
    return obj is not None and is_rail(obj) and obj.wire_rail.kind != "TRACK"


def role_of(obj: Object) -> Role | None:
    """What a generated object was made as; None for an ordinary one."""
    return (obj.is_property_set("wire_rail_child") and obj.wire_rail_child.role) or None


def child_of(rail: Object, role: Role) -> Object | None:
    """The object that the rail names for `role`. In a copied rail it is still the original's."""
    return getattr(rail.wire_rail, f"{role}_object")


def spare_of(rail: Object, role: Role) -> Object | None:
    """The object that the rail has put away until it needs one for `role` again."""
    return None if role == "render" else getattr(rail.wire_rail, f"spare_{role}_object")


def is_spare(child: Object) -> bool:
    """Whether its rail has put it away."""
    role, parent = role_of(child), child.parent
    return role is not None and is_rail(parent) and spare_of(parent, role) == child


def children_of(rail: Object) -> dict[Role, Object]:
    """Each object that the rail names, by its role."""
    return {role: child for role in ROLES if (child := child_of(rail, role)) is not None}


def shown_children(rail: Object) -> list[Object]:
    """The tubes and any diverter. A copied rail has none yet, though it names the original's."""
    return [child for role in SHOWN if (child := child_of(rail, role)) and child.parent == rail]


def owner_of(child: Object) -> Object | None:
    """The rail that `child` was generated for, and still belongs to."""
    role, parent = role_of(child), child.parent
    return parent if role and is_rail(parent) and child_of(parent, role) == child else None


def rail_of(obj: Object | None) -> Object | None:
    """The rail that `obj` is, or is a generated part of."""
    return obj if obj is None or is_rail(obj) else owner_of(obj)


def rails_among(objects: Iterable[Object]) -> list[Object]:
    """The rails that these objects are, or are parts of, each once."""
    return list(dict.fromkeys(rail for obj in objects if (rail := rail_of(obj)) is not None))


def active_rail(context: Context) -> Object | None:
    """The rail that the active object is, or is a part of."""
    return rail_of(context.active_object)


def selected_rails(context: Context) -> list[Object]:
    """The rails that are selected, or have a part that is."""
    return rails_among(context.selected_objects)


def all_rails() -> list[Object]:
    """Looks at every object in the file, so keep it off the drag path."""
    return [obj for obj in bpy.data.objects if obj.type == "CURVE" and has_rail_settings(obj)]


def select_only(context: Context, objects: list[Object]) -> None:
    """Selects `objects` alone, and makes the last one active."""
    for obj in context.selected_objects:
        obj.select_set(False)
    for obj in objects:
        obj.select_set(True)
        context.view_layer.objects.active = obj
