"""Writes an .fbx with Blender's exporter, then names its nodes."""

from pathlib import Path
from typing import Any

import bpy

from .stage import Node
from .targets import Target

_CLASS_MARK = b"\x00\x01"  # Between an object's name and its class.
_ADDERS = {
    "B": "add_bool",
    "C": "add_char",
    "Z": "add_int8",
    "Y": "add_int16",
    "I": "add_int32",
    "L": "add_int64",
    "F": "add_float32",
    "D": "add_float64",
    "R": "add_bytes",
    "S": "add_string",
    "b": "add_bool_array",
    "c": "add_byte_array",
    "i": "add_int32_array",
    "l": "add_int64_array",
    "f": "add_float32_array",
    "d": "add_float64_array",
}


def write(collection: bpy.types.Collection, nodes: list[Node], target: Target, path: Path) -> None:
    """Writes the collection, whose objects are `nodes`, to `path`."""
    # The meshes are in the file's axes and units already, so those go in the header alone.
    bpy.ops.export_scene.fbx(
        filepath=str(path),
        collection=collection.name,
        axis_forward=target.forward,
        axis_up=target.up,
        use_space_transform=False,
        apply_unit_scale=False,
        apply_scale_options="FBX_SCALE_ALL",
        global_scale=target.file_unit,
        mesh_smooth_type="FACE",  # Unreal warns of a mesh without smoothing groups.
        use_custom_props=True,
        bake_anim=False,
        path_mode="ABSOLUTE",  # Not relative to the folder that the file is first written in.
    )
    from io_scene_fbx import encode_bin, parse_fbx  # A bundled add-on, which may be switched off.

    names = {node.obj.name.encode(): node.name.encode() for node in nodes}

    def renamed(element: Any) -> Any:
        copy = encode_bin.FBXElem(element.id)
        for kind, value in zip(element.props_type.decode(), element.props, strict=True):
            getattr(copy, _ADDERS[kind])(_rename(value, names) if kind == "S" else value)
        copy.elems = [renamed(child) for child in element.elems]
        return copy

    root, version = parse_fbx.parse(str(path))
    encode_bin.write(str(path), renamed(root), version)


def _rename(text: bytes, names: dict[bytes, bytes]) -> bytes:
    name, mark, kind = text.partition(_CLASS_MARK)
    return names.get(name, name) + mark + kind
