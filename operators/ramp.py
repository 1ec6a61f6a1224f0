"""The buttons of a ramp's list of widths."""

import numpy as np
from bpy.types import Context, Object

from ..geometry.problems import RefusedError
from ..geometry.ramp.spec import MAX_WIDTHS, Width
from ..geometry.ramp.widths import Widths
from ..properties.animation import remove_item
from ..properties.updates import tag_owner
from .base import RailOperator
from .editing import routed_model


def _next_width(rail: Object) -> Width:
    """One that keeps the shape: at an end that has none, or else amid the longest gap."""
    if not rail.wire_rail.widths:
        return Width()
    model = routed_model(rail)
    route = model.routes[0]
    widths = Widths(route, model.spec.widths)
    places = np.unique(np.append(widths.places.clip(0, route.length), (0, route.length)))
    distance = places[np.diff(places).argmax() :][:2].mean()
    for end in () if route.closed else (0.0, route.length):
        if np.abs(widths.places - end).min() > 1:
            distance = end
    width, from_end = float(widths.at(distance)), bool(distance == route.length)
    return Width(width, 0.0 if from_end else float(distance), from_end)


class WIRE_RAIL_OT_width_add(RailOperator):
    """Add a place at which to set the ramp's width"""

    bl_idname = "wire_rail.width_add"
    bl_label = "Add Width"
    rail_kind = "RAMP"

    def run_on(self, _context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        if len(settings.widths) >= MAX_WIDTHS:
            raise RefusedError(f"A ramp can have {MAX_WIDTHS:,} Widths at most.")
        settings.add_width(_next_width(rail))
        settings.active_width_index = len(settings.widths) - 1


class WIRE_RAIL_OT_width_remove(RailOperator):
    """Remove this width"""

    bl_idname = "wire_rail.width_remove"
    bl_label = "Remove Width"
    rail_kind = "RAMP"

    @classmethod
    def objection(cls, rail: Object | None) -> str:
        is_last = rail is not None and len(rail.wire_rail.widths) < 2
        return super().objection(rail) or ("A ramp needs one width" if is_last else "")

    def run_on(self, _context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        index = settings.chosen_width_index
        remove_item(settings.widths, index)
        settings.active_width_index = index - 1
        tag_owner(settings)


classes = (WIRE_RAIL_OT_width_add, WIRE_RAIL_OT_width_remove)
