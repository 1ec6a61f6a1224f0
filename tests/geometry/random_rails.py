"""Seeded rails of every kind, from gentle to absurd."""

from dataclasses import replace

import numpy as np

from wire_rail.geometry.fixtures.cradle import Cradle
from wire_rail.geometry.fixtures.elbow import Elbow
from wire_rail.geometry.fixtures.ground import Ground
from wire_rail.geometry.fixtures.hairpin import Hairpin
from wire_rail.geometry.fixtures.ring import Arc, Ring
from wire_rail.geometry.fixtures.rung import Rung
from wire_rail.geometry.fixtures.spec import Fitting, Support, SupportShape
from wire_rail.geometry.fixtures.stand import Stand
from wire_rail.geometry.fixtures.trim import Trim
from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.route.spline import Spline
from wire_rail.geometry.spec import Layout, RailSpec, Wire, default_offsets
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


def random_fixture(random, rails):
    def size(most):
        return float(random.choice([0, random.uniform(0, most)], p=(0.2, 0.8)))

    def vector(most, count=3):
        return tuple(size(most) * random.choice((-1, 1)) for _ in range(count))

    def flip():
        return bool(random.integers(2))

    def support():
        ground = Ground(height=-size(300)) if flip() else None
        arcs = (Arc(flip(), size(7), size(7)) for _ in range(2))
        foot = size(150), size(150), size(150), flip()
        return (
            Ring(0.1 + size(2), int(random.integers(24, 90)), *arcs),
            Rung(size(7), *vector(40, 1)),
            Cradle(size(80), size(120), size(120), size(2.9), size(7), size(40)),
            Stand("LEFT", vector(1), size(60), vector(90), vector(3), *foot, ground),
        )[random.integers(4)]

    def fitting():
        pair = (random.choice(max(rails, 2), 2, replace=False) + 1).tolist()
        lengths = tuple(size(150) for _ in range(6))
        return (
            Hairpin(*pair, size(80), size(150), size(90), size(40), *vector(1.57, 1)),
            Elbow(*pair, size(80), size(120), *vector(1.57, 1), lengths),
            Trim(lengths),
        )[random.integers(3)]

    # Half keep their default shape, as most do on a real table.
    shape = fitting() if flip() else support()
    shape = type(shape)() if flip() else shape
    enabled = bool(random.random() < 0.9)
    if not isinstance(shape, SupportShape):
        return Fitting(shape, enabled, "END" if flip() else "START")
    place = size(600), flip(), int(random.integers(1, 4)), 60 + size(200), flip()
    return Support(shape, enabled, *place, vector(5, 2), size(9), size(2))


def random_rail(seed):
    random = np.random.default_rng(seed)
    splines, spec = (random_spline(random),), random_spec(random)
    if random.random() < 0.15:
        splines += (random_spline(random),)
    rails = len(spec.layouts[0].wires)
    fixtures = tuple(random_fixture(random, rails) for _ in range(random.choice([0, 1, 3, 5])))
    if seed % 8 in (2, 3):
        radii = [random.choice([0, 10, 60, 60, 400], len(each.points)) for each in splines]
        splines = tuple(replace(s, bend_radii=1.0 * r) for s, r in zip(splines, radii, strict=True))
    return RailModel(splines, replace(spec, fixtures=fixtures))
