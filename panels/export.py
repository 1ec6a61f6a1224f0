"""The Export section."""

from bpy.types import Context, Object, UILayout

from ..exchange.memory import last_options, last_path
from .base import RailPanel
from .widgets import draw_message


class WIRE_RAIL_PT_export(RailPanel):
    bl_label = "Export"
    bl_order = 100

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        row = layout.row(align=True)
        row.operator("wire_rail.export", text="Export…", icon="EXPORT")
        row.operator("wire_rail.reexport", icon="FILE_REFRESH")
        if path := last_path(rail):
            draw_message(layout, context, f"{path.name} for {last_options(rail).row.label}", "FILE")


classes = (WIRE_RAIL_PT_export,)
