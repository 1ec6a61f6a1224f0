"""Leaves the meshes out of a saved file, and rebuilds them on load."""

import bpy
from bpy.app.handlers import persistent
from bpy.types import Object

from ..build import refresh
from ..meshes.children import own_child
from ..meshes.hand_work import is_in_hand, is_worked_on, set_aside
from ..rails import ROLES, all_rails
from ..state import forget, known_states, state_of
from .upkeep import put_in_order


def refresh_all() -> None:
    """Reaches hidden rails and those of other scenes too, of which the depsgraph says nothing."""
    rails = all_rails()
    if rails:
        depsgraph = bpy.context.evaluated_depsgraph_get()
        for rail in rails:
            state_of(rail).touched.update(ROLES)
            refresh(rail, depsgraph)


def _in_assets() -> set[Object]:
    marked = (collection for collection in bpy.data.collections if collection.asset_data)
    return {obj for collection in marked for obj in collection.all_objects}


@persistent
def _before_save(_path: str) -> None:
    refresh_all()
    in_assets = _in_assets()
    for rail in all_rails():
        if not rail.library:
            _prepare(
                rail, keep=bool(rail.wire_rail.keep_meshes or rail.asset_data or rail in in_assets)
            )


def _prepare(rail: Object, *, keep: bool) -> None:
    state = state_of(rail)
    for role in list(state.written):
        child = own_child(rail, role)
        if child is None or is_in_hand(child) or child.data.library:
            continue
        if is_worked_on(child):
            set_aside(rail, child)
            refresh(rail, bpy.context.view_layer.depsgraph)
        if not (keep or child.asset_data):
            child.data.clear_geometry()
            del state.written[role]


@persistent
def _after_save(_path: str) -> None:
    depsgraph = bpy.context.view_layer.depsgraph
    for rail in all_rails():
        refresh(rail, depsgraph)


@persistent
def _before_load(_path: str) -> None:
    forget(known_states())


@persistent
def _after_load(_path: str) -> None:
    if all_rails():
        put_in_order(bpy.context.evaluated_depsgraph_get())


def _after_enabling() -> None:
    _after_load("")


_HANDLERS = (
    (bpy.app.handlers.save_pre, _before_save),
    (bpy.app.handlers.save_post, _after_save),
    (bpy.app.handlers.save_post_fail, _after_save),
    (bpy.app.handlers.load_pre, _before_load),
    (bpy.app.handlers.load_post, _after_load),
    (bpy.app.handlers.load_post_fail, _after_load),
)


def register() -> None:
    for handlers, handler in _HANDLERS:
        handlers.append(handler)
    # The open file may hold rails, but its data is out of reach while add-ons register.
    # A timer that a file load drops is never freed, and the 4.x wheels then hang at exit.
    bpy.app.timers.register(_after_enabling, persistent=True)


def unregister() -> None:
    for handlers, handler in _HANDLERS:
        handlers.remove(handler)
    if bpy.app.timers.is_registered(_after_enabling):
        bpy.app.timers.unregister(_after_enabling)
