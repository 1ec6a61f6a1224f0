"""Add: a new rail at the 3D cursor."""

import numpy as np
from bpy.types import Context

from ..geometry.route.spline import Spline
from ..scene.create import create_rail
from .base import leave_edit_mode
from .creating import BallSizeOperator, present

NEW_LENGTH = 500.0


class WIRE_RAIL_OT_add(BallSizeOperator):
    """Add a straight wire rail at the 3D cursor"""

    bl_idname = "wire_rail.add"
    bl_label = "Add Wire Rail"

    def run(self, context: Context) -> None:
        leave_edit_mode(context)
        points = np.array([(0.0, 0.0, 0.0), (0.0, NEW_LENGTH, 0.0)])
        handle = (points[1] - points[0]) / 3
        route = Spline("BEZIER", points, np.zeros(2), False, points - handle, points + handle)
        present(
            context, create_rail(context, "Rail", [route], unit_size=self.take_unit_size(context))
        )


classes = (WIRE_RAIL_OT_add,)
