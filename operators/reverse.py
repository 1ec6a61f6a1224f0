"""Reverse."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import degrees

import bpy
from bpy.types import Context, Object, PropertyGroup

from ..geometry.edit.reverse import (
    Origin,
    bank_change,
    mirror_partners,
    reversed_layouts,
    reversed_spline,
)
from ..geometry.problems import RefusedError
from ..geometry.spec import Layout
from ..properties.animation import animated_paths, move_animation, move_settings
from ..properties.moves import Move, flipped, negated
from ..scene.inputs.knots import read_knots, reverse_knots
from ..scene.pins import keep_distances
from ..scene.rails import is_rail, is_wire_rail
from .editing import ObjectModeOperator, routed_model, wire_model

_NOTICEABLE_DEGREES = 5
_LAYOUTS = "wire_rail.layouts"
_EASE_IN, _EASE_OUT = 1, 2  # As they are saved.
_BACKWARDS = (
    Move("active", "active"),
    Move("easing", "easing", swaps={_EASE_IN: _EASE_OUT, _EASE_OUT: _EASE_IN}),
    Move("move_start", "move_end", scale=-1.0, shift=1.0),
    Move("move_end", "move_start", scale=-1.0, shift=1.0),
)


def _layouts_backwards(rail: Object) -> list[tuple[Layout, Origin]]:
    bundle = wire_model(rail).bundles[0]
    if bundle.problems:
        raise RefusedError(str(bundle.problems[0]))
    offset = re.compile(rf"{_LAYOUTS}\[(\d+)\]\.wires\[(\d+)\]\.offset")
    found = filter(None, map(offset.match, animated_paths(rail)))
    return reversed_layouts(bundle, {(int(each[1]), int(each[2])) for each in found})


def _layout_moves(number: int, origin: Origin, partners: Sequence[int]) -> Iterator[Move]:
    """Where the reversed layout `number` gets its animation from."""
    layout = f"{_LAYOUTS}[{number}]"
    if origin.place:  # The first layout's place is fixed.
        for move in (Move("distance", "distance"), flipped("from_end")):
            yield move.between(f"{_LAYOUTS}[{origin.place}]", layout)
    for wire, partner in enumerate(partners):
        parts = (
            (origin.span, _BACKWARDS),
            (origin.offsets[wire], (negated("offset[0]"), Move("offset[1]", "offset[1]"))),
            (origin.continuity, (Move("continuous", "continuous"),)),
        )
        for source, moves in parts:
            if source is not None:
                groups = f"{_LAYOUTS}[{source}].wires[{wire}]", f"{layout}.wires[{partner}]"
                yield from (move.between(*groups) for move in moves)


def _turn_wires(rail: Object, layouts: list[tuple[Layout, Origin]]) -> None:
    settings = rail.wire_rail
    partners = mirror_partners(settings.rails)
    pinned = [layout.pinned for layout in settings.layouts]
    settings.layouts.clear()
    settings.third_rail = "LEFT" if settings.third_rail == "RIGHT" else "RIGHT"
    moves = [Move(_LAYOUTS, None)]  # Whatever no new layout takes.
    for number, (layout, origin) in enumerate(layouts):
        settings.add_layout(layout).pinned = pinned[origin.place] if origin.place else False
        moves += _layout_moves(number, origin, partners)
    settings.active_layout_index = 0
    move_animation(rail, moves)
    _turn_items(settings, {each: each.reversal(partners) for each in settings.fixtures})


def _turn_items(settings: PropertyGroup, moves: Mapping[PropertyGroup, list[Move]]) -> None:
    """In one go, since each looks through the whole file for drivers."""
    paths = {item: item.path_from_id().removeprefix("wire_rail.") for item in moves}
    move_settings(settings, [move.inside(paths[item]) for item in moves for move in moves[item]])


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
            keep_distances(obj)
            if obj in layouts:
                _turn_wires(obj, layouts[obj])
            elif obj.wire_rail.kind == "RAMP":
                move_settings(obj.wire_rail, obj.wire_rail.ramp_reversal())
            else:
                _turn_items(
                    obj.wire_rail, {each: each.mirroring() for each in obj.wire_rail.strips}
                )
        change = degrees(max(map(bank_change, routed_model(rail).routes, routes)))
        if change > _NOTICEABLE_DEGREES:
            cause = f"After a steep stretch the bank changed by up to {change:.0f}°."
            self.report({"WARNING"}, f"{cause} Undo, and subdivide the route there first.")


classes = (WIRE_RAIL_OT_reverse,)
