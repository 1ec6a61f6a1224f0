"""The finished rails in the Add menu."""

from bpy.types import Context, Menu

from .menus import WIRE_RAIL_MT_add


def _draw(menu: Menu, _context: Context) -> None:
    menu.layout.separator()
    menu.layout.operator_enum("wire_rail.add_starting_point", "kind")


def register() -> None:
    WIRE_RAIL_MT_add.append(_draw)


def unregister() -> None:
    WIRE_RAIL_MT_add.remove(_draw)
