"""The main panel, and the sections that are about the rail as a whole."""

from bpy.types import Context, Object, UILayout

from ..properties.knots import selected_knots
from ..scene.frozen import frozen_rail_of
from ..scene.rails import active_rail, is_wire_rail, selected_rails
from ..scene.space import mesh_to_world
from ..scene.state import state_of
from .base import RailPanel, SidebarPanel
from .presets import WIRE_RAIL_PT_presets
from .problems import draw_summary
from .widgets import draw_message


def _draw_beginnings(layout: UILayout) -> None:
    """Every way to get a rail."""
    column = layout.column(align=True)
    column.operator("wire_rail.add", text="Add Straight Rail", icon="ADD")
    column.operator("wire_rail.add_ramp", icon="ADD")
    column = layout.column(align=True)
    column.label(text="Or start from a finished one")
    column.operator_enum("wire_rail.add_starting_point", "kind")
    layout.separator()
    column = layout.column()
    column.operator_menu_enum(
        "wire_rail.convert", "preset", text="Convert Curve", icon="CURVE_DATA"
    )
    column.operator("wire_rail.import_vpx", text="Import Table…", icon="IMPORT").whole_table = True
    column.menu("WIRE_RAIL_MT_pieces", icon="MOD_ARRAY")


class WIRE_RAIL_PT_rail(SidebarPanel):
    bl_label = "Wire Rail"

    def draw_header_preset(self, context: Context) -> None:
        if is_wire_rail(context.active_object):
            WIRE_RAIL_PT_presets.draw_panel_header(self.layout)

    def draw(self, context: Context) -> None:
        layout, rail = self.layout, active_rail(context)
        if rail is None:
            if frozen_rail_of(context.active_object) is None:
                _draw_beginnings(layout)
            return
        layout.prop(rail, "name", text="", icon="CURVE_DATA")
        draw_summary(layout, rail)
        if len(selected_rails(context)) > 1:
            hint = "Hold Alt to change a setting on all selected rails."
            draw_message(layout, context, hint, "INFO")


class WIRE_RAIL_PT_route(RailPanel):
    bl_label = "Route"
    bl_order = 0

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        if (model := state_of(rail).model) is not None:
            length = sum(route.length for route in model.routes)
            draw_message(layout, context, f"Length: {length:,.1f} units")
        settings, column = rail.wire_rail, layout.column()
        is_edited = context.edit_object == rail
        fields = rail.data.wire_rail_fields if is_edited else settings
        column.prop(fields, "bend_radius")
        if is_edited:
            column = column.column(align=True)
            column.enabled = any(selected_knots(rail))
            column.prop(fields, "knot_height")
            column.prop(fields, "knot_radius")
        tools = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        tools.operator("wire_rail.grade_heights")
        tools.operator("wire_rail.center_pivot")
        tools.operator("wire_rail.reverse")
        tools.operator("wire_rail.mirror")
        if settings.kind != "TRACK":
            tools.operator("wire_rail.connect")
            tools.operator("wire_rail.connect", text="Carry").carry = True
        if mesh_to_world(rail).is_negative:
            layout.label(text="Mirrored: left and right swap", icon="MOD_MIRROR")


class WIRE_RAIL_PT_units(RailPanel):
    bl_label = "Size and File"
    bl_order = 90
    bl_options = {"DEFAULT_CLOSED"}

    def draw_rail(self, layout: UILayout, _context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        column = layout.column()
        column.prop(settings, "unit_preset", text="Preset")
        column.prop(settings, "unit_size")
        if settings.kind != "TRACK":
            column.prop(settings, "ball_size")
        column.prop(settings, "scale_route")
        column = layout.column()
        column.use_property_split = False
        column.prop(settings, "keep_meshes")
        column.operator("wire_rail.freeze", icon="FREEZE")


classes = (WIRE_RAIL_PT_rail, WIRE_RAIL_PT_route, WIRE_RAIL_PT_units)
