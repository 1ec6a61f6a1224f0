"""Writes a .glb with Blender's exporter, then names its nodes and adds their physics."""

import json
import struct
from dataclasses import asdict
from pathlib import Path
from typing import Any

import bpy

from ..properties.physics import Physics
from .stage import Node
from .targets import Target

_KHR, _OMI_BODY, _OMI_SHAPE = "KHR_physics_rigid_bodies", "OMI_physics_body", "OMI_physics_shape"
_HEADER = struct.Struct("<4sIII4s")  # Magic, version, file size, and the JSON's size and tag.


def write(collection: bpy.types.Collection, nodes: list[Node], target: Target, path: Path) -> None:
    """Writes the collection, whose objects are `nodes`, to `path`."""
    bpy.ops.export_scene.gltf(
        filepath=str(path),
        export_format="GLB",
        collection=collection.name,
        use_active_scene=True,
        export_yup=False,  # The meshes are in the file's axes already.
        export_animations=False,
        export_current_frame=True,  # Otherwise the exporter visits frame 0.
    )
    data = path.read_bytes()
    magic, version, _, size, tag = _HEADER.unpack_from(data)
    document = json.loads(data[_HEADER.size : _HEADER.size + size])
    binary = data[_HEADER.size + size :]

    document["scenes"][0]["name"] = path.stem
    staged = {node.obj.name: node for node in nodes}
    for entry in document["nodes"]:
        node = staged[entry["name"]]
        entry["name"] = node.name
        if "mesh" in entry:
            document["meshes"][entry["mesh"]]["name"] = node.name
        if node.extras is not None:
            entry["extras"] = node.extras
        if node.physics is not None:
            entry["extras"] = asdict(node.physics)
            if target.physics_extension:
                _make_collider(document, entry, node.physics)

    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    total = _HEADER.size + len(text) + len(binary)
    path.write_bytes(_HEADER.pack(magic, version, total, len(text), tag) + text + binary)


def _make_collider(document: dict[str, Any], entry: dict[str, Any], physics: Physics) -> None:
    """Moves the node's mesh into both families of extension, so that it collides unseen."""
    mesh = entry.pop("mesh")
    material = {
        "staticFriction": physics.friction,
        "dynamicFriction": physics.friction,
        "restitution": physics.elasticity,
    }
    khr_collider = {
        "geometry": {"mesh": mesh, "convexHull": False},
        "physicsMaterial": _listed(document, _KHR, "physicsMaterials", material),
    }
    shape = {"type": "trimesh", "trimesh": {"mesh": mesh}}
    omi_collider = {
        "shape": _listed(document, _OMI_SHAPE, "shapes", shape),
        "physicsMaterial": _listed(document, _OMI_BODY, "physicsMaterials", material),
    }
    entry["extensions"] = {
        _KHR: {"collider": khr_collider},
        _OMI_BODY: {"collider": omi_collider},
    }


def _listed(document: dict[str, Any], extension: str, key: str, item: dict[str, Any]) -> int:
    """Appends to one of an extension's lists, and returns the item's index."""
    extensions = document.setdefault("extensions", {})
    if extension not in extensions:
        # Never required: these are drafts, and a viewer without them can still show the rail.
        document.setdefault("extensionsUsed", []).append(extension)
    items = extensions.setdefault(extension, {}).setdefault(key, [])
    items.append(item)
    return len(items) - 1
