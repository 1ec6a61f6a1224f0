"""Checks rails against the scene, after they are built and only when someone asks.

A result stands until the rail or anything in the scene changes. The panel never waits for a check:
it asks for one, which runs once the artist has let go.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ..geometry.clearance.check import Clearance
from ..geometry.clearance.obstacles import Obstacle
from ..geometry.clearance.rails import Check
from ..geometry.clearance.ramps import RampCheck
from ..geometry.clearance.tracks import BoxChain, chains_of, track_problems
from ..geometry.model import Model
from ..geometry.numeric.vectors import Floats, transformed, unit
from ..geometry.problems import Level, Problem, RefusedError
from ..geometry.rail import RailModel
from ..geometry.ramp.model import RampModel
from ..geometry.track.model import TrackModel
from ..properties.updates import redraw_all
from .build import layers_of
from .events.dragging import is_dragging
from .inputs.fixtures import fixtures_by_mount
from .inputs.scenery import Scenery, Shown, channel_of
from .inputs.surfaces import MeshSurface, built_surface
from .legs import rails_ahead
from .rails import all_rails, is_rail
from .space import rail_to_world
from .state import Checked, known_states, scene_revision, state_of

_QUIET_SECONDS = 0.1  # How long the scene must rest before the panel's check runs.


@dataclass
class _Request:
    """The rails that the panel waits for, and the scene's revision when the timer last looked."""

    rails: set[int] = field(default_factory=set)
    revision: int = 0


_request = _Request()


def check_clearance(rails: Iterable[Object]) -> None:
    """Brings the results of these built rails up to date, with any that a Test Roll leads on to.

    Not for use in `draw()`.
    """
    rails = list(rails)
    rolled = [rail for rail in rails if rail.wire_rail.roll.enabled]
    for layer, group in layers_of(dict.fromkeys([*rails, *rails_ahead(rolled)])).items():
        layer.update()
        scenery = cache(partial(Scenery, layer.depsgraph))  # Listed once, if any rail needs it.
        for rail in group:
            state, key = state_of(rail), _key(layer.id_data)
            if state.model is not None and not _is_current(rail, key):
                before, state.checked = state.clearance, _checked(rail, state.model, key, scenery)
                if (before or Clearance()).problems != state.checked.clearance.problems:
                    state.revise()


def check_soon(rail: Object) -> None:
    """Asks for a check, unless the result is current. Safe in `draw()`."""
    if state_of(rail).model is None or _is_current(rail, _key(bpy.context.scene)):
        return
    _request.rails.add(rail.session_uid)
    if not bpy.app.timers.is_registered(_check_when_quiet):
        bpy.app.timers.register(_check_when_quiet, first_interval=_QUIET_SECONDS, persistent=True)


def _check_when_quiet() -> float | None:
    windows = bpy.context.window_manager.windows
    is_playing = any(window.screen.is_animation_playing for window in windows)
    is_changing, _request.revision = _request.revision != scene_revision(), scene_revision()
    if is_changing or is_playing or is_dragging():
        return _QUIET_SECONDS
    rails = [rail for rail in all_rails() if rail.session_uid in _request.rails]
    _request.rails.clear()
    before = [state_of(rail).checked for rail in rails]
    check_clearance(rails)
    # A window on another scene would otherwise ask again at every redraw, for ever.
    if any(state_of(rail).checked is not last for rail, last in zip(rails, before, strict=True)):
        redraw_all(bpy.context)
    return None


def _key(scene: bpy.types.Scene) -> Hashable:
    obstacles = scene.wire_rail.obstacles
    return scene_revision(), scene.session_uid, obstacles and obstacles.session_uid


def _is_current(rail: Object, key: Hashable) -> bool:
    state = state_of(rail)
    return state.clearance is not None and state.checked is not None and state.checked.key == key


