"""Seeded rails of every kind, from gentle to absurd."""

from dataclasses import replace

import numpy as np

from wire_rail.geometry.spec import Layout, RailSpec, Wire, default_offsets
from wire_rail.geometry.spline import Spline
from wire_rail.tests.geometry import shapes

EASINGS = ("LINEAR", "LINEAR", "EASE_IN", "EASE_OUT", "EASE_IN_OUT")


def random_spline(random):
    knots, closed = int(random.integers(2, 8)), bool(random.random() < 0.2)
    size, climb = random.choice([15, 80, 250, 250, 900]), random.choice([0, 0.1, 0.3, 2])
    spline = shapes.wandering(random, knots, size, climb, random.choice([0, 0, 0.4, 3]), closed)
    points, style = spline.points.copy(), random.integers(6)
    if random.random() < 0.3:  # Sharp turns, and knots on a grid as snapping leaves them.
        points = (random.integers(-2, 3, (knots, 3)) * size * (1, 1, min(climb, 1))).astype(float)
    if random.random() < 0.15:
        points[-1] = points[-2]
    if style == 0:
        return Spline("POLY", points, spline.tilts, closed)
    if style == 1:
        weights = random.uniform(0.3, 3, knots) if random.random() < 0.3 else np.ones(knots)
        options = {"order": int(random.integers(2, 7)), "use_endpoint": random.random() < 0.6}
        return Spline("NURBS", points, spline.tilts, closed, weights=weights, **options)
    handles = np.gradient(points, axis=0) / 3
    if style == 2:
        handles *= random.choice([0, 0.05, 1, 3], (knots, 1))
    handles_in = handles + (style == 3) * random.normal(0, size / 8, (knots, 3)) * (1, 1, climb)
    return shapes.bezier(points, handles, closed=closed, tilts=spline.tilts, handles_in=handles_in)


def random_spec(random):
    rails, spread = int(random.integers(1, 7)), random.choice([0, 4, 25])

    def wire(offset):
        moved = np.array(offset) + random.normal(0, spread, 2).round(random.choice([-1, 3]))
        made = Wire(tuple(moved.tolist()), random.random() < 0.9, random.random() < 0.9)
        if random.random() < 0.3:
            start, end = random.choice([0, 0.25, 0.5, 1], 2).tolist()
            made = replace(made, easing=str(random.choice(EASINGS)), move_start=start, move_end=end)
        return made

    def layout():
        distance = random.choice([0, 100, 100, random.uniform(0, 900), random.uniform(0, 900)])
        return Layout(
            tuple(map(wire, default_offsets(rails))), float(distance), random.random() < 0.3
        )

    return RailSpec(
        layouts=tuple(layout() for _ in range(random.choice([1, 1, 2, 4]))),
        wire_diameter=float(random.choice([0.1, 3, 6.5, 6.5, 6.5, 14])),
        tube_sides=int(random.integers(6, 17)),
        cap_bevel=float(random.choice([0, 0.5, 0.5, 9])),
        min_samples=int(random.choice([2, 16, 16, 64])),
        ball_diameter=float(random.choice([20, 50, 50, 50, 90])),
        curvature_detail=int(random.choice([2, 8, 8, 32])),
    )
