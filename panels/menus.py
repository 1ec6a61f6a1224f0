"""The add-on's entries in Blender's own menus and popovers."""

import bpy
from bpy.types import Context, Menu, Panel

from ..operators.place import SUPPORT_ITEMS
from ..scene.rails import active_rail, is_wire_rail


class WIRE_RAIL_MT_add(Menu):
    bl_label = "Wire Rail"

    def draw(self, _context: Context) -> None:
        self.layout.operator("wire_rail.add", text="Straight Rail", icon="CURVE_PATH")
        self.layout.operator("wire_rail.add_ramp", text="Ramp", icon="IPO_EASE_IN")
        self.layout.separator()
        self.layout.operator_context = "INVOKE_REGION_WIN"  # Spiral asks for its size.
        self.layout.operator_enum("wire_rail.add_starting_point", "kind")


class WIRE_RAIL_MT_place_support(Menu):
    bl_label = "Place Support"
    bl_description = "Choose a support, then click the rail to add it there"

    def draw(self, _context: Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        for kind, label, _, icon, _ in SUPPORT_ITEMS:
            self.layout.operator("wire_rail.place", text=label, icon=icon).kind = kind


def _draw_placing(menu: Menu, context: Context) -> None:
    if is_wire_rail(active_rail(context)):
        column = menu.layout.column()
        column.separator()
        column.operator_context = "INVOKE_DEFAULT"
        column.operator("wire_rail.place", text="Place Layout", icon="EYEDROPPER").kind = "LAYOUT"
        column.menu("WIRE_RAIL_MT_place_support")


def _draw_add(menu: Menu, _context: Context) -> None:
    menu.layout.menu("WIRE_RAIL_MT_add", icon="OUTLINER_OB_CURVE")
    menu.layout.menu("WIRE_RAIL_MT_pieces", icon="MOD_ARRAY")


def _draw_convert(menu: Menu, _context: Context) -> None:
    menu.layout.separator()
    menu.layout.operator_enum("wire_rail.convert", "preset")


def _draw_overlay_switch(panel: Panel, context: Context) -> None:
    panel.layout.prop(context.window_manager.wire_rail, "show_guides")


def _draw_import(menu: Menu, _context: Context) -> None:
    entry = menu.layout.operator("wire_rail.import_vpx", text="Visual Pinball Table (.vpx)")
    entry.whole_table = True


def _draw_export(menu: Menu, _context: Context) -> None:
    menu.layout.operator("wire_rail.export", text="Wire Rail (.glb, .fbx, .obj)")
    menu.layout.operator("wire_rail.export_to_table", text="Wire Rail into a Table (.vpx)")


_ENTRIES = {
    "VIEW3D_MT_add": _draw_add,
    "VIEW3D_MT_object_convert": _draw_convert,
    "VIEW3D_MT_object_context_menu": _draw_placing,
    "VIEW3D_PT_overlay_object": _draw_overlay_switch,
    "TOPBAR_MT_file_import": _draw_import,
    "TOPBAR_MT_file_export": _draw_export,
}

classes = (WIRE_RAIL_MT_add, WIRE_RAIL_MT_place_support)


def register() -> None:
    for host, draw in _ENTRIES.items():
        getattr(bpy.types, host).append(draw)


def unregister() -> None:
    for host, draw in _ENTRIES.items():
        getattr(bpy.types, host).remove(draw)
