"""Writes the files of an export: the meshes, and what goes beside them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bpy.types import Collection, Context, Object

from ..geometry.problems import Problem, RefusedError
from ..scene.rails import ROLES
from . import fbx, glb, obj
from .assets import Asset, read_asset
from .files import delivering_to
from .nodes import asset_nodes
from .remarks import remarks_on
from .sidecar import listed_colliders, sidecar_path, sidecar_text
from .stage import Node, Stage, staging
from .targets import Options, Target

Plan = Mapping[Path, Mapping[Object, str]]
"""For each file, its rails and the names that they have in it."""

_Parts = dict[str, tuple[Collection, list[Node]]]  # By file name.

_WRITERS = {".glb": glb.write, ".fbx": fbx.write, ".obj": obj.write}
_NEEDED_ADDONS = {".glb": ("io_scene_gltf2", "glTF 2.0"), ".fbx": ("io_scene_fbx", "FBX")}


@dataclass(frozen=True)
class Written:
    """A mesh file that is in place, with those that go beside it."""

    path: Path
    lead: Path  # The first of the files that are right only together, which may be this one.
    assets: Sequence[Asset]
    triangles: Mapping[str, int]  # By role.
    remarks: Sequence[tuple[str, Problem]]  # Each with the name of its rail or file.


def write_files(context: Context, plan: Plan, options: Options) -> Iterator[Written]:
    """Yields each file of the plan in turn, once it is written. The rails must be current."""
    target = options.row
    _check_exporter(context, target)
    with staging(context) as stage:
        files = {
            path: [read_asset(context, stage.depsgraph, *each, target) for each in names.items()]
            for path, names in plan.items()
        }
        staged = {path: _stage(stage, path, assets, options) for path, assets in files.items()}
        for path, parts in staged.items():
            assets = files[path]
            _write(path, parts, assets, target)
            remarks = [(a.rail.name, remark) for a in assets for remark in remarks_on(a, target)]
            yield Written(path, path, assets, _triangle_counts(parts), remarks)


def _check_exporter(context: Context, target: Target) -> None:
    if target.suffix in _NEEDED_ADDONS:
        module, label = _NEEDED_ADDONS[target.suffix]
        if module not in context.preferences.addons:
            raise RefusedError(f"Switch on Blender's {label} add-on in Preferences > Add-ons.")


def _stage(stage: Stage, path: Path, assets: Sequence[Asset], options: Options) -> _Parts:
    nodes = [node for asset in assets for node in asset_nodes(stage, asset, options)]
    if options.row.has_nodes:
        return {path.name: (stage.group(nodes), nodes)}
    return {_part_name(path, node.role): (stage.group([node]), [node]) for node in nodes}


def _part_name(path: Path, role: str) -> str:
    """In a format without nodes, each mesh needs a file of its own."""
    return path.name if role == "render" else f"{path.stem}_{role}{path.suffix}"


def _write(path: Path, parts: _Parts, assets: Sequence[Asset], target: Target) -> None:
    colliders = {
        node.name if target.has_nodes else file_name: node.physics
        for file_name, (_, nodes) in parts.items()
        for node in nodes
        if node.physics is not None
    }
    absent = {_part_name(path, role) for role in ROLES[1:]} - parts.keys()
    with delivering_to(path.parent, removing=absent & listed_colliders(path)) as workshop:
        for name, (collection, nodes) in parts.items():
            _WRITERS[target.suffix](collection, nodes, target, workshop / name)
        text = sidecar_text(path, colliders, assets)
        sidecar_path(workshop / path.name).write_text(text, encoding="utf-8")


def _triangle_counts(parts: _Parts) -> dict[str, int]:
    counts: dict[str, int] = dict.fromkeys(ROLES, 0)
    for node in (node for _, nodes in parts.values() for node in nodes):
        if (mesh := node.obj.data) is not None:
            counts[node.role] += len(mesh.loops) - 2 * len(mesh.polygons)
    return counts
