"""Test Roll beside Rapier, on the exported colliders of varied rails.

`python -m wire_rail.tests.outside.roll_table TABLE` prints `rides`, `limits`, `survey`,
`guards`, `ramps` or `ramps-godot`. docs/roll.md sums them up.
"""

import sys
import tempfile
from collections import Counter
from functools import partial
from math import inf, radians
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np

import wire_rail
from wire_rail.cli import own_output
from wire_rail.scene.create import create_rail
from wire_rail.scene.roll import current_trial
from wire_rail.scene.state import state_of
from wire_rail.tests.exchange.exporting import exported_colliders
from wire_rail.tests.exchange.tables import write_table
from wire_rail.tests.outside.rapier import GRAVITY, Run, roll, rolling_spin
from wire_rail.tests.outside.roll_rails import (
    CASES,
    SURVEY_SEEDS,
    UNSEEN,
    guarded_case,
    random_case,
)
from wire_rail.tests.outside.roll_ramps import SEEDS, RampEngine, compared, near_limits

PATIENCE = 8.0  # Seconds.
LOST = 25  # Rail units from its seat, half a ball, at which Rapier's ball has left.


class Result(NamedTuple):
    verdict: str
    distance: float
    seconds: float
    exit_speed: float

    @property
    def is_sure(self):
        return not self.verdict.startswith("Cannot tell")


class Row(NamedTuple):
    speed: float
    ours: Result
    theirs: Result

    @property
    def agrees(self):
        return self.ours.verdict == self.theirs.verdict.replace("Lands", "Leaves")


def imported(ramp):
    with tempfile.TemporaryDirectory() as folder:
        bpy.ops.wire_rail.import_vpx(filepath=str(write_table(Path(folder, "table.vpx"), ramp)))
    bpy.context.active_object.location = (0, 0, 0)
    return bpy.context.active_object


def build(case):
    """The case's rail, active in a new file."""
    bpy.ops.wm.read_homefile(use_empty=True)
    if isinstance(case.route, bytes):
        rail = imported(case.route)
    else:
        rail = create_rail(bpy.context, "Rail", [case.route])
        rail.wire_rail.rails = case.wires
    bpy.context.view_layer.objects.active = rail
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

    def launch(self, speed, seconds, goal=None):
        ahead = self.seats[1] - self.seats[0]
        velocity = speed * ahead / np.linalg.norm(ahead)
        spin = rolling_spin(velocity, self.frames.up[0])
        entry = self.seats[0] * self.unit
        return Run(self.colliders, entry, velocity, spin, self.gravity, seconds, goal=goal)

    def judge(self, path):
        """A ball that leaves, and yet comes down on the rail and out at its exit, "Lands"."""
        positions, at, seated = path.positions / self.unit, 0, 0
        for sample, position in enumerate(positions):
            first = max(at - 2 * LOST, 0)
            apart = np.linalg.norm(self.seats[first : at + 60] - position, axis=1)
            nearest = first + int(apart.argmin())
            if nearest == len(self.seats) - 1:
                return Result(
                    "Arrives", self.distances[-1], path.times[sample], path.speeds[sample]
                )
            if apart.min() > LOST:
                lands = np.linalg.norm(positions - self.seats[-1], axis=1).min() < LOST
                verdict = "Lands" if lands else "Leaves"
                return Result(verdict, self.distances[seated], path.times[sample], 0.0)
            if nearest < at - LOST or nearest == 0 < at:  # A knock sets it back by less.
                break
            at = max(at, nearest)
            seated = at if apart.min() < 4 else seated
        return Result("Stalls", self.distances[at], path.times[sample], 0.0)

    def results(self, speeds):
        runs = [self.launch(speed, PATIENCE, self.seats[-1] * self.unit) for speed in speeds]
        return [self.judge(path) for path in roll(runs)]


def compare(rail, speeds, folder):
    theirs = Engine(rail, folder).results(speeds)
    return [
        Row(speed, predict(rail, speed)[0], result)
        for speed, result in zip(speeds, theirs, strict=True)
    ]


def rapier_limit(engine, limit, is_fastest):
    """Where Rapier's verdict changes, to about 2%; NaN unless within 0.5 to 2 times `limit`."""
    bounds = limit * np.array([0.5, 2] if is_fastest else [2, 0.5])
    passing, failing = bounds
    for _ in range(3):
        speeds = np.geomspace(passing, failing, 5)
        results = engine.results(speeds[1:-1])
        last = [*(result.verdict == "Arrives" for result in results), False].index(False)
        passing, failing = speeds[last : last + 2]
    return np.nan if passing in bounds or failing in bounds else (passing + failing) / 2


