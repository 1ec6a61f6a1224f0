"""A knot drag on 20 bends: bare, and with 60 soldered supports, a hairpin and an elbow."""

import bpy

from wire_rail.benchmarks.drag import REACH, sound_vertices
from wire_rail.benchmarks.routes import winding_curve
from wire_rail.benchmarks.timing import drag_times, empty_scene, make_rail
from wire_rail.geometry.spec import REAL_PINBALL
from wire_rail.scene.state import state_of

BENDS, SUPPORTS, TARGET = 20, 60, 3
MIXED = ("RING", "RUNG", "CRADLE", "STAND")
CASES = {  # The kind of each entry in the list. The supports are shared evenly among them.
    "60 rings, one entry": ("RING",),
    "60 rings, an entry each": ("RING",) * SUPPORTS,
    "60 stands on the ground": ("STAND",),
    "15 of each kind, four entries": MIXED,
    "15 of each kind, an entry each": MIXED * (SUPPORTS // len(MIXED)),
}


def main():
    print(f"{'supports':32}    bare  dressed  ratio  target  vertices (bare / dressed)")
    for name, kinds in CASES.items():
        empty_scene()
        bare, dressed = (make_rail(winding_curve(BENDS, REAL_PINBALL)) for _ in range(2))
        dress(dressed, kinds)
        plain, full = drag_times([bare, dressed], REACH)
        if problems := state_of(dressed).render.problems:
            raise RuntimeError(f"A fixture was not built as asked: {problems[0]}")
        print(
            f"{name:32} {plain * 1000:4.1f} ms {full * 1000:5.1f} ms {full / plain:5.2f}x "
            f"{TARGET:6}x  {sound_vertices(bare):,} / {sound_vertices(dressed):,}"
        )


def dress(rail, kinds):
    rail.location.z = 400 * REAL_PINBALL  # Above the ground all the way down.
    bpy.context.view_layer.objects.active = rail
    step = (state_of(rail).model.routes[0].length - 300) / SUPPORTS
    for number, kind in enumerate(kinds):
        support = add(rail, kind)
        support.distance = 20 + number * step
        support.count, support.spacing = SUPPORTS // len(kinds), step * len(kinds)
    add(rail, "HAIRPIN").end = "START"
    add(rail, "ELBOW")


def add(rail, kind):
    bpy.ops.wire_rail.fixture_add(kind=kind)
    return rail.wire_rail.fixtures[-1]
