"""Short-lived objects for Blender's exporters to read, so that the artist's are never touched."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import bpy
from bpy.types import Collection, Context, Object

from ..properties.physics import Physics


@dataclass(frozen=True)
class Node:
    """One object of a file. Blender may have its name in use, so the writers put that in."""

    obj: Object
    name: str
    role: str  # "render", "collider", "impact" or "marker"
    physics: Physics | None = None


class Stage:
    """A collection of such objects."""

    def __init__(self) -> None:
        self.collection = bpy.data.collections.new("Wire Rail Export")

    def add(self, mesh: bpy.types.Mesh | None = None, parent: Object | None = None) -> Object:
        obj = bpy.data.objects.new(self.collection.name, mesh)
        obj.name = f"Wire Rail Export {obj.session_uid}"
        if mesh is not None:
            mesh.name = obj.name
        obj.parent = parent
        self.collection.objects.link(obj)
        return obj

    @contextmanager
    def alone(self, obj: Object) -> Iterator[Collection]:
        """A collection that holds one of the objects."""
        collection = bpy.data.collections.new(self.collection.name)
        self.collection.children.link(collection)
        collection.objects.link(obj)
        try:
            yield collection
        finally:
            bpy.data.collections.remove(collection)


@contextmanager
def staging(context: Context) -> Iterator[Stage]:
    stage = Stage()
    context.scene.collection.children.link(stage.collection)
    layer = context.view_layer.objects
    active, layer.active = layer.active, None  # Exporters would take it out of its mode.
    try:
        yield stage
    finally:
        layer.active = active
        objects = stage.collection.objects[:]
        meshes = [obj.data for obj in objects if obj.data is not None]
        bpy.data.batch_remove([*objects, *meshes, stage.collection])
