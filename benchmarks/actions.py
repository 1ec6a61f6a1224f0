"""Times anything that an artist does, up to the evaluated meshes."""

import statistics
import time
from itertools import count

import bpy

_steps = count(1)


def seconds(action):
    start = time.perf_counter()
    action()
    bpy.context.view_layer.update()
    return time.perf_counter() - start


def median_seconds(action, repeats):
    return statistics.median(seconds(action) for _ in range(repeats))


def novel():
    """A number from 0 to 1 that wanders like a slider and never recurs, so no cache has seen it."""
    return abs(next(_steps) * 0.0141421356 % 2 - 1)


def nudge_knot(rail):
    """Moves the middle knot to and fro, and so changes the route's length."""
    points = rail.data.splines[0].bezier_points
    knot = points[len(points) // 2]
    step = (novel() - 0.5) * rail.wire_rail.unit_length
    for place in (knot.handle_left, knot.co, knot.handle_right):
        place.x += step
