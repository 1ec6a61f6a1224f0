"""Puts the generated objects in order after objects were added, deleted, moved about or hidden.

Blender reports these only as "the scene changed", so they take a pass over the file. Drags and
edits of settings never come here.
"""

from collections import Counter, defaultdict

import bpy
from bpy.types import Collection, Depsgraph, Object
from mathutils import Matrix

from ..inputs.ground import is_deleted
from ..links import drop_dead_links
from ..meshes.children import is_pinned, release
from ..meshes.following import follow_collections, follow_visibility
from ..meshes.freeze import freeze
from ..meshes.hand_work import is_worked_on
from ..rails import (
    all_rails,
    children_of,
    has_rail_settings,
    is_spare,
    owner_of,
    role_of,
    shown_children,
)
from ..refresh import refresh
from ..state import forget, known_states, state_of, watchers_of


def follow_all_visibility(depsgraph: Depsgraph) -> None:
    """Hides and shows each rail's tubes with it."""
    for rail in all_rails():
        for child in shown_children(rail):
            follow_visibility(rail, child, depsgraph.view_layer)


def put_in_order(depsgraph: Depsgraph) -> None:
    """Gives each rail its children, in its collections, and removes those of deleted rails."""
    parted = drop_dead_links()
    stored = [obj for obj in bpy.data.objects if has_rail_settings(obj)]
    rails = [obj for obj in stored if obj.type == "CURVE"]
    placements = _forget_deleted(rails)
    for obj in stored:
        if obj.type != "CURVE" and not obj.library:  # Blender's Convert has been used on a rail.
            freeze(bpy.context, obj)
    deleted = {obj.session_uid for obj in bpy.data.objects if watchers_of(obj) and is_deleted(obj)}
    for rail in rails:
        state = state_of(rail)
        before, state.deleted = state.deleted, state.watched & deleted
        if state.deleted != before or rail in parted or not _has_its_children(rail):
            refresh(rail, depsgraph)
    homes = _homes()
    unwanted = []
    for obj in [obj for obj in bpy.data.objects if role_of(obj)]:
        rail = owner_of(obj)
        if rail is not None:
            follow_collections(obj, homes[rail], homes[obj])
        elif not _keep_stray(obj, placements):
            unwanted.append(obj)
    _remove(unwanted)
    _remove_unused_meshes()


def _forget_deleted(rails: list[Object]) -> dict[int, Matrix]:
    """Returns where the deleted rails' meshes stood, by their uids: their objects have jumped."""
    states = known_states()
    deleted = states.keys() - {rail.session_uid for rail in rails}
    placements = {
        written.mesh_uid: states[uid].placement
        for uid in deleted
        for written in states[uid].written.values()
    }
    forget(deleted)
    return placements


def _has_its_children(rail: Object) -> bool:
    children, written = children_of(rail), state_of(rail).written
    pinned = all(is_pinned(rail, child) for child in children.values())
    return bool(written) and written.keys() == children.keys() and pinned


def _homes() -> dict[Object, list[Collection]]:
    homes = defaultdict(list)
    for collection in (*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)):
        for obj in collection.objects:
            homes[obj].append(collection)
    return homes


def _keep_stray(obj: Object, placements: dict[int, Matrix]) -> bool:
    """Whether an object that no rail owns stays. It is a deleted rail's, or the artist's copy."""
    if obj.library or is_spare(obj):
        return True
    if obj.type != "MESH":
        obj.property_unset("wire_rail_child")
    elif (obj.parent is not None and obj.users_collection) or is_worked_on(obj):
        release(obj)
        obj.matrix_basis = placements.get(obj.data.session_uid, obj.matrix_basis)
        obj.hide_viewport = obj.hide_select = False
    else:
        return False
    return True


def _remove(objects: list[Object]) -> None:
    """With their meshes. Each removal goes over the whole file, so all go at once."""
    if objects:
        uses = Counter(obj.data for obj in objects)
        bpy.data.batch_remove([*objects, *(mesh for mesh in uses if mesh.users == uses[mesh])])


def _remove_unused_meshes() -> None:
    for mesh in [mesh for mesh in bpy.data.meshes if not mesh.users]:
        if mesh.is_property_set("wire_rail_fingerprint") and not mesh.library:
            bpy.data.meshes.remove(mesh)
