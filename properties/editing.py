"""Switches for the viewport's guides and tools: `window_manager.wire_rail`."""

import bpy
from bpy.props import BoolProperty, PointerProperty, StringProperty
from bpy.types import Context, PropertyGroup

from .updates import redraw_all


def _redraw(_settings: PropertyGroup, context: Context) -> None:
    redraw_all(context)


class EditingSettings(PropertyGroup):
    """What the viewport shows and edits, for all rails."""

    show_guides: BoolProperty(
        name="Wire Rail Guides",
        description="Show the active rail's direction, wires, layouts, problems and handles",
        default=True,
        update=_redraw,
    )
    edit_section: BoolProperty(
        name="Edit Section",
        description="Drag the chosen layout's wires in the viewport, round the seated ball",
        update=_redraw,
    )
    mirror: BoolProperty(
        name="Mirror",
        description="Dragging a wire moves its partner on the other side of the centre too",
    )
    # The kind of list item that was chosen last, such as "Layout". Its handle lies on top.
    last_chosen: StringProperty(options={"HIDDEN"})


classes = (EditingSettings,)


def register() -> None:
    bpy.types.WindowManager.wire_rail = PointerProperty(type=EditingSettings)


def unregister() -> None:
    del bpy.types.WindowManager.wire_rail
