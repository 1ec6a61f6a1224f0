"""Entries in the Add menu, in Object > Convert and among the overlays."""

import bpy
from bpy.types import Context, Menu, Panel


class WIRE_RAIL_MT_add(Menu):
    """Features append their own starting points to this menu."""

    bl_label = "Wire Rail"

    def draw(self, _context: Context) -> None:
        self.layout.operator("wire_rail.add", text="Straight Rail", icon="CURVE_PATH")


def _draw_add(menu: Menu, _context: Context) -> None:
    menu.layout.menu("WIRE_RAIL_MT_add", icon="OUTLINER_OB_CURVE")


def _draw_convert(menu: Menu, _context: Context) -> None:
    menu.layout.separator()
    menu.layout.operator_enum("wire_rail.convert", "preset")


def _draw_overlay_switch(panel: Panel, context: Context) -> None:
    panel.layout.prop(context.window_manager.wire_rail, "show_guides")


classes = (WIRE_RAIL_MT_add,)


def register() -> None:
    bpy.types.VIEW3D_MT_add.append(_draw_add)
    bpy.types.VIEW3D_MT_object_convert.append(_draw_convert)
    bpy.types.VIEW3D_PT_overlay_object.append(_draw_overlay_switch)


def unregister() -> None:
    bpy.types.VIEW3D_MT_add.remove(_draw_add)
    bpy.types.VIEW3D_MT_object_convert.remove(_draw_convert)
    bpy.types.VIEW3D_PT_overlay_object.remove(_draw_overlay_switch)
