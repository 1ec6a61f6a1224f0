"""Unit Size: how long a rail unit is.

A rail stores it in Blender units, as every other object stores its size. So changing the scene's
Unit Scale, or appending the rail to a file with another, relabels the rail and never reshapes it.
"""

from math import isclose, isfinite
from typing import Any

import bpy
import numpy as np
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
)
from bpy.types import Object, Scene
from mathutils import Matrix

from ..geometry.spec import REAL_PINBALL
from .updates import OVERRIDABLE, SETTING

MIN_UNIT_SIZE, MAX_UNIT_SIZE = 1e-6, 1000.0
UNIT_SIZE = {
    "name": "Unit Size",
    "default": REAL_PINBALL,
    "min": MIN_UNIT_SIZE,
    "max": MAX_UNIT_SIZE,
    "step": 0.01,
    "precision": 6,
}
BALL_SIZE = {
    "name": "Ball Size",
    "unit": "LENGTH",
    "min": MIN_UNIT_SIZE,
    "step": 0.1,
    "precision": 4,
}

_PRESETS = (
    ("PINBALL", "Real Pinball", "A ball of 50 units measures 1 1/16 in", REAL_PINBALL),
    ("CENTIMETER", "1 Unit = 0.01", "A rail unit measures 0.01 m", 0.01),
    ("METER", "1 Unit = 1", "A rail unit measures 1 m", 1.0),
)
_CUSTOM = len(_PRESETS)


def metres_per_blender_unit(scene: Scene) -> float:
    """The scene's Unit Scale, which does not count without a unit system."""
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else units.scale_length


def _get_unit_size(settings: Any) -> float:
    return settings.unit_length * metres_per_blender_unit(bpy.context.scene)


def _set_unit_size(settings: Any, metres: float) -> None:
    if not isfinite(metres):  # It would ruin the route.
        return
    before = settings.unit_length
    settings.unit_length = metres / metres_per_blender_unit(bpy.context.scene)
    if settings.format_version and settings.scale_route and settings.unit_length != before:
        _scale_route(settings.id_data, settings.unit_length / before)


def _scale_route(rail: Object, factor: float) -> None:
    curve = rail.data
    if curve.users > 1 or curve.library or curve.is_editmode or _is_driven(rail):
        rail.scale *= factor  # The points are not this rail's alone to move.
        return
    # Where a knot's Radius is in use, it is a factor, and would scale whatever follows the path.
    knots = [spline.bezier_points or spline.points for spline in curve.splines if curve.use_radius]
    radii = [np.empty(len(points), np.float32) for points in knots]
    for points, radius in zip(knots, radii, strict=True):
        points.foreach_get("radius", radius)
    curve.transform(Matrix.Scale(factor, 4), shape_keys=True)
    for points, radius in zip(knots, radii, strict=True):
        points.foreach_set("radius", radius)


def _is_driven(rail: Object) -> bool:
    return bool(rail.modifiers or rail.data.animation_data)


def _get_preset(settings: Any) -> int:
    matches = (
        number
        for number, (*_, size) in enumerate(_PRESETS)
        if isclose(size, settings.unit_size, rel_tol=1e-5)
    )
    return next(matches, _CUSTOM)


def _set_preset(settings: Any, number: int) -> None:
    if number != _CUSTOM:
        settings.unit_size = _PRESETS[number][-1]


def _get_ball_size(settings: Any) -> float:
    return settings.ball_diameter * settings.unit_length


def _set_ball_size(settings: Any, length: float) -> None:
    metres = length * metres_per_blender_unit(bpy.context.scene)
    settings.unit_size = metres / settings.ball_diameter


class UnitSettings:
    """A rail's size, and which way it is mirrored."""

    unit_length: FloatProperty(
        name="Unit Length",
        description="Blender units per rail unit",
        default=REAL_PINBALL,
        min=1e-12,
        options={"HIDDEN"},
        **SETTING,
    )
    # The curve's axes along which its knots are mirrored, as applying a negative scale leaves them.
    flipped: BoolVectorProperty(size=3, options={"HIDDEN"}, **OVERRIDABLE)
    # While the scale is negative: the axes that `scene/mirroring.py` last saw, row by row.
    mirrored_axes: FloatVectorProperty(size=9, options={"HIDDEN"})
    unit_size: FloatProperty(
        description="Metres per rail unit",
        **UNIT_SIZE,
        get=_get_unit_size,
        set=_set_unit_size,
        options=set(),
    )
    unit_preset: EnumProperty(
        name="Unit Preset",
        description="A common Unit Size",
        items=(
            *((*preset[:3], number) for number, preset in enumerate(_PRESETS)),
            ("CUSTOM", "Custom", "Any other Unit Size", _CUSTOM),
        ),
        get=_get_preset,
        set=_set_preset,
        options=set(),
    )
    ball_size: FloatProperty(
        description="The ball's true diameter. Changing it changes Unit Size",
        **BALL_SIZE,
        get=_get_ball_size,
        set=_set_ball_size,
        options=set(),
    )
    scale_route: BoolProperty(
        name="Scale Route",
        description="When Unit Size changes, scale the route too, so that the rail keeps its shape",
        default=True,
        options=set(),
    )
