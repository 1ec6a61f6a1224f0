"""The Route section's fields as Edit Mode shows them, so that each change is an undo step.

Edit Mode's undo stores the curve's knots and nothing of the object. So Blender makes a step only
for a property of the curve, and these stand there for the rail's.
"""

from typing import Any

import bpy
from bpy.props import FloatProperty, PointerProperty
from bpy.types import Curve, Object, PropertyGroup

from .knots import KnotSettings


def include_objects_in_undo() -> None:
    """Has Edit Mode's next undo step store the whole file, as it does once data has come or gone.

    That flushes the edits, which may cost hooks and shape keys their knots, so not with those.
    """
    if not any(obj.modifiers or obj.data.shape_keys for obj in bpy.context.objects_in_mode):
        bpy.data.texts.remove(bpy.data.texts.new("Wire Rail"))


def _edited_rail(fields: PropertyGroup) -> Object | None:
    """The object in Edit Mode whose curve has these fields; of several, the active one."""
    objects = (bpy.context.edit_object, *bpy.context.objects_in_mode)
    return next((obj for obj in objects if obj and obj.data == fields.id_data), None)


def _standing_for(name: str, *, is_on_object: bool) -> Any:
    """A property that reads and writes the rail's setting of that name."""

    def read(fields: PropertyGroup) -> float:
        rail = _edited_rail(fields)
        return float(getattr(rail.wire_rail, name)) if rail else 0.0

    def write(fields: PropertyGroup, value: float) -> None:
        if rail := _edited_rail(fields):
            setattr(rail.wire_rail, name, value)
        if is_on_object:
            include_objects_in_undo()

    words = KnotSettings.__annotations__[name].keywords
    return FloatProperty(**{**words, "get": read, "set": write, "options": set()})


class EditModeFields(PropertyGroup):
    """`curve.wire_rail_fields`, which stores nothing."""

    bend_radius: _standing_for("bend_radius", is_on_object=True)
    knot_height: _standing_for("knot_height", is_on_object=False)
    knot_radius: _standing_for("knot_radius", is_on_object=True)


classes = (EditModeFields,)


def register() -> None:
    Curve.wire_rail_fields = PointerProperty(type=EditModeFields, options={"HIDDEN"})


def unregister() -> None:
    del Curve.wire_rail_fields
