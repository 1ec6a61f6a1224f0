"""Each rail's last export, which Re-export repeats."""

from pathlib import Path

import bpy
from bpy.types import Object

from ..properties.assigning import assign
from ..scene.inputs.specs import read
from ..scene.rails import all_rails, is_rail
from .targets import Options
from .writing import Plan


def remember(plan: Plan, options: Options) -> None:
    written = set(map(str, plan))
    for rail in all_rails():
        if _filepath(rail) in written:  # That file now holds other rails.
            rail.wire_rail.last_export.filepath = ""
    for path, rails in plan.items():
        for rail in rails:
            memory = rail.wire_rail.last_export
            memory.filepath, memory.rail_name = str(path), rail.name
            assign(memory, options)


def last_path(rail: Object) -> Path | None:
    """None for a rail that was never exported. A copy of an exported rail is such a one."""
    filepath, name = _filepath(rail), rail.wire_rail.last_export.rail_name
    original = rail if rail.name == name else bpy.data.objects.get(name)
    is_copy = original != rail and is_rail(original) and _filepath(original) == filepath
    return Path(filepath) if filepath and not is_copy else None


def last_options(rail: Object) -> Options:
    return read(Options, rail.wire_rail.last_export)


def rails_in(path: Path, scene: bpy.types.Scene) -> list[Object]:
    """The rails that were last exported to `path`."""
    return [obj for obj in scene.objects if is_rail(obj) and last_path(obj) == path]


def _filepath(rail: Object) -> str:
    return rail.wire_rail.last_export.filepath
