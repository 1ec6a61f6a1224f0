"""Test Roll beside Rapier and Godot on random ramps, half of which lead on to a wire rail."""

import tempfile
from math import inf, radians
from pathlib import Path

import bpy
import numpy as np

from wire_rail.geometry.ramp.spec import Width
from wire_rail.scene.create import create_rail
from wire_rail.scene.roll import current_trial
from wire_rail.scene.state import state_of
from wire_rail.tests.exchange.exporting import export, exported_colliders
from wire_rail.tests.geometry.roll.routes import hump, slope
from wire_rail.tests.geometry.shapes import bezier, corner, helix, wandering
from wire_rail.tests.outside.godot import ask, import_project
from wire_rail.tests.outside.rapier import GRAVITY, Run, roll
from wire_rail.tests.scene.looking import select, update

KINDS = ("Straight", "Shot", "Bend", "Winding", "Shot", "Hump", "Tilted", "Helix", "Shot")
PATIENCE = 8.0  # Seconds.
SEEDS = range(3000, 3240)  # The margins of doubt were set on seeds below these.
ASIDES = (0.0, -0.95, 0.95)  # Where the balls enter, as shares of the way to a wall.


def _shot(between):
    """Up from the playfield, round a bend at the top, and gently down."""
    run, rise, radius = between(600, 1200), between(80, 260), between(110, 300)
    turn, side = radians(between(40, 100)), np.sign(between(-1, 1))
    points, handles = [(0, 0, 0), (0, run, rise)], [(0, run / 3, 0)]
    reach = 4 / 3 * np.tan(turn / 4) * radius
    handles.append((0, reach, reach * between(0.02, 0.15)))
    for angle, fall in ((turn, 0), (2 * turn, -0.04)):
        points.append((side * radius * (1 - np.cos(angle)), run + radius * np.sin(angle), rise + 8))
        handles.append(reach * np.array([side * np.sin(angle), np.cos(angle), fall]))
    return bezier(points, handles)


def _route(kind, random):
    between = random.uniform
    if kind == "Straight":
        return slope(between(-10, 25), between(400, 1200))
    if kind == "Shot":
        return _shot(between)
    if kind == "Bend":
        return corner(between(20, 170), between(40, 300), 350, between(-0.15, 0.15))
    if kind == "Hump":
        return hump(between(-100, 200), between(600, 1400))
    if kind == "Helix":
        return helix(between(130, 350), between(0.4, 0.9), between(-200, 200))
    tilt = 0.4 * (kind == "Tilted")
    return wandering(random, 5, between(200, 380), between(0.05, 0.3), tilt)


def _lead_on(ramp, random):
    """A rail that goes on as the ramp ends, and then bends and falls."""
    route = state_of(ramp).model.routes[0]
    end = route.frames(route.length)
    start, ahead, right = end.origin[0], end.forward[0], end.right[0]
    last = ahead * (1, 1, 0) + random.uniform(-0.6, 0.6) * right - (0, 0, 0.1)
    points = [start + end.up[0], start + 250 * (ahead + last)]
    rail = create_rail(bpy.context, "Rail", [bezier(points, [170 * ahead, 170 * last])])
    rail.wire_rail.rails = int(random.choice([2, 4, 4, 4, 6]))
    select(ramp, rail)
    update()
    bpy.ops.wire_rail.connect()
    return rail


def random_ramp(seed):
    """The ramp, active in a new file, and any rail after it; and speeds at which to ride them."""
    bpy.ops.wm.read_homefile(use_empty=True)
    random = np.random.default_rng(seed)
    between, kind = random.uniform, KINDS[seed % len(KINDS)]
    ramp = create_rail(bpy.context, kind, [_route(kind, random)], preset="RAMP")
    settings = ramp.wire_rail
    settings.widths[0].width = random.choice([60, between(54, 90), between(80, 170)])
    if random.random() < 0.6:
        settings.add_width(Width(between(54, 80), between(100, 900)))
    walls = random.choice(["Usual", "Usual", "Low", "Any"])
    for wall in (settings.left_wall, settings.right_wall) if walls != "Usual" else ():
        wall.height = between(8, 35) if walls == "Low" else random.choice([0, 20, 40, 60, 90])
        wall.guard_height = 0
    settings.plumb_walls = random.random() < 0.25
    if random.random() < 0.6:
        settings.friction, settings.elasticity = between(0.05, 0.4), between(0.1, 0.6)
    bpy.context.scene.wire_rail.playfield_pitch = radians(random.choice([0, 6.5]))
    update()
    rails = [ramp, _lead_on(ramp, random)] if seed % 2 else [ramp]
    select(ramp)
    update()
    return rails, (np.geomspace(0.5, 4, 6) * between(0.8, 1.25, 6)).round(2).tolist()


