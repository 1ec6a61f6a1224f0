"""Checks or exports every rail of a file, one at a time, for the command line."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import bpy
from bpy.types import Object, Scene

from ..geometry.problems import Level, Problem, RefusedError
from ..scene.build import held_current
from ..scene.clearance import check_clearance
from ..scene.problems import checked_problems
from ..scene.rails import is_rail
from ..scene.state import state_of
from .export import file_for_each, held_for_export, objection
from .sources import is_source
from .targets import TABLE_SUFFIX, VPX_UNIT, Options
from .vpx.export import ReadRail, deliver, read_rails
from .vpx.importing import import_vpx
from .writing import WrittenFile, write_files


def export_file(
    path: Path, folder: Path, options: Options, say: Callable[[str], None], *, anyway: bool
) -> bool:
    """Says a line for each rail, and returns whether all were written with no error."""
    homes = _rails_in(path, say)
    sound = True
    outcomes = _export_all(homes, folder, options, anyway)
    for number, (rail, file) in enumerate(outcomes, start=1):
        problems = [problem for _, problem in file.remarks] if file else _faults(rail)
        sound &= file is not None and all(problem.level < Level.ERROR for problem in problems)
        say(f"[{number}/{len(homes)}] {_describe(rail, _outcome(file), problems)}")
    return sound


def export_into(
    path: Path,
    table: Path,
    folder: Path,
    options: Options,
    say: Callable[[str], None],
    *,
    anyway: bool,
) -> bool:
    """As `export_file`, but into a copy of `table` in `folder`.

    A table with only some of the rails would look finished, so one that is refused stops them all.
    """
    homes, context = _rails_in(path, say), bpy.context
    rails: dict[Object, ReadRail] = {}
    refused: dict[Object, list[Problem]] = {}
    for scene, sources in _by_scene(homes).items():
        with (
            context.temp_override(scene=scene, view_layer=scene.view_layers[0]),
            held_for_export(context, sources),
        ):
            refused |= {rail: _faults(rail) for rail in sources if objection(rail, anyway=anyway)}
            if not refused:
                rails |= read_rails(context, sources, table, options)
    for rail, problems in refused.items():
        say(_describe(rail, "not written", problems))
    if refused:
        raise RefusedError(f"{table.name} was not written, as not every rail can go into it.")
    delivery = deliver(rails, table, Path(os.path.realpath(folder / table.name)))
    for number, (rail, names) in enumerate(delivery.items.items(), start=1):
        line = _describe(rail, f"wrote {', '.join(names)}", delivery.remarks[rail])
        say(f"[{number}/{len(homes)}] {line}")
    say(_printable(delivery.summary))
    return all(each.level < Level.ERROR for found in delivery.remarks.values() for each in found)


def check_file(path: Path, say: Callable[[str], None]) -> bool:
    """Says each rail's problems, and returns whether none is an error."""
    homes, sound = _rails_in(path, say, whole_table=True), True
    for scene, sources in _by_scene(homes).items():
        rails = list(filter(is_rail, sources))
        with (
            bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]),
            held_current(rails),
        ):
            check_clearance(rails)
            for rail in sources:
                problems = checked_problems(rail) if rail in rails else []
                sound &= all(problem.level < Level.ERROR for problem in problems)
                lines = [f"{each.level.name.title()}: {each}" for each in problems]
                for line in lines or [
                    "No problems." if rail in rails else "Frozen, so not checked."
                ]:
                    say(_printable(f"{rail.name}: {line}"))
    return sound


def _rails_in(
    path: Path, say: Callable[[str], None], *, whole_table: bool = False
) -> dict[Object, Scene]:
    """Opens the file, and gives each rail with its scene."""
    say(f"Reading {path.name}")
    _open(path, say, whole_table)
    homes = {obj: scene for scene in bpy.data.scenes for obj in scene.objects if is_source(obj)}
    if path.suffix.lower() == TABLE_SUFFIX:  # Its flat ramps are only obstacles.
        homes = {obj: scene for obj, scene in homes.items() if obj.wire_rail.kind == "WIRE"}
    if not homes:
        raise RefusedError(f"{path.name} has no rails.")
    return homes


def _by_scene(homes: dict[Object, Scene]) -> dict[Scene, list[Object]]:
    return {
        scene: [r for r in homes if homes[r] == scene] for scene in dict.fromkeys(homes.values())
    }


def _printable(line: str) -> str:
    """Names may hold line breaks, and codes that a terminal would obey."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in line)


def _export_all(
    homes: dict[Object, Scene], folder: Path, options: Options, anyway: bool
) -> Iterator[tuple[Object, WrittenFile | None]]:
    """Each rail with its file, or None if it was refused."""
    context = bpy.context
    for scene, sources in _by_scene(homes).items():
        with (
            context.temp_override(scene=scene, view_layer=scene.view_layers[0]),
            held_for_export(context, sources),
        ):
            refused = {rail: None for rail in sources if objection(rail, anyway=anyway)}
            yield from refused.items()
            rails = [rail for rail in sources if rail not in refused]
            plan = file_for_each(rails, folder, options.row)
            yield from zip(rails, write_files(context, plan, options), strict=True)


def _open(path: Path, say: Callable[[str], None], whole_table: bool) -> None:
    if path.suffix.lower() == TABLE_SUFFIX:
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        say(_printable(import_vpx(bpy.context, path, VPX_UNIT, whole_table=whole_table).summary))
        return
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        raise RefusedError(str(error).removeprefix("Error: ").strip()) from error
    if bpy.app.autoexec_fail:
        say("The file holds scripts or scripted drivers, which were not run.")


def _faults(rail: Object) -> list[Problem]:
    problems = state_of(rail).problems if is_rail(rail) else ()
    return [problem for problem in problems if problem.level > Level.NOTE]


def _outcome(file: WrittenFile | None) -> str:
    if file is None:
        return "not written"
    colliding = file.triangles["collider"] + file.triangles["impact"]
    in_collider = f"{colliding:,} in the collider" if colliding else "no collider"
    return f"wrote {file.path.name}, {file.triangles['render']:,} triangles, {in_collider}"


def _describe(rail: Object, outcome: str, problems: list[Problem]) -> str:
    remarks = "".join(f" {problem.level.name.title()}: {problem}" for problem in problems)
    name = rail.name if rail.name.isprintable() else repr(rail.name)
    return _printable(f"{name}: {outcome}.{remarks}")
