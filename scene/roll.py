"""A rail's test roll, worked out when it is read, for the rail as it then stands."""

from collections.abc import Callable
from functools import cache
from math import degrees, isfinite
from weakref import WeakKeyDictionary

import numpy as np
from bpy.props import BoolProperty, FloatProperty
from bpy.types import Object, Scene

from ..geometry.edit.connect import Carrier
from ..geometry.numeric.vectors import scale_of
from ..geometry.problems import RefusedError
from ..geometry.roll.spec import Conditions, pitched_gravity
from ..geometry.roll.trial import Trial, trial_along
from ..properties.roll import Roll
from ..properties.units import metres_per_blender_unit
from .build import scene_of
from .clearance import check_clearance
from .legs import legs_from
from .physics import effective_physics
from .space import check_not_flattened, rail_to_world
from .state import state_of

_trials: WeakKeyDictionary[Carrier, Trial] = WeakKeyDictionary()

_RESULTS = (
    ("arrives", BoolProperty, "Arrives", "Whether the ball is sure to get to the end"),
    ("exit_speed", FloatProperty, "Exit Speed", "In metres a second; 0 unless the ball arrives"),
    ("seconds", FloatProperty, "Time", "Seconds until the ball arrives, stalls or leaves"),
    (
        "stop_distance",
        FloatProperty,
        "Stop Distance",
        "Where the ride ends or may end, in rail units",
    ),
)


def roll_conditions(rail: Object, scene: Scene, entry_speed: float) -> Conditions:
    """Gravity, size and physics values for a rail as it stands in this scene."""
    check_not_flattened(rail)
    axes = np.array(rail_to_world(rail).to_3x3(), float)
    size = scale_of(axes)
    x, y, z = (pitched_gravity(scene.wire_rail.playfield_pitch) @ axes / size).tolist()
    physics = effective_physics(rail)
    if not isfinite(entry_speed + x + y + z + physics.friction + physics.elasticity):
        raise RefusedError("Entry Speed, Playfield Pitch, Friction and Elasticity must be numbers.")
    unit_size = size * metres_per_blender_unit(scene)
    return Conditions(entry_speed, (x, y, z), unit_size, physics.friction, physics.elasticity)


def pitch_in_words(scene: Scene) -> str:
    """For a verdict, which depends on it."""
    return f"Playfield Pitch {round(degrees(scene.wire_rail.playfield_pitch), 1):g}°"


def current_trial(rail: Object, scene: Scene, entry_speed: float | None = None) -> Trial:
    """The rail's test roll and on from it, as of the last clearance checks. Safe in `draw()`.

    Raises `RefusedError` if there can be none.
    """
    model = state_of(rail).model
    if not isinstance(model, Carrier) or not model.routes:
        raise RefusedError("There is no rail to roll on.")
    speed = rail.wire_rail.roll.entry_speed if entry_speed is None else entry_speed
    conditions_of = cache(lambda each: roll_conditions(each, scene, speed))
    routes = range(len(model.routes) if model.spec.carries_ball else 0)
    ways = tuple(tuple(legs_from(rail, route, conditions_of)) for route in routes)
    last = _trials.get(model)
    if last is None or (last.conditions, last.ways) != (conditions_of(rail), ways):
        _trials[model] = trial_along(ways, conditions_of(rail))
    return _trials[model]


def shown_trial(rail: Object, scene: Scene) -> Trial | None:
    """The rail's test roll, or None while Test Roll is off or there is nothing to roll on."""
    try:
        trial = current_trial(rail, scene) if rail.wire_rail.roll.enabled else None
    except RefusedError:
        return None
    return trial if trial and trial.rides else None


def _getter(key: str) -> Callable[[Roll], float]:
    def get(roll: Roll) -> float:
        rail = roll.id_data.original
        if roll.enabled and not roll.id_data.is_evaluated:  # A driver reads it during an update.
            check_clearance([rail])
        trial = shown_trial(rail, scene_of(rail))
        return getattr(trial.decisive, key) if trial else False

    return get


def register() -> None:
    for key, kind, name, description in _RESULTS:
        setattr(Roll, key, kind(name=name, description=description, get=_getter(key)))


def unregister() -> None:
    for key, *_ in _RESULTS:
        delattr(Roll, key)
    _trials.clear()
