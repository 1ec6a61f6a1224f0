"""Brings rails up to date at once, wherever they are. For tools, saving and export.

A handler has only the depsgraph that called it. These make Blender evaluate what that leaves out.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext

import bpy
from bpy.types import Object, Scene, ViewLayer

from ..geometry.problems import Level, Problem
from .inputs.evaluation import evaluating
from .inputs.splines import is_deformed
from .joining import follow_links
from .meshes.children import own_child
from .meshes.normals import drop_normals
from .rails import ROLES, Role
from .refresh import can_read, keep_inputs_evaluated, rebuild, watched_by
from .state import RailState, state_of


def make_current(rail: Object, *, force: Iterable[Role] = ()) -> RailState:
    """Builds whatever is out of date. The roles in `force` are written afresh."""
    state = state_of(rail)
    for role in force:
        state.written.pop(role, None)
    make_all_current([rail])
    return state


def make_all_current(rails: Sequence[Object]) -> None:
    """Builds the rails, and those that they are linked with, each in its own scene."""
    for rail in rails:
        state_of(rail).touched.update(ROLES)  # Blender reports no edits of hidden meshes.
    depsgraph = bpy.context.evaluated_depsgraph_get()
    rails = list(dict.fromkeys([*rails, *follow_links(rails, depsgraph)]))
    passed_over = []
    for rail in rails:
        keep_inputs_evaluated(rail, depsgraph)
        if can_read(rail, depsgraph):
            rebuild(rail, depsgraph)
        else:
            passed_over.append(rail)
    for layer, group in layers_of(passed_over).items():
        inputs = {each for rail in group for each in (rail, *watched_by(rail))}
        with evaluating(layer, inputs) as depsgraph:
            for rail in group:
                rebuild(rail, depsgraph)
    bpy.context.view_layer.update()  # Places new objects, and evaluates the meshes.


@contextmanager
def held_current(rails: Sequence[Object]) -> Iterator[None]:
    """Builds the rails as Object Mode has them, and keeps the handlers off them meanwhile."""
    states = [state_of(rail) for rail in rails]
    toggles = _can_return_to_edit_mode() and any(map(_lacks_its_deformers, rails))
    try:
        for state in states:
            state.is_held = True
        # Flushing the edits with `update_from_editmode` instead would cost the hooks their knots.
        with _in_object_mode() if toggles else nullcontext():
            make_all_current(rails)
            for rail in filter(_lacks_its_deformers, rails):
                cause = "The curve is in Edit Mode out of view, where it has no hooks."
                state_of(rail).input_problems += (Problem(Level.ERROR, cause, "Leave Edit Mode."),)
        for tubes in filter(None, (own_child(rail, "render") for rail in rails)):
            drop_normals(tubes.data)  # What reads the file may move its vertices, or be older.
        yield
    finally:
        for state in states:
            state.is_held = False
        for rail in filter(_lacks_its_deformers, rails):
            rail.update_tag()


def _lacks_its_deformers(rail: Object) -> bool:
    return rail.data.is_editmode and is_deformed(rail)


def _can_return_to_edit_mode() -> bool:
    return bpy.context.mode == "EDIT_CURVE" and bpy.context.view_layer.objects.active.visible_get()


@contextmanager
def _in_object_mode() -> Iterator[None]:
    """Edit Mode takes in the selected curves, which may no longer be those that it has now."""
    curves = [obj for obj in bpy.context.view_layer.objects if obj.type == "CURVE"]
    before = [(obj, obj.mode == "EDIT", obj.select_get()) for obj in curves]
    bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    finally:
        for obj, is_edited, _ in before:
            obj.select_set(is_edited)
        bpy.ops.object.mode_set(mode="EDIT")
        for obj, _, is_selected in before:
            obj.select_set(is_selected)


def layers_of(rails: Iterable[Object]) -> dict[ViewLayer, list[Object]]:
    """Each rail under the view layer that it is built in: the current one, if its scene has it."""
    groups, context = defaultdict(list), bpy.context
    for rail in rails:
        homes: Sequence[Scene] = () if rail.visible_get() else rail.users_scene
        is_elsewhere = homes and context.scene not in homes
        groups[homes[0].view_layers[0] if is_elsewhere else context.view_layer].append(rail)
    return groups


def scene_of(rail: Object) -> Scene:
    """The scene that the rail is built in."""
    return next(iter(layers_of([rail]))).id_data
