"""Entries in the Add menu and in Object > Convert."""

import bpy
from bpy.types import Context, Menu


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


classes = (WIRE_RAIL_MT_add,)


def register() -> None:
    bpy.types.VIEW3D_MT_add.append(_draw_add)
    bpy.types.VIEW3D_MT_object_convert.append(_draw_convert)


def unregister() -> None:
    bpy.types.VIEW3D_MT_add.remove(_draw_add)
    bpy.types.VIEW3D_MT_object_convert.remove(_draw_convert)
