"""The rails on which Test Roll is compared with Rapier."""

from dataclasses import dataclass, field, replace

import numpy as np

from wire_rail.geometry.route.spline import Spline
from wire_rail.tests.exchange.tables import ramp
from wire_rail.tests.geometry.roll.routes import full_loop, hump, slope
from wire_rail.tests.geometry.shapes import bezier, corner, helix, wandering


@dataclass(frozen=True)
class Case:
    name: str
    route: Spline | bytes  # Or a ramp of a table, to import.
    wires: int
    speeds: tuple[float, ...]
    hard: bool = False  # The ball rides a wall, a roof or a loop. Other rails are gentle.
    within: float = 0.1  # Of Rapier's exit speed. In a long skid, Rapier's ball loses less.
    pitch: float = 0.0  # Degrees.
    banked_for: float | None = None
    settings: dict = field(default_factory=dict)


UP_AND_OVER = bezier([(0, 0, 0), (0, 60, 100), (0, 300, 90)], [(0, 0, 70), (0, 40, 0), (0, 80, -5)])
CASES = (
    Case("Down 6°", slope(-6), 4, (0.0, 1.0, 3.0)),
    Case("Up 10°", slope(10), 2, (0.6, 1.0, 2.0)),
    Case("Level, on a 6.5° table", slope(0), 4, (0.5, 0.8, 1.5), pitch=6.5),
    Case("Low hump", hump(30, 1200), 2, (0.3, 0.7, 1.5, 4.5)),
    Case("High hump", hump(120, 1000), 4, (0.7, 1.15, 2.5)),
    Case("Dip", hump(-80, 1200), 4, (0.3, 1.0, 4.0)),
    Case("Half a turn down, radius 400", helix(400, 0.5, drop=120), 4, (0.2, 0.5)),
    Case("Helix down, radius 400", helix(400, 0.75, drop=120), 4, (0.2, 0.6)),
    Case("Helix down, radius 150", helix(150, 2), 4, (0.3, 1.0, 3.0), hard=True, within=0.2),
    Case(
        "Helix up, radius 300",
        helix(300, 1, drop=-150),
        4,
        (0.8, 1.5, 1.8, 3.0),
        hard=True,
        within=0.3,
    ),
    Case("Open helix down, radius 400", helix(400, 0.75, drop=60), 2, (0.2, 0.5, 1.3)),
    Case("Open bend, radius 300", corner(90, 300, 200), 2, (0.5, 1.3, 2.0)),
    Case("The same, banked for 1.3 m/s", corner(90, 300, 200), 2, (1.3, 3.0), banked_for=1.3),
    Case("Open bend of 15°, radius 150", corner(15, 150, 300), 2, (0.5, 2.0)),
    Case("Right bend, wall inside", corner(90, 300, 200), 3, (0.5, 1.5)),
    Case(
        "Left bend, wall outside",
        helix(300, 0.25, drop=0),
        3,
        (0.5, 1.5, 3.0),
        hard=True,
        within=0.15,
    ),
    Case("Open loop, radius 150", full_loop(150), 4, (0.8, 1.4, 2.2, 3.0), hard=True),
    Case("Caged loop, radius 150", full_loop(150), 6, (0.8, 2.0, 3.0), hard=True),
    Case("Up and over, caged", UP_AND_OVER, 6, (0.6, 1.8, 3.0), hard=True, within=0.15),
)


def winding(seed, **options):
    return wandering(np.random.default_rng(seed), **options)


# Chosen once the calculation was fixed, so they show how it does on rails it was not made with.
UNSEEN = (
    Case("Up 50°", slope(50, 300), 4, (1.0, 2.0)),
    Case("Half a turn up, radius 200", helix(200, 0.5, drop=-160), 4, (0.8, 1.6, 2.5), hard=True),
    Case("Two turns up, radius 500", helix(500, 2, drop=-70), 4, (1.0, 2.6), hard=True),
    Case(
        "Helix up, radius 250, Friction 0.4",
        helix(250, 1, drop=-110),
        5,
        (1.0, 2.6),
        hard=True,
        settings={"friction": 0.4},
    ),
    Case(
        "Open helix up, radius 800, Detail 3",
        helix(800, 0.75, drop=-50),
        2,
        (0.4, 0.9, 2.0),
        settings={"curvature_detail": 3},
    ),
    Case(
        "Helix down, radius 220, Detail 20",
        helix(220, 1.5, drop=100),
        4,
        (0.2, 1.5),
        hard=True,
        settings={"curvature_detail": 20},
    ),
    Case("Caged loop, radius 220", full_loop(220, 130), 6, (1.4, 2.6), hard=True),
    Case(
        "U-turn, on a 6.5° table", corner(170, 180, 400), 4, (0.5, 1.2, 2.5), hard=True, pitch=6.5
    ),
    Case("Open, winding", winding(71, size=300, climb=0.1), 2, (0.2, 0.7, 1.6)),
    Case("Caged, winding", winding(72, knots=8, climb=0.4), 6, (0.6, 2.0, 3.0), hard=True),
)


# The margins of doubt were set on seeds 0 to 111, and 1000 to 1119.
SURVEY_SEEDS = range(2000, 2120)


def random_case(seed):
    """A rail with tight bends, steep slopes or a loop, and speeds from a crawl to a hard shot."""
    random = np.random.default_rng(seed)
    between, wires = random.uniform, int(random.integers(2, 7))
    kind = ("Winding", "Imported", "Helix", "Tilted", "Loop", "Imported", "Hump", "Bend")[seed % 8]
    if kind in {"Winding", "Tilted"}:
        tilt = 0.6 * (kind == "Tilted")
        route = wandering(random, size=between(130, 350), climb=between(0.05, 0.6), tilt=tilt)
    elif kind == "Imported":
        points = wandering(random, size=between(110, 280)).points[:, :2]
        kind_number, heights = int(random.integers(1, 5)), between(0, 170, 2).tolist()
        route = ramp(points=points, TYPE=kind_number, HTBT=heights[0], HTTP=heights[1])
    elif kind == "Helix":
        route = helix(
            between(90, 400), between(0.4, 1.6), random.choice([-1, 1]) * between(80, 220)
        )
    elif kind == "Loop":
        route = full_loop(between(80, 260), between(90, 220))
    elif kind == "Hump":
        route = hump(between(-200, 200), between(500, 1100))
    else:
        route = corner(between(20, 170), between(60, 300), 250, between(-0.1, 0.2))
    settings = {"friction": between(0.05, 0.4), "elasticity": between(0.1, 0.6)} if seed % 3 else {}
    speeds = np.geomspace(0.25, 3.5, 6) * between(0.8, 1.25, 6)
    name, pitch = f"{kind} {seed}", random.choice([0, 6.5])
    return Case(name, route, wires, tuple(speeds.round(2)), True, pitch=pitch, settings=settings)


def guarded_case(seed):
    """The same rail with no roof, and with guards. An imported one keeps its own."""
    case = random_case(seed)
    if isinstance(case.route, bytes):
        return case
    settings = case.settings | {"guard_height": (15, 30, 50, 100, 30)[seed % 5]}
    return replace(case, wires=2 + case.wires % 3, settings=settings)
