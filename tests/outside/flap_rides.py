"""Balls that roll along the ground and up a flap, in Rapier and in Godot.

`python -m wire_rail.tests.outside.flap_rides` prints the figures of docs/fixtures.md.
"""

import tempfile
from collections import Counter
from itertools import product
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np

import wire_rail
from wire_rail.tests.exchange.exporting import export, exported_colliders
from wire_rail.tests.exchange.glb import Collider
from wire_rail.tests.exchange.shapes import straight
from wire_rail.tests.outside.godot import ask, import_project
from wire_rail.tests.outside.godot_rides import SEAT, new_file
from wire_rail.tests.outside.rapier import Run, roll, rolling_spin
from wire_rail.tests.scene.hardware import add
from wire_rail.tests.scene.looking import UNIT, update

LENGTH, RUN_UP = 600, 40
GROUND = Collider(np.array([(-5, -5, 0), (5, -5, 0), (0, 9, 0)]), np.array([(0, 1, 2)]))
ON_GROUND = """[gd_scene format=3]
[ext_resource type="PackedScene" path="{0}.tscn" id="1"]
[sub_resource type="WorldBoundaryShape3D" id="plane"]
[node name="Table" type="Node3D"]
[node name="Rail" parent="." instance=ExtResource("1")]
[node name="Ground" type="StaticBody3D" parent="."]
[node name="Shape" type="CollisionShape3D" parent="Ground"]
shape = SubResource("plane")
"""


class Entry(NamedTuple):
    """A straight rail along +Y with a flap, whose wires start so high, and climb so steeply."""

    height: float
    degrees: float = 0.0
    wires: int = 4

    def build(self):
        new_file()
        rail = straight(LENGTH, -np.radians(self.degrees))
        rail.location.z, rail.wire_rail.rails = self.height * UNIT, self.wires
        update()
        add("FLAP")
        return rail

    def from_seat(self, places):
        """How far along the rail each place is, and how far from the seated ball's path."""
        cos, sin = np.cos(np.radians(self.degrees)), np.sin(np.radians(self.degrees))
        x, y, z = (places - (0, 0, self.height)).T
        return y * cos + z * sin, np.hypot(x, z * cos - y * sin - SEAT)

    def arrives(self, places):
        along, off = self.from_seat(places)
        return bool(((along > LENGTH - 30) & (along < LENGTH) & (off < 12)).any())

    def hop(self, places):
        """The furthest that the ball is from its seat, on the wires."""
        along, off = self.from_seat(places)
        return off[(along > 0) & (along < LENGTH - 30)].max(initial=0)


def lip_of(rail):
    points = np.array([vertex.co for vertex in rail.wire_rail.render_object.data.vertices])
    return points[:, 1].min() / UNIT


def foretold(rail, speed):
    bpy.ops.wire_rail.test_roll(entry_speed=speed)
    roll = rail.wire_rail.roll
    messages = " ".join(each.message for each in rail.wire_rail.problems())
    return "doubt" if "cannot tell" in messages else roll.arrives, roll.exit_speed


def in_rapier(folder, rail, speeds, aside=0.0):
    """For each speed, the ball's places in rail units, and its speeds."""
    colliders = [*exported_colliders(folder, rail), GROUND]
    start = np.array([aside, lip_of(rail) - RUN_UP, 25]) * UNIT
    velocities = np.outer(speeds, (0, 1, 0))
    runs = [
        Run(
            colliders,
            start,
            each,
            rolling_spin(each, contact_degrees=0),
            seconds=min(4, 0.7 / each[1] ** 2 + 0.3),
        )
        for each in velocities
    ]
    return [(path.positions / UNIT, path.speeds) for path in roll(runs)]


def in_godot(folder, entries, speeds, seconds=3.0):
    """For each entry, the places of a ball at each speed."""
    jobs = {}
    for number, entry in enumerate(entries):
        rail, name = entry.build(), f"flap{number}"
        export(folder / f"{name}.glb", "GODOT", rail, playable=not number)
        (folder / f"on_{name}.tscn").write_text(ON_GROUND.format(name))
        # The entry marker is at the lip.
        place = np.array([0, -RUN_UP, 0]) * UNIT
        balls = [
            {"place": place, "velocity": (0, v, 0), "spin": (-v / 25 / UNIT, 0, 0)} for v in speeds
        ]
        ends = {"entry": rail.name, "exit": rail.name}
        jobs[name] = {"scene": f"on_{name}.tscn", "balls": balls, "seconds": seconds, **ends}
    import_project(folder)
    found = ask(folder, "ride", jobs, "--fixed-fps", "60")
    return [[np.array(each["places"]) / UNIT for each in found[name]] for name in jobs]


def print_figures(folder):
    entries = [Entry(*each) for each in product((3.25, 10, 25), (0, 8), (2, 6))]
    speeds, verdicts = (0.3, 0.45, 0.6, 0.8, 1.0, 1.3, 1.6, 2.0, 2.5, 3.0), Counter()
    for entry, by_godot in zip(entries, in_godot(folder, entries, speeds), strict=True):
        rail = entry.build()
        print(entry)
        for speed, (places, found), other in zip(
            speeds, in_rapier(folder, rail, speeds), by_godot, strict=True
        ):
            verdict, exit_speed = foretold(rail, speed)
            verdicts[verdict, entry.arrives(places)] += 1
            last = found[np.abs(entry.from_seat(places)[0] - LENGTH + 5).argmin()]
            print(
                f"  {speed} m/s: Test Roll {verdict} at {exit_speed:.2f}; "
                f"Rapier {entry.arrives(places)} at {last:.2f}, hop {entry.hop(places):.1f}; "
                f"Godot {entry.arrives(other)}, hop {entry.hop(other):.1f}"
            )
    print("(Test Roll, Rapier):", dict(verdicts))


if __name__ == "__main__":
    wire_rail.register()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            print_figures(Path(scratch))
    finally:
        wire_rail.unregister()
