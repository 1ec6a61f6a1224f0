"""Rides through junctions in Rapier and in Godot, beside Test Roll's verdicts.

`python -m wire_rail.tests.outside.junction_rides rapier|godot|random` prints the figures of
docs/junctions.md.
"""

import sys
import tempfile
from itertools import product
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import bpy
import numpy as np

import wire_rail
from wire_rail.scene.roll import current_trial
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.glb import Glb, z_up
from wire_rail.tests.exchange.junctions import Case, branch_of, junction, trunk_of
from wire_rail.tests.exchange.shapes import dressed
from wire_rail.tests.outside.godot import ask, import_project
from wire_rail.tests.outside.rapier import Run, roll, rolling_spin
from wire_rail.tests.scene.looking import UNIT, new_file, update

SPEEDS = (0.4, 0.6, 0.8, 1.0, 1.3, 1.6, 2.0, 2.3, 2.6, 3.0)
RANDOM_JUNCTIONS = 200
ALL_CASES = [
    Case(*each)
    for each in product((2, 4, 6), (0, 1500, 600, 300), ("LEFT", "RIGHT"), (False, True))
]


class Way(NamedTuple):
    """One of the two ways through a junction, by the names of the rails at its ends."""

    entry: str
    exit: str
    is_by_branch: bool


class Result(NamedTuple):
    label: str
    wires: int
    speed: float
    verdict: str
    foretold_speed: float
    exit_speed: float | None = None  # The engine's, if the ball arrived.


def ways(case):
    by_branch = ("Branch", "Trunk") if case.merge else ("Trunk", "Branch")
    return Way("Trunk", "Trunk", False), Way(*by_branch, True)


def foretold(case, way, speeds):
    """Sets the diverter. Returns a result for each speed, and the most seconds that any takes."""
    bpy.data.objects["Branch"].wire_rail.diverted = way.is_by_branch
    rail = bpy.data.objects[way.entry]
    rail.wire_rail.roll.enabled = True
    rail.wire_rail.problems()
    rides = [current_trial(rail, bpy.context.scene, speed).decisive for speed in speeds]
    label = f"{case} by the {'branch' if way.is_by_branch else 'trunk'}"
    results = [
        Result(label, case.wires, speed, ride.verdict, ride.exit_speed)
        for speed, ride in zip(speeds, rides, strict=True)
    ]
    return results, 1.3 * max(ride.times[-1] for ride in rides) + 0.3


def in_rapier(case, folder, speeds=SPEEDS):
    """The scene must hold that case's "Trunk" and "Branch"."""
    for way in ways(case):
        results, seconds = foretold(case, way, speeds)
        rails = bpy.data.objects["Trunk"], bpy.data.objects["Branch"]
        glb = Glb(export(folder / "junction.glb", "GLTF", *rails))
        entry, goal = glb.nodes[f"{way.entry}_Entry"], glb.origin(glb.nodes[f"{way.exit}_Exit"])
        forward, up = (_turned(entry, axis) for axis in ((0, 0, -1), (0, 1, 0)))
        start, colliders = glb.origin(entry) + UNIT * forward, glb.colliders()
        until = {"seconds": seconds + 1, "goal": goal}
        velocities = np.outer(speeds, forward)
        runs = [Run(colliders, start, v, rolling_spin(v, up), **until) for v in velocities]
        for result, path in zip(results, roll(runs), strict=True):
            last = path.nearest(goal)
            has_arrived = np.linalg.norm(path.positions[last] - goal) < 20 * UNIT
            yield result._replace(exit_speed=path.speeds[last] if has_arrived else None)


def _turned(node, axis):
    """One of a node's own axes, by its quaternion."""
    *vector, scalar = node.get("rotation", (0, 0, 0, 1))
    twice = 2 * np.cross(vector, axis)
    return z_up(axis + scalar * twice + np.cross(vector, twice))


def in_godot(cases, folder, speeds=SPEEDS):
    """Each split is exported once, set straight, and the scene's own property then swings it."""
    new_file()
    export(folder / "first.glb", "GODOT", dressed(), playable=True)
    jobs, expected = {}, {}
    for case in cases:
        new_file()
        export(folder / f"{case}.glb", "GODOT", *junction(case))
        for way in ways(case):
            results, seconds = foretold(case, way, speeds)
            balls = [
                {"place": (0, UNIT, 0), "velocity": (0, v, 0), "spin": rolling_spin((0, v, 0))}
                for v in speeds
            ]
            job = {"scene": f"{case}.tscn", "balls": balls, "seconds": seconds, **way._asdict()}
            jobs[results[0].label] = job | {"diverted": way.is_by_branch}
            expected[results[0].label] = results
    import_project(folder)
    for label, records in ask(folder, "ride", jobs, "--fixed-fps", "60").items():
        for result, record in zip(expected[label], records, strict=True):
            yield result._replace(exit_speed=record["exit_speed"])


def random_junction(seed):
    """Wider, banked, guarded or bouncier than the default. None if it is refused."""
    random = np.random.default_rng(seed)
    radius = random.choice([0, random.uniform(250, 2000)])
    side, merge = str(random.choice(["LEFT", "RIGHT"])), bool(random.integers(2))
    case = Case(int(random.integers(2, 7)), round(radius), side, merge, random.uniform(0, 0.12))
    trunk = trunk_of(case)
    settings = trunk.wire_rail
    settings.elasticity, settings.friction = random.uniform(0.1, 0.7), random.uniform(0.05, 0.4)
    settings.guard_height = random.choice([0, 0, 0, 30, 75])
    trunk.rotation_euler.y = random.choice([0, random.uniform(-0.15, 0.15)])
    update()
    with patch("wire_rail.geometry.edit.branch.ANGLE", np.radians(random.uniform(9, 33))):
        try:
            branch_of(trunk, case).name = "Branch"
        except RuntimeError:
            return None
    return case


def broken_promises(results):
    return [each for each in results if each.verdict == "Arrives" and each.exit_speed is None]


def print_figures(results):
    print("wires, rides, Test Roll: arrives (lost), cannot tell (arrived), fails (arrived), speeds")
    for wires in sorted({each.wires for each in results}):
        own = [each for each in results if each.wires == wires]
        sure = [each for each in own if each.verdict == "Arrives"]
        unsure = [each for each in own if each.verdict.startswith("Cannot")]
        failing = [each for each in own if each not in sure + unsure]
        ratios = [each.exit_speed / each.foretold_speed - 1 for each in sure if each.exit_speed]
        print(
            f"{wires}, {len(own)}, {len(sure)} ({len(broken_promises(sure))}),",
            *(f"{len(x)} ({sum(bool(each.exit_speed) for each in x)})," for x in (unsure, failing)),
            "{:+.0%}, median {:+.0%}, {:+.0%}".format(*np.percentile(ratios, (0, 50, 100))),
        )
    print(*broken_promises(results), sep="\n")


def all_rides(which, folder):
    if which == "godot":
        yield from in_godot(ALL_CASES, folder)
    for case in ALL_CASES if which == "rapier" else ():
        new_file()
        junction(case)
        yield from in_rapier(case, folder)
    for seed in range(RANDOM_JUNCTIONS if which == "random" else 0):
        new_file()
        if case := random_junction(seed):
            yield from (r._replace(label=f"{seed} {r.label}") for r in in_rapier(case, folder))


if __name__ == "__main__":
    wire_rail.register()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            print_figures(list(all_rides(sys.argv[1], Path(scratch))))
    finally:
        wire_rail.unregister()
