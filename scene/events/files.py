"""Saves each rail's meshes current, or leaves them out, and rebuilds them on load."""

from contextlib import ExitStack

import bpy
from bpy.app.handlers import persistent
from bpy.types import Object

from ..build import held_current, make_all_current
from ..meshes.children import own_child
from ..meshes.hand_work import is_in_hand, is_worked_on, set_aside
from ..rails import Role, all_rails
from ..refresh import refresh
from ..state import forget, known_states, state_of
from .upkeep import put_in_order

_MESH_READERS = ("RENDER", "OBJECT_BAKE")  # Jobs that read the file's meshes on another thread.

_saving = ExitStack()  # What to undo once the file is written.


@persistent
def _before_save(_path: str) -> None:
    rails = all_rails()
    if not rails or any(map(bpy.app.is_job_running, _MESH_READERS)):
        return
    for rail in rails:
        _set_hand_work_aside(rail)
    _saving.callback(_put_back)
    # Held, since the thumbnail updates the scene before the write, and a handler would refill them.
    _saving.enter_context(held_current(rails))
    in_assets = _in_assets()
    for rail in rails:
        if not (rail.library or rail.wire_rail.keep_meshes or rail.asset_data or rail in in_assets):
            _leave_out(rail)


def _generated(rail: Object) -> dict[Role, Object]:
    """The rail's objects whose meshes it has written, and may change."""
    children = {role: own_child(rail, role) for role in state_of(rail).written}
    return {
        role: child
        for role, child in children.items()
        if not (child is None or is_in_hand(child) or child.data.library)
    }


def _set_hand_work_aside(rail: Object) -> None:
    for child in _generated(rail).values():
        if is_worked_on(child):
            set_aside(rail, child)


def _in_assets() -> set[Object]:
    marked = (collection for collection in bpy.data.collections if collection.asset_data)
    return {obj for collection in marked for obj in collection.all_objects}


def _leave_out(rail: Object) -> None:
    for role, child in _generated(rail).items():
        if not child.asset_data:
            child.data.clear_geometry()
            del state_of(rail).written[role]


def _put_back() -> None:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    for rail in all_rails():
        refresh(rail, depsgraph, route_only=True)


@persistent
def _after_save(_path: str) -> None:
    _saving.close()


@persistent
def _before_load(_path: str) -> None:
    forget(known_states())


@persistent
def _after_load(_path: str) -> None:
    if rails := all_rails():
        make_all_current(rails)
        put_in_order(bpy.context.view_layer.depsgraph)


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