class RampEngine:
    """Rolls balls up a ramp and along the rail after it, both of which lie at the origin."""

    def __init__(self, rails, folder):
        self.colliders, self.unit = exported_colliders(folder, *rails), rails[0].wire_rail.unit_size
        self.rails = rails
        select(rails[0])
        pitch = bpy.context.scene.wire_rail.playfield_pitch
        self.gravity = (0, -GRAVITY * np.sin(pitch), -GRAVITY * np.cos(pitch))
        self.seats, self.axes, self.reaches = map(
            np.concatenate, zip(*map(self._seats_of, rails), strict=True)
        )
        self.play = self.reaches[0] - 25

    @staticmethod
    def _seats_of(rail):
        """Every other rail unit: the seat, its axes, and how far aside the ball is still on."""
        model = state_of(rail).model
        distances = np.arange(1, model.routes[0].length - 1, 2)
        frames = model.routes[0].frames(distances)
        if rail.wire_rail.kind == "RAMP":
            return frames.place((0, 25)), frames.axes, model.chutes[0].widths.at(distances) / 2
        seats = frames.place(model.channels[0].seats(distances).centre)
        return seats, frames.axes, np.full(len(seats), 25.0)

    def launch(self, speed, aside):
        right, forward, up = self.axes[0]
        entry = (self.seats[0] + aside * self.play * right) * self.unit
        spin = np.cross(up, forward) * speed / (25 * self.unit)
        goal = (self.seats[-1] + 50 * self.axes[-1, 1]) * self.unit  # Ends no ride before the exit.
        return Run(self.colliders, entry, speed * forward, spin, self.gravity, PATIENCE, goal=goal)

    def judge(self, positions):
        """The outcome of a ball at these places, in rail units, and the index of the last.

        It may fly, as long as it stays over the floor and is within a ball of it at the exit.
        """
        at = 0
        for sample, position in enumerate(positions):
            first = max(at - 20, 0)
            apart = np.linalg.norm(self.seats[first : at + 60] - position, axis=1)
            nearest = first + int(apart.argmin())
            aside, _, height = self.axes[nearest] @ (position - self.seats[nearest])
            if abs(aside) > self.reaches[nearest] + 1 or height < -25:
                return "Leaves", sample
            if nearest == len(self.seats) - 1:
                return "Arrives" if height < 50 else "Leaves", sample
            if nearest < at - 15 or nearest == 0 < at:
                break
            at = max(at, nearest)
        return "Stalls", sample

    def in_rapier(self, speeds, _folder):
        """For each speed, the outcome and the last speed of a ball at each of `ASIDES`."""
        paths = roll([self.launch(speed, aside) for speed in speeds for aside in ASIDES])
        return self._judged((path.positions, path.speeds) for path in paths)

    def in_godot(self, speeds, folder):
        """The same in Godot, where all the balls of one ramp run at once."""
        project = Path(tempfile.mkdtemp(dir=folder))
        export(project / "shot.glb", "GODOT", *self.rails, playable=True)
        select(self.rails[0])
        import_project(project)
        balls = [
            {
                "place": np.array([aside * self.play, 1, 0]) * self.unit,
                "velocity": (0, speed, 0),
                "spin": (-speed / (25 * self.unit), 0, 0),
            }
            for speed in speeds
            for aside in ASIDES
        ]
        entry, exit_ = self.rails[0].name, self.rails[-1].name
        job = {"scene": "shot.tscn", "entry": entry, "exit": exit_, "balls": balls, "seconds": 4}
        rides = ask(project, "ride", {"shot": job}, "--fixed-fps", "60")["shot"]
        paths = (np.array(each["places"]) for each in rides)
        return self._judged(
            (path, 1000 * np.linalg.norm(np.gradient(path, axis=0), axis=1)) for path in paths
        )

    def _judged(self, paths):
        results = []
        for positions, speeds in paths:
            outcome, sample = self.judge(positions / self.unit)
            results.append((outcome, speeds[sample]))
        return [
            results[first : first + len(ASIDES)] for first in range(0, len(results), len(ASIDES))
        ]


def near_limits(limits):
    """The speeds 1% inside Slowest Entry and Fastest Entry, where a fault is likeliest."""
    found = np.multiply(limits or (0, inf), (1.01, 0.99))
    return found[(found > 0.1) & (found < 5)].tolist()


def compared(seed, folder, in_engine=RampEngine.in_rapier):
    """For each speed: whether it is at a limit, Test Roll's ride, and the engine's three balls."""
    rails, speeds = random_ramp(seed)
    bpy.ops.wire_rail.test_roll()
    trial = current_trial(rails[0], bpy.context.scene)
    if any(leg.stop for leg in trial.ways[0]):
        return
    limits = near_limits(trial.decisive.limits)
    rides = [current_trial(rails[0], bpy.context.scene, each).decisive for each in speeds + limits]
    results = in_engine(RampEngine(rails, folder), speeds + limits, folder)
    yield from zip([False] * len(speeds) + [True] * len(limits), rides, results, strict=True)
