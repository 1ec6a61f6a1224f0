"""Listens to the depsgraph, and looks only at the rails that it names."""

from dataclasses import dataclass, field
from threading import Lock

import bpy
from bpy.app.handlers import persistent
from bpy.types import Collection, Depsgraph, DepsgraphUpdate, Object, Scene

from ...properties.updates import redraw_all
from ..joining import follow_links
from ..meshes.children import follow_name
from ..rails import all_rails, children_of, has_rail_settings, is_rail, is_spare, owner_of, role_of
from ..refresh import refresh
from ..state import known_states, note_scene_change, state_of, watchers_of
from .census import rails_if_in_order, take_census, true_updates
from .dragging import is_dragging
from .local_view import follow_local_views
from .picking import check_selection_soon
from .upkeep import follow_all_visibility, put_in_order

_DRAG_POLL_SECONDS = 0.05
_busy = Lock()  # Against re-entry, and against the render thread.


@dataclass
class _Changes:
    """What one depsgraph update means for rails."""

    rails: set[Object] = field(default_factory=set)
    unsettled: set[Object] = field(default_factory=set)  # Those whose settings may have changed.
    watchers: set[int] = field(default_factory=set)
    scene: bool = False  # Perhaps selection or visibility.
    structure: bool = False  # Objects may have come, gone or changed collection or parent.
    others: bool = False  # Objects have come or gone, but none that a rail has to do with.

    def note(self, update: DepsgraphUpdate) -> None:
        changed = update.id
        if isinstance(changed, Object):
            self._note_object(changed.original, update)
        elif isinstance(changed, Scene):
            self.scene = True
        elif isinstance(changed, Collection):
            self.structure = True

    def _note_object(self, obj: Object, update: DepsgraphUpdate) -> None:
        reshaped = update.is_updated_geometry
        # Without either flag it was renamed, or listed only because some other object came or went.
        changed = reshaped or update.is_updated_transform
        if changed:
            self.watchers.update(watchers_of(obj))
        if has_rail_settings(obj):
            if obj.type != "CURVE":
                self.structure = True
            elif changed or obj.animation_data or obj.session_uid not in known_states():
                self.rails.add(obj)
                if update.is_updated_transform or obj.animation_data:  # Each setting tags that too.
                    self.unsettled.add(obj)
            else:
                _follow_rename(obj)
        elif changed and (role := role_of(obj)):
            rail = owner_of(obj)
            if rail is None:
                self.structure |= not is_spare(obj)
                return
            self.rails.add(rail)
            if reshaped:
                state_of(rail).touched.add(role)


def _is_animated(rail: Object) -> bool:
    """Such a rail can change with no sign of it in an update."""
    return rail.animation_data is not None and is_rail(rail)


def _follow_rename(rail: Object) -> None:
    for child in children_of(rail).values():
        if child.parent == rail:
            follow_name(rail, child)


def _is_preview(scene: Scene) -> bool:
    """Thumbnails are drawn on another thread, from copies of objects that are in no file."""
    return scene.original not in bpy.data.scenes.values()


def _read_changes(depsgraph: Depsgraph) -> _Changes:
    changes, updates = _Changes(), depsgraph.updates
    if depsgraph.id_type_updated("COLLECTION"):
        rails = rails_if_in_order(depsgraph.view_layer)
        if rails is not None:
            updates, changes.others = true_updates(depsgraph), True
            changes.unsettled.update(filter(_is_animated, rails))
    for update in updates:
        changes.note(update)
    if changes.watchers:
        changes.unsettled.update(r for r in all_rails() if r.session_uid in changes.watchers)
    changes.rails |= changes.unsettled
    changes.unsettled.update(follow_links(changes.rails, depsgraph))
    changes.rails |= changes.unsettled
    return changes


@persistent
def _on_depsgraph_update(scene: Scene, depsgraph: Depsgraph) -> None:
    note_scene_change()
    if _is_preview(scene) or scene.wire_rail.is_studio or not _busy.acquire(blocking=False):
        return
    try:
        changes = _read_changes(depsgraph)
        dragging = bool(changes.rails or changes.scene) and is_dragging()
        for rail in changes.rails:
            route_only = not (changes.scene or changes.structure or rail in changes.unsettled)
            refresh(rail, depsgraph, defer_collider=dragging, route_only=route_only)
        if dragging:
            if not bpy.app.timers.is_registered(_finish_drag):
                bpy.app.timers.register(_finish_drag, first_interval=_DRAG_POLL_SECONDS)
            return
        if depsgraph != depsgraph.view_layer.depsgraph:
            return  # An exporter's or a render's own, to which every object is new.
        if changes.structure:
            put_in_order(depsgraph)
        if changes.scene or changes.structure:
            follow_all_visibility(depsgraph)
        if changes.scene or changes.structure or changes.others:
            follow_local_views()
            check_selection_soon()
        if changes.structure:
            take_census(depsgraph.view_layer)
    finally:
        _busy.release()


@persistent
def _on_frame_change(scene: Scene, depsgraph: Depsgraph) -> None:
    note_scene_change()
    if _is_preview(scene):
        return
    with _busy:
        for rail in _read_changes(depsgraph).rails:
            state = state_of(rail)
            before = state.model
            refresh(rail, depsgraph)
            if before not in (None, state.model) and not scene.render.use_lock_interface:
                # Otherwise a render and the viewport, at different frames, fight over the mesh.
                scene.original.render.use_lock_interface = True


def _finish_drag() -> float | None:
    """Blender does not report the end of a drag, so this timer waits for it."""
    if is_dragging():
        return _DRAG_POLL_SECONDS
    depsgraph = bpy.context.evaluated_depsgraph_get()
    for rail in all_rails():
        if state_of(rail).collider_pending:
            refresh(rail, depsgraph)
    put_in_order(depsgraph)
    follow_all_visibility(depsgraph)
    follow_local_views()
    redraw_all(bpy.context)
    return None


def register() -> None:
    bpy.app.handlers.depsgraph_update_post.append(_on_depsgraph_update)
    bpy.app.handlers.frame_change_post.append(_on_frame_change)


def unregister() -> None:
    bpy.app.handlers.depsgraph_update_post.remove(_on_depsgraph_update)
    bpy.app.handlers.frame_change_post.remove(_on_frame_change)
    if bpy.app.timers.is_registered(_finish_drag):
        bpy.app.timers.unregister(_finish_drag)