def _checked(
    rail: Object, model: Model[Any], key: Hashable, scenery: Callable[[], Scenery]
) -> Checked:
    surfaces: list[MeshSurface] = []
    found, to_world = Clearance(), np.array(rail_to_world(rail), float)
    try:
        if state_of(rail).render.mesh.vertex_count and np.linalg.det(to_world):
            from_world = np.linalg.inv(to_world)
            if isinstance(model, TrackModel):
                found.problems = track_problems(
                    _chains_of(model), _other_chains(rail, model, from_world, scenery())
                )
            elif isinstance(model, RailModel | RampModel):
                found = _against_scene(rail, model, from_world, scenery(), surfaces)
    except RefusedError as error:
        found.problems = [Problem(Level.WARNING, "Clearance could not be checked.", str(error))]
    return Checked(model, key, found, surfaces)


def _against_scene(
    rail: Object,
    model: RailModel | RampModel,
    from_world: Floats,
    scenery: Scenery,
    surfaces: list[MeshSurface],
) -> Clearance:
    """Adds the surfaces that it has searched to `surfaces`."""

    def held(surface_for: Callable[[Floats], MeshSurface], distortion: Floats) -> MeshSurface:
        surfaces.append(surface_for(distortion))
        return surfaces[-1]

    def collider_of(shown: Shown, matrix: Floats, bounds: Floats) -> Obstacle | None:
        if (channel := channel_of(shown.source)) is None:
            return None
        surface_for = partial(held, partial(built_surface, channel))
        return Obstacle(shown.name, _from_rail_units(shown, matrix), bounds, surface_for)

    check, stands = _check_of(model), fixtures_by_mount(rail.wire_rail)
    obstacles = [
        Obstacle(
            shown.name,
            matrix,
            bounds,
            partial(held, shown.surface),
            transformed(_ends_of(shown.source), matrix),
            frozenset(stands.get(shown.source, ())),
            is_drawn=not shown.source.hide_render,
            collider=collider_of(shown, matrix, bounds),
        )
        for shown, matrix, bounds in scenery.near(from_world, *check.bounds)
        if _is_another(shown, rail)
    ]
    return check.against(obstacles, unit(from_world[:3, 2]), has_ball=rail.wire_rail.use_collider)


def _from_rail_units(shown: Shown, matrix: Floats) -> Floats:
    """The `matrix` of a rail's tubes, as it applies to that rail's model."""
    return matrix @ np.array(Matrix.Scale(shown.source.wire_rail.unit_length, 4))


def _is_another(shown: Shown, rail: Object) -> bool:
    """An instance of the rail counts too, unless the rail is out of view, as its source."""
    return shown.source != rail or (shown.is_instance and rail.visible_get())


def _model_of(obj: Object) -> Model[Any] | None:
    state = known_states().get(obj.session_uid) if is_rail(obj) else None
    return state.model if state and state.render.mesh.vertex_count else None


def _check_of(model: RailModel | RampModel) -> Check | RampCheck:
    if isinstance(model, RampModel):
        return model.cache.get(RampCheck, model)
    return model.cache.get(Check, model)


def _chains_of(model: TrackModel) -> dict[int, BoxChain]:
    return model.cache.get(chains_of, model)


def _ends_of(obj: Object) -> Floats:
    """Where the ball enters and leaves a rail, at its ends and toes, in its tubes' coordinates."""
    model = _model_of(obj)
    if not isinstance(model, RailModel | RampModel):
        return np.empty((0, 3))
    meetings = model.meetings if isinstance(model, RailModel) else ()
    toes = (each.way.centres[:1] for each in meetings)
    return np.vstack([_check_of(model).ends, *toes]) * obj.wire_rail.unit_length


def _other_chains(
    track: Object, model: TrackModel, from_world: Floats, scenery: Scenery
) -> list[tuple[str, BoxChain]]:
    """Those of the tracks near this one, by name, in its space."""
    chains = []
    for shown, matrix, _ in scenery.near(from_world, *model.render.mesh.bounds):
        if _is_another(shown, track) and isinstance(other := _model_of(shown.source), TrackModel):
            placing = _from_rail_units(shown, matrix)
            chains += [
                (shown.name, each.transformed(placing)) for each in _chains_of(other).values()
            ]
    return chains


def unregister() -> None:
    _request.rails.clear()
    if bpy.app.timers.is_registered(_check_when_quiet):
        bpy.app.timers.unregister(_check_when_quiet)
