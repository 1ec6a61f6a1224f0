"""A step of a knot drag, on a trunk with no branch, with one and with eight."""

import bpy

from wire_rail.benchmarks.drag import REACH
from wire_rail.benchmarks.routes import winding_curve
from wire_rail.benchmarks.timing import drag_times, empty_scene, make_rail
from wire_rail.geometry.spec import REAL_PINBALL
from wire_rail.scene.rails import select_only
from wire_rail.scene.state import state_of


def main():
    print("bends  branches  drag step, colliders included")
    for bends, count in ((20, 0), (20, 1), (160, 0), (160, 1), (160, 8)):
        empty_scene()
        trunk = make_rail(winding_curve(bends, REAL_PINBALL, radius=400))
        length = state_of(trunk).model.routes[0].length
        for number in range(count):
            select_only(bpy.context, [trunk])
            bpy.ops.wire_rail.branch(distance=200 + number * length / count)
        [step] = drag_times([trunk], REACH)
        print(f"{bends:5} {len(state_of(trunk).model.meetings):9} {step * 1000:7.2f} ms")
