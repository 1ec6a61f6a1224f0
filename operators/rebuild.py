"""Rebuild Render Geometry and Rebuild Collider."""

from bpy.types import Context, Object

from ..geometry.clearance.check import Clearance
from ..geometry.problems import Problem
from ..scene.build import make_current
from ..scene.clearance import check_clearance
from ..scene.rails import Role
from ..scene.state import state_of
from .base import RailOperator


class RebuildOperator(RailOperator):
    """Writes the meshes of its `roles` afresh, and reports their problems."""

    edits_rail = False
    roles: tuple[Role, ...]

    def obstructions(self, _rail: Object) -> list[Problem]:
        return []

    def run_on(self, _context: Context, rail: Object) -> None:
        earlier = state_of(rail).hand_work
        state = make_current(rail, force=self.roles)
        built = (problem for role in self.roles for problem in getattr(state, role).problems)
        in_the_way = self.obstructions(rail)
        self.report_problems(dict.fromkeys((*state.scene_problems, *built, *in_the_way)))
        if state.hand_work is earlier:
            state.hand_work = ()  # It has been seen.


class WIRE_RAIL_OT_rebuild_render(RebuildOperator):
    """Build the visible mesh afresh"""

    bl_idname = "wire_rail.rebuild_render"
    bl_label = "Rebuild Render Geometry"
    roles = ("render",)


class WIRE_RAIL_OT_rebuild_collider(RebuildOperator):
    """Build the collider afresh, and check that the ball gets through"""

    bl_idname = "wire_rail.rebuild_collider"
    bl_label = "Rebuild Collider"
    roles = ("collider", "impact")

    def obstructions(self, rail: Object) -> list[Problem]:
        check_clearance([rail])
        return (state_of(rail).clearance or Clearance()).problems


classes = (WIRE_RAIL_OT_rebuild_render, WIRE_RAIL_OT_rebuild_collider)
