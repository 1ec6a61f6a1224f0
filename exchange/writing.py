"""Writes the files of an export: the meshes, and what goes beside them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from bpy.types import Collection, Context, Object

from ..geometry.numeric.vectors import lowest_twins
from ..geometry.problems import Problem, RefusedError
from ..scene.rails import ROLES
from . import fbx, glb, obj
from .assets import Asset
from .bake_uvs import bake_first_uvs
from .files import delivering_to
from .gathering import read_assets
from .godot.files import check_playable_names, write_playable, write_scene
from .joints import find_joints, weld_joints
from .nodes import asset_nodes
from .remarks import remarks_on, seam_warnings
from .sidecar import listed_colliders, sidecar_path, sidecar_text
from .stage import Node, Stage, staging
from .studio import Showing, studio
from .targets import Options, Target

Plan = Mapping[Path, Mapping[Object, str]]
"""For each file, its rails and the names that they have in it."""

_Parts = dict[str, tuple[Collection, list[Node]]]  # By file name.

_WRITERS = {".glb": glb.write, ".fbx": fbx.write, ".obj": obj.write}
_NEEDED_ADDONS = {".glb": ("io_scene_gltf2", "glTF 2.0"), ".fbx": ("io_scene_fbx", "FBX")}


@dataclass(frozen=True)
class WrittenFile:
    """A mesh file that is in place, with those that go beside it."""

    path: Path
    lead: Path  # The first of the files that are right only together, which may be this one.
    assets: Sequence[Asset]
    triangles: Mapping[str, int]  # By role.
    remarks: Sequence[tuple[str, Problem]]  # Each with the name of its rail or file.


def write_files(context: Context, plan: Plan, options: Options) -> Iterator[WrittenFile]:
    """Yields each file of the plan in turn, once it is written. The rails must be current."""
    target = options.row
    _check_exporter(context, target)
    is_playable = options.playable and target.godot_scene
    if is_playable:
        check_playable_names(list(plan))
    home = context.scene
    with staging(context) as stage, studio(context) as showing:
        files, seams = _read(context, stage, plan, target)
        leads = dict.fromkeys(files, min(files)) if is_playable and files else _leads(files)
        staged = {path: _stage(stage, path, assets, options) for path, assets in files.items()}
        for number, (path, parts) in enumerate(staged.items(), start=1):
            assets = files[path]
            remarks = [
                (asset.rail.name, remark)
                for asset in assets
                for remark in (*remarks_on(asset, target), *seams.get(asset.name, ()))
            ]
            with delivering_to(path.parent, removing=_stale_parts(path, parts)) as workshop:
                _write(path, parts, assets, target, workshop, showing)
                kept = write_scene(path, assets, workshop) if target.godot_scene else []
                if is_playable and number == len(staged):
                    kept += write_playable(files, home, workshop)
            remarks += [(path.name, problem) for problem in kept]
            yield WrittenFile(path, leads[path], assets, _triangle_counts(parts), remarks)


def _read(
    context: Context, stage: Stage, plan: Plan, target: Target
) -> tuple[dict[Path, list[Asset]], dict[str, list[Problem]]]:
    """Each file's assets, welded across files too, and the warnings of joints that are not."""
    names = {rail: name for each in plan.values() for rail, name in each.items()}
    # In order of name, the same rail holds a welded collider from one export to the next.
    rails = sorted(names, key=names.__getitem__)
    assets = read_assets(context, stage.depsgraph, {rail: names[rail] for rail in rails}, target)
    joints = find_joints(assets)
    welded = dict(zip(rails, weld_joints(assets, joints), strict=True))
    files = {path: [welded[rail] for rail in plan[path]] for path in plan}
    return files, seam_warnings(assets, joints)


def _leads(files: Mapping[Path, Sequence[Asset]]) -> dict[Path, Path]:
    """For each file, the first of those that welded colliders tie it to."""
    paths = list(files)
    homes = {asset.name: number for number, path in enumerate(paths) for asset in files[path]}
    ties = [
        (homes[asset.name], homes[asset.host.name])
        for assets in files.values()
        for asset in assets
        if asset.host is not None
    ]
    firsts = lowest_twins(len(paths), np.array(ties, int).reshape(-1, 2).T)
    return {path: paths[first] for path, first in zip(paths, firsts.tolist(), strict=True)}


def _check_exporter(context: Context, target: Target) -> None:
    if target.suffix in _NEEDED_ADDONS:
        module, label = _NEEDED_ADDONS[target.suffix]
        if module not in context.preferences.addons:
            raise RefusedError(f"Switch on Blender's {label} add-on in Preferences > Add-ons.")


def _stage(stage: Stage, path: Path, assets: Sequence[Asset], options: Options) -> _Parts:
    nodes = [node for asset in assets for node in asset_nodes(stage, asset, options)]
    if options.row.has_nodes:
        return {path.name: (stage.group(nodes), nodes)}
    for node in nodes:
        if options.bake_uvs and node.role == "render":
            bake_first_uvs(node.obj.data)
    return {_part_name(path, node.role): (stage.group([node]), [node]) for node in nodes}


def _part_name(path: Path, role: str) -> str:
    """In a format without nodes, each mesh needs a file of its own."""
    return path.name if role == "render" else f"{path.stem}_{role}{path.suffix}"


def _stale_parts(path: Path, parts: _Parts) -> set[str]:
    """The collider files that the last export to `path` wrote, and this one does not."""
    absent = {_part_name(path, role) for role in ROLES[1:]} - parts.keys()
    return absent & listed_colliders(path)


def _write(
    path: Path,
    parts: _Parts,
    assets: Sequence[Asset],
    target: Target,
    workshop: Path,
    showing: Showing,
) -> None:
    colliders = {
        node.name if target.has_nodes else file_name: node.physics
        for file_name, (_, nodes) in parts.items()
        for node in nodes
        if node.physics is not None
    }
    for name, (collection, nodes) in parts.items():
        with showing(collection):
            _WRITERS[target.suffix](collection, nodes, target, workshop / name)
    text = sidecar_text(path, colliders, assets)
    sidecar_path(workshop / path.name).write_text(text, encoding="utf-8")


def _triangle_counts(parts: _Parts) -> dict[str, int]:
    counts: dict[str, int] = dict.fromkeys(ROLES, 0)
    for node in (node for _, nodes in parts.values() for node in nodes):
        if (mesh := node.obj.data) is not None:
            counts[node.role] += len(mesh.loops) - 2 * len(mesh.polygons)
    return counts
