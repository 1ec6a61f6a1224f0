"""The generated objects follow their rail's collections and visibility."""

from collections.abc import Sequence

import bpy
from bpy.types import Collection, Object, PropertyGroup, ViewLayer

from ..rails import SHOWN, is_local

_SCENE = "Scene/"


def follow_collections(
    child: Object, wanted: Sequence[Collection], current: Sequence[Collection]
) -> None:
    """Puts the child in the `wanted` collections, and takes it out of those that it was last given.

    It stays in any other of its `current` ones, where the artist or a baking tool has put it.
    """
    link_into(child, wanted, current)
    given, names = child.wire_rail_child.given_collections, [_name_of(each) for each in wanted]
    if given.keys() == names:
        return
    if not wanted or any(map(is_local, wanted)):
        for collection in current:
            if (
                collection not in wanted
                and _was_given(collection, given.keys())
                and is_local(collection)
            ):
                collection.objects.unlink(child)
    given.clear()
    for name in names:
        given.add().name = name


def _name_of(collection: Collection) -> str:
    """Every scene's own collection has the same name, so it goes by its scene's."""
    if not collection.is_embedded_data:
        return collection.name
    return next(_SCENE + scene.name for scene in bpy.data.scenes if scene.collection == collection)


def _was_given(collection: Collection, names: Sequence[str]) -> bool:
    # Renaming a collection brings the names up to date at once, but renaming a scene does not.
    scenes = (name.removeprefix(_SCENE) for name in names if name.startswith(_SCENE))
    renamed = any(scene not in bpy.data.scenes for scene in scenes)
    return _name_of(collection) in names or (renamed and collection.is_embedded_data)


def link_into(
    obj: Object, wanted: Sequence[Collection], current: Sequence[Collection] = ()
) -> None:
    """Adds the object to the `wanted` collections, or to the scene if they all are linked ones."""
    for collection in wanted:
        if collection not in current and is_local(collection):
            collection.objects.link(obj)
    if wanted and not current and not any(map(is_local, wanted)):
        bpy.context.scene.collection.objects.link(obj)


def follow_visibility(rail: Object, child: Object, view_layer: ViewLayer) -> None:
    """Hiding the rail hides its tubes. The artist may still hide the tubes alone."""
    mark = child.wire_rail_child
    if mark.role not in SHOWN:
        return
    follow_switches(rail, child)
    hidden, child_hidden = (obj.hide_get(view_layer=view_layer) for obj in (rail, child))
    # Looking an object up in a layer goes through all of them, so only if there is a change.
    if not (hidden or mark.hid_in_layer) or (hidden and child_hidden and mark.hid_in_layer):
        return
    if child.name in view_layer.objects and _must_follow(
        mark, "hid_in_layer", hidden, child_hidden
    ):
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


def hide(obj: Object) -> None:
    """Hides it from renders and by its eye. Where a view layer gives it no eye, disables it."""
    layers = [layer for scene in obj.users_scene for layer in scene.view_layers]
    with_eye = [layer for layer in layers if obj.name in layer.objects]
    for layer in with_eye:
        obj.hide_set(True, view_layer=layer)
    obj.hide_render, obj.hide_select = True, False
    obj.hide_viewport = not layers or with_eye != layers
