"""Freeze to Mesh."""

from bpy.types import Context, Object

from ..exchange.gathering import met_by_ramps
from ..exchange.throats import write_throats
from ..scene.build import make_all_current
from ..scene.clearance import check_clearance
from ..scene.links import with_junction_partners
from ..scene.meshes.freeze import freeze
from ..scene.rails import selected_rails
from ..scene.state import state_of
from .base import RailOperator, leave_edit_mode


class WIRE_RAIL_OT_freeze(RailOperator):
    """Turn the selected rails into ordinary meshes, which still export. Their curves are kept"""

    bl_idname = "wire_rail.freeze"
    bl_label = "Freeze to Mesh"

    def run_on(self, context: Context, rail: Object) -> None:
        leave_edit_mode(context)
        selected = [rail, *selected_rails(context)]
        chosen = with_junction_partners(selected)
        if others := [f'"{each.name}"' for each in chosen if each not in selected]:
            self.report({"INFO"}, f"A junction is frozen whole, so also: {', '.join(others)}")
        rails = [each for each in chosen if not self.objection(each)]
        make_all_current([*rails, *met_by_ramps(rails)])
        check_clearance(rails)
        write_throats(context, rails)
        for each in rails:
            state = state_of(each)
            if state.render.mesh.vertex_count:
                self.warn_of_problems([each])  # Frozen meshes are never checked again.
                freeze(context, each)
            else:
                self.report({"ERROR"}, f'"{each.name}" has no mesh to freeze. {state.why_empty}')


classes = (WIRE_RAIL_OT_freeze,)
