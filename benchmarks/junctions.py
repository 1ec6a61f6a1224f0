"""A step of a knot drag, on a trunk with no branch, with one and with eight; and on the demo."""

from functools import partial

import bpy

from wire_rail.benchmarks.actions import median_seconds, novel
from wire_rail.benchmarks.drag import REACH
from wire_rail.benchmarks.routes import winding_curve
from wire_rail.benchmarks.tables import header, ms, row
from wire_rail.benchmarks.timing import drag_times, empty_scene, make_rail
from wire_rail.demo.table import add_table
from wire_rail.geometry.spec import REAL_PINBALL
from wire_rail.scene.inputs.splines import knots_of
from wire_rail.scene.rails import all_rails, select_only
from wire_rail.scene.state import state_of

REPEATS = 21


def main():
    trunks()
    table()


def trunks():
    header("Bends", "Branches", "A step")
    for bends, count in ((20, 0), (20, 1), (160, 0), (160, 1), (160, 8)):
        empty_scene()
        trunk = make_rail(winding_curve(bends, REAL_PINBALL, radius=400))
        length = state_of(trunk).model.routes[0].length
        for number in range(count):
            select_only(bpy.context, [trunk])
            bpy.ops.wire_rail.branch(distance=200 + number * length / count)
        [step] = drag_times([trunk], REACH)
        row(bends, len(state_of(trunk).model.meetings), ms(step))


def table():
    empty_scene()
    add_table(bpy.context)
    header("The middle knot of", "Rails that change", "A step")
    for rail in all_rails():
        step = median_seconds(partial(nudge, rail), REPEATS)
        models = {each: state_of(each).model for each in all_rails()}
        median_seconds(partial(nudge, rail), 1)
        changed = sum(state_of(each).model is not model for each, model in models.items())
        row(rail.name, changed, ms(step))


def nudge(rail):
    """Of any kind of spline, and to and fro, so that the table stays sound."""
    knots = knots_of(rail.data.splines[0])
    knot, step = knots[(len(knots) - 1) // 2], (novel() - 0.5) * rail.wire_rail.unit_length / 4
    for name in ("handle_left", "co", "handle_right"):
        if hasattr(knot, name):
            getattr(knot, name).x += step
