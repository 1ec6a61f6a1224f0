"""Fixtures as an artist or a script meets them."""

from math import radians

import bpy
import numpy as np
import pytest

from wire_rail.geometry.edit.starting_points import STARTING_POINTS
from wire_rail.geometry.problems import Level
from wire_rail.properties.fixtures import FIXTURE_KINDS
from wire_rail.scene.state import state_of
from wire_rail.tests.geometry.soundness import assert_sound_tubes, distance_to
from wire_rail.tests.scene.hardware import add, block
from wire_rail.tests.scene.looking import (
    UNIT,
    box,
    collider,
    load,
    save,
    select,
    tubes,
    update,
    world_points,
)


def lines(rail, index):
    update()
    return np.concatenate(state_of(rail).model.fixture_lines(index))


def lowest(rail):
    update()
    return box(tubes(rail))[0, 2]


@pytest.mark.parametrize("kind", FIXTURE_KINDS)
def test_add_hide_and_remove(rail, kind):
    bare = world_points(tubes(rail))
    needs = {"TRIM": {"lengths": (50,) * 6}, "OBJECT": {"source": block()}}
    fixture = add(kind, **needs.get(kind, {}))
    assert fixture.distance == pytest.approx(250)
    assert fixture.end == ("START" if kind == "FLAP" else "END")
    assert not np.array_equal(world_points(tubes(rail)), bare)
    assert (rail.wire_rail.impact_object is not None) == (kind == "HAIRPIN")
    channel = world_points(collider(rail))
    fixture.enabled = False
    update()
    assert np.array_equal(world_points(tubes(rail)), bare)
    assert np.array_equal(world_points(collider(rail)), channel)
    bpy.ops.wire_rail.fixture_remove()
    update()
    assert rail.wire_rail.impact_object is None
    assert box(collider(rail))[1, 1] == pytest.approx(500)
    assert not bpy.ops.wire_rail.fixture_remove.poll()


def test_duplicates_go_to_a_free_place(rail):
    add("RING", scale=1.2).ring.cutout.enabled = True
    bpy.ops.wire_rail.fixture_duplicate()
    add("HAIRPIN", loop_diameter=80)
    bpy.ops.wire_rail.fixture_duplicate()
    assert lines(rail, 1) - (0, 120, 0) == pytest.approx(lines(rail, 0), abs=1e-3)
    assert np.ptp(lines(rail, 3)[:, 0]) == pytest.approx(80)
    assert not state_of(rail).render.problems


def test_apply_to_all_leaves_places_and_other_kinds(rail):
    add("CRADLE").distance = 40
    add("RUNG")
    source = add("CRADLE", left_length=20)
    source.solder_size, source.count = 0.5, 2
    bpy.ops.wire_rail.fixture_apply_to_all()
    cradle, rung, _ = rail.wire_rail.fixtures
    assert (cradle.distance, cradle.count, cradle.solder_size) == (40, 1, 0.5)
    assert (cradle.cradle.left_length, rung.solder_size) == (20, 1)


def test_level(rail):
    arc = add("RING").ring.straight
    arc.start, arc.end = radians(210), radians(300)
    bpy.ops.wire_rail.ring_level(arc="STRAIGHT")
    assert (arc.start, arc.end) == pytest.approx((radians(225), radians(315)))


ODD_STAND = {
    "start_vector": (1, 0.4, -1),
    "foot_position": (40, 9, -70),
    "foot_rotation": (0.2, 0.3, 0.8),
    "free_length": 12,
}


def test_mirror(rail):
    add("STAND", **ODD_STAND).offset = (1, 0)
    before = lines(rail, 0)
    bpy.ops.wire_rail.stand_mirror()
    assert lines(rail, 0) * (-1, 1, 1) == pytest.approx(before, abs=1e-3)


def test_reverse_leaves_every_fixture_where_it_is(rail):
    rail.location.z = 0.06
    ring = add("RING")
    ring.ring.cutout.enabled, ring.ring.cutout.start, ring.count, ring.distance = True, 0.3, 2, 30
    add("RUNG", angle=0.2).offset = (2, -1)
    add("CRADLE", left_length=50, rotation=0.2)
    add("STAND", **ODD_STAND)
    add("STAND", reach_ground=False, **ODD_STAND)
    add("HAIRPIN", rotation=0.4, rail_b=3).end = "START"
    add("ELBOW", z_angle=0.5)
    before = [lines(rail, index) for index in range(7)]
    bpy.ops.wire_rail.reverse()
    for index, points in enumerate(before):
        after = lines(rail, index)
        assert np.linalg.norm(after[:, None] - points, axis=2).min(axis=1).max() < 0.01, index


