"""Exports every rail of a file, one at a time, for the command line."""

from collections.abc import Callable
from pathlib import Path

import bpy
from bpy.types import Object

from ..geometry.problems import Level, RefusedError
from ..properties.units import REAL_PINBALL
from ..scene.rails import is_rail
from ..scene.state import state_of
from .export import UnsoundRailError, export_rails
from .nodes import Options
from .vpx.rails import import_table


def export_file(
    path: Path, folder: Path, options: Options, say: Callable[[str], None], *, anyway: bool
) -> bool:
    """Says a line for each rail, and returns whether all were written with no error."""
    say(f"Reading {path.name}")
    _open(path, say)
    homes = {obj: scene for scene in bpy.data.scenes for obj in scene.objects if is_rail(obj)}
    if not homes:
        raise RefusedError(f"{path.name} has no rails.")
    sound = True
    for number, (rail, scene) in enumerate(homes.items(), start=1):
        with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
            try:
                [file] = export_rails(
                    bpy.context, [rail], folder, options, per_rail=True, anyway=anyway
                )
                outcome = f"wrote {file.name}, {_counts(rail)}"
            except UnsoundRailError:
                outcome, sound = "not written", False
        problems = [problem for problem in state_of(rail).problems if problem.level > Level.NOTE]
        sound &= not state_of(rail).errors
        remarks = "".join(f" {problem.level.name.title()}: {problem}" for problem in problems)
        name = rail.name if rail.name.isprintable() else repr(rail.name)
        say(f"[{number}/{len(homes)}] {name}: {outcome}.{remarks}")
    return sound


def _open(path: Path, say: Callable[[str], None]) -> None:
    if path.suffix.lower() == ".vpx":
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        say(import_table(bpy.context, path, REAL_PINBALL).summary)
        return
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        raise RefusedError(str(error).removeprefix("Error: ").strip()) from error
    if bpy.app.autoexec_fail:
        say("The file holds scripts or scripted drivers, which were not run.")


def _counts(rail: Object) -> str:
    state = state_of(rail)
    render, collider, impact = (
        part.mesh.topology.triangle_count for part in (state.render, state.collider, state.impact)
    )
    in_collider = f"{collider + impact:,} in the collider" if collider + impact else "no collider"
    return f"{render:,} triangles and {in_collider}"
