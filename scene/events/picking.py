"""Clicking the tubes in the viewport selects their rail.

Picking them in the Outliner or from a script does not, so they can still be given modifiers,
edited and exported.
"""

import bpy
from bpy.types import Context, Event, Operator

from ..rails import owner_of

_last_active: set[int] = set()  # The active objects at the last check, one for each window.


class WIRE_RAIL_OT_select_rails(Operator):
    """Select the rails whose meshes are selected, if the pointer is over the viewport"""

    # An operator, because only an operator is told where the pointer is.
    bl_idname = "wire_rail.select_rails"
    bl_label = "Select Rails"
    bl_options = {"INTERNAL"}

    def invoke(self, context: Context, event: Event) -> set[str]:
        if not _is_over_viewport(context, event):
            return {"CANCELLED"}
        objects = context.view_layer.objects
        for child in list(objects.selected):
            if (rail := owner_of(child)) is not None and rail.visible_get():
                # A plain click would have deselected the rail. Shift+click toggles the active one.
                extended = objects.active == child and rail.select_get()
                child.select_set(False)
                rail.select_set(not (extended and rail.session_uid in _last_active))
                if objects.active == child:
                    objects.active = rail
        return {"FINISHED"}


def _is_over_viewport(context: Context, event: Event) -> bool:
    return any(
        area.type == "VIEW_3D"
        and 0 <= event.mouse_x - area.x < area.width
        and 0 <= event.mouse_y - area.y < area.height
        for area in context.window.screen.areas
    )


def check_selection_soon() -> None:
    """Soon, and not now: a script that has just selected the tubes must find them selected."""
    if not bpy.app.background and not bpy.app.timers.is_registered(_check_selection):
        bpy.app.timers.register(_check_selection)


def _check_selection() -> None:
    windows = bpy.context.window_manager.windows
    for window in windows:
        selected = window.view_layer.objects.selected
        if any(obj.mode == "OBJECT" and owner_of(obj) for obj in selected):
            with bpy.context.temp_override(window=window):
                bpy.ops.wire_rail.select_rails("INVOKE_DEFAULT")
    active = (window.view_layer.objects.active for window in windows)
    _last_active.clear()
    _last_active.update(obj.session_uid for obj in active if obj is not None)


classes = (WIRE_RAIL_OT_select_rails,)


def unregister() -> None:
    if bpy.app.timers.is_registered(_check_selection):
        bpy.app.timers.unregister(_check_selection)
