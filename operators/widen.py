"""Widen the Bend."""

from bpy.props import FloatProperty, IntProperty
from bpy.types import Context, Object

from ..geometry.edit.widen import widened
from ..geometry.problems import RefusedError
from ..properties.edit_mode import include_objects_in_undo
from .base import RailOperator
from .editing import routed_model

_GIVEN = {"options": {"HIDDEN", "SKIP_SAVE"}}


class WIRE_RAIL_OT_widen_bend(RailOperator):
    """Make this bend a true arc that is wide enough, by giving its knots a radius of their own"""

    bl_idname = "wire_rail.widen_bend"
    bl_label = "Widen the Bend"

    start: FloatProperty(description="Where the tight stretch starts", **_GIVEN)
    end: FloatProperty(description="Where it ends", **_GIVEN)
    route: IntProperty(description="Which route it is on, counted from 0", min=0, **_GIVEN)

    def run_on(self, _context: Context, rail: Object) -> None:
        model = routed_model(rail)
        if self.route >= len(model.routes):
            raise RefusedError("The rail has no such route.")
        index, knots, radius = widened(model, self.route, (self.start, self.end))
        if points := rail.data.splines[index].bezier_points:
            if rail.data.library:
                raise RefusedError("The curve comes from a library. Make it local first.")
            for knot in knots.tolist():
                points[knot].handle_left_type = points[knot].handle_right_type = "VECTOR"
        first = sum(len(spline.points) for spline in model.splines[:index])
        rail.wire_rail.set_knot_radii(dict.fromkeys((first + knots).tolist(), radius))
        include_objects_in_undo()
        self.report({"INFO"}, f"The bend's radius is now {radius:g}, or as near as its legs allow.")


classes = (WIRE_RAIL_OT_widen_bend,)
