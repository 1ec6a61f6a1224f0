"""Writes one node as an .obj with Blender's exporter, then names it."""

import re
from pathlib import Path

import bpy

from .stage import Node
from .targets import Target


def write(collection: bpy.types.Collection, nodes: list[Node], _target: Target, path: Path) -> None:
    """Writes the collection, whose one object is in `nodes`, to `path`."""
    bpy.ops.wm.obj_export(
        filepath=str(path),
        collection=collection.name,
        forward_axis="Y",  # The mesh is in the file's axes already.
        up_axis="Z",
        export_materials=False,
    )
    [node] = nodes
    path.write_bytes(re.sub(rb"(?m)^o .*$", b"o " + node.name.encode(), path.read_bytes(), count=1))
