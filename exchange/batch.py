"""Checks or exports every rail of a file, one at a time, for the command line."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy
from bpy.types import Object, ViewLayer

from ..geometry.problems import Level, Problem, RefusedError
from ..scene.build import layers_of
from ..scene.problems import checked_problems
from ..scene.rails import is_rail
from ..scene.state import state_of
from .export import file_for_each, held_for_export, objection
from .sources import is_source
from .targets import TABLE_SUFFIX, VPX_UNIT, Options
from .vpx.export import ReadRail, deliver, read_rails
from .vpx.importing import import_vpx
from .writing import WrittenFile, write_files

Say = Callable[[str], None]


def export_file(path: Path, folder: Path, options: Options, say: Say, *, anyway: bool) -> bool:
    """Says a line for each rail, and returns whether all were written with no error."""
    sources, sound = _rails_in(path, say), True
    for number, (rail, file) in enumerate(_export_all(sources, folder, options, anyway), start=1):
        problems = [problem for _, problem in file.remarks] if file else _faults(rail)
        sound &= file is not None and _are_sound(problems)
        say(f"[{number}/{len(sources)}] {_describe(rail, _outcome(file), problems)}")
    return sound


def export_into(
    path: Path, table: Path, folder: Path, options: Options, say: Say, *, anyway: bool
) -> bool:
    """As `export_file`, but into a copy of `table` in `folder`.

    A table with only some of the rails would look finished, so one that is refused stops them all.
    """
    rails: dict[Object, ReadRail] = {}
    refused: dict[Object, list[Problem]] = {}
    for layer, sources in layers_of(_rails_in(path, say)).items():
        with _held_in(layer, sources):
            refused |= {rail: _faults(rail) for rail in sources if objection(rail, anyway=anyway)}
            if not refused:
                rails |= read_rails(bpy.context, sources, table, options)
    for rail, problems in refused.items():
        say(_describe(rail, "not written", problems))
    if refused:
        raise RefusedError(f"{table.name} was not written, as not every rail can go into it.")
    delivery = deliver(rails, table, Path(os.path.realpath(folder / table.name)))
    for number, (rail, names) in enumerate(delivery.items.items(), start=1):
        line = _describe(rail, f"wrote {', '.join(names)}", delivery.remarks[rail])
        say(f"[{number}/{len(rails)}] {line}")
    say(delivery.summary)
    return all(map(_are_sound, delivery.remarks.values()))


def check_file(path: Path, say: Say) -> bool:
    """Says each rail's problems, and returns whether none is an error."""
    sound = True
    for layer, sources in layers_of(_rails_in(path, say, whole_table=True)).items():
        with _held_in(layer, sources):
            for rail in sources:
                problems = checked_problems(rail) if is_rail(rail) else []
                sound &= _are_sound(problems)
                verdict = "No problems." if is_rail(rail) else "Frozen, so not checked."
                for line in [*map(_worded, problems)] or [verdict]:
                    say(f"{rail.name}: {line}")
    return sound


def _rails_in(path: Path, say: Say, *, whole_table: bool = False) -> list[Object]:
    """Opens the file, and gives the rails of all its scenes."""
    say(f"Reading {path.name}")
    _open(path, say, whole_table)
    objects = dict.fromkeys(obj for scene in bpy.data.scenes for obj in scene.objects)
    sources = list(filter(is_source, objects))
    if path.suffix.lower() == TABLE_SUFFIX:  # Its flat ramps are only obstacles.
        sources = [obj for obj in sources if obj.wire_rail.kind == "WIRE"]
    if not sources:
        raise RefusedError(f"{path.name} has no rails.")
    return sources


@contextmanager
def _held_in(layer: ViewLayer, sources: list[Object]) -> Iterator[None]:
    """Builds and checks these rails in their own scene, which is the current one meanwhile."""
    with (
        bpy.context.temp_override(scene=layer.id_data, view_layer=layer),
        held_for_export(bpy.context, sources),
    ):
        yield


def _export_all(
    every: list[Object], folder: Path, options: Options, anyway: bool
) -> Iterator[tuple[Object, WrittenFile | None]]:
    """Each rail with its file, or None if it was refused."""
    for layer, sources in layers_of(every).items():
        with _held_in(layer, sources):
            refused = {rail: None for rail in sources if objection(rail, anyway=anyway)}
            yield from refused.items()
            rails = [rail for rail in sources if rail not in refused]
            plan = file_for_each(rails, folder, options.row)
            yield from zip(rails, write_files(bpy.context, plan, options), strict=True)


def _open(path: Path, say: Say, whole_table: bool) -> None:
    if path.suffix.lower() == TABLE_SUFFIX:
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        say(import_vpx(bpy.context, path, VPX_UNIT, whole_table=whole_table).summary)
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


def _are_sound(problems: Iterable[Problem]) -> bool:
    return all(problem.level < Level.ERROR for problem in problems)


def _worded(problem: Problem) -> str:
    return f"{problem.level.name.title()}: {problem}"


def _describe(rail: Object, outcome: str, problems: list[Problem]) -> str:
    name = rail.name if rail.name.isprintable() else repr(rail.name)
    return " ".join([f"{name}: {outcome}.", *map(_worded, problems)])
