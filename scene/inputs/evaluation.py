"""Whether Blender has evaluated the objects that a rail is read from, and how to make it.

The depsgraph passes over an object that is disabled, excluded or in another scene, and hands out
a copy with no hooks, no modifiers and a stale matrix. It does evaluate whatever an enabled object
depends on, even through a muted constraint.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Action, Depsgraph, LayerCollection, Object, Scene, ViewLayer

_NAME = "Wire Rail Evaluation"


def is_plain(obj: Object) -> bool:
    """Whether the object is just as it is stored, so that it can be read with no evaluation."""
    data = obj.data
    shaped = obj.modifiers or data.shape_keys or data.animation_data or data.is_editmode
    return not shaped and _is_placed_plainly(obj)


def _is_placed_plainly(obj: Object) -> bool:
    if obj.constraints or obj.animation_data or obj.rigid_body:
        return False
    if obj.parent is None:
        return True
    # A curve carries its children along its path.
    return (
        obj.parent_type == "OBJECT"
        and obj.parent.type != "CURVE"
        and _is_placed_plainly(obj.parent)
    )


def is_evaluated(obj: Object, depsgraph: Depsgraph) -> bool:
    """Whether the depsgraph evaluates the object for its own sake, or as an instance."""
    layer = depsgraph.view_layer
    switch = "hide_render" if depsgraph.mode == "RENDER" else "hide_viewport"
    if not getattr(obj.evaluated_get(depsgraph), switch) and _holds(
        layer.layer_collection, obj, switch
    ):
        return True
    return any(each.object.original == obj for each in depsgraph.object_instances)


def _holds(branch: LayerCollection, obj: Object, switch: str) -> bool:
    """Whether some path of enabled collections leads from `branch` to the object."""
    if getattr(branch.collection, switch):
        return False
    if not branch.exclude and branch.collection.objects.get(obj.name) == obj:
        return True
    return any(_holds(child, obj, switch) for child in branch.children)


def depend_on(obj: Object, target: Object, name: str) -> None:
    """Has Blender evaluate `target`, shape included, wherever it evaluates `obj`."""
    constraint = obj.constraints.new("SHRINKWRAP" if target.type == "MESH" else "FOLLOW_PATH")
    constraint.name, constraint.target = name, target
    constraint.mute, constraint.show_expanded = True, False


@contextmanager
def evaluating(layer: ViewLayer, objects: Collection[Object]) -> Iterator[Depsgraph]:
    """The layer's depsgraph, with `objects` evaluated in it at its frame, wherever they are."""
    if layer.id_data.library:  # Nothing can be added to a linked scene.
        with (
            _scene_like(layer.id_data) as scene,
            evaluating(scene.view_layers[0], objects) as depsgraph,
        ):
            yield depsgraph
        return
    known = _actions_in(layer) if layer.depsgraph else set()
    holder = bpy.data.objects.new(_NAME, None)
    try:
        layer.id_data.collection.objects.link(holder)
        for obj in objects:
            depend_on(holder, obj, _NAME)
        # What joins a depsgraph keeps its stored values until the frame changes.
        hidden = (obj for obj in objects if not obj.visible_get(view_layer=layer))
        for joined in (*(_actions_in(layer) - known), *hidden):
            joined.update_tag(refresh={"TIME"})
        layer.update()
        yield layer.depsgraph
    finally:
        bpy.data.objects.remove(holder)


@contextmanager
def _scene_like(original: Scene) -> Iterator[Scene]:
    scene = bpy.data.scenes.new(_NAME)
    scene.frame_current = original.frame_current
    try:
        yield scene
    finally:
        bpy.data.scenes.remove(scene)


def _actions_in(layer: ViewLayer) -> set[Action]:
    layer.update()  # Until then its depsgraph may list data that has been freed.
    return {each.original for each in layer.depsgraph.ids if isinstance(each, Action)}


def as_animated(rail: Object, depsgraph: Depsgraph) -> Object:
    """What a rail is read from: its evaluated copy if it is animated, or else itself."""
    return rail.evaluated_get(depsgraph) if rail.animation_data else rail
