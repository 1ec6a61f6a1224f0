"""Saves a wire rail's settings, without its route, as one of Blender's presets."""

from collections.abc import Iterator
from pathlib import Path

from bl_operators.presets import AddPresetBase
from bpy.types import Context, Operator, PropertyGroup

from ..scene.rails import is_wire_rail

PRESET_FOLDER = "wire_rail"
_SAVED = (
    *("rails", "third_rail", "layouts", "fixtures"),
    *("wire_diameter", "tube_sides", "cap_bevel", "min_samples"),
    *("collider_shape", "ball_diameter", "guard_height", "curvature_detail"),
    *("overwrite_physics", "elasticity", "elasticity_falloff", "friction", "scatter"),
)


def _statements(group: PropertyGroup, path: str, names: tuple[str, ...] = ()) -> Iterator[str]:
    """Python that restores `names`, or else whatever has been set on the group."""
    properties = group.bl_rna.properties
    for name in names or (about.identifier for about in properties if about.is_runtime):
        if not (names or group.is_property_set(name)):
            continue
        about, value = properties[name], getattr(group, name)
        if about.type == "COLLECTION":
            yield f"{path}.{name}.clear()"
            for item in value:
                yield f"{name}_item = {path}.{name}.add()"
                yield from _statements(item, f"{name}_item")
        elif isinstance(value, PropertyGroup):
            yield from _statements(value, f"{path}.{name}")
        elif about.type != "POINTER":
            yield f"{path}.{name} = {value[:] if getattr(about, 'is_array', False) else value!r}"


class WIRE_RAIL_OT_preset_add(AddPresetBase, Operator):
    """Add or remove a preset of the rail's wires, layouts, fixtures and physics values"""

    bl_idname = "wire_rail.preset_add"
    bl_label = "Add Wire Rail Preset"
    preset_menu = "WIRE_RAIL_PT_presets"
    preset_subdir = PRESET_FOLDER

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("The active object is not a wire rail")
        return is_wire_rail(context.active_object)

    def add(self, context: Context, filepath: str) -> None:
        """Blender's own writer would name a stand's Ground, which other files do not have."""
        lines = [
            "import bpy",
            "rail = bpy.context.active_object.wire_rail",
            *_statements(context.active_object.wire_rail, "rail", _SAVED),
            "rail.active_fixture_index = 0",
        ]
        Path(filepath).write_text("\n".join(lines) + "\n", encoding="utf-8")


classes = (WIRE_RAIL_OT_preset_add,)
