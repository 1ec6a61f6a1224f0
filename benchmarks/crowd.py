"""The add-on's handlers among 200 rails and 5,000 other objects, and with one rail alone."""

import statistics
import time
from contextlib import contextmanager

import bpy

from wire_rail.benchmarks.actions import novel, nudge_knot, seconds
from wire_rail.benchmarks.drag import sound_vertices
from wire_rail.benchmarks.rails import table_of
from wire_rail.benchmarks.tables import header, ms, row
from wire_rail.benchmarks.timing import empty_scene

RAILS, OTHERS, BENDS = 200, 5000, 5
REPEATS = 7


def main():
    alone, crowded = dict(timings(1, 1)), dict(timings(RAILS, OTHERS))
    header("Action", "Handlers, alone", "Handlers, in the crowd", "Blender's own, in the crowd")
    for name, (handlers, rest) in crowded.items():
        row(name, ms(alone[name][0]), ms(handlers), ms(rest))
    ratio = crowded["Drag a knot"][0] / alone["Drag a knot"][0]
    print(f"\nA drag step in the crowd takes {ratio:.2f} times as long (target: at most 2).")


def timings(rails, others):
    empty_scene()
    mesh = bpy.data.meshes.new("Prop")
    mesh.from_pydata([(-50, -50, 0), (50, -50, 0), (0, 50, 0)], [], [(0, 1, 2)])
    props = []

    def add():
        props.append(bpy.data.objects.new(f"Prop {len(props)}", mesh))
        bpy.context.collection.objects.link(props[-1])

    for _ in range(others):
        add()
    rail, prop = table_of(rails, BENDS)[0], props[0]

    def move():
        prop.location.z = novel() * rail.wire_rail.unit_length

    yield "Drag a knot", shares(lambda: nudge_knot(rail))
    yield "Move another object", shares(move)
    yield "Select another object", shares(lambda: prop.select_set(not prop.select_get()))
    yield "Add another object", shares(add)
    yield "Delete another object", shares(lambda: bpy.data.objects.remove(props.pop()))
    rail.keyframe_insert("wire_rail.wire_diameter")
    yield "Add another object, with a rail animated", shares(add)
    rail.animation_data_clear()
    rail.wire_rail.fixtures[1].stand.ground_object = prop
    yield "Move one rail's Ground Object", shares(move)
    sound_vertices(rail)


def shares(action):
    """The median seconds that `action` spends in the handlers, and outside them."""
    inside, outside = [], []
    for _ in range(REPEATS):
        with timed_handlers() as spent:
            total = seconds(action)
        inside.append(sum(spent))
        outside.append(total - sum(spent))
    return statistics.median(inside), statistics.median(outside)


@contextmanager
def timed_handlers():
    handlers, spent = bpy.app.handlers.depsgraph_update_post, []
    handlers.insert(0, lambda *_: spent.append(-time.perf_counter()))
    handlers.append(lambda *_: spent.append(time.perf_counter()))
    try:
        yield spent
    finally:
        del handlers[0], handlers[-1]
