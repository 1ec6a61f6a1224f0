"""Writes each node as an .obj of its own, since Visual Pinball X merges a file's objects."""

import re
from pathlib import Path

import bpy

from .stage import Node, Stage
from .targets import Target


def part_path(path: Path, role: str) -> Path:
    return path if role == "render" else path.with_stem(f"{path.stem}_{role}")


def write(stage: Stage, nodes: list[Node], _target: Target, path: Path) -> None:
    for node in nodes:
        if not node.obj.data.uv_layers:  # The reader refuses a face without all of v/vt/vn.
            node.obj.data.uv_layers.new(do_init=False)
        part = part_path(path, node.role)
        with stage.alone(node.obj) as collection:
            bpy.ops.wm.obj_export(
                filepath=str(part),
                collection=collection.name,
                forward_axis="Y",  # The meshes are in the file's axes already.
                up_axis="Z",
                export_materials=False,
                export_triangulated_mesh=True,
            )
        text = re.sub(rb"(?m)^o .*$", b"o " + node.name.encode(), part.read_bytes(), count=1)
        part.write_bytes(text)
