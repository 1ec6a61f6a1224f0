"""Bend Radius, and the settings of single knots."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

import numpy as np
from bpy.props import (
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    StringProperty,
)
from bpy.types import Object, PropertyGroup, Spline, SplinePoint, bpy_struct
from mathutils import Vector

from .updates import IN_UNITS, OVERRIDABLE, tag_owner

_OF_SELECTION = {"step": 100, "precision": 1, "options": set()}


class KnotRadius(PropertyGroup):
    """A knot's own Bend Radius. `scene/pins.py` keeps it with its knot."""

    knot: IntProperty(options={"HIDDEN"})  # Counted through all the splines; negative if deleted.
    point: FloatVectorProperty(options={"HIDDEN"})  # Where a deleted one lay, should it come back.
    radius: FloatProperty(min=0.0, options={"HIDDEN"})


def selected_in(spline: Spline) -> list[int]:
    """The numbers of the spline's selected knots."""
    knots = spline.bezier_points or spline.points
    selected = np.empty(len(knots), bool)
    knots.foreach_get("select_control_point" if spline.bezier_points else "select", selected)
    return list(selected.nonzero()[0].tolist())


def selected_knots(rail: Object) -> Iterator[tuple[int, bpy_struct]]:
    """The selected knots, each with its number, counted through all the splines."""
    first = 0
    for spline in rail.data.splines if rail.type == "CURVE" else ():  # Every object has settings.
        knots = spline.bezier_points or spline.points
        yield from ((first + number, knots[number]) for number in selected_in(spline))
        first += len(knots)


def _get_height(settings: Any) -> float:
    rail = settings.id_data
    heights = ((rail.matrix_world @ knot.co.xyz).z for _, knot in selected_knots(rail))
    return next(heights, 0.0) / settings.unit_length


def _set_height(settings: Any, height: float) -> None:
    if not isfinite(height):  # It would ruin the route.
        return
    rail = settings.id_data
    upward = rail.matrix_world.inverted_safe().to_3x3() @ Vector((0, 0, 1))
    for _, knot in list(selected_knots(rail)):
        rail.data.dimensions = "3D"
        rise = height * settings.unit_length - (rail.matrix_world @ knot.co.xyz).z
        _shift(knot, upward * rise)


def _shift(knot: bpy_struct, shift: Vector) -> None:
    """With its handles, as a drag does."""
    if isinstance(knot, SplinePoint):
        knot.co.xyz += shift
        return
    kinds = knot.handle_left_type, knot.handle_right_type
    knot.handle_left_type = knot.handle_right_type = "FREE"  # Or each write would swing them.
    knot.co += shift
    knot.handle_left += shift
    knot.handle_right += shift
    knot.handle_left_type, knot.handle_right_type = kinds


def _get_radius(settings: Any) -> float:
    numbers = (number for number, _ in selected_knots(settings.id_data))
    own = {each.knot: each.radius for each in settings.knot_radii}
    return own.get(next(numbers, None), settings.bend_radius)


def _set_radius(settings: Any, radius: float) -> None:
    settings.set_knot_radii({number: radius for number, _ in selected_knots(settings.id_data)})


class KnotSettings:
    """A rail's Bend Radius, and the radii and heights of its knots."""

    bend_radius: FloatProperty(
        name="Bend Radius",
        description="Round each sharp corner to an arc of this radius, as far as its legs allow. "
        "In rail units; 0 leaves the corners sharp",
        min=0.0,
        soft_max=1000.0,
        **IN_UNITS,
    )
    knot_height: FloatProperty(
        name="Knot Height",
        description="The height of the selected knots above Z = 0, in rail units",
        get=_get_height,
        set=_set_height,
        **_OF_SELECTION,
    )
    knot_radius: FloatProperty(
        name="Knot Radius",
        description="The selected knots' own Bend Radius. Give them the rail's to follow it again",
        min=0.0,
        soft_max=1000.0,
        get=_get_radius,
        set=_set_radius,
        **_OF_SELECTION,
    )
    knot_radii: CollectionProperty(type=KnotRadius, options={"HIDDEN"})
    # The curve as pinned items and `knot_radii` last knew it. It is saved, so undo keeps the two
    # in step.
    snapshot: StringProperty(options={"HIDDEN"}, **OVERRIDABLE)

    def set_knot_radii(self, radii: dict[int, float]) -> None:
        """By the knots' numbers. One that gets the rail's Bend Radius follows that again."""
        for index in reversed(range(len(self.knot_radii))):
            if self.knot_radii[index].knot in radii:
                self.knot_radii.remove(index)
        for knot, radius in radii.items():
            if radius != self.bend_radius:
                added = self.knot_radii.add()
                added.knot, added.radius = knot, radius
        tag_owner(self)


classes = (KnotRadius,)
