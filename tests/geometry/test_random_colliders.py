"""No face of a channel crosses another, except in a stretch that has an error.

Set RANDOM_CASES to run more than the quick set.
"""

import os
from dataclasses import replace

import numpy as np
import pytest

from wire_rail.geometry.channel.grids import stitch
from wire_rail.geometry.problems import Level
from wire_rail.geometry.rail import RailModel
from wire_rail.geometry.spec import default_layout
from wire_rail.tests.geometry import shapes, soundness
from wire_rail.tests.geometry.random_rails import random_rail

BATCH = 25
CASES = int(os.environ.get("RANDOM_CASES", "100"))
POINT = 0.01  # Faces that share a line no longer than this only touch.


def ordinary_rail(seed):
    """Default wires, on a smooth route, one with short handles, or one with corners to 132°."""
    random = np.random.default_rng(seed)
    knots, size = int(random.integers(3, 7)), random.choice([150, 250, 500])
    climb, tilt = random.choice([0, 0.1, 0.3, 0.6]), random.choice([0, 0, 0.4])
    spline, style = shapes.wandering(random, knots, size, climb, tilt), random.integers(3)
    if style == 0:
        headings = np.cumsum(random.uniform(-2.3, 2.3, knots))
        legs = [np.sin(headings), np.cos(headings), random.uniform(-0.25, 0.25, knots)]
        spline = shapes.poly(*np.cumsum(np.transpose(legs) * size, axis=0), tilts=spline.tilts)
    elif style == 1:
        shares = random.choice([0, 0.05, 0.3, 1], (knots, 1))
        handles = np.gradient(spline.points, axis=0) / 3 * shares
        spline = shapes.bezier(spline.points, handles, tilts=spline.tilts)
    return RailModel((spline,), shapes.laid(default_layout(int(random.integers(1, 7)))))


def meets_itself(route, reach):
    """Whether two separate passes of the route come within a channel's width of each other.

    That is a local minimum of the gap between two places on it, other than a place and itself. The
    legs of a corner, however sharp, have none: their gap shrinks all the way into the corner.
    """
    count = int(np.clip(4 * route.length / reach, 24, 600))
    points = route.frames(np.linspace(0, route.length, count, endpoint=not route.closed)).origin
    gaps = np.linalg.norm(points[:, None] - points, axis=2)
    padded = np.pad(gaps, 1, "wrap" if route.closed else "edge")
    least = np.min([padded[i : i + count, j : j + count] for i in range(3) for j in range(3)], 0)
    return bool(((gaps <= least + 1e-9) & (gaps < 2 * reach) & ~np.eye(count, dtype=bool)).any())


def shared_length(one, other):
    """Of the line along which two triangles cut each other: one's edges, clipped by the other."""
    normal = np.cross(other[1] - other[0], other[2] - other[0])
    heights = (one - other[0]) @ normal
    start, end = (
        one[i - 1] + (one[i] - one[i - 1]) * heights[i - 1] / (heights[i - 1] - heights[i])
        for i in range(3)
        if (heights[i - 1] > 0) != (heights[i] > 0)
    )
    low, high = 0.0, 1.0
    for i in range(3):
        before, after = (np.array([start, end]) - other[i]) @ np.cross(
            normal, other[i] - other[i - 1]
        )
        if max(before, after) <= 0:
            return 0.0
        if before < 0:
            low = max(low, before / (before - after))
        if after < 0:
            high = min(high, before / (before - after))
    return (high - low) * np.linalg.norm(end - start)


def crossed_stretches(channel):
    """For each two faces that cross, the stretch that each covers.

    Where the channel is split, the two profiles lie in one plane and their edges may touch.
    """
    mesh = stitch(channel.grids, closed=channel.bundle.route.closed)
    corners = soundness.corners(mesh).swapaxes(0, 1)
    pairs = [pair for pair in soundness.crossings(mesh) if shared_length(*corners[pair]) > POINT]
    distances = {}
    for grid in channel.grids if pairs else ():
        for row, distance in zip(grid.positions.astype(np.float32), grid.distances, strict=True):
            for point in row.tolist():
                distances.setdefault(tuple(point), []).append(distance)
    for pair in pairs:
        faces = [
            [at for p in face for at in distances[tuple(p)]] for face in corners[pair].tolist()
        ]
        yield [(min(face), max(face)) for face in faces]


