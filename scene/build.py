"""Brings rails up to date at once, wherever they are. For tools, saving and export.

A handler has only the depsgraph that called it. These make Blender evaluate what that leaves out.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager

import bpy
from bpy.types import Object, Scene, ViewLayer

from .inputs.evaluation import evaluating, out_of_edit_mode
from .inputs.splines import is_deformed
from .rails import ROLES, Role
from .refresh import can_read, keep_inputs_evaluated, rebuild, refresh, watched_by
from .state import RailState, state_of


def make_current(rail: Object, *, force: Iterable[Role] = ()) -> RailState:
    """Builds whatever is out of date. The roles in `force` are written afresh."""
    state = state_of(rail)
    for role in force:
        state.written.pop(role, None)
    make_all_current([rail])
    return state


def make_all_current(rails: Sequence[Object], curves: Mapping[Object, Object] = {}) -> None:
    """Builds the rails, each in its own scene. `curves` has copies to read routes from."""
    for rail in rails:
        state_of(rail).touched.update(ROLES)  # Blender reports no edits of hidden meshes.
    depsgraph = bpy.context.evaluated_depsgraph_get()
    passed_over = []
    for rail in rails:
        keep_inputs_evaluated(rail, depsgraph)
        if rail not in curves and can_read(rail, depsgraph):
            rebuild(rail, depsgraph)
        else:
            passed_over.append(rail)
    for scene, group in _by_scene(passed_over).items():
        inputs = {each for rail in group for each in (curves.get(rail, rail), *watched_by(rail))}
        layer = _layer_of(scene)
        with evaluating(scene, inputs):
            layer.update()
            for rail in group:
                rebuild(rail, layer.depsgraph, curve=curves.get(rail))
    bpy.context.view_layer.update()  # Places new objects, and evaluates the meshes.


@contextmanager
def held_current(rails: Sequence[Object]) -> Iterator[None]:
    """Builds the rails as Object Mode has them, and keeps the handlers off them meanwhile."""
    states = [state_of(rail) for rail in rails]
    try:
        for state in states:
            state.is_held = True
        with ExitStack() as copies:
            edited = (rail for rail in rails if rail.data.is_editmode and is_deformed(rail))
            curves = {rail: copies.enter_context(out_of_edit_mode(rail)) for rail in edited}
            make_all_current(rails, curves)
        yield
    finally:
        for state in states:
            state.is_held = False
    for rail in curves:
        refresh(rail, bpy.context.evaluated_depsgraph_get())


def _by_scene(rails: Iterable[Object]) -> dict[Scene, list[Object]]:
    """Each rail under the scene whose frame it is built at: the current one, if it is there."""
    groups = defaultdict(list)
    for rail in rails:
        homes = rail.users_scene
        groups[bpy.context.scene if bpy.context.scene in homes or not homes else homes[0]].append(
            rail
        )
    return groups


def _layer_of(scene: Scene) -> ViewLayer:
    return bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
