"""The generated objects follow their rail's collections and visibility."""

from collections.abc import Sequence

import bpy
from bpy.types import Collection, Object, PropertyGroup, ViewLayer

from ..rails import is_local


def follow_collections(
    child: Object, wanted: Sequence[Collection], current: Sequence[Collection]
) -> None:
    """Moves the child from the `current` collections to the `wanted` ones."""
    for collection in wanted:
        if collection not in current and is_local(collection):
            collection.objects.link(child)
    if wanted and not current and not any(map(is_local, wanted)):
        bpy.context.scene.collection.objects.link(child)
    for collection in current:
        if collection not in wanted and _is_home(collection) and _has_room(wanted):
            collection.objects.unlink(child)


def _has_room(wanted: Sequence[Collection]) -> bool:
    return not wanted or any(map(is_local, wanted))


def _is_home(collection: Collection) -> bool:
    """False for collections outside every scene, such as those of rigid bodies and light links."""
    return is_local(collection) and any(
        collection == scene.collection or collection in scene.collection.children_recursive
        for scene in bpy.data.scenes
    )


def follow_visibility(rail: Object, child: Object, view_layer: ViewLayer) -> None:
    """Hiding the rail hides its tubes. The artist may still hide the tubes alone."""
    mark = child.wire_rail_child
    if mark.role != "render":
        return
    follow_switches(rail, child)
    hidden = rail.hide_get(view_layer=view_layer)
    follows = _must_follow(mark, "hid_in_layer", hidden, child.hide_get(view_layer=view_layer))
    if follows and child.name in view_layer.objects:
        child.hide_set(hidden, view_layer=view_layer)


def follow_switches(rail: Object, tubes: Object) -> None:
    """The part of visibility that can be animated."""
    mark = tubes.wire_rail_child
    if _must_follow(mark, "hid_viewport", rail.hide_viewport, tubes.hide_viewport):
        tubes.hide_viewport = rail.hide_viewport
    if _must_follow(mark, "hid_render", rail.hide_render, tubes.hide_render):
        tubes.hide_render = rail.hide_render


def _must_follow(mark: PropertyGroup, memory: str, rail_hidden: bool, child_hidden: bool) -> bool:
    was_hidden = getattr(mark, memory)
    if was_hidden != rail_hidden:
        setattr(mark, memory, rail_hidden)
    return rail_hidden != child_hidden and (rail_hidden or was_hidden)
