"""Any strips on any route give solids, with or without profiles and Bend Radius.

Set RANDOM_CASES to run more than the quick set.
"""

import os
from dataclasses import replace

import numpy as np
import pytest

from wire_rail.geometry.problems import Level
from wire_rail.geometry.track.model import TrackModel
from wire_rail.geometry.track.outlines import outline_of
from wire_rail.geometry.track.presets import PRESET_STRIPS
from wire_rail.geometry.track.spec import Strip, TrackSpec
from wire_rail.scene.inputs.strips import triangulated
from wire_rail.tests.geometry.shapes import bezier, poly, wandering
from wire_rail.tests.geometry.track.measures import STYLES, assert_solid

CASES = int(os.environ.get("RANDOM_CASES", "40"))
RING = np.exp(2j * np.pi * np.arange(14) / 14)
# A bank, a gutter, a rail and a pipe.
PROFILES = (
    [(0, 4, 3 + 1j, 1 + 1j)],
    [(0, 3, 3 + 2j, 2 + 2j, 2 + 1j, 1 + 1j, 1 + 2j, 2j)],
    [(0, 3, 3 + 1j, 2 + 1j, 2 + 2j, 3 + 2j, 3 + 3j, 3j, 2j, 1 + 2j, 1 + 1j, 1j)],
    [RING, 0.7 * RING],
)


def random_spline(random):
    size, closed = random.choice([0.5, 3, 10, 25]), bool(random.random() < 0.25)
    kind, knots = random.integers(3), random.integers(2, 7)
    if kind == 0:
        return wandering(
            random, knots, size, random.choice([0, 0.3]), random.choice([0, 1]), closed
        )
    points = random.normal(size=(knots, 3)) * size * (1, 1, random.choice([0, 0.1, 1]))
    if kind == 1:
        return poly(*points.round(random.choice([0, 3])), closed=closed)
    return bezier(points, random.normal(size=(knots, 3)) * size * (1, 1, 0), closed=closed)


def random_strip(random):
    bottom = random.choice([0, random.uniform(-1, 1)])
    return Strip(
        offset=random.choice([0, random.uniform(-5, 5)]),
        width=random.choice([0.01, 0.2, random.uniform(0.1, 8)]),
        bottom=bottom,
        top=bottom + random.choice([-0.1, 0.01, 0.3, random.uniform(0.1, 3)]),
        collides=random.random() < 0.8,
        spaced=random.random() < 0.3,
        spacing=random.uniform(0.3, 3),
        length=random.uniform(0.01, 2),
        splines=random.choice(["ALL", "ALL", "FIRST", "OTHERS"]),
    )


def random_track(seed):
    random = np.random.default_rng(seed)
    strips = tuple(random_strip(random) for _ in range(random.integers(1, 5)))
    if random.random() < 0.3:
        strips = PRESET_STRIPS[random.choice(list(PRESET_STRIPS))]
    splines = tuple(random_spline(random) for _ in range(random.choice([1, 1, 2])))
    overlap, radius = random.uniform(0.05, 0.6), random.choice([0, 1.5, 1.5, 6])
    return TrackModel(splines, TrackSpec(strips, STYLES[seed % 2], overlap, radius))


def random_outline(random):
    loops = PROFILES[random.integers(len(PROFILES))]
    splines = [poly(*((z.real, z.imag, 0) for z in loop), closed=True) for loop in loops]
    return outline_of(splines, [1] * len(splines), False, triangulated)


def shaped_track(seed):
    """The same, with a profile on about half its strips, and a Bend Radius at most knots."""
    plain, random = random_track(seed), np.random.default_rng([seed, 1])
    strips = tuple(
        replace(strip, outline=random_outline(random)) if random.random() < 0.5 else strip
        for strip in plain.spec.strips
    )
    splines = tuple(
        replace(each, bend_radii=random.choice([0, 0.5, 3, 3, 20], len(each.points)))
        for each in plain.splines
    )
    return TrackModel(splines, replace(plain.spec, strips=strips))


# Blocks on a bend that is both tight and twisted, and on a twist at the very end.
INSIDE_OUT_ONCE = (1665, 1961, 619, 1969)
THROUGH_A_SLIVER = 1468  # A loop far smaller than its street is wide.


@pytest.mark.parametrize("seed", sorted({*range(CASES), *INSIDE_OUT_ONCE}))
def test_any_strips_on_any_route_are_solid_or_say_why_not(seed):
    assert_solid_or_warned(random_track(seed))


@pytest.mark.parametrize("seed", sorted({*range(CASES), THROUGH_A_SLIVER}))
def test_so_are_profiles_round_rounded_corners(seed):
    assert_solid_or_warned(shaped_track(seed))


def test_a_junction_never_welds_a_profile_s_corners_of_different_heights():
    assert_solid(shaped_track(122).render.mesh)


def assert_solid_or_warned(model):
    warned = any(problem.level > Level.NOTE for problem in model.render.problems)
    profiles = [len(strip.outline.points) for strip in model.spec.strips if strip.outline]
    # Round a loop, a pipe's bore or a rail's closed-up flank is a cavity, which faces inward.
    is_hollow = max(profiles, default=0) > 8 and any(road.route.closed for road in model.roads)
    # Where junctions clip a steep slope, its flat underside may keep a face of almost no width.
    slivers = bool(profiles) and any(cut.arms for cut in model.cuts)
    for mesh in (model.render.mesh, model.collider.mesh):
        assert np.isfinite(mesh.positions).all()
        if len(mesh.positions):
            assert_solid(mesh, outward=not (warned or is_hollow), slivers=slivers)
