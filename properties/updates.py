"""The update callbacks and keywords that settings share."""

from typing import Any

from bpy.props import IntProperty
from bpy.types import Context, PropertyGroup


def tag_owner(settings: PropertyGroup, _context: Context | None = None) -> None:
    """Makes the next depsgraph update look at the rail; a write from Python alone does not.

    Adding to a collection or removing from one runs no callback, so call this afterwards.
    """
    settings.id_data.update_tag()


def redraw_all(context: Context) -> None:
    """Redraws every area of every window."""
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()


# Keywords for a property: one that a library override may change, and one that also rebuilds.
OVERRIDABLE = {"override": {"LIBRARY_OVERRIDABLE"}}
SETTING = {"update": tag_owner, **OVERRIDABLE}
IN_UNITS = {"step": 100, "precision": 1, **SETTING}  # A length that is dragged a unit at a time.


def list_index(item: str) -> Any:
    """Which row of a list the panel shows."""
    words = {"name": f"Active {item}", "description": f"The {item.lower()} to edit"}

    def chosen(_settings: PropertyGroup, context: Context) -> None:
        context.window_manager.wire_rail.last_chosen = item

    return IntProperty(**words, min=0, options=set(), update=chosen, **OVERRIDABLE)
