"""Test Roll beside Rapier, on the exported colliders of varied rails.

`python -m wire_rail.tests.outside.roll_table rides` (or `limits`) prints a table of docs/roll.md.
Add `unseen` for the second set of rails.
"""

import sys
import tempfile
from math import inf, radians
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np

import wire_rail
from wire_rail.scene.create import create_rail
from wire_rail.scene.roll import current_trial
from wire_rail.scene.state import state_of
from wire_rail.tests.exchange.exporting import exported_colliders
from wire_rail.tests.outside.rapier import GRAVITY, Run, roll, rolling_spin
from wire_rail.tests.outside.roll_rails import CASES, UNSEEN

NEAR = 0.15  # Of a limit. Verdicts may differ this close to one.
LOST = 25  # Rail units from its seat, half a ball, at which Rapier's ball has left.


class Result(NamedTuple):
    verdict: str
    distance: float
    seconds: float
    exit_speed: float


class Row(NamedTuple):
    speed: float
    ours: Result
    theirs: Result
    limits: tuple[float, float] | None

    @property
    def is_near_a_limit(self):
        return any(abs(self.speed - at) < NEAR * at < inf for at in self.limits or ())


def build(case):
    """The case's rail, active in a new file."""
    bpy.ops.wm.read_homefile(use_empty=True)
    rail = create_rail(bpy.context, "Rail", [case.route])
    bpy.context.view_layer.objects.active = rail
    rail.wire_rail.rails = case.wires
    for name, value in case.settings.items():
        setattr(rail.wire_rail, name, value)
    bpy.context.scene.wire_rail.playfield_pitch = radians(case.pitch)
    if case.banked_for:
        bpy.ops.wire_rail.auto_bank(entry_speed=case.banked_for)
    bpy.context.view_layer.update()
    return rail


def predict(rail, speed):
    bpy.ops.wire_rail.test_roll(entry_speed=speed)
    results = rail.wire_rail.roll
    ride = current_trial(rail, bpy.context.scene).decisive
    result = Result(ride.verdict, results.stop_distance, results.seconds, results.exit_speed)
    return result, ride.limits


class Engine:
    """Rolls balls down one rail at the world's origin, and watches them against its seats."""

    def __init__(self, rail, folder):
        self.colliders, self.unit = exported_colliders(folder, rail), rail.wire_rail.unit_size
        model, pitch = state_of(rail).model, bpy.context.scene.wire_rail.playfield_pitch
        self.gravity = (0, -GRAVITY * np.sin(pitch), -GRAVITY * np.cos(pitch))
        self.distances = np.arange(1, model.routes[0].length - 1)
        self.frames = model.routes[0].frames(self.distances)
        self.seats = self.frames.place(model.channels[0].seats(self.distances).centre)

    def launch(self, speed, seconds):
        ahead = self.seats[1] - self.seats[0]
        velocity = speed * ahead / np.linalg.norm(ahead)
        spin = rolling_spin(velocity, self.frames.up[0])
        return Run(self.colliders, self.seats[0] * self.unit, velocity, spin, self.gravity, seconds)

    def judge(self, path):
        at, seated = 0, 0
        for sample, position in enumerate(path.positions / self.unit):
            first = max(at - 5, 0)
            apart = np.linalg.norm(self.seats[first : at + 60] - position, axis=1)
            nearest = first + int(apart.argmin())
            if nearest == len(self.seats) - 1:
                return Result(
                    "Arrives", self.distances[-1], path.times[sample], path.speeds[sample]
                )
            if apart.min() > LOST:
                return Result("Leaves", self.distances[seated], path.times[sample], 0.0)
            if nearest < at - 2:
                break
            at = max(at, nearest)
            seated = at if apart.min() < 4 else seated
        return Result("Stalls", self.distances[at], path.times[sample], 0.0)

    def results(self, speeds, seconds):
        runs = [self.launch(*each) for each in zip(speeds, seconds, strict=True)]
        return [self.judge(path) for path in roll(runs)]


def patience(result):
    """Seconds to watch a ball that is predicted to fare like this."""
    return 1.5 * result.seconds + 0.5


def compare(case, folder):
    rail = build(case)
    ours, limits = zip(*(predict(rail, speed) for speed in case.speeds), strict=True)
    theirs = Engine(rail, folder).results(case.speeds, map(patience, ours))
    return [Row(*each) for each in zip(case.speeds, ours, theirs, limits, strict=True)]


def rapier_limit(rail, engine, limit, is_fastest):
    """Where Rapier's verdict changes, to about 2%; NaN unless within 0.6 to 1.6 of `limit`."""
    bounds = limit * np.array([0.6, 1.6] if is_fastest else [1.6, 0.6])
    seconds = patience(predict(rail, limit * (0.9 if is_fastest else 1.05))[0])
    passing, failing = bounds
    for _ in range(2):
        speeds = np.linspace(passing, failing, 6)
        results = engine.results(speeds[1:-1], [seconds] * 4)
        last = [*(result.verdict == "Arrives" for result in results), False].index(False)
        passing, failing = speeds[last : last + 2]
    return np.nan if passing in bounds or failing in bounds else (passing + failing) / 2


def _told(result):
    if result.verdict == "Arrives":
        return f"{result.exit_speed:.2f} m/s after {result.seconds:.2f} s"
    return f"{result.verdict} at {result.distance:.0f}"


def _difference(row):
    if row.ours.verdict != row.theirs.verdict:
        return "**Disagree**" + ", near a limit" * row.is_near_a_limit
    if row.ours.verdict != "Arrives":
        return ""
    return f"{row.ours.exit_speed / row.theirs.exit_speed - 1:+.0%}"


def rides(cases, folder):
    yield "Rail", "Wires", "Entry, m/s", "Test Roll", "Rapier", "Exit speed"
    yield ("---",) * 6
    for case in cases:
        for number, row in enumerate(compare(case, folder)):
            name = ("", "") if number else (case.name + " †" * (not case.hard), case.wires)
            yield *name, row.speed, _told(row.ours), _told(row.theirs), _difference(row)


def limits(cases, folder):
    yield "Rail", "Limit", "Test Roll, m/s", "Rapier, m/s", "Difference"
    yield ("---",) * 5
    for case in cases:
        rail = build(case)
        engine, found = Engine(rail, folder), predict(rail, case.speeds[0])[1]
        for label, ours in zip(("Slowest", "Fastest"), found or (), strict=False):
            if 0.1 < ours < inf:
                theirs = rapier_limit(rail, engine, ours, label == "Fastest")
                yield case.name, label, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs - 1:+.0%}"


if __name__ == "__main__":
    wire_rail.register()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            table = {"rides": rides, "limits": limits}[sys.argv[1]]
            for cells in table(UNSEEN if "unseen" in sys.argv else CASES, Path(scratch)):
                print("|", " | ".join(map(str, cells)), "|", flush=True)
    finally:
        wire_rail.unregister()
