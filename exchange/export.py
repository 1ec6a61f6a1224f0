"""Exports rails: checks them, writes their files, and has them remember where."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from bpy.types import Context, Object

from ..geometry.problems import RefusedError
from ..scene.build import make_current
from ..scene.rails import ROLES, all_rails
from ..scene.state import state_of
from . import fbx, glb, obj
from .files import delivering_to
from .memory import remember
from .names import export_names
from .nodes import Options, rail_nodes
from .stage import Node, Stage, staging
from .targets import Target

_WRITERS = {".glb": glb.write, ".fbx": fbx.write, ".obj": obj.write}
_NEEDED_ADDONS = {".glb": ("io_scene_gltf2", "glTF 2.0"), ".fbx": ("io_scene_fbx", "FBX")}


class UnsoundRailError(RefusedError):
    """A rail has an error, or nothing to export."""


def export_rails(
    context: Context,
    rails: Sequence[Object],
    path: Path,
    options: Options,
    *,
    per_rail: bool = False,
    anyway: bool = False,
) -> list[Path]:
    """Writes `rails` to the file `path`, or with `per_rail` each to its own in the folder `path`.

    Returns the main file of each. A rail with an error refuses the whole export, unless `anyway`.
    """
    target = options.row
    _check_exporter(context, target.suffix)
    names = rail_names(rails, target)
    folder = path if per_rail else path.parent
    if per_rail or (len(rails) > 1 and not target.has_nodes):
        files = {folder / f"{names[rail]}{target.suffix}": [rail] for rail in rails}
    else:
        files = {path: list(rails)}

    with staging(context) as keeper:
        _build(context, keeper, rails)
        _check_rails(rails, anyway)
        with delivering_to(folder) as workshop:
            for file, members in files.items():
                _write(
                    context, {rail: names[rail] for rail in members}, options, workshop / file.name
                )
            stale = [part for file in files for part in _stale_parts(file, workshop)]
    for part in stale:
        part.unlink(missing_ok=True)
    remember(files, options)
    return list(files)


def rail_names(rails: Sequence[Object], target: Target) -> dict[Object, str]:
    """Unique in the whole .blend, since its other rails may go to the same folder later."""
    unique = export_names(map(_full_name, all_rails()), target)
    return {rail: unique[_full_name(rail)] for rail in rails}


def _full_name(rail: Object) -> str:
    return rail.name if rail.library is None else f"{rail.name} {rail.library.name}"


def _check_exporter(context: Context, suffix: str) -> None:
    if suffix in _NEEDED_ADDONS:
        module, label = _NEEDED_ADDONS[suffix]
        if module not in context.preferences.addons:
            raise RefusedError(f"Switch on Blender's {label} add-on in Preferences > Add-ons.")


def _build(context: Context, keeper: Stage, rails: Sequence[Object]) -> None:
    """Blender neither places nor evaluates a disabled object, unless another depends on it."""
    dependant = keeper.add()
    for rail in rails:
        constraint = dependant.constraints.new("SHRINKWRAP")
        constraint.mute, constraint.target = True, rail.wire_rail.render_object
    context.view_layer.update()
    for rail in rails:
        make_current(rail)


def _check_rails(rails: Sequence[Object], anyway: bool) -> None:
    for rail in rails:
        state = state_of(rail)
        cause = f" {state.errors[0]}" if state.errors else ""
        if not len(state.render.mesh.positions):
            raise UnsoundRailError(f"{rail.name} has no mesh to export.{cause}")
        if cause and not anyway:
            raise UnsoundRailError(f"{rail.name} has an error.{cause} Or tick Export Anyway.")


def _write(context: Context, names: dict[Object, str], options: Options, path: Path) -> None:
    with staging(context) as stage:
        nodes = [
            node
            for rail, name in names.items()
            for node in rail_nodes(context, stage, rail, name, options)
        ]
        _WRITERS[options.row.suffix](stage, nodes, options.row, path)
        _write_physics(nodes, options, path)


def _physics_path(path: Path) -> Path:
    return path.with_suffix(".physics.json")


def _write_physics(nodes: list[Node], options: Options, path: Path) -> None:
    colliders = {
        node.name if options.row.has_nodes else obj.part_path(path, node.role).name: asdict(
            node.physics
        )
        for node in nodes
        if node.physics is not None
    }
    text = json.dumps({"colliders": colliders}, indent=2, ensure_ascii=False)
    _physics_path(path).write_text(f"{text}\n", encoding="utf-8")


def _stale_parts(path: Path, workshop: Path) -> list[Path]:
    """Collider files that the last export wrote and this one did not, as after a lost hairpin."""
    try:
        listed = json.loads(_physics_path(path).read_bytes())["colliders"]
    except (OSError, ValueError, LookupError, TypeError):
        return []
    parts = (obj.part_path(path, role) for role in ROLES[1:])
    return [part for part in parts if part.name in listed and not (workshop / part.name).exists()]
