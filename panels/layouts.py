"""The Layouts section: the list, the chosen layout's wires, and its span."""

from bpy.types import Context, Menu, Object, PropertyGroup, UILayout, UIList

from ..geometry.layout.spans import moves, span_of
from ..properties.layouts import RailLayout
from ..scene.bundles import shown_bundle
from ..viewport.colours import wire_colour
from .base import RailPanel
from .widgets import draw_list, draw_message, draw_place


class WIRE_RAIL_UL_layouts(UIList):
    def draw_item(
        self,
        _context: Context,
        layout: UILayout,
        settings: PropertyGroup,
        item: RailLayout,
        _icon: int,
        _active_data: PropertyGroup,
        _active_property: str,
        index: int,
    ) -> None:
        bundle = shown_bundle(settings.id_data)
        astray = bundle is not None and span_of(bundle, index) is None
        layout.label(text=f"Layout {index + 1}", icon="ERROR" if astray else "MESH_CIRCLE")
        place = layout.row()
        place.alignment = "RIGHT"
        place.label(text=f"{'End − ' if item.from_end else ''}{item.distance:.0f}")

    def draw_filter(self, _context: Context, _layout: UILayout) -> None:
        """Layouts have no names to filter by, and one order that matters."""

    def filter_items(
        self, _context: Context, settings: PropertyGroup, _property: str
    ) -> tuple[list[int], list[int]]:
        bundle = shown_bundle(settings.id_data)
        if bundle is None:
            return [], []
        distances = bundle.layout_distances
        order = sorted(range(len(distances)), key=distances.__getitem__)
        return [], sorted(range(len(order)), key=order.__getitem__)


class WIRE_RAIL_MT_layout(Menu):
    bl_label = "Layout"
    bl_description = "More ways to change the layouts"

    def draw(self, _context: Context) -> None:
        self.layout.operator("wire_rail.layout_duplicate", icon="DUPLICATE")
        self.layout.operator("wire_rail.layout_reset", icon="LOOP_BACK")
        self.layout.operator("wire_rail.layout_apply_to_all", icon="PASTEDOWN")
        self.layout.separator()
        self.layout.operator("wire_rail.flare_mouth", text="Flare Start").end = "START"
        self.layout.operator("wire_rail.flare_mouth", text="Flare End").end = "END"


def _wire_row(layout: UILayout, index: int, active: bool) -> UILayout:
    row = layout.row(align=True)
    row.use_property_split = False
    row.template_node_socket(color=wire_colour(index, active))
    return row


class WIRE_RAIL_PT_layouts(RailPanel):
    bl_label = "Layouts"
    bl_order = 20
    rail_kind = "WIRE"

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        buttons = draw_list(
            layout, "WIRE_RAIL_UL_layouts", settings, "layouts", "active_layout_index"
        )
        buttons.operator("wire_rail.layout_add", text="", icon="ADD")
        buttons.operator("wire_rail.layout_remove", text="", icon="REMOVE")
        buttons.separator()
        buttons.operator("wire_rail.place", text="", icon="EYEDROPPER").kind = "LAYOUT"
        buttons.menu("WIRE_RAIL_MT_layout", text="", icon="DOWNARROW_HLT")
        if not settings.layouts:
            return
        if settings.chosen_layout_index:
            draw_place(layout.column(), settings.active_layout)

        column = layout.column(align=True)
        for index, wire in enumerate(settings.active_layout.wires):
            row = _wire_row(column, index, wire.active)
            switch = row.row()
            switch.ui_units_x = 2
            switch.prop(wire, "active", text=str(index + 1))
            offset = row.row(align=True)
            offset.active = wire.active
            offset.prop(wire, "offset", index=0, text="X")
            offset.prop(wire, "offset", index=1, text="Z")

        editing = context.window_manager.wire_rail
        row = layout.row(align=True)
        row.use_property_split = False
        row.prop(editing, "edit_section", toggle=True)
        row.prop(editing, "mirror", text="", icon="MOD_MIRROR")
        row.operator("wire_rail.view_section", text="", icon="VIEWZOOM")


def _describe_moves(numbers: list[int], target: int) -> str:
    if not numbers:
        return f"No wire moves on the way to layout {target}."
    if len(numbers) == 1:
        return f"Wire {numbers[0]} moves on the way to layout {target}."
    listed = f"{', '.join(map(str, numbers[:-1]))} and {numbers[-1]}"
    return f"Wires {listed} move on the way to layout {target}."


class WIRE_RAIL_PT_span(RailPanel):
    bl_label = "Transition"
    bl_parent_id = "WIRE_RAIL_PT_layouts"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        settings, bundle = rail.wire_rail, shown_bundle(rail)
        span = None if bundle is None else span_of(bundle, settings.chosen_layout_index)
        if bundle is None or span is None:
            draw_message(layout, context, "This layout does not lie on the route.")
            return
        if span.target is None:
            draw_message(layout, context, "This is the last layout, so it holds to the end.")
            return
        moving = moves(bundle, span)
        draw_message(layout, context, _describe_moves([n + 1 for n in moving], span.target + 1))
        for index, wire in enumerate(settings.active_layout.wires):
            if wire.active:
                column = layout.column(align=True)
                row = _wire_row(column, index, active=True)
                row.prop(wire, "continuous", text=f"Wire {index + 1} Continuous")
                if index in moving:
                    column.prop(wire, "easing")
                    column.prop(wire, "move_start")
                    column.prop(wire, "move_end", text="End")


classes = (WIRE_RAIL_UL_layouts, WIRE_RAIL_MT_layout, WIRE_RAIL_PT_layouts, WIRE_RAIL_PT_span)
