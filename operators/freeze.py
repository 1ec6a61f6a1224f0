"""Freeze to Mesh."""

from bpy.types import Context, Object

from ..scene.build import make_current
from ..scene.meshes.freeze import freeze
from ..scene.rails import selected_rails
from .base import RailOperator, leave_edit_mode


class WIRE_RAIL_OT_freeze(RailOperator):
    """Turn the selected rails into ordinary meshes, which still export. Their curves are kept"""

    bl_idname = "wire_rail.freeze"
    bl_label = "Freeze to Mesh"

    def run_on(self, context: Context, rail: Object) -> None:
        leave_edit_mode(context)
        for each in dict.fromkeys([rail, *selected_rails(context)]):
            if self.objection(each):
                continue
            state = make_current(each)
            if state.render.mesh.vertex_count:
                freeze(context, each)
            else:
                self.report({"ERROR"}, f'"{each.name}" has no mesh to freeze. {state.why_empty}')


classes = (WIRE_RAIL_OT_freeze,)
