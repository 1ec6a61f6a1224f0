"""Times a knot drag from the move to the evaluated meshes."""

import math
import statistics
import time
from contextlib import contextmanager, nullcontext

import bpy
from mathutils import Vector

ROUNDS = 7
STEPS = 40


def empty_scene():
    bpy.ops.wm.read_homefile(use_empty=True)


def make_rail(curve, preset="WIRE"):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj == curve)
    bpy.context.view_layer.objects.active = curve
    bpy.ops.wire_rail.convert(preset=preset)
    return curve


def drag_times(curves, reach):
    """Seconds a step for each curve: the mean over a drag, so that topology changes count.

    The curves take turns, so they meet the same machine, and the median drag of each is given.
    `reach` is how far the middle knot travels, in scene units.
    """
    drags = [[] for _ in curves]
    for number in range(ROUNDS + 1):
        # A new direction each round, so that no cache has seen the route before.
        travel = Vector((math.cos(number), math.sin(number), 0.1)) * reach
        for curve, means in zip(curves, drags, strict=True):
            with handlers_off() if curve.modifiers else nullcontext():
                means.append(_drag(curve, travel))
    return [statistics.median(means[1:]) for means in drags]  # The first round warms up.


def _drag(curve, travel):
    bpy.context.view_layer.update()
    start = time.perf_counter()
    for _ in range(STEPS):
        move_middle_knot(curve, travel / STEPS)
    seconds = time.perf_counter() - start
    move_middle_knot(curve, -travel)
    return seconds / STEPS


def move_middle_knot(curve, step):
    points = curve.data.splines[0].bezier_points
    knot = points[len(points) // 2]
    knot.handle_left += step
    knot.co += step
    knot.handle_right += step
    bpy.context.view_layer.update()


@contextmanager
def handlers_off():
    """Geometry Nodes must not pay for the add-on's look at each update."""
    handlers = bpy.app.handlers.depsgraph_update_post
    removed = handlers[:]
    handlers.clear()
    try:
        yield
    finally:
        handlers.extend(removed)
