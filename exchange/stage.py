"""Short-lived objects for Blender's exporters to read, so that the artist's are never touched."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import bpy
from bpy.types import Collection, Context, Object

from ..properties.physics import Physics

_NAME = "Wire Rail Export"


@dataclass(frozen=True)
class Node:
    """One object of a file. Blender may have its name in use, so the writers put that in."""

    obj: Object
    name: str
    role: str  # "render", "collider", "impact", "diverter" or "marker"
    physics: Physics | None = None
    extras: Mapping[str, object] | None = None  # Values for the engine, besides its physics.


class Stage:
    """A collection of such objects.

    Blender goes over the whole scene again after any is added, so add all before the first export.
    """

    def __init__(self, context: Context) -> None:
        self.depsgraph = context.evaluated_depsgraph_get()
        self.collection = bpy.data.collections.new(_NAME)

    def add(self, mesh: bpy.types.Mesh | None = None, parent: Object | None = None) -> Object:
        obj = bpy.data.objects.new(_NAME, mesh)
        obj.name = f"{_NAME} {obj.session_uid}"
        if mesh is not None:
            mesh.name = obj.name
        obj.parent = parent
        self.collection.objects.link(obj)
        return obj

    def group(self, nodes: list[Node]) -> Collection:
        """A collection of the nodes of one file."""
        group = bpy.data.collections.new(nodes[0].obj.name)
        for node in nodes:
            group.objects.link(node.obj)
        self.collection.children.link(group)
        return group


@contextmanager
def staging(context: Context) -> Iterator[Stage]:
    """A stage in the current scene, which is removed afterwards with all that is on it."""
    stage = Stage(context)
    context.scene.collection.children.link(stage.collection)
    layer = context.view_layer.objects
    active, layer.active = layer.active, None  # Exporters would take it out of its mode.
    try:
        yield stage
    finally:
        layer.active = active
        objects = stage.collection.objects[:]
        meshes = [obj.data for obj in objects if obj.data is not None]
        bpy.data.batch_remove([*objects, *meshes, *stage.collection.children, stage.collection])
