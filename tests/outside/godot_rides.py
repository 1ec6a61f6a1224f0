"""A playable project with many rails in it, and how balls fare on them in Godot.

`python -m wire_rail.tests.outside.godot_rides` prints the figures of docs/engines.md.
"""

import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np

import wire_rail
from wire_rail.geometry.edit.starting_points import STARTING_POINTS
from wire_rail.scene.create import create_rail
from wire_rail.scene.rails import select_only
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.shapes import connected_pair, dressed, helix, straight
from wire_rail.tests.geometry.roll.routes import full_loop
from wire_rail.tests.outside.godot import ask, import_project

PINBALL = 0.0269875
BALLS = (PINBALL, 0.5)
SEAT, REACH = np.sqrt(28.25**2 - 15**2), 28.25
SLOPE = np.radians(3)  # Of the connected pairs.
HAIRPINS = ("HABITRAIL", "INLANE_DROP")
JOINTS = ((4, 4), (2, 6))  # The wires on either side.
# In rail units and m/s, as the entry marker sees them: from the left, the right and below.
SHOTS = [(np.array(side) * 70 + (0, 200, 0), -np.array(side) * speed)
         for side in ((-1, 0, 0), (1, 0, 0), (0, 0, -1)) for speed in (1.5, 3.0)]  # fmt: skip


def caged_loop(unit_size):
    rail = create_rail(bpy.context, "Loop", [full_loop(150)], unit_size=unit_size)
    rail.wire_rail.rails = 6
    return [rail]


def starting_point(kind, unit_size):
    return [dressed(kind, ball_size=50 * unit_size)]


# Each builds a chain of rails, and has three entry speeds for a pinball.
RAILS = {
    "slope": (lambda **size: [straight(800, np.radians(6), **size)], (0.0, 1.0, 3.0)),
    "helix": (lambda **size: [helix(300, np.radians(6), 1, **size)], (0.2, 1.0, 2.5)),
    "loop": (caged_loop, (2.0, 2.5, 3.0)),
    "pair": (connected_pair, (0.2, 1.0, 3.0)),
    **{
        kind: (partial(starting_point, kind), (1.0, 2.0, 3.0))
        for kind, start in STARTING_POINTS.items()
        if start.spec.carries_ball
    },
    "RETURN": (partial(starting_point, "RETURN"), (0.2, 0.6, 1.0)),
}


class Ride(NamedTuple):
    """Places are in rail units."""

    places: np.ndarray
    exit: np.ndarray
    exit_speed: float | None
    foretold_speed: float | None = None


def new_file():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def foretell(rails, speed):
    """Test Roll's exit speed along a chain of rails, or None, and its seconds."""
    select_only(bpy.context, rails[:1])
    bpy.ops.wire_rail.test_roll(entry_speed=speed)
    roll = rails[0].wire_rail.roll
    return roll.exit_speed if roll.arrives else None, roll.seconds


class Project:
    """Its main scene is the Habitrail's. Export into `folder`, then call `run`."""

    def __init__(self, folder, ball):
        self.folder, self.unit, self.pace = folder, ball / 50, np.sqrt(ball / PINBALL)
        self.jobs, self.foretold, self.rides = {}, {}, {}
        new_file()
        export(folder / "first.glb", "GODOT", dressed(ball_size=ball), playable=True)
        for name, (build, speeds) in RAILS.items():
            self._add_rides(name, build, self.pace * np.array(speeds))
        for kind in HAIRPINS:
            new_file()
            balls = [self._rolling(speed) for speed in self.pace * np.linspace(1, 3, 21)]
            self._add(f"{kind} drop", starting_point(kind, self.unit), balls, 1.5)
        for wires in JOINTS:
            new_file()
            balls = [self._rolling(speed) for speed in self.pace * np.linspace(0.3, 3, 40)]
            self._add(f"joint {wires}", connected_pair(wires, unit_size=self.unit), balls, 0.6)
        for two_sided in (True, False):
            new_file()
            rails = [straight(unit_size=self.unit)]
            balls = [self._launch(place, self.pace * velocity) for place, velocity in SHOTS]
            self._add(f"shots {two_sided}", rails, balls, 0.06, two_sided=two_sided)
        self._add_rides("bare helix", RAILS["helix"][0], [self.pace], two_sided=False)

    def run(self):
        import_project(self.folder)
        for name, records in ask(self.folder, "ride", self.jobs, "--fixed-fps", "60").items():
            foretold = self.foretold.get(name, [None] * len(records))
            self.rides[name] = [
                Ride(*(np.array(each[key]) / self.unit for key in ("places", "exit")),
                     each["exit_speed"], speed)
                for each, speed in zip(records, foretold, strict=True)
            ]  # fmt: skip
        return self

    def hops(self, wires):
        """How far each ball rises from its seat, from just before the joint until well past it."""
        axes = np.array([(0, np.cos(SLOPE), -np.sin(SLOPE)), (0, np.sin(SLOPE), np.cos(SLOPE))])
        hops = []
        for ride in self.rides[f"joint {wires}"]:
            along, height = axes @ ride.places.T
            assert along.max() > 400
            hops.append(np.abs(height[(along > 250) & (along < 800)] - SEAT).max())
        return hops

    def _add_rides(self, name, build, speeds, **options):
        new_file()
        rails = build(unit_size=self.unit)
        self.foretold[name], seconds = zip(*(foretell(rails, each) for each in speeds), strict=True)
        balls = [self._rolling(speed) for speed in speeds]
        self._add(name, rails, balls, 1.3 * max(seconds) / self.pace + 0.4, **options)

    def _add(self, name, rails, balls, pinball_seconds, **options):
        export(self.folder / f"{name}.glb", "GODOT", *rails, **options)
        ends = {"entry": rails[0].name, "exit": rails[-1].name}
        seconds = pinball_seconds * self.pace
        self.jobs[name] = {"scene": f"{name}.tscn", "balls": balls, "seconds": seconds, **ends}

    def _rolling(self, speed):
        return self._launch((0, 1, 0), (0, speed, 0), -speed / (25 * self.unit * SEAT / REACH))

    def _launch(self, place, velocity, spin=0.0):
        return {"place": np.array(place) * self.unit, "velocity": velocity, "spin": (spin, 0, 0)}


def print_figures(project):
    for name in (*RAILS, "bare helix"):
        print(f"  {name}:", *(
            f"{ride.exit_speed / ride.foretold_speed - 1:+.1%}"
            if ride.exit_speed and ride.foretold_speed
            else f"(Godot {ride.exit_speed}, Test Roll {ride.foretold_speed})"
            for ride in project.rides[name]
        ))  # fmt: skip
    for wires in JOINTS:
        print(
            f"  the highest hop from {wires[0]} wires to {wires[1]}: {max(project.hops(wires)):.2f}"
        )


if __name__ == "__main__":
    wire_rail.register()
    try:
        for ball in BALLS:
            with tempfile.TemporaryDirectory() as scratch:
                done = Project(Path(scratch), ball).run()
            print(f"Exit speeds against Test Roll's, for a ball of {ball} m")
            print_figures(done)
    finally:
        wire_rail.unregister()
