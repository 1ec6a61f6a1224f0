"""Flare Mouth."""

from bpy.props import EnumProperty, FloatProperty
from bpy.types import Context, Object

from ..geometry.edit.flare import flared
from ..geometry.layout.spans import span_at, split
from ..geometry.numeric.tolerances import SAME_PLACE
from ..geometry.problems import RefusedError
from ..geometry.spec import Easing, Wire
from ..properties.assigning import assign
from .editing import first_bundle
from .layouts import LayoutOperator, insert_layout


def _layout_at(rail: Object, distance: float, from_end: bool) -> int:
    """The layout that lies at `distance`, added if there is none."""
    settings, bundle = rail.wire_rail, first_bundle(rail)
    span = span_at(bundle, distance + SAME_PLACE)
    if abs(span.start - distance) < SAME_PLACE:
        return span.layout
    added = insert_layout(settings, bundle, distance)
    if from_end:
        added.distance, added.from_end = bundle.route.length - distance, True
    return len(settings.layouts) - 1


class WIRE_RAIL_OT_flare_mouth(LayoutOperator):
    """Add the layouts that widen an end of the rail. The ball keeps its height"""

    bl_idname = "wire_rail.flare_mouth"
    bl_label = "Flare Mouth"

    end: EnumProperty(
        name="End",
        description="The end to widen",
        items=(("START", "Start", "Where the ball enters"), ("END", "End", "Where it leaves")),
    )
    length: FloatProperty(
        name="Length",
        description="How far into the rail the flare reaches, in rail units",
        default=80.0,
        min=1.0,
        step=100,
    )
    widening: FloatProperty(
        name="Widening",
        description="How far each guide wire moves away from the ball, in rail units",
        default=12.0,
        min=0.0,
        soft_max=40.0,
        step=100,
    )

    def run_on(self, _context: Context, rail: Object) -> None:
        settings, bundle, at_end = rail.wire_rail, first_bundle(rail), self.end == "END"
        length = bundle.route.length
        if bundle.route.closed:
            raise RefusedError("A closed route has no mouth to flare.")
        if self.length > length:
            raise RefusedError(f"The route is only {length:.0f} long. Lower Length.")
        mouth, throat = (length, length - self.length) if at_end else (0.0, self.length)
        for number, at in enumerate(bundle.layout_distances, start=1):
            if min(mouth, throat) + SAME_PLACE < at < max(mouth, throat) - SAME_PLACE:
                raise RefusedError(f"Layout {number} lies in the flare. Move it, or lower Length.")
        wide = flared(split(bundle, mouth)[1], bundle.spec, self.widening)

        inner, outer = _layout_at(rail, throat, at_end), _layout_at(rail, mouth, at_end)
        settings.layouts[outer].assign_wires(wide)
        for number in (inner, outer):  # A flare belongs to its end, wherever that goes.
            settings.layouts[number].pinned_while = "NEVER"
        # Like a trumpet: straight at the throat, and opening fastest at the mouth.
        easing: Easing = "EASE_IN" if at_end else "EASE_OUT"
        for wire in settings.layouts[inner if at_end else outer].wires:
            assign(wire, Wire(wire.offset[:], wire.active, easing=easing))
        settings.active_layout_index = outer


classes = (WIRE_RAIL_OT_flare_mouth,)
