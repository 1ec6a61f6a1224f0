"""The Physics section."""

from bpy.types import Context, Object, PropertyGroup, UILayout

from .base import RailPanel
from .widgets import draw_message


def _draw_values(layout: UILayout, values: PropertyGroup) -> None:
    column = layout.column()
    column.prop(values, "elasticity")
    column.prop(values, "elasticity_falloff", text="Falloff")
    column.prop(values, "friction")
    column.prop(values, "scatter")


def _draw_material(layout: UILayout, settings: PropertyGroup, slot: str) -> None:
    layout.label(text=settings.bl_rna.properties[slot].name)
    row = layout.row(align=True)
    row.prop(settings, slot, text="")
    row.operator("wire_rail.physics_material_new", text="", icon="ADD").slot = slot
    if (material := getattr(settings, slot)) is not None:
        layout.prop(material, "name")
        _draw_values(layout, material.wire_rail)


class WIRE_RAIL_PT_physics(RailPanel):
    bl_label = "Physics"
    bl_order = 50
    bl_options = {"DEFAULT_CLOSED"}

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        layout.active = settings.use_collider
        row = layout.row()
        row.use_property_split = False
        row.prop(settings, "overwrite_physics")
        if settings.overwrite_physics:
            _draw_values(layout, settings)
        else:
            _draw_material(layout.column(), settings, "physics_material")
            if settings.physics_material is None:
                hint = "Without a material, the rail's own values apply."
                draw_message(layout, context, hint, "INFO")
        if settings.kind == "WIRE":
            _draw_material(layout.column(), settings, "terminal_impact_material")


classes = (WIRE_RAIL_PT_physics,)
