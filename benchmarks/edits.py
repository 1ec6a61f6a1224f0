"""One step of each kind of edit, on a dressed rail, with every mesh fresh."""

from functools import partial

import bpy

from wire_rail.benchmarks.actions import median_seconds, novel, nudge_knot
from wire_rail.benchmarks.drag import sound_vertices
from wire_rail.benchmarks.rails import add_fixture, add_layout, table_of
from wire_rail.benchmarks.tables import header, ms, row
from wire_rail.benchmarks.timing import empty_scene

BENDS = (3, 100)
REPEATS = 21


def wire_diameter(rail):
    rail.wire_rail.wire_diameter = 6 + novel()


def ball_diameter(rail):
    rail.wire_rail.ball_diameter = 49 + novel()


def friction(rail):
    rail.wire_rail.friction = novel()


def wire_offset(rail):
    rail.wire_rail.layouts[1].wires[0].offset[0] = -14 - novel()


def layout_distance(rail):
    rail.wire_rail.layouts[1].distance = 150 + 50 * novel()


def ring_distance(rail):
    rail.wire_rail.fixtures[0].distance = 50 + 50 * novel()


def ring_scale(rail):
    rail.wire_rail.fixtures[0].ring.scale = 1 + novel() / 10


def elbow_drop(rail):
    rail.wire_rail.fixtures[2].elbow.drop_length = 40 + 10 * novel()


def lift(rail):
    rail.location.z += novel() * rail.wire_rail.unit_length


def anchor_to_end(rail):
    add_layout(rail, 400, 1.0, from_end=True)
    add_layout(rail, 200, 1.05, from_end=True)
    add_fixture(rail, "TRIM").trim.lengths[2:4] = (30, 30)


def enter_edit_mode(_rail):
    bpy.ops.object.mode_set(mode="EDIT")


EDITS = {  # The step, and what comes before it.
    "Drag a knot": (nudge_knot,),
    "Drag a knot in Edit Mode": (nudge_knot, enter_edit_mode),
    "Drag a knot, with two From End layouts and an end trim": (nudge_knot, anchor_to_end),
    "Move the rail, with its stands on the ground": (lift,),
    "Wire Diameter": (wire_diameter,),
    "Ball Diameter": (ball_diameter,),
    "Friction": (friction,),
    "A wire's Offset, as its gizmo or the cross-section sets it": (wire_offset,),
    "A layout's Distance": (layout_distance,),
    "The rings' Distance": (ring_distance,),
    "The rings' Scale": (ring_scale,),
    "The elbow's Drop Length": (elbow_drop,),
}


def main():
    header("Edit", *(f"{bends} bends" for bends in BENDS))
    for name, edit in EDITS.items():
        row(name, *(ms(step_time(bends, *edit)) for bends in BENDS))


def step_time(bends, step, prepare=None):
    empty_scene()
    [rail] = table_of(1, bends)
    if prepare:
        prepare(rail)
    seconds = median_seconds(partial(step, rail), REPEATS)
    sound_vertices(rail)
    return seconds
