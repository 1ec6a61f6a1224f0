"""The Clearance section: which meshes a rail is checked against, and its tightest gap."""

from bpy.types import Context, Object, UILayout

from ..geometry.clearance.check import LOOKOUT, NearMiss
from ..scene.rails import is_guide
from ..scene.state import state_of
from .base import CarrierPanel
from .widgets import draw_place_button, labelled_row


def _draw_gap(layout: UILayout, gap: NearMiss | None, otherwise: str) -> None:
    """Always three rows, so that a check that starts or ends moves no control below them."""
    column = layout.column(align=True)
    labelled_row(column, "Tightest Gap").label(text=f"{gap.size:.1f} units" if gap else otherwise)
    where = labelled_row(column, "Where")
    if gap:
        draw_place_button(where, gap.as_problem)
    else:
        where.label()
    column.label(text=f"To {gap.name[0].lower()}{gap.name[1:]}" if gap else "", translate=False)


class WIRE_RAIL_PT_clearance(CarrierPanel):
    bl_label = "Clearance"
    bl_order = 45
    bl_options = {"DEFAULT_CLOSED"}

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        layout.prop(context.scene.wire_rail, "obstacles", placeholder="Every visible mesh")
        state, settings = state_of(rail), rail.wire_rail
        if state.model is None or not settings.use_collider or is_guide(rail):
            return
        if state.clearance is None:
            _draw_gap(layout, None, "Not checked yet")
        else:
            lookout = LOOKOUT * settings.ball_diameter
            _draw_gap(layout, state.clearance.tightest, f"Over {lookout:g} units")


classes = (WIRE_RAIL_PT_clearance,)
