"""Brings one rail's meshes up to date from a depsgraph, doing only what its changes call for."""

import logging
from collections.abc import Callable
from functools import partial

import bpy
from bpy.types import Depsgraph, Object

from ..geometry.mesh.arrays import EMPTY, Part
from ..geometry.problems import Level, Problem, RefusedError
from ..properties.rail import FORMAT_VERSION
from .formats import upgrade
from .inputs.evaluation import as_animated, is_evaluated, is_plain
from .inputs.modifiers import modifier_problems
from .junctions import with_junctions
from .kinds import KINDS
from .links import leaders, link_problems
from .meshes.children import (
    add_child,
    follow_name,
    keep_inputs,
    kept_inputs,
    own_child,
    pin,
    put_away,
    replace_mesh,
)
from .meshes.following import follow_switches
from .meshes.hand_work import drop_stale_normals, is_in_hand, is_worked_on, set_aside
from .meshes.materials import adopt_curve_material, adopt_materials, give_materials
from .meshes.normals import takes_normals
from .meshes.writer import write_mesh
from .rails import ROLES, SHOWN, Role, child_of, role_of
from .reading import read_again, read_rail
from .space import unscaling, world_matrix
from .state import RailState, state_of, watch

logger = logging.getLogger(__name__)


def refresh(
    rail: Object, depsgraph: Depsgraph, *, defer_collider: bool = False, route_only: bool = False
) -> None:
    """Rebuilds for a handler, from a depsgraph that is evaluated already.

    A rail whose inputs that depsgraph has passed over keeps its last meshes. `route_only` says
    that no setting has changed, which saves reading hundreds of them.
    """
    state = state_of(rail)
    if state.is_held:
        return
    if state.model is None or not route_only:
        keep_inputs_evaluated(rail, depsgraph)
    if can_read(rail, depsgraph, route_only=route_only and state.model is not None):
        rebuild(rail, depsgraph, defer_collider=defer_collider, route_only=route_only)
    elif state.parts:
        _update_children(rail, rail, state)


def rebuild(
    rail: Object,
    depsgraph: Depsgraph,
    *,
    defer_collider: bool = False,
    route_only: bool = False,
) -> None:
    """Builds and writes what has changed. The depsgraph must have evaluated its inputs."""
    state, settings = state_of(rail), rail.wire_rail
    if settings.format_version > FORMAT_VERSION:
        cause = "This rail was saved by a later release of Wire Rail, so it is left as it is."
        state.input_problems = (Problem(Level.ERROR, cause, "Update the add-on."),)
        return
    if settings.format_version < FORMAT_VERSION:
        upgrade(rail)
        read_again(rail)
    refusals = _attempt(partial(_read_inputs, rail, depsgraph, route_only)).problems
    if refusals and (state.model is not None or not state.parts):
        state.spec = state.model = None
        state.outdated.update(ROLES)
    deferred = defer_collider and not settings.show_collider_preview
    for role in SHOWN if deferred else ROLES:
        if role in state.outdated:
            _build(state, role, wanted=role in SHOWN or settings.use_collider)
    _update_children(rail, as_animated(rail, depsgraph), state)
    state.input_problems = refusals + modifier_problems(rail) + link_problems(rail)


def watched_by(rail: Object) -> set[Object]:
    """The other objects that the rail's settings are read from, such as a stand's ground."""
    return set(KINDS[rail.wire_rail.kind].watched(rail.wire_rail)) | leaders(rail)


def can_read(rail: Object, depsgraph: Depsgraph, *, route_only: bool = False) -> bool:
    """Whether the rail, and all that it watches, can be read truly from this depsgraph."""
    if not (is_plain(rail) or is_evaluated(rail, depsgraph)):
        return False
    if route_only:
        return True
    tubes = own_child(rail, "render")
    return all(
        is_plain(other)
        or (tubes and other in kept_inputs(tubes) and is_evaluated(tubes, depsgraph))
        or is_evaluated(other, depsgraph)
        for other in watched_by(rail)
    )


def keep_inputs_evaluated(rail: Object, depsgraph: Depsgraph) -> None:
    """Has the tubes depend on what the rail watches, so that a disabled ground stays evaluated."""
    watched = watched_by(rail)
    watch(rail, watched)
    if rail.library or rail.wire_rail.format_version > FORMAT_VERSION:
        return
    tubes = own_child(rail, "render") or add_child(rail, "render")
    if not tubes.library and kept_inputs(tubes) != watched:
        keep_inputs(tubes, watched)
        if not all(is_plain(other) or is_evaluated(other, depsgraph) for other in watched):
            depsgraph.update()