def _told(result):
    if result.verdict == "Arrives":
        return f"{result.exit_speed:.2f} m/s after {result.seconds:.2f} s"
    return f"{result.verdict} at {result.distance:.0f}"


def _difference(row):
    if row.ours.is_sure and not row.agrees:
        return "**Disagree**"
    if row.ours.verdict != "Arrives":
        return ""
    return f"{row.ours.exit_speed / row.theirs.exit_speed - 1:+.0%}"


def rides(folder):
    yield "Rail", "Wires", "Entry, m/s", "Test Roll", "Rapier", "Exit speed"
    yield ("---",) * 6
    for case in CASES + UNSEEN:
        for number, row in enumerate(compare(build(case), case.speeds, folder)):
            name = ("", "") if number else (case.name + " †" * (not case.hard), case.wires)
            yield *name, row.speed, _told(row.ours), _told(row.theirs), _difference(row)


def limits(folder):
    yield "Rail", "Limit", "Test Roll, m/s", "Rapier, m/s", "Difference"
    yield ("---",) * 5
    for case in CASES + UNSEEN:
        rail = build(case)
        engine, found = Engine(rail, folder), predict(rail, case.speeds[0])[1]
        for label, ours in zip(("Slowest", "Fastest"), found or (), strict=False):
            if 0.1 < ours < inf:
                theirs = rapier_limit(engine, ours, label == "Fastest")
                yield case.name, label, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs - 1:+.0%}"


def survey(folder, case_of=random_case):
    """Random hard rails, at six speeds and just inside the limits, where a fault is likeliest."""
    counts, errors = Counter(), []
    for case in map(case_of, SURVEY_SEEDS):
        rail = build(case)
        if state_of(rail).model.channels[0].stops:
            continue
        found = near_limits(predict(rail, 1.0)[1])
        for row in compare(rail, [*case.speeds, *found], folder):
            said = row.ours.verdict + ", at a limit" * (row.speed in found)
            counts[said, row.theirs.verdict] += 1
            if row.ours.verdict == row.theirs.verdict == "Arrives":
                errors.append(row.ours.exit_speed / row.theirs.exit_speed - 1)
    yield from _summed_up(counts, ("Arrives", "Lands", "Leaves", "Stalls"), errors)


def ramps(folder, in_engine=RampEngine.in_rapier, seeds=SEEDS):
    """Random ramps, likewise. Three balls enter at each speed: in the middle, and at each wall."""
    counts, errors = Counter(), []
    for seed in seeds:
        for is_at_limit, ride, balls in compared(seed, folder, in_engine):
            arrived = sum(outcome == "Arrives" for outcome, _ in balls)
            counts[ride.verdict + ", at a limit" * is_at_limit, f"{arrived} of 3 arrive"] += 1
            if ride.arrives and balls[0][0] == "Arrives":
                errors.append(ride.exit_speed / balls[0][1] - 1)
    yield from _summed_up(counts, [f"{count} of 3 arrive" for count in (3, 2, 1, 0)], errors)


def _summed_up(counts, outcomes, errors):
    yield "Test Roll says", *(f"Engine: {outcome}" for outcome in outcomes)
    yield ("---",) * 5
    for said in sorted({said for said, _ in counts}):
        yield said, *(counts[said, outcome] for outcome in outcomes)
    spread = np.percentile(errors, (5, 25, 75, 95))
    yield "Exit speed: percentiles 5, 25, 75, 95", *(f"{error:+.0%}" for error in spread)


if __name__ == "__main__":
    table = {
        "rides": rides,
        "limits": limits,
        "survey": survey,
        "guards": partial(survey, case_of=guarded_case),
        "ramps": ramps,
        "ramps-godot": partial(ramps, in_engine=RampEngine.in_godot, seeds=SEEDS[:18]),
    }[sys.argv[1]]
    with own_output() as output, tempfile.TemporaryDirectory() as scratch:
        wire_rail.register()
        try:
            for cells in table(Path(scratch)):
                print("|", " | ".join(map(str, cells)), "|", file=output, flush=True)
        finally:
            wire_rail.unregister()
