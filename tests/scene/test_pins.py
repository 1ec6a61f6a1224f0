"""Pinned layouts and supports stay on their pieces of the route."""

import bpy
import numpy as np
import pytest

from wire_rail.properties.animation import animated_paths
from wire_rail.scene.inputs.splines import knots_of
from wire_rail.scene.state import state_of
from wire_rail.tests.geometry.shapes import bezier, poly
from wire_rail.tests.operators.rails import rail_along
from wire_rail.tests.scene.looking import (
    UNIT,
    assert_fresh,
    hook_end,
    load,
    push_undo,
    save,
    tubes,
    update,
    world_points,
)

KNOTS = np.array([(150.0 * (n % 2), 400.0 * n, 200.0 - 15 * n) for n in range(10)])
ROUTES = {
    "bezier": lambda: rail_along(bezier(KNOTS, np.gradient(KNOTS, axis=0) / 3)),
    "auto": lambda: rail_along(bezier(KNOTS, np.gradient(KNOTS, axis=0) / 3), handles="AUTO"),
    "poly": lambda: rail_along(poly(*KNOTS)),
    "rounded": lambda: _rounded(rail_along(poly(*KNOTS))),
}


def _rounded(rail):
    rail.wire_rail.bend_radius = 200
    update()
    return rail


def add_ring(rail, distance, **settings):
    bpy.ops.wire_rail.fixture_add(kind="RING")
    ring = rail.wire_rail.fixtures[-1]
    for name, value in {"distance": distance, **settings}.items():
        setattr(ring, name, value)
    update()
    return ring


def places(rail):
    """Where each support lies, then each layout but the first, in the order of X."""
    update()
    settings, route = rail.wire_rail, state_of(rail).model.routes[0]
    found = []
    for items in (settings.fixtures, settings.layouts[1:]):
        along = [route.length - each.distance if each.from_end else each.distance for each in items]
        found += sorted(route.frames(np.array(along, float)).origin.tolist())
    return np.array(found)


def pick(rail, *numbers):
    for number, knot in enumerate(knots_of(rail.data.splines[0])):
        for flag in ("select", "select_control_point", "select_left_handle", "select_right_handle"):
            if hasattr(knot, flag):
                setattr(knot, flag, number in numbers)


def edit_at_random(rail, random, at_start):
    """In Edit Mode. It changes nothing within three knots of the far five."""
    count = len(knots_of(rail.data.splines[0]))
    free = list(range(count - 7) if at_start else range(count - 1, 6, -1))
    shift = (random.uniform(-1, 1, 3) * (90, 90, 10) * UNIT).tolist()
    match random.choice(["move", "extrude", "subdivide", "delete"]) if len(free) > 1 else "extrude":
        case "move":
            pick(rail, random.choice(free))
            bpy.ops.transform.translate(value=shift)
        case "extrude":
            pick(rail, 0 if at_start else count - 1)
            bpy.ops.curve.extrude()
            update()
            bpy.ops.transform.translate(
                value=np.add(shift, (0, (-300 if at_start else 300) * UNIT, 0))
            )
        case "subdivide":
            pick(rail, *free[(first := random.integers(len(free) - 1)) : first + 2])
            bpy.ops.curve.subdivide(number_cuts=int(random.integers(1, 3)))
        case "delete":
            pick(rail, random.choice(free))
            bpy.ops.curve.delete(type="VERT")


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("seed", range(4))
def test_edits_of_one_half_move_nothing_on_the_other(scene, tmp_path, route, seed):
    random, rail, at_start = np.random.default_rng(seed), ROUTES[route](), seed != 3
    length = state_of(rail).model.routes[0].length
    near, far = (0.58, 0.97) if at_start else (0.03, 0.42)
    for distance in random.uniform(near, far, 3) * length:
        add_ring(rail, distance)
        bpy.ops.wire_rail.layout_add(distance=distance + 10)
    before, name = places(rail), rail.name
    for _ in range(4):
        bpy.ops.object.mode_set(mode="EDIT")
        for _ in range(5):
            edit_at_random(rail, random, at_start)
            assert places(rail) == pytest.approx(before, abs=0.01)
        bpy.ops.object.mode_set(mode="OBJECT")
        if random.random() < 0.5:
            load(save(tmp_path / "rail.blend"))
            rail = bpy.data.objects[name]
        else:
            bpy.ops.wire_rail.reverse()
            at_start = not at_start
        assert places(rail) == pytest.approx(before, abs=0.01)
    assert_fresh(rail)


def ring_y(rail):
    """From the mesh: only a ring reaches under the wires."""
    points = world_points(tubes(rail)) / UNIT
    return np.mean(np.percentile(points[points[:, 2] < -4, 1], (0, 100)))


def move_knot(rail, number, y):
    rail.data.splines[0].bezier_points[number].co.y = y * UNIT
    update()


def test_lengthening_either_end_moves_nothing(rail):
    ring = add_ring(rail, 200)
    move_knot(rail, 0, -151)
    move_knot(rail, 1, 900)
    assert (ring_y(rail), ring.distance) == pytest.approx((200, 351), abs=0.01)


