"""Test Roll on a rail of 20 bends, beside a step of a knot drag."""

import statistics
import time
from dataclasses import replace

import bpy

from wire_rail.benchmarks.drag import REACH
from wire_rail.benchmarks.routes import winding_curve
from wire_rail.benchmarks.timing import drag_times, empty_scene, make_rail
from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.roll.trial import trial_of
from wire_rail.geometry.spec import REAL_PINBALL
from wire_rail.scene.roll import roll_conditions
from wire_rail.scene.state import state_of

TARGET = 5  # Drag steps.
REPEATS = 41


def main():
    print("wires  entry  verdict  Test Roll  drag step  drag steps")
    for wires, speed in ((4, 1.0), (6, 3.0), (2, 0.2), (2, 1.0)):
        empty_scene()
        rail = make_rail(winding_curve(20, REAL_PINBALL))
        rail.wire_rail.rails = wires
        [step] = drag_times([rail], REACH)
        seconds, trial = trial_time(rail, speed)
        print(
            f"{wires:5} {speed:6.1f}  {trial.decisive.verdict:8} {seconds * 1000:5.2f} ms "
            f"{step * 1000:7.2f} ms {seconds / step:6.1f} (target: at most {TARGET})"
        )


def trial_time(rail, speed):
    """With the speed limits, on a model whose tubes alone are built, as they are during a drag."""
    state, times = state_of(rail), []
    for _ in range(REPEATS):
        model = RailModel(tuple(replace(spline) for spline in state.splines), state.spec)
        assert model.render
        start = time.perf_counter()
        trial = trial_of(model, roll_conditions(rail, bpy.context.scene, speed))
        times.append(time.perf_counter() - start)
    return statistics.median(times), trial
