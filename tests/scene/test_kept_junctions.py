"""A junction is built again only when its own stretch changes, and is then as a fresh one."""

import os

import bpy
import numpy as np
import pytest
from mathutils import Vector

from wire_rail.geometry.junction.junction import Junction
from wire_rail.geometry.route.route import Route
from wire_rail.scene.build import make_all_current
from wire_rail.scene.create import create_rail
from wire_rail.scene.rails import ROLES
from wire_rail.scene.state import forget, state_of
from wire_rail.tests.exchange.junctions import Case, branch_of
from wire_rail.tests.geometry.shapes import traced
from wire_rail.tests.scene.looking import UNIT, select, update

pytestmark = pytest.mark.usefixtures("scene")
SEQUENCES = int(os.environ.get("RANDOM_SEQUENCES", "6"))


@pytest.fixture
def rails():
    """A winding trunk with a layout and rings, a split at 700, and a merge at 2,500."""
    spline = traced(lambda s: (80 * np.sin(s / 300), s, -0.05 * s), 0, 3200, 16)
    trunk = create_rail(bpy.context, "Trunk", [spline])
    select(trunk)
    bpy.ops.wire_rail.layout_add(distance=850)
    bpy.ops.wire_rail.fixture_add(kind="RING")
    rings = trunk.wire_rail.active_fixture
    rings.distance, rings.count, rings.spacing = 660, 3, 120
    return trunk, branch_of(trunk, Case(), 700), branch_of(trunk, Case(merge=True), 2500)


def drag(rail, number, by):
    knot = rail.data.splines[0].bezier_points[number]
    for name in ("handle_left", "handle_right", "co"):
        setattr(knot, name, getattr(knot, name) + Vector(by) * UNIT)
    update()


def count_calls(monkeypatch, kind):
    calls, build = [], kind.__init__
    monkeypatch.setattr(kind, "__init__", lambda *a, **k: calls.append(1) or build(*a, **k))
    return calls


def assert_as_fresh(rails):
    kept = [dict(state_of(rail).parts) for rail in rails]
    forget([rail.session_uid for rail in rails])
    make_all_current(rails)
    for rail, parts in zip(rails, kept, strict=True):
        for role in ROLES:
            old, new = parts[role], state_of(rail).parts[role]
            assert list(map(str, old.problems)) == list(map(str, new.problems))
            np.testing.assert_array_equal(*(p.mesh.topology.corner_verts for p in (old, new)))
            np.testing.assert_allclose(old.mesh.positions, new.mesh.positions, atol=0.01)


@pytest.mark.parametrize("knot", [0, 8, 16])
def test_a_drag_away_from_the_junctions_builds_one_route_and_nothing_of_theirs(
    rails, monkeypatch, knot
):
    models = [state_of(rail).model for rail in rails[1:]]
    routes, junctions = (count_calls(monkeypatch, kind) for kind in (Route, Junction))
    for _ in range(5):
        drag(rails[0], knot, (3, -2, 1))
    assert (len(routes), len(junctions)) == (5, 0)
    assert [state_of(rail).model for rail in rails[1:]] == models
    assert len(state_of(rails[0]).model.meetings) == 2
    assert_as_fresh(rails)


def test_a_drag_in_one_junction_builds_that_one_once_a_step(rails, monkeypatch):
    merge, junctions = state_of(rails[2]).model, count_calls(monkeypatch, Junction)
    for _ in range(5):
        drag(rails[0], 4, (1, 0, 0))
    assert len(junctions) == 5
    assert state_of(rails[2]).model is merge
    assert_as_fresh(rails)


def test_the_caches_do_not_grow_through_a_drag(rails):
    def sizes_after(steps, rail, knot):
        for _ in range(steps):
            drag(rail, knot, (0.3, 0, 0))
        return np.array([len(state_of(each).cache._entries) for each in rails])

    for dragged in ((rails[0], 8), (rails[0], 4), (rails[1], -1)):
        early = sizes_after(5, *dragged)
        assert (sizes_after(20, *dragged) <= early + 5).all()


def edit(rails, rng):
    trunk, rail = rails[0].wire_rail, rails[rng.integers(3)]
    match rng.integers(9):
        case 0:
            trunk.layouts[1].wires[rng.integers(4)].offset[0] *= rng.uniform(0.98, 1.06)
        case 1:
            trunk.layouts[1].distance = rng.uniform(300, 2900)
        case 2:
            rail.wire_rail.wire_diameter = rng.uniform(6.4, 6.6)
        case 3:
            rail.wire_rail.tube_sides = rng.integers(6, 12)
        case 4:
            rails[rng.integers(1, 3)].wire_rail.links[0].distance += rng.uniform(-30, 30)
        case _:
            knots = len(rail.data.splines[0].bezier_points)
            drag(rail, int(rng.integers(knots)), rng.normal(size=3) * 10 ** rng.uniform(-2, 0.7))
    update()


@pytest.mark.parametrize("seed", range(SEQUENCES))
def test_sequences_of_edits_give_the_meshes_of_a_fresh_build(rails, seed):
    rng = np.random.default_rng(seed)
    for _ in range(4):
        for _ in range(3):
            edit(rails, rng)
        assert_as_fresh(rails)