def test_an_item_that_the_start_has_passed_comes_back(rail):
    ring = add_ring(rail, 100)
    move_knot(rail, 0, 300)
    assert ring.distance == 0
    move_knot(rail, 0, 0)
    assert ring_y(rail) == pytest.approx(100, abs=0.01)


def test_a_long_drag_does_not_drift(scene):
    rail = rail_along(poly((0, 0, 0), (0, 30_000, 0), (0, 60_000, 0)))
    ring = add_ring(rail, 50_000)
    for step in (*np.random.default_rng(0).uniform(-900, 900, 200), 0):
        rail.data.splines[0].points[0].co.y = step * UNIT
        update()
    assert ring.distance == pytest.approx(50_000, abs=0.004)


def test_a_distance_that_is_set_along_with_an_edit_is_kept(rail):
    ring = add_ring(rail, 200)
    rail.data.splines[0].bezier_points[0].co.y = -100 * UNIT
    ring.distance = 50
    update()
    assert ring_y(rail) == pytest.approx(-50, abs=0.01)


def test_flares_and_items_from_the_end_or_unpinned_keep_their_distances(rail):
    bpy.ops.wire_rail.flare_mouth(end="START")
    bpy.ops.wire_rail.flare_mouth(end="END")
    add_ring(rail, 150, from_end=True)
    add_ring(rail, 160, pinned=False)
    items = [*rail.wire_rail.layouts, *rail.wire_rail.fixtures]
    distances = [item.distance for item in items]
    move_knot(rail, 0, -100)
    move_knot(rail, 1, 700)
    assert [item.distance for item in items] == distances
    assert not any(item.pinned for item in items)


def test_a_keyed_distance_is_left_to_its_keys(rail, scene):
    keyed, other = add_ring(rail, 100).path_from_id(), add_ring(rail, 300)
    rail.keyframe_insert(f"{keyed}.distance")
    move_knot(rail, 0, -100)
    scene.frame_set(2)
    assert animated_paths(rail)
    assert [each.distance for each in state_of(rail).spec.fixtures] == pytest.approx([100, 400])
    assert other.distance == pytest.approx(400)


def test_items_stay_through_an_animated_hook(scene):
    rail = ROUTES["bezier"]()
    bpy.ops.wire_rail.reverse()
    add_ring(rail, 900, from_end=False)
    bpy.ops.wire_rail.reverse()  # Pinned, and measured from the end that is hooked.
    hook, before = hook_end(rail), places(rail)
    for frame, x in ((1, 0), (10, 300 * UNIT)):
        hook.location.x = x
        hook.keyframe_insert("location", frame=frame)
    for frame in (10, 4, 1):
        scene.frame_set(frame)
        assert places(rail) == pytest.approx(before, abs=0.01)
        assert (rail.wire_rail.fixtures[0].distance == pytest.approx(900)) == (frame == 1)


def test_undo_and_redo_keep_items_in_place(rail):
    add_ring(rail, 200)
    push_undo()
    rail.data.splines[0].bezier_points[0].co.y = -151 * UNIT
    push_undo()  # As after a tool: before any handler has run.
    move_knot(rail, 0, -300)
    push_undo()
    for step, distance in (("undo", 351), ("undo", 200), ("redo", 351), ("redo", 500)):
        getattr(bpy.ops.ed, step)()
        update()
        rail = bpy.data.objects["Rail"]
        assert (ring_y(rail), rail.wire_rail.fixtures[0].distance) == pytest.approx(
            (200, distance), abs=0.01
        )


def test_changing_bend_radius_moves_nothing_on_the_straights(scene):
    rail = rail_along(poly((0, 0, 0), (0, 600, 0), (600, 600, 0), (600, 0, 0)))
    for distance in (200, 820, 1500):
        add_ring(rail, distance)
    before = places(rail)
    for radius in (150, 40, 0):
        rail.wire_rail.bend_radius = radius
        assert places(rail) == pytest.approx(before, abs=0.01)


def test_a_closed_route_may_lose_its_first_knot_or_be_opened(scene):
    angles = np.linspace(0, 2 * np.pi, 8, endpoint=False)
    rail = rail_along(poly(*(600 * np.c_[np.cos(angles), np.sin(angles), 0 * angles]), closed=True))
    for distance in (700, 2900):
        add_ring(rail, distance)
    before = places(rail)
    bpy.ops.object.mode_set(mode="EDIT")
    for knots, kind in (((0,), "VERT"), ((2, 3), "SEGMENT")):
        pick(rail, *knots)
        bpy.ops.curve.delete(type=kind)
        assert places(rail) == pytest.approx(before, abs=0.01)
    assert not rail.data.splines[0].use_cyclic_u


def test_switch_direction_turns_the_dressing_round_with_the_route(rail):
    ring = add_ring(rail, 100)
    bpy.ops.object.mode_set(mode="EDIT")
    pick(rail, 0, 1)
    bpy.ops.curve.switch_direction()
    bpy.ops.object.mode_set(mode="OBJECT")
    assert (ring.distance, ring_y(rail)) == pytest.approx((100, 400), abs=0.01)
