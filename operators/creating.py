"""What the operators that make rails share."""

import bpy
import numpy as np
from bpy.props import FloatProperty
from bpy.types import Context, Object, RegionView3D
from mathutils import Vector

from ..geometry.spec import REAL_PINBALL, RailSpec
from ..properties.units import BALL_SIZE, metres_per_blender_unit
from ..scene.build import make_current
from ..scene.rails import select_only
from ..scene.refresh import refresh
from .base import ReportingOperator

SPECK = 0.1  # Of the viewport. In a new file, a life-size rail is smaller.


class BallSizeOperator(ReportingOperator):
    """Asks for Unit Size as the ball's diameter, and has the scene remember the answer."""

    ball_size: FloatProperty(
        description="The ball's true diameter, which sets the size of the whole rail",
        default=REAL_PINBALL * RailSpec.ball_diameter,
        **BALL_SIZE,
        options={"SKIP_SAVE"},
    )

    def take_unit_size(self, context: Context) -> float:
        remembered = context.scene.wire_rail
        metres_per_unit = metres_per_blender_unit(context.scene) / RailSpec.ball_diameter
        if self.properties.is_property_set("ball_size"):
            remembered.unit_size = self.ball_size * metres_per_unit
        else:
            self.ball_size = remembered.unit_size / metres_per_unit
        return remembered.unit_size


def _needs_framing(obj: Object, view: RegionView3D) -> bool:
    if view.view_perspective == "CAMERA":
        return False
    to_view = view.perspective_matrix @ obj.matrix_world
    corners = np.array([to_view @ Vector((*corner, 1)) for corner in obj.bound_box])
    places, depths = corners[:, :2], corners[:, 3:]
    if (np.abs(places) >= depths).any():  # Divided by its depth, a place in view is within ±1.
        return True
    return bool(np.ptp(places / depths, axis=0).max() / 2 < SPECK)


def present(context: Context, rail: Object, *, frame: bool = True) -> None:
    """Builds a new rail, and selects it alone. It is framed if it is a speck or out of sight."""
    # With the children there first, Blender rebuilds the scene's relations once and not twice.
    refresh(rail, context.view_layer.depsgraph)
    view = context.space_data if context.area and context.area.type == "VIEW_3D" else None
    if view is not None and view.local_view:
        context.view_layer.update()
        rail.local_view_set(view, True)
    make_current(rail)
    if not rail.visible_get():
        return
    tubes = rail.wire_rail.render_object
    if frame and view is not None and _needs_framing(tubes, view.region_3d):
        select_only(context, [tubes])
        region = next(region for region in context.area.regions if region.type == "WINDOW")
        with context.temp_override(region=region):
            bpy.ops.view3d.view_selected()
    select_only(context, [rail])
