"""The Clearance section: which meshes a rail is checked against, and its tightest gap."""

from bpy.types import Context, Object, UILayout

from ..geometry.clearance.check import LOOKOUT, Gap
from ..scene.state import state_of
from .base import RailPanel
from .widgets import draw_message, draw_place_button, labelled_row


def _draw_gap(layout: UILayout, context: Context, gap: Gap) -> None:
    column = layout.column(align=True)
    labelled_row(column, "Tightest Gap").label(text=f"{gap.size:.1f} units")
    draw_place_button(labelled_row(column, "Where"), gap.as_problem)
    draw_message(column, context, f"To {gap.name[0].lower()}{gap.name[1:]}")


class WIRE_RAIL_PT_clearance(RailPanel):
    bl_label = "Clearance"
    bl_order = 45
    bl_options = {"DEFAULT_CLOSED"}
    rail_kind = "WIRE"

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        layout.prop(context.scene.wire_rail, "obstacles", placeholder="Every visible mesh")
        state, settings = state_of(rail), rail.wire_rail
        if state.model is None or not settings.use_collider or settings.collider_shape == "WIRES":
            return
        if state.clearance is None:
            draw_message(layout, context, "The check is pending", "TIME")
        elif state.clearance.tightest is not None:
            _draw_gap(layout, context, state.clearance.tightest)
        else:
            text = f"Nothing comes within {LOOKOUT * settings.ball_diameter:g} units of the ball."
            draw_message(layout, context, text, "CHECKMARK")


classes = (WIRE_RAIL_PT_clearance,)
