"""One rail's clearance check, among 20 rails and 500 objects of 2 million triangles in all."""

import statistics
import time

import bpy
import numpy as np

from wire_rail.benchmarks.actions import novel, nudge_knot
from wire_rail.benchmarks.rails import table_of
from wire_rail.benchmarks.tables import header, ms, row
from wire_rail.benchmarks.timing import empty_scene
from wire_rail.scene.clearance import check_clearance
from wire_rail.scene.space import rail_to_world
from wire_rail.scene.state import state_of

RAILS, OBJECTS, BESIDE_THE_RAIL = 20, 500, 40
REPEATS = 7


def main():
    header("Bends", "Triangles", "First check", "After another object moves", "After a drag")
    for bends in (5, 20):
        empty_scene()
        rail = table_of(RAILS, bends)[RAILS // 2]
        toys = scatter_toys(rail)

        def move(toy=toys[0], unit=rail.wire_rail.unit_length):
            toy.location.z += novel() * unit / 100

        first = timed_check(rail, lambda: None)
        moved = statistics.median(timed_check(rail, move) for _ in range(REPEATS))
        dragged = statistics.median(
            timed_check(rail, lambda rail=rail: nudge_knot(rail)) for _ in range(REPEATS)
        )
        assert state_of(rail).clearance.problems
        triangles = sum(len(toy.data.loop_triangles) for toy in toys)
        row(bends, f"{triangles:,}", ms(first), ms(moved), ms(dragged))


def scatter_toys(rail):
    """Spheres, each with a mesh of its own: some close beside the rail, the rest over the table."""
    random, route = np.random.default_rng(0), state_of(rail).model.routes[0]
    places = route.frames(random.uniform(0, route.length, OBJECTS)).origin
    places += random.normal(0, 60, places.shape)
    places[BESIDE_THE_RAIL:, 0] += random.uniform(-5000, 5000, OBJECTS - BESIDE_THE_RAIL)
    bpy.ops.mesh.primitive_uv_sphere_add(segments=64, ring_count=33, radius=1)
    first, matrix = bpy.context.active_object, np.array(rail_to_world(rail))
    toys = [first, *(first.copy() for _ in range(OBJECTS - 1))]
    for toy, place in zip(toys, places @ matrix[:3, :3].T + matrix[:3, 3], strict=True):
        toy.data = first.data.copy()
        toy.data.vertices[0].co.x += random.uniform(0, 0.01)  # Equal meshes would share a tree.
        toy.location, toy.scale = place, random.uniform(15, 40, 3) * rail.wire_rail.unit_length
        if toy != first:
            bpy.context.collection.objects.link(toy)
    return toys


def timed_check(rail, change):
    change()
    bpy.context.view_layer.update()
    start = time.perf_counter()
    check_clearance([rail])
    return time.perf_counter() - start
