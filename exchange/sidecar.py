"""FILE.physics.json: what a mesh file cannot carry.

slope.glb and slope.obj share one. It has an entry for each under "files", and the colliders of the
latest export once more at the top.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..properties.physics import Physics
from .assets import Asset
from .targets import SUFFIXES

Entry = dict[str, dict[str, Any]]


def sidecar_path(path: Path) -> Path:
    """The sidecar of the mesh file at `path`."""
    return path.with_suffix(".physics.json")


def sidecar_text(path: Path, colliders: Mapping[str, Physics], assets: Sequence[Asset]) -> str:
    """For an export to `path`. The entries of its namesakes stay, while those files exist."""
    files = {name: entry for name, entry in _entries(path).items() if name != path.name}
    files[path.name] = {
        "colliders": {name: asdict(physics) for name, physics in colliders.items()},
        "paths": _paths(assets),
    }
    if diverters := _diverters(assets):
        files[path.name]["diverters"] = diverters
    document = {"colliders": files[path.name]["colliders"], "files": files}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def listed_colliders(path: Path) -> set[str]:
    """The colliders that the last export to `path` wrote."""
    return set(_entries(path).get(path.name, {}).get("colliders", ()))


def _paths(assets: Iterable[Asset]) -> dict[str, Any]:
    return {
        asset.path_name(path): {
            "ball_diameter": round(asset.ball_diameter, 6),
            "closed": path.closed,
            "points": path.points.round(6).tolist(),
            "forwards": path.forwards.round(5).tolist(),
            "ups": path.ups.round(5).tolist(),
        }
        for asset in assets
        for path in asset.paths
    }


def _diverters(assets: Iterable[Asset]) -> dict[str, Any]:
    return {
        asset.blade_name: {"pivot": asset.blade.hinge.pivot.round(6).tolist(), **asset.blade.values}
        for asset in assets
        if asset.blade
    }


def _entries(path: Path) -> dict[str, Entry]:
    """By file name, from the oldest export to the latest."""
    present = [each.name for each in map(path.with_suffix, SUFFIXES) if each.exists()]
    try:
        document = json.loads(sidecar_path(path).read_bytes())
        files = document.get("files") or _entries_of_format_1(document["colliders"], present)
        return {
            name: entry | {"colliders": dict(entry["colliders"])}
            for name, entry in files.items()
            if name in present
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}


def _entries_of_format_1(colliders: dict[str, Any], present: list[str]) -> dict[str, Entry]:
    """Release 1.0 did not say which file it described, but only an .obj's colliders are files."""
    are_files = any(name.endswith(".obj") for name in colliders)
    return {
        name: {"colliders": colliders} for name in present if name.endswith(".obj") == are_files
    }
