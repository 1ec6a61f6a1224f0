"""Whether Blender has evaluated the objects that a rail is read from, and how to make it.

The depsgraph passes over an object that is disabled, excluded or in another scene, and hands out
a copy with no hooks, no modifiers and a stale matrix. It does evaluate whatever an enabled object
depends on, even through a muted constraint.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Depsgraph, LayerCollection, Object, Scene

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
    constraint = obj.constraints.new("SHRINKWRAP")
    constraint.name, constraint.target = name, target
    constraint.mute, constraint.show_expanded = True, False


@contextmanager
def evaluating(scene: Scene, objects: Iterable[Object]) -> Iterator[None]:
    """Meanwhile the scene's depsgraphs evaluate `objects`, wherever those are."""
    holder = bpy.data.objects.new(_NAME, None)
    try:
        scene.collection.objects.link(holder)
        for obj in objects:
            if obj.type == "MESH":
                depend_on(holder, obj, _NAME)
            else:
                # Only a mesh can be shrunk on to, and only a curve followed.
                constraint = holder.constraints.new("FOLLOW_PATH")
                constraint.target, constraint.mute = obj, True
        yield
    finally:
        bpy.data.objects.remove(holder)


@contextmanager
def out_of_edit_mode(curve: Object) -> Iterator[Object]:
    """A copy of a curve in Edit Mode, as it will be when that ends: with hooks and shape keys."""
    for user in bpy.data.objects:
        if user.mode == "EDIT" and user.data == curve.data:
            user.update_from_editmode()
    copy = curve.copy()
    copy.property_unset("wire_rail")
    copy.data = curve.data.copy()
    try:
        yield copy
    finally:
        bpy.data.batch_remove([copy, copy.data])
