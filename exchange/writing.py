"""Writes the files of an export: the meshes, and the physics values beside them."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path

from bpy.types import Collection, Context, Object

from ..geometry.problems import RefusedError
from ..scene.rails import ROLES
from . import fbx, glb, obj
from .files import delivering_to
from .nodes import rail_nodes
from .stage import Node, Stage, staging
from .targets import Options, Target

Plan = Mapping[Path, Mapping[Object, str]]
"""For each file, its rails and the names that they have in it."""

_Parts = dict[str, tuple[Collection, list[Node]]]  # By file name.

_WRITERS = {".glb": glb.write, ".fbx": fbx.write, ".obj": obj.write}
_NEEDED_ADDONS = {".glb": ("io_scene_gltf2", "glTF 2.0"), ".fbx": ("io_scene_fbx", "FBX")}


def write_files(context: Context, plan: Plan, options: Options) -> Iterator[Path]:
    """Yields each file once it is in place, with those that go with it."""
    target = options.row
    _check_exporter(context, target)
    with staging(context) as stage:
        staged = {path: _stage(context, stage, path, plan[path], options) for path in plan}
        for path, parts in staged.items():
            stale = _listed_parts(path) - parts.keys()
            with delivering_to(path.parent, removing=stale) as workshop:
                for name, (collection, nodes) in parts.items():
                    _WRITERS[target.suffix](collection, nodes, target, workshop / name)
                _write_physics(parts, target, _physics_path(workshop / path.name))
            yield path


def _check_exporter(context: Context, target: Target) -> None:
    if target.suffix in _NEEDED_ADDONS:
        module, label = _NEEDED_ADDONS[target.suffix]
        if module not in context.preferences.addons:
            raise RefusedError(f"Switch on Blender's {label} add-on in Preferences > Add-ons.")


def _stage(
    context: Context, stage: Stage, path: Path, names: Mapping[Object, str], options: Options
) -> _Parts:
    nodes = [
        node for rail in names for node in rail_nodes(context, stage, rail, names[rail], options)
    ]
    if options.row.has_nodes:
        return {path.name: (stage.group(nodes), nodes)}
    return {_part_name(path, node.role): (stage.group([node]), [node]) for node in nodes}


def _part_name(path: Path, role: str) -> str:
    """In a format without nodes, each mesh needs a file of its own."""
    return path.name if role == "render" else f"{path.stem}_{role}{path.suffix}"


def _physics_path(path: Path) -> Path:
    return path.with_suffix(".physics.json")


def _write_physics(parts: _Parts, target: Target, path: Path) -> None:
    colliders = {
        node.name if target.has_nodes else file_name: asdict(node.physics)
        for file_name, (_, nodes) in parts.items()
        for node in nodes
        if node.physics is not None
    }
    text = json.dumps({"colliders": colliders}, indent=2, ensure_ascii=False)
    path.write_text(f"{text}\n", encoding="utf-8")


def _listed_parts(path: Path) -> set[str]:
    """The collider files that the last export to `path` wrote."""
    try:
        listed = set(json.loads(_physics_path(path).read_bytes())["colliders"])
    except (OSError, ValueError, LookupError, TypeError):
        return set()
    return listed & {_part_name(path, role) for role in ROLES[1:]}
