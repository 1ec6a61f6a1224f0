"""Grade Heights and Center Pivot."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix, Vector

from ..geometry.edit.grade import graded
from ..geometry.problems import RefusedError
from ..properties.knots import selected_in
from ..scene.inputs.knots import read_knots, write_knots
from ..scene.space import check_not_flattened, rail_to_world
from .base import RailOperator
from .editing import ObjectModeOperator, routed_model


def _selected_stretches(rail: Object) -> dict[int, tuple[int, int]]:
    """The first and last selected knot of each spline that has two."""
    selections = enumerate(map(selected_in, rail.data.splines))
    return {index: (knots[0], knots[-1]) for index, knots in selections if len(knots) > 1}


@contextmanager
def _keeping_auto_ends(stored: bpy.types.Spline) -> Iterator[None]:
    """An extruded knot takes after the end that it grows from, and only Auto handles can turn."""
    knots = stored.bezier_points
    ends = [knots[0], knots[-1]] if knots and not stored.use_cyclic_u else []
    automatic = [end for end in ends if end.handle_left_type == end.handle_right_type == "AUTO"]
    yield
    for end in automatic:
        end.handle_left_type = end.handle_right_type = "AUTO"


class WIRE_RAIL_OT_grade_heights(RailOperator):
    """Slope evenly from the first knot to the last, or in Edit Mode between two selected knots"""

    bl_idname = "wire_rail.grade_heights"
    bl_label = "Grade Heights"

    def run_on(self, _context: Context, rail: Object) -> None:
        if rail.data.shape_keys and rail.mode != "EDIT":
            raise RefusedError("The curve has shape keys. Grade the active one in Edit Mode.")
        splines = read_knots(rail)
        stretches = (rail.mode == "EDIT" and _selected_stretches(rail)) or {
            index: (0, len(spline.points) - 1)
            for index, spline in enumerate(splines)
            if len(spline.points) > 1 and not spline.closed
        }
        if not stretches:
            raise RefusedError("The route has no ends. In Edit Mode, select two knots to grade.")
        results = {index: graded(splines[index], *knots) for index, knots in stretches.items()}
        for index, spline in results.items():
            with _keeping_auto_ends(rail.data.splines[index]):
                write_knots(rail, index, spline)


class WIRE_RAIL_OT_center_pivot(ObjectModeOperator):
    """Move the origin halfway along the route. Everything else stays where it is"""

    bl_idname = "wire_rail.center_pivot"
    bl_label = "Center Pivot"

    def run_on(self, context: Context, rail: Object) -> None:
        read_knots(rail)  # Refuses a curve that cannot be changed.
        routes = routed_model(rail).routes
        check_not_flattened(rail)
        ends = np.cumsum([route.length for route in routes])
        index = int(ends.searchsorted(ends[-1] / 2))
        middle = routes[index].frames(ends[-1] / 2 - ends[index] + routes[index].length).origin[0]
        shift = Matrix.Translation(
            rail.matrix_world.inverted() @ rail_to_world(rail) @ Vector(middle)
        )

        users = [obj for obj in bpy.data.objects if obj.data == rail.data]
        cursor = context.scene.cursor
        resting_place = cursor.location.copy()
        cursor.location = (rail.matrix_world @ shift).translation
        try:
            with context.temp_override(active_object=rail, selected_editable_objects=users):
                bpy.ops.object.origin_set(type="ORIGIN_CURSOR")
        finally:
            cursor.location = resting_place
        for hook in (each for obj in users for each in obj.modifiers if each.type == "HOOK"):
            hook.matrix_inverse @= shift
            hook.center = shift.inverted() @ hook.center


classes = (WIRE_RAIL_OT_grade_heights, WIRE_RAIL_OT_center_pivot)
