"""Tubes enter and leave local view with their rail."""

import bpy
from bpy.types import SpaceView3D, ViewLayer

from ..rails import all_rails, shown_children

_followed: set[int] = set()  # The viewports that were in local view when last drawn.
_draw_handlers: list[object] = []


def follow_local_views() -> None:
    """In each viewport that is in local view, shows the tubes of just the rails that it shows."""
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D" and area.spaces.active.local_view:
                _follow(area.spaces.active, window.view_layer)


def _follow(view: SpaceView3D, layer: ViewLayer) -> None:
    for tubes in (child for each in all_rails() for child in shown_children(each)):
        rail = tubes.parent
        if tubes.visible_get(view_layer=layer) and rail.visible_get(view_layer=layer):
            # `local_view_get` lags until the next depsgraph update.
            inside = rail.visible_get(view_layer=layer, viewport=view)
            if tubes.visible_get(view_layer=layer, viewport=view) != inside:
                tubes.local_view_set(view, inside)


def _notice_local_view() -> None:
    """Entering local view updates no depsgraph, so only a redraw can tell."""
    view = bpy.context.space_data
    if not view.local_view:
        _followed.discard(view.as_pointer())
    elif view.as_pointer() not in _followed:
        _followed.add(view.as_pointer())
        bpy.app.timers.register(follow_local_views)


def register() -> None:
    _draw_handlers.append(
        SpaceView3D.draw_handler_add(_notice_local_view, (), "WINDOW", "PRE_VIEW")
    )


def unregister() -> None:
    SpaceView3D.draw_handler_remove(_draw_handlers.pop(), "WINDOW")
    if bpy.app.timers.is_registered(follow_local_views):
        bpy.app.timers.unregister(follow_local_views)