def test_a_stand_follows_the_plane_as_the_rail_moves(rail):
    add("STAND")
    assert lowest(rail) == pytest.approx(-89.75, abs=0.2)
    for height, roll in ((40, 0), (300, 0.5)):
        rail.location.z, rail.rotation_euler.y = height * UNIT, roll
        assert lowest(rail) == pytest.approx(0, abs=0.2)


def test_a_stand_follows_its_ground_object(rail):
    bpy.ops.mesh.primitive_plane_add(size=2, location=(0, 0, -150 * UNIT))
    ground = bpy.context.active_object
    ground.scale = (3, 2, -0.5)
    select(rail)
    add("STAND", ground_object=ground)
    assert lowest(rail) == pytest.approx(-150, abs=0.2)
    ground.location.z = -60 * UNIT
    assert lowest(rail) == pytest.approx(-60, abs=0.2)
    for vertex in ground.data.vertices:
        vertex.co.z += 100 * UNIT
    assert lowest(rail) == pytest.approx(-110, abs=0.2)
    ground.hide_viewport = True
    assert lowest(rail) == pytest.approx(-110, abs=0.2)

    ground.hide_viewport, ground.rotation_euler.y = False, 0.3
    foot = lines(rail, 0)[-14:] @ (np.sin(0.3), 0, np.cos(0.3))
    assert np.ptp(foot) < 1e-3
    ground.location.x = 50
    assert lowest(rail) == pytest.approx(-89.75, abs=0.2)
    assert "no ground below" in str(state_of(rail).problems[0])
    rail.location.z = 200 * UNIT
    bpy.data.objects.remove(ground)
    assert lowest(rail) == pytest.approx(0, abs=0.2)


def test_moving_a_rail_rebuilds_only_for_a_stand_that_reaches_ground(rail):
    add("RING")
    add("STAND", reach_ground=False)
    model = state_of(rail).model
    rail.location.z = 1
    update()
    assert state_of(rail).model is model


def test_an_animated_setting(rail, scene):
    elbow = add("ELBOW").elbow
    for frame, drop in ((1, 20), (9, 120)):
        elbow.drop_length = drop
        elbow.keyframe_insert("drop_length", frame=frame)
    scene.frame_set(5)
    assert lowest(rail) == pytest.approx(-70, abs=0.01)


def test_too_many_copies_are_refused_and_nothing_is_lost(rail):
    ring = add("RING")
    ring.fill, ring.spacing = True, 0.01
    with pytest.raises(RuntimeError, match="Spacing"):
        bpy.ops.wire_rail.rebuild_render()
    ring.spacing = 100
    update()
    assert len(state_of(rail).model.fixture_lines(0)) == 3


@pytest.mark.parametrize("kind", STARTING_POINTS)
def test_a_starting_point_is_sound_and_survives_saving(scene, kind, tmp_path):
    scene.cursor.location = (1, 2, 0)
    bpy.ops.wire_rail.add_starting_point(kind=kind)
    rail = bpy.context.active_object
    state = state_of(rail)
    assert not state.render.problems
    assert all(problem.level == Level.NOTE for problem in state.problems)
    assert_sound_tubes(state.render.mesh)
    assert lowest(rail) == pytest.approx(0, abs=0.2)

    # No leg or ring of one turn stands in the ball's way on another.
    route, [channel] = state.model.routes[0], state.model.channels
    along = np.linspace(0, route.length, 200)
    path = route.frames(along).place(channel.seats(along).centre)
    supports = [n for n, fixture in enumerate(rail.wire_rail.fixtures) if fixture.is_support]
    for line in (line for n in supports for line in state.model.fixture_lines(n)):
        assert distance_to(line, path).min() > 28.25

    before = world_points(tubes(rail))
    save(tmp_path / "rail.blend")
    load(tmp_path / "rail.blend")
    assert np.array_equal(world_points(tubes(bpy.context.active_object)), before)
