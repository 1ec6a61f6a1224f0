"""Each rail's last export, which Re-export repeats.

The path is stored relative to the .blend, so that a copy of a project writes into the copy.
"""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

import bpy
from bpy.app.handlers import persistent
from bpy.types import Object

from ..properties.assigning import assign
from ..scene.inputs.specs import read
from ..scene.rails import is_local
from .sources import all_sources, full_name, is_source
from .targets import TABLE_SUFFIX, Options

_before_saving: dict[int, str] = {}  # The stored paths, by their rails' `session_uid`.


def remember(files: Mapping[Object, tuple[Path, Path]], options: Options) -> None:
    """Takes each exported rail's file, and the first of the files that go with that one."""
    written = {path for path, _ in files.values()}
    for rail in all_sources():
        if last_path(rail) in written:  # That file now holds other rails.
            rail.wire_rail.last_export.filepath = ""
    for rail, (path, lead) in files.items():
        memory = rail.wire_rail.last_export
        memory.filepath = _stored(path, bpy.data.filepath if is_local(rail) else "")
        memory.rail_name, memory.lead_file = full_name(rail), lead.name
        assign(memory, options)


def last_path(rail: Object) -> Path | None:
    """None for a rail that was never exported from this .blend. A copy of a rail is such a one."""
    memory = rail.wire_rail.last_export
    if not memory.filepath or (memory.rail_name != full_name(rail) and _is_inherited(rail)):
        return None
    return _located(memory.filepath, bpy.data.filepath)


def last_table(rail: Object) -> Path | None:
    """The table that the rail went into, if that was its last export."""
    path = last_path(rail)
    return path if path and path.suffix.lower() == TABLE_SUFFIX else None


def last_options(rail: Object) -> Options:
    """The options that the rail was last exported with."""
    return read(Options, rail.wire_rail.last_export)


def last_lead(rail: Object) -> Path | None:
    """The same path for all rails whose files must be written together."""
    path, name = last_path(rail), rail.wire_rail.last_export.lead_file
    return path.parent / name if path and name else path


def _is_inherited(rail: Object) -> bool:
    """Whether the memory is its library's or its original's. If neither, the rail was renamed."""
    memory = rail.wire_rail.last_export
    original = bpy.data.objects.get(memory.rail_name)
    is_copy = is_source(original) and original.wire_rail.last_export.filepath == memory.filepath
    return is_copy or not is_local(rail)


def _stored(path: Path, blend: str) -> str:
    """The full path where there is no other: before the first save, or on another drive."""
    folder = Path(blend).resolve().parent
    if not blend or folder.anchor != path.anchor:
        return str(path)
    return f"//{Path(os.path.relpath(path, folder)).as_posix()}"


def _located(stored: str, blend: str) -> Path:
    if not stored.startswith("//"):
        return Path(stored)
    return (Path(blend).resolve().parent / stored[2:]).resolve()


def _remembering_rails() -> Iterator[Object]:
    return (
        rail for rail in all_sources() if is_local(rail) and rail.wire_rail.last_export.filepath
    )


@persistent
def _before_save(blend: str) -> None:
    """Save As takes a path along, unless it leads out of the folder to one that is not there."""
    _before_saving.clear()
    for rail in _remembering_rails():
        memory = rail.wire_rail.last_export
        stored = _before_saving[rail.session_uid] = memory.filepath
        leads_nowhere = stored.startswith("//../") and not _located(stored, blend).parent.is_dir()
        if leads_nowhere or not stored.startswith("//"):
            memory.filepath = _stored(_located(stored, bpy.data.filepath), blend)


@persistent
def _after_save(blend: str) -> None:
    """After Save Copy or a failed save, the open file is still where it was."""
    if Path(blend) != Path(bpy.data.filepath):
        for rail in _remembering_rails():
            memory = rail.wire_rail.last_export
            memory.filepath = _before_saving.get(rail.session_uid, memory.filepath)


@persistent
def _after_load(_blend: str) -> None:
    """Format 1 stored full paths, which in a copy of the project lead back to the original."""
    for rail in _remembering_rails():
        memory = rail.wire_rail.last_export
        if bpy.data.filepath and not (memory.lead_file or memory.filepath.startswith("//")):
            twin = _twin_near(Path(memory.filepath), Path(bpy.data.filepath).resolve().parent)
            memory.filepath = _stored(twin, bpy.data.filepath)


def _twin_near(path: Path, folder: Path) -> Path:
    """The file in `folder`, or beside it, whose path ends most like `path`; or else `path`."""
    if path.is_relative_to(folder):
        return path
    # Beside the folder, a file of the same name alone is no sign of a copy.
    tails = (path.parts[start:] for start in range(1, len(path.parts)))
    twins = (
        home.joinpath(*tail) for tail in tails for home in (folder, folder.parent)[: len(tail)]
    )
    return next((twin for twin in twins if twin != path and twin.is_file()), path)


HANDLERS = (
    (bpy.app.handlers.save_pre, _before_save),
    (bpy.app.handlers.save_post, _after_save),
    (bpy.app.handlers.save_post_fail, _after_save),
    (bpy.app.handlers.load_post, _after_load),
)
