"""A knot drag with both meshes fresh, beside Geometry Nodes sweeping the same wires."""

import time
from itertools import product
from unittest.mock import patch

import bpy

from wire_rail.benchmarks.peer import sweep_rail
from wire_rail.benchmarks.routes import winding_curve
from wire_rail.benchmarks.tables import header, ms, row
from wire_rail.benchmarks.timing import drag_times, empty_scene, make_rail
from wire_rail.geometry.spec import REAL_PINBALL
from wire_rail.scene import refresh
from wire_rail.scene.rails import ROLES
from wire_rail.scene.state import state_of

BENDS = (5, 20, 150)
REACH = 60 * REAL_PINBALL
# How far the knot goes. The long drag often pinches a short bend until the inner wires fold.
REACHES = {"15 units": REACH / 4, "60 units": REACH}


def main():
    print("| Bends | Drag | Wire Rail | Geometry Nodes | Speed | Vertices |")
    print("|---" * 6 + "|")
    for bends, (drag, reach) in product(BENDS, REACHES.items()):
        empty_scene()
        rail = make_rail(winding_curve(bends, REAL_PINBALL))
        peer = sweep_rail(winding_curve(bends, REAL_PINBALL), REAL_PINBALL)
        ours, theirs = drag_times([rail, peer], reach)
        print(
            f"| {bends} | {drag} | {ours * 1000:.2f} ms | {theirs * 1000:.2f} ms "
            f"| {theirs / ours:.2f}× "
            f"| {sound_vertices(rail):,} / {peer_vertices(peer):,} |"
        )

    header("Bends", "Geometry", "Reading, writing and Blender's own")
    for bends in BENDS:
        row(bends, *map(ms, split_step(bends)))

    empty_scene()
    plain, varied = (make_rail(winding_curve(20, REAL_PINBALL)) for _ in range(2))
    add_layouts(varied, 7)
    one, eight = drag_times([plain, varied], REACH)
    sound_vertices(varied)
    print(
        f"\n20 bends with eight layouts: {eight * 1000:.2f} ms, "
        f"{eight / one:.2f} times the time with one (target: at most 2)"
    )


def split_step(bends):
    """The mean seconds of the shorter drag's step: in the geometry, and in all the rest."""
    empty_scene()
    rail, spent, build_part = make_rail(winding_curve(bends, REAL_PINBALL)), [], refresh._build

    def timed(*arguments, **options):
        start = time.perf_counter()
        build_part(*arguments, **options)
        spent.append(time.perf_counter() - start)

    with patch.object(refresh, "_build", timed):
        start = time.perf_counter()
        drag_times([rail], min(REACHES.values()))
        total = time.perf_counter() - start
    steps = len(spent) / len(ROLES)
    return sum(spent) / steps, (total - sum(spent)) / steps


def add_layouts(rail, count):
    """Evenly along the route, each unlike the last, so every wire moves in every span."""
    length = state_of(rail).model.routes[0].length
    bpy.context.view_layer.objects.active = rail
    for number in range(1, count + 1):
        bpy.ops.wire_rail.layout_add(distance=length * number / (count + 1))
        wires = rail.wire_rail.layouts[number].wires
        for wire, first in zip(wires, rail.wire_rail.layouts[0].wires, strict=True):
            wire.offset = (first.offset[0] * (1.15 if number % 2 else 1), first.offset[1])


def sound_vertices(rail):
    """The vertices of both meshes. A timing is worthless if either was not really built."""
    state = state_of(rail)
    counts = [len(part.mesh.positions) for part in (state.render, state.collider)]
    if state.collider_pending or state.errors or not all(counts):
        raise RuntimeError(f"The rail did not build: {state.problems}")
    return sum(counts)


def peer_vertices(curve):
    return sum(
        len(instance.object.data.vertices)
        for instance in bpy.context.evaluated_depsgraph_get().object_instances
        if instance.is_instance and instance.parent.original == curve
    )
