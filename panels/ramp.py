"""A ramp's sections: its widths and walls, and its collider."""

from bpy.types import Context, Object, PropertyGroup, UILayout, UIList

from ..properties.ramp import RampWidth
from .base import RailPanel
from .meshes import ColliderPanel
from .widgets import draw_list, draw_place


class WIRE_RAIL_UL_widths(UIList):
    def draw_item(
        self,
        _context: Context,
        layout: UILayout,
        _settings: PropertyGroup,
        item: RampWidth,
        _icon: int,
        _active_data: PropertyGroup,
        _active_property: str,
    ) -> None:
        ends = ("Start", "End") if not item.distance else ("At {:.0f}", "{:.0f} from End")
        layout.label(text=ends[item.from_end].format(item.distance), icon="ARROW_LEFTRIGHT")
        layout.prop(item, "width", text="", emboss=False)


class WIRE_RAIL_PT_ramp(RailPanel):
    bl_label = "Floor and Walls"
    bl_order = 22
    rail_kind = "RAMP"

    def draw_rail(self, layout: UILayout, _context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        buttons = draw_list(layout, "WIRE_RAIL_UL_widths", settings, "widths", "active_width_index")
        buttons.operator("wire_rail.width_add", text="", icon="ADD")
        buttons.operator("wire_rail.width_remove", text="", icon="REMOVE")
        if settings.widths:
            column = layout.column()
            chosen = settings.widths[settings.chosen_width_index]
            column.prop(chosen, "width")
            draw_place(column, chosen)
        for side, wall in (("Left", settings.left_wall), ("Right", settings.right_wall)):
            column = layout.column(align=True)
            column.prop(wall, "height", text=f"{side} Wall")
            column.prop(wall, "guard_height", text="Guard")
        column = layout.column()
        for name in ("plumb_walls", "mitre_corners", "thickness", "texture_size"):
            column.prop(settings, name)
        layout.prop(settings, "material", text="", placeholder="Material")


class WIRE_RAIL_PT_ramp_collider(ColliderPanel):
    bl_label = "Collider"
    rail_kind = "RAMP"


classes = (WIRE_RAIL_UL_widths, WIRE_RAIL_PT_ramp, WIRE_RAIL_PT_ramp_collider)
