"""Reverse."""

from math import degrees

import bpy
from bpy.types import Context, Object

from ..geometry.edit.reverse import bank_change, mirror_partners, reversed_layouts, reversed_spline
from ..geometry.problems import RefusedError
from ..geometry.spec import Layout
from ..scene.inputs.knots import read_knots, reverse_knots
from ..scene.rails import is_rail, is_wire_rail
from .editing import ObjectModeOperator, routed_model, wire_model

_NOTICEABLE_DEGREES = 5


def _layouts_backwards(rail: Object) -> tuple[Layout, ...]:
    bundle = wire_model(rail).bundles[0]
    if bundle.problems:
        raise RefusedError(str(bundle.problems[0]))
    return reversed_layouts(bundle)


def _turn_wires(rail: Object, layouts: tuple[Layout, ...]) -> None:
    settings = rail.wire_rail
    settings.layouts.clear()
    settings.third_rail = "LEFT" if settings.third_rail == "RIGHT" else "RIGHT"
    for layout in layouts:
        settings.add_layout(layout)
    settings.active_layout_index = 0
    for fixture in settings.fixtures:
        fixture.reverse(mirror_partners(settings.rails))


class WIRE_RAIL_OT_reverse(ObjectModeOperator):
    """Turn the direction of travel round. Everything stays where it is"""

    bl_idname = "wire_rail.reverse"
    bl_label = "Reverse"

    def run_on(self, _context: Context, rail: Object) -> None:
        if rail.data.animation_data:
            raise RefusedError("The curve is animated, and its keys would move the wrong knots.")
        # Rails that share the curve turn round with it.
        users = [rail, *(obj for obj in bpy.data.objects if obj.data == rail.data and obj != rail)]
        routes = routed_model(rail).routes
        splines = [reversed_spline(spline) for spline in read_knots(rail)]
        layouts = {obj: _layouts_backwards(obj) for obj in users if is_wire_rail(obj)}

        for index, (spline, order) in enumerate(splines):
            if len(order):
                reverse_knots(users, index, order, spline.tilts)
        for obj in filter(is_rail, users):
            if obj in layouts:
                _turn_wires(obj, layouts[obj])
            else:
                for strip in obj.wire_rail.strips:
                    strip.offset = 0.0 - strip.offset
        change = degrees(max(map(bank_change, routed_model(rail).routes, routes)))
        if change > _NOTICEABLE_DEGREES:
            cause = f"After a steep stretch the bank changed by up to {change:.0f}°."
            self.report({"WARNING"}, f"{cause} Undo, and subdivide the route there first.")


classes = (WIRE_RAIL_OT_reverse,)
