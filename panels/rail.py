"""The main panel, and the sections that are about the rail as a whole."""

from bpy.types import Context, Object, UILayout

from ..geometry.problems import Level
from ..scene.clearance import check_soon
from ..scene.rails import active_rail, is_wire_rail, selected_rails
from ..scene.state import state_of
from .base import RailPanel, SidebarPanel
from .presets import WIRE_RAIL_PT_presets
from .widgets import draw_message, draw_problems


class WIRE_RAIL_PT_rail(SidebarPanel):
    bl_label = "Wire Rail"

    def draw_header_preset(self, context: Context) -> None:
        if is_wire_rail(context.active_object):
            WIRE_RAIL_PT_presets.draw_panel_header(self.layout)

    def draw(self, context: Context) -> None:
        layout, rail = self.layout, active_rail(context)
        if rail is None:
            draw_message(layout, context, "Add a rail, or convert a curve.")
            column = layout.column()
            column.operator("wire_rail.add", icon="ADD")
            column.operator_menu_enum("wire_rail.convert", "preset", icon="CURVE_DATA")
            return
        layout.prop(rail, "name", text="", icon="CURVE_DATA")
        if len(selected_rails(context)) > 1:
            hint = "Hold Alt to change a setting on all selected rails."
            draw_message(layout, context, hint, "INFO")
        # Errors and warnings show even while their section is closed. Notes stay in it.
        check_soon(rail)
        state = state_of(rail)
        urgent = (p for p in state.problems if p.level > Level.NOTE or p in state.scene_problems)
        draw_problems(layout, context, urgent)


class WIRE_RAIL_PT_route(RailPanel):
    bl_label = "Route"
    bl_order = 60
    bl_options = {"DEFAULT_CLOSED"}

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        if (model := state_of(rail).model) is not None:
            length = sum(route.length for route in model.routes)
            draw_message(layout, context, f"Length: {length:,.1f} units")
        column = layout.column(align=True)
        column.operator("wire_rail.grade_heights")
        column.operator("wire_rail.center_pivot")
        column = layout.column(align=True)
        column.operator("wire_rail.reverse")
        if rail.wire_rail.kind == "WIRE":
            column.operator("wire_rail.connect")


class WIRE_RAIL_PT_units(RailPanel):
    bl_label = "Size and File"
    bl_order = 90
    bl_options = {"DEFAULT_CLOSED"}

    def draw_rail(self, layout: UILayout, _context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        column = layout.column()
        column.prop(settings, "unit_preset", text="Preset")
        column.prop(settings, "unit_size")
        if settings.kind == "WIRE":
            column.prop(settings, "ball_size")
        column.prop(settings, "scale_route")
        column = layout.column()
        column.use_property_split = False
        column.prop(settings, "keep_meshes")
        column.operator("wire_rail.freeze", icon="FREEZE")


classes = (WIRE_RAIL_PT_rail, WIRE_RAIL_PT_route, WIRE_RAIL_PT_units)