def _read_inputs(rail: Object, depsgraph: Depsgraph, route_only: bool) -> Part:
    """Gives the rail a new model if its route, its settings or its junctions have changed."""
    state, settings = state_of(rail), as_animated(rail, depsgraph).wire_rail
    splines, spec = read_rail(rail, depsgraph, route_only=route_only)
    inputs = splines, with_junctions(spec, rail, depsgraph), settings.use_collider
    if inputs != (state.splines, state.spec, state.use_collider):
        state.splines, state.spec, state.use_collider = inputs
        state.model = KINDS[settings.kind].model(splines, state.spec, state.cache)
        state.outdated.update(ROLES)
    return Part()


def _build(state: RailState, role: Role, *, wanted: bool) -> None:
    if not wanted or state.model is None:
        state.parts[role] = Part()
    elif role != "render" and _is_refused(state.render):
        state.parts[role] = state.render
    else:
        state.parts[role] = _attempt(partial(getattr, state.model, role))
    state.outdated.discard(role)
    state.revise()


def _is_refused(part: Part) -> bool:
    return part.mesh is EMPTY and any(problem.level == Level.ERROR for problem in part.problems)


def _attempt(build: Callable[[], Part]) -> Part:
    """A failed build gives no mesh, since the last one would be a lie, and stops no other rail."""
    try:
        return build()
    except RefusedError as error:
        return Part(problems=(Problem(Level.ERROR, str(error)),))
    except Exception as error:
        logger.exception("Wire Rail could not build a mesh")
        cause = f"The build failed inside Wire Rail ({error!r})."
        return Part(problems=(Problem(Level.ERROR, cause, "Please report it, with this file."),))


def _update_children(rail: Object, source: Object, state: RailState) -> None:
    settings = rail.wire_rail
    holders = KINDS[settings.kind].material_holders(settings)
    parent_inverse = unscaling(source)
    state.placement = world_matrix(source) @ parent_inverse
    for role in ROLES:
        child = _child_for(rail, state, role)
        if child is None:
            state.written.pop(role, None)
            continue
        pin(rail, child, parent_inverse)
        follow_name(rail, child)
        if role in SHOWN:
            follow_switches(source, child)
            if role == "render" and not rail.library:
                adopt_materials(child, holders)
                adopt_curve_material(rail)
        drop_stale_normals(child, role, state.touched)
        if not is_in_hand(child):
            _write(rail, child, state, role)
        give_materials(child, [holder.material for holder in holders])


def _child_for(rail: Object, state: RailState, role: Role) -> Object | None:
    """Adds or removes the object, as the rail needs one or not."""
    child = own_child(rail, role)
    if rail.library:
        return child
    if role in ("impact", "diverter"):
        needed = state.parts.get(role, Part()).mesh.vertex_count > 0
    else:
        needed = role == "render" or rail.wire_rail.use_collider
    if needed:
        return child or add_child(rail, role)
    if child is not None:
        if is_worked_on(child):
            set_aside(rail, child)
        put_away(rail, child)
    elif child_of(rail, role) is not None:
        setattr(rail.wire_rail, f"{role}_object", None)
    return None


def _write(rail: Object, child: Object, state: RailState, role: Role) -> None:
    mesh, unit_length = state.parts.get(role, Part()).mesh, rail.wire_rail.unit_length
    target, last = child.data, state.written.get(role)
    if last and (last.mesh_uid, last.fingerprint) != (
        target.session_uid,
        target.wire_rail_fingerprint,
    ):
        last = None  # Undo, or the artist, has swapped the mesh.
    if last and last.mesh is mesh and last.unit_length == unit_length:
        return
    if (last is None or role in state.touched) and is_worked_on(child):
        set_aside(rail, child)
        last = None
    elif last is None and _is_borrowed(child):
        replace_mesh(child)
    state.written[role] = write_mesh(
        child.data, mesh, unit_length, last, with_normals=takes_normals(child)
    )
    state.touched.discard(role)
    state.revise()


def _is_borrowed(child: Object) -> bool:
    """Whether the mesh is another rail's too, as it is after Alt+D or in a library override."""
    mesh = child.data
    if mesh.library:
        return not child.library
    return mesh.users > 1 and any(
        other.data == mesh and other != child and role_of(other) for other in bpy.data.objects
    )
