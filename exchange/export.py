"""Exports rails: brings them up to date, checks them, and decides which file each goes to."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bpy.types import Context, Object

from ..geometry.problems import RefusedError
from ..scene.build import make_current
from ..scene.rails import all_rails
from ..scene.state import state_of
from .memory import remember
from .names import export_names
from .stage import staging
from .targets import Options, Target
from .writing import Plan, write_files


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

    Returns the main files. A rail with an error refuses the whole export, unless `anyway`.
    """
    target = options.row
    if per_rail or (len(rails) > 1 and not target.has_nodes):
        plan = file_for_each(rails, path if per_rail else path.parent, target)
    else:
        plan = {path: rail_names(rails, target)}
    with held_current(context, rails):
        for rail in rails:
            if reason := objection(rail, anyway=anyway):
                raise RefusedError(reason)
        files = list(write_files(context, plan, options))
    remember(plan, options)
    return files


def file_for_each(rails: Sequence[Object], folder: Path, target: Target) -> Plan:
    names = rail_names(rails, target)
    return {folder / f"{name}{target.suffix}": {rail: name} for rail, name in names.items()}


def rail_names(rails: Sequence[Object], target: Target) -> dict[Object, str]:
    """Unique in the whole .blend, since its other rails may go to the same folder later."""
    unique = export_names(map(_full_name, all_rails()), target)
    return {rail: unique[_full_name(rail)] for rail in rails}


def _full_name(rail: Object) -> str:
    return rail.name if rail.library is None else f"{rail.name} {rail.library.name}"


@contextmanager
def held_current(context: Context, rails: Sequence[Object]) -> Iterator[None]:
    """Builds the rails, and keeps even hidden ones placed and evaluated meanwhile."""
    with staging(context) as stage:
        for rail in rails:
            # Blender passes over a disabled object unless another depends on it, even if muted.
            constraint = stage.add().constraints.new("SHRINKWRAP")
            constraint.mute, constraint.target = True, rail.wire_rail.render_object
        for rail in rails:
            make_current(rail)
        yield


def objection(rail: Object, *, anyway: bool) -> str:
    """Why the rail is not to be exported; empty if it is."""
    state = state_of(rail)
    cause = f" {state.errors[0]}" if state.errors else ""
    if not state.render.mesh.vertex_count:
        return f"{rail.name} has no mesh to export.{cause}"
    if cause and not anyway:
        return f"{rail.name} has an error.{cause} Or tick Export Anyway."
    return ""