def assert_no_crossings(model):
    for channel in model.channels:
        route = channel.bundle.route
        reaches = [run.reach for run in channel.profiles.runs if run.distances[0] < route.length]
        if not reaches or meets_itself(route, max(reaches)) or not channel.grids:
            continue
        errors = [each.stretch for each in channel.problems if each.level == Level.ERROR]
        for faces in crossed_stretches(channel):
            assert any(a <= end and start <= b for a, b in faces for start, end in errors), faces


def with_guards(rail, seed):
    model, height = rail(seed), (0.2, 12, 31, 62, 150)[seed % 5]
    return RailModel(model.splines, replace(model.spec, guard_height=height))


def guarded_ordinary_rail(seed):
    return with_guards(ordinary_rail, seed)


def guarded_random_rail(seed):
    return with_guards(random_rail, seed)


@pytest.mark.parametrize(
    "rail", [ordinary_rail, random_rail, guarded_ordinary_rail, guarded_random_rail]
)
@pytest.mark.parametrize("first", range(0, CASES, BATCH))
def test_faces_never_cross(rail, first):
    for seed in range(first, first + BATCH):
        try:
            assert_no_crossings(rail(seed))
        except Exception as error:
            error.add_note(f"Seed {seed}")
            raise


def test_the_outsides_of_two_legs_that_turn_back_do_not_cross():
    assert_no_crossings(random_rail(2390))


@pytest.mark.parametrize("seed", [7067, 9425])
def test_the_legs_of_a_narrow_hairpin_get_an_error_where_they_cross(seed):
    model = random_rail(seed)
    assert list(crossed_stretches(model.channels[0]))
    assert_no_crossings(model)


def test_a_route_meets_itself_where_it_crosses_but_not_in_a_corner():
    crossing = shapes.poly((0, 0, 0), (0, 600, 0), (300, 300, 0), (-300, 300, 40))
    routes = RailModel((crossing, shapes.corner(170)), shapes.laid(default_layout())).routes
    assert [meets_itself(route, 43) for route in routes] == [True, False]


@pytest.mark.parametrize("rails", range(1, 7))
@pytest.mark.parametrize(
    "points",
    [
        [(0, 0, 0), (0, 600, 0), (-460, 214, 70)],
        [(0, 0, 90), (0, 600, 0), (104, 9, -90)],
        [(0, 0, 40), (0, 300, 0), (20, 310, -5), (300, 200, -40)],
    ],
)
def test_a_sloping_corner_is_mended_with_no_hole_and_no_error(points, rails):
    collider = RailModel((shapes.poly(*points),), shapes.laid(default_layout(rails))).collider
    assert all(problem.level < Level.ERROR for problem in collider.problems)
    assert not len(soundness.crossings(collider.mesh))
    # Euler's characteristic: 1 for a sheet with no hole, and 0 for a tube.
    topology = collider.mesh.topology
    euler = topology.vertex_count - len(topology.edge_verts) + topology.triangle_count
    assert euler == (rails < 5)


@pytest.mark.parametrize("rails", [2, 4, 5, 6])
def test_mending_a_corner_leaves_the_floor_of_its_legs_true(rails):
    spline = shapes.poly((0, 0, 0), (0, 600, 0), (-460, 214, 70))
    search = soundness.tree(RailModel((spline,), shapes.laid(default_layout(rails))).collider.mesh)
    seat = np.sqrt(28.25**2 - 15**2)
    for distance in np.linspace(1, 350, 30):
        for x in (-15, 15):
            assert search.ray_cast((0, distance, seat), (x, 0, -seat))[3] == pytest.approx(25, 1e-4)
