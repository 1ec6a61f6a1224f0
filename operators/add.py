"""Add: a new rail or ramp at the 3D cursor."""

import numpy as np
from bpy.types import Context

from ..geometry.edit.plans import bezier
from ..geometry.ramp.spec import Width
from ..geometry.route.spline import Spline
from ..scene.create import create_rail
from .base import leave_edit_mode
from .creating import BallSizeOperator, present

NEW_LENGTH = 500.0
RAMP_RISE, RAMP_ENTRANCE = 70.0, 90.0


def _new_route(rise: float) -> Spline:
    """Along +Y, and level at both ends."""
    points = np.array([(0.0, 0.0, 0.0), (0.0, NEW_LENGTH, rise)])
    return bezier(points, np.array([(0.0, 1.0, 0.0)] * 2), [NEW_LENGTH / 3])


class WIRE_RAIL_OT_add(BallSizeOperator):
    """Add a straight wire rail at the 3D cursor"""

    bl_idname = "wire_rail.add"
    bl_label = "Add Wire Rail"

    def run(self, context: Context) -> None:
        leave_edit_mode(context)
        unit_size = self.take_unit_size(context)
        present(context, create_rail(context, "Rail", [_new_route(0.0)], unit_size=unit_size))


class WIRE_RAIL_OT_add_ramp(BallSizeOperator):
    """Add a ramp with a wide entrance, which starts level at the 3D cursor and climbs"""

    bl_idname = "wire_rail.add_ramp"
    bl_label = "Add Ramp"

    def run(self, context: Context) -> None:
        leave_edit_mode(context)
        route, unit_size = _new_route(RAMP_RISE), self.take_unit_size(context)
        ramp = create_rail(context, "Ramp", [route], preset="RAMP", unit_size=unit_size)
        # The entrance stays level through edits, and the end turns with whatever is extruded.
        end = ramp.data.splines[0].bezier_points[-1]
        end.handle_left_type = end.handle_right_type = "AUTO"
        ramp.wire_rail.widths[0].width = RAMP_ENTRANCE
        ramp.wire_rail.add_width(Width(from_end=True))
        present(context, ramp)


classes = (WIRE_RAIL_OT_add, WIRE_RAIL_OT_add_ramp)
