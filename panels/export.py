"""The Export section, for a live rail and for a frozen one."""

from dataclasses import fields

from bpy.types import Context, Object, UILayout

from ..exchange.memory import last_options, last_path
from ..properties.physics import Physics
from ..scene.frozen import frozen_rail_of
from .base import RailPanel, SidebarPanel
from .widgets import draw_message


def _draw_export(layout: UILayout, context: Context, rail: Object) -> None:
    row = layout.row(align=True)
    row.operator("wire_rail.export", text="Export…", icon="EXPORT")
    row.operator("wire_rail.reexport", icon="FILE_REFRESH")
    layout.operator("wire_rail.export_to_table", text="Export to Table…", icon="APPEND_BLEND")
    if path := last_path(rail):
        draw_message(layout, context, f"{path.name} for {last_options(rail).row.label}", "FILE")


class WIRE_RAIL_PT_export(RailPanel):
    bl_label = "Export"
    bl_order = 100

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        _draw_export(layout, context, rail)


class WIRE_RAIL_PT_frozen(SidebarPanel):
    bl_label = "Frozen Rail"
    bl_parent_id = "WIRE_RAIL_PT_rail"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return frozen_rail_of(context.active_object) is not None

    def draw(self, context: Context) -> None:
        layout, rail = self.layout, frozen_rail_of(context.active_object)
        assert rail is not None
        layout.use_property_split, layout.use_property_decorate = True, False
        settings, column = rail.wire_rail, layout.column()
        column.prop(settings, "overwrite_physics")
        if settings.overwrite_physics:
            for field in fields(Physics):
                column.prop(settings, field.name)
        else:
            column.prop(settings, "physics_material")
        _draw_export(layout, context, rail)


classes = (WIRE_RAIL_PT_export, WIRE_RAIL_PT_frozen)
