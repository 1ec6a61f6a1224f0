"""Any strips on any route give solids, with or without profiles and Bend Radius.

Set RANDOM_CASES to run more than the quick set, and FIRST_CASE for other seeds.
"""

import os
from dataclasses import replace

import numpy as np
import pytest

from wire_rail.geometry.track.model import TrackModel
from wire_rail.geometry.track.outlines import outline_of
from wire_rail.geometry.track.presets import PRESET_STRIPS
from wire_rail.geometry.track.spec import Strip, TrackSpec
from wire_rail.scene.inputs.strips import triangulated
from wire_rail.tests.geometry.shapes import bezier, poly, wandering
from wire_rail.tests.geometry.track.measures import STYLES, assert_solid, assert_unfolded

FIRST = int(os.environ.get("FIRST_CASE", "0"))
SEEDS = range(FIRST, FIRST + int(os.environ.get("RANDOM_CASES", "40")))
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
    return outline_through(PROFILES[random.integers(len(PROFILES))])


def outline_through(loops):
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
# Squared corners that slope or twist: plain, and then with a profile, which is mostly thin.
WARPED, WARPED_PROFILES = (173, 377, 554), (765, 1031, 1262, 1480)
# Junctions with tiles that a weld flattens or overlays, and with edges that only rise or bend in.
FLATTENED, STEEP = (671, 778, 756), (310, 326, 626, 1350, 1776)
THIN_BESIDE_WIDE = 127  # Its splines' strips differ in width by hundreds of times.
THROUGH_A_SLIVER = 1468  # A loop far smaller than its street is wide.


@pytest.mark.parametrize(
    "seed", sorted({*SEEDS, *INSIDE_OUT_ONCE, *WARPED, *FLATTENED, THIN_BESIDE_WIDE})
)
def test_any_strips_on_any_route_are_solid(seed):
    assert_meshes_are_solid(random_track(seed))


@pytest.mark.parametrize("seed", sorted({*SEEDS, *WARPED_PROFILES, *STEEP, THROUGH_A_SLIVER}))
def test_so_are_profiles_round_rounded_corners(seed):
    assert_meshes_are_solid(shaped_track(seed))


def test_a_junction_never_welds_a_profile_s_corners_of_different_heights():
    assert_solid(shaped_track(122).render.mesh)


@pytest.mark.parametrize(("width", "height"), [(6, 0.01), (0.01, 3)])
@pytest.mark.parametrize("radius", [0, 30], ids=["squared", "round"])
def test_a_thin_profile_never_cuts_through_itself_in_a_bend_on_a_slope(radius, width, height):
    bank = PROFILES[0] if width > height else [1j * np.array(PROFILES[0][0])]
    strip = Strip(offset=4, width=width, top=height, outline=outline_through(bank))
    spline = poly((0, 0, 0), (0, 40, 12), (40, 40, 24))
    spline = replace(spline, tilts=np.array([0, 0.5, 0]), bend_radii=np.full(3, float(radius)))
    mesh = TrackModel((spline,), TrackSpec((strip,))).render.mesh
    assert_solid(mesh)
    assert_unfolded(mesh)


def assert_meshes_are_solid(model):
    # Round a ring, a pipe's bore or a rail's closed-up flank is a cavity.
    profiles = [len(strip.outline.points) for strip in model.spec.strips if strip.outline]
    hollow = max(profiles, default=0) > 8 and any(road.route.closed for road in model.roads)
    for mesh in (model.render.mesh, model.collider.mesh):
        if mesh.vertex_count:
            assert_solid(mesh, hollow)
