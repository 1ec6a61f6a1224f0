"""Frozen rails: ordinary meshes that still carry what an export needs.

A frozen rail is its tubes' object. That holds the rail's size, physics values and last export in
its own `wire_rail` settings, so it outlives the curve.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple, fields

import bpy
import numpy as np
from bpy.app.handlers import persistent
from bpy.types import Object

from ..geometry.junction.diverter import Hinge
from ..geometry.rail import RailModel
from ..geometry.travel import TravelPath
from ..properties.physics import Physics
from .rails import ROLES, Role, has_rail_settings, role_of
from .state import state_of

TUBES_SUFFIX = "_Render"
_KEPT_SETTINGS = (
    *("kind", "unit_length", "ball_diameter", "collider_shape", "guard_height"),
    *("overwrite_physics", "physics_material", "terminal_impact_material"),
    *(field.name for field in fields(Physics)),
)


def is_frozen(obj: Object | None) -> bool:
    """True for the tubes of a frozen rail."""
    return obj is not None and _frozen_role(obj) == "render"


def frozen_rail_of(obj: Object | None) -> Object | None:
    """The frozen rail that `obj` is, is a collider of, or was the curve of."""
    if obj is None or is_frozen(obj):
        return obj
    if _frozen_role(obj) and is_frozen(obj.parent):
        return obj.parent
    curve = obj.parent if _frozen_role(obj) else obj
    tubes = _named_part(curve, "render") if _was_rail(curve) else None
    return tubes if is_frozen(tubes) else None


def frozen_parts(tubes: Object) -> dict[Role, Object]:
    """The tubes and their colliders, which are their children or, if they move, the curve's."""
    siblings = tubes.parent.children if _was_rail(tubes.parent) else ()
    found = {_frozen_role(obj): obj for obj in (*siblings, *tubes.children)} | {"render": tubes}
    return {role: found[role] for role in ROLES if role in found}


def frozen_paths(part: Object) -> list[TravelPath]:
    """The paths that were stored on this part, in rail units along its own axes."""
    return [
        TravelPath(np.array(points), np.array(forwards), np.array(ups), closed, number)
        for points, forwards, ups, closed, number in json.loads(part.wire_rail_frozen.paths or "[]")
    ]


def frozen_hinge(blade: Object) -> Hinge | None:
    """The hinge that was stored on a diverter, in rail units along its own axes."""
    if not blade.wire_rail_frozen.hinge:
        return None
    pivot, axis, *angles = json.loads(blade.wire_rail_frozen.hinge)
    return Hinge(np.array(pivot), np.array(axis), *angles)


def mark_frozen(curve: Object, parts: Mapping[Role, Object], paths: Iterable[TravelPath]) -> None:
    """Makes a frozen rail of `parts`, which include the tubes, with the settings of `curve`."""
    for role, part in parts.items():
        part.wire_rail_frozen.role = role
    tubes = parts["render"]
    settings, kept = curve.wire_rail, tubes.wire_rail
    for name in _KEPT_SETTINGS:
        setattr(kept, name, getattr(settings, name))
    kept.roll.entry_speed = settings.roll.entry_speed
    kept.last_export.take_over(settings.last_export)
    # On the collider, they stay in place when the tubes get a new origin or their scale applied.
    parts.get("collider", tubes).wire_rail_frozen.paths = _as_json(list(map(astuple, paths)))
    if (
        "diverter" in parts
        and isinstance(model := state_of(curve).model, RailModel)
        and model.hinge
    ):
        parts["diverter"].wire_rail_frozen.hinge = _as_json(astuple(model.hinge))


def _as_json(values: object) -> str:
    return json.dumps(values, default=lambda array: array.round(5).tolist())


def _frozen_role(obj: Object) -> Role | None:
    is_marked = obj.type == "MESH" and obj.is_property_set("wire_rail_frozen")
    return (is_marked and obj.wire_rail_frozen.role) or None


def _was_rail(obj: Object | None) -> bool:
    if obj is None or not obj.is_property_set("wire_rail") or has_rail_settings(obj):
        return False
    return obj.wire_rail.is_property_set("unit_length") and not is_frozen(obj)


def _named_part(curve: Object, role: Role) -> Object | None:
    library = curve.library and curve.library.filepath
    part = bpy.data.objects.get((f"{curve.name}_{role.title()}", library))
    return part if part is not None and part.type == "MESH" and not role_of(part) else None


@persistent
def _mark_those_of_format_1(_path: str) -> None:
    """Release 1.0 left no mark, so its frozen meshes are known by their curve's name."""
    for curve in filter(_was_rail, bpy.data.objects):
        parts = {role: part for role in ROLES if (part := _named_part(curve, role))}
        holder = parts["collider"].parent if "collider" in parts else None
        if holder not in (None, curve) and holder.type == "MESH":  # The tubes, by whatever name.
            parts.setdefault("render", holder)
        if "render" in parts and not any(map(_frozen_role, parts.values())):
            mark_frozen(curve, parts, ())


def register() -> None:
    bpy.app.handlers.load_post.append(_mark_those_of_format_1)


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_mark_those_of_format_1)
