"""Exports rails: brings them up to date, checks them, and decides which file each goes to."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bpy.types import Context, Object, Scene

from ..geometry.problems import RefusedError
from ..scene.build import held_current
from ..scene.clearance import check_clearance
from ..scene.frozen import is_frozen
from ..scene.inputs.evaluation import depend_on
from ..scene.rails import is_rail
from ..scene.state import state_of
from .gathering import met_by_ramps
from .memory import last_lead, last_path, remember
from .names import export_names
from .sources import all_sources, given_name, is_source, read_objects
from .stage import staging
from .targets import Options, Target
from .writing import Plan, WrittenFile, write_files


def export_rails(
    context: Context, plan: Plan, options: Options, *, anyway: bool = False
) -> list[WrittenFile]:
    """Writes the plan's files. A rail with an error refuses the whole export, unless `anyway`."""
    plan = _with_dependants(plan, context.scene, options.row)
    rails = [rail for names in plan.values() for rail in names]
    with held_for_export(context, rails):
        check_exportable(rails, anyway=anyway)
        files = list(write_files(context, plan, options))
    remember({each.rail: (file.path, file.lead) for file in files for each in file.assets}, options)
    return files


def one_file(rails: Sequence[Object], path: Path, target: Target) -> Plan:
    """All the rails in the file `path` or, where its format holds only one, in files beside it."""
    if len(rails) > 1 and not target.has_nodes:
        return file_for_each(rails, path.parent, target)
    return {path: rail_names(rails, target)}


def file_for_each(rails: Sequence[Object], folder: Path, target: Target) -> Plan:
    """Each rail in a file that is named after it."""
    names = rail_names(rails, target)
    return {folder / f"{name}{target.suffix}": {rail: name} for rail, name in names.items()}


def as_last_time(leads: Iterable[Path | None], scene: Scene, target: Target) -> Plan:
    """The files that were written together with any of `leads`, each with the rails it had."""
    wanted = set(leads)
    rails = [obj for obj in scene.objects if is_source(obj) and last_lead(obj) in wanted]
    plan: dict[Path, dict[Object, str]] = {}
    for rail, name in rail_names(rails, target).items():
        if path := last_path(rail):
            plan.setdefault(path, {})[rail] = name
    return plan


def _with_dependants(plan: Plan, scene: Scene, target: Target) -> Plan:
    """Adds the files that the plan's would leave wrong, as when they share a welded collider."""
    leads = (last_lead(obj) for obj in scene.objects if is_source(obj) and last_path(obj) in plan)
    planned = {rail for names in plan.values() for rail in names}
    others = {
        path: names
        for path, names in as_last_time(leads, scene, target).items()
        if path not in plan and planned.isdisjoint(names)
    }
    return {**plan, **others}


def rail_names(rails: Sequence[Object], target: Target) -> dict[Object, str]:
    """Unique in the whole .blend, since its other rails may go to the same folder later."""
    unique = export_names(map(given_name, all_sources()), target)
    return {rail: unique[given_name(rail)] for rail in rails}


@contextmanager
def held_for_export(context: Context, rails: Sequence[Object]) -> Iterator[None]:
    """Builds and checks the rails, and keeps even hidden ones placed and evaluated meanwhile."""
    live = list(filter(is_rail, rails))
    with held_current([*live, *met_by_ramps(live)]), staging(context) as stage:
        for obj in (obj for rail in rails for obj in read_objects(rail)):
            depend_on(stage.add(), obj, obj.name)  # Or Blender would pass over a disabled one.
        context.view_layer.update()
        check_clearance(live)
        yield


def check_exportable(rails: Iterable[Object], *, anyway: bool) -> None:
    """Refuses them all for the first one's `objection`."""
    for rail in rails:
        if reason := objection(rail, anyway=anyway):
            raise RefusedError(reason)


def objection(rail: Object, *, anyway: bool) -> str:
    """Why the rail is not to be exported; empty if it is."""
    if is_frozen(rail):
        return "" if rail.data.polygons else f"{rail.name} has no mesh to export."
    state = state_of(rail)
    cause = f" {state.errors[0]}" if state.errors else ""
    if not state.render.mesh.vertex_count:
        return f"{rail.name} has no mesh to export.{cause}"
    if cause and not anyway:
        return f"{rail.name} has an error.{cause} Or tick Export Anyway."
    return ""
