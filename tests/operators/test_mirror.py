"""A negative scale, applied or not, and Mirror give the true image."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from wire_rail.tests.operators.rails import ROUTES, furthest_apart, rail_along, surface
from wire_rail.tests.scene.looking import (
    UNIT,
    collider,
    hook_end,
    load,
    push_undo,
    save,
    select,
    update,
    world_points,
)


@pytest.fixture
def banked(scene):
    """Nothing about it is symmetric."""
    rail = rail_along(ROUTES["bezier"])
    rail.wire_rail.rails = 3
    for kind in ("STAND", "CRADLE", "ELBOW"):
        bpy.ops.wire_rail.fixture_add(kind=kind)
    rail.wire_rail.fixtures[1].cradle.left_length = 15
    update()
    return rail


def image(rail, factors=(-1, 1, 1), shift=(0, 0, 0)):
    points, faces = surface(rail)
    return (points * factors + shift, faces), world_points(collider(rail)) / UNIT * factors + shift


def assert_is(rail, expected):
    update()
    assert furthest_apart(surface(rail), expected[0]) < 0.01
    assert world_points(collider(rail)) / UNIT == pytest.approx(expected[1], abs=0.01)


@pytest.mark.parametrize("factors", [(-1, 1, 1), (1, -1, 1), (-1, -1, 1), (1, 1, -1)])
@pytest.mark.parametrize("apply", [None, "scale", "all"])
def test_a_negative_scale_gives_the_true_image(banked, tmp_path, factors, apply):
    banked.wire_rail.fixtures[0].stand.reach_ground = factors[2] > 0
    update()
    expected = image(banked, factors)
    banked.scale = factors
    if apply:
        everything = apply == "all"
        bpy.ops.object.transform_apply(location=everything, rotation=everything)
        assert banked.scale[:] == (1, 1, 1)
    assert_is(banked, expected)
    load(save(tmp_path / "rail.blend"))
    assert_is(bpy.data.objects["Rail"], expected)


@pytest.mark.parametrize("with_tubes", [False, True])
def test_blenders_own_mirror_may_be_applied_twice(banked, with_tubes):
    for _ in range(2):
        expected = image(banked)
        banked.matrix_world = Matrix.Diagonal((-1, 1, 1, 1)) @ banked.matrix_world
        banked.wire_rail.render_object.select_set(with_tubes)
        bpy.ops.object.transform_apply()
        assert_is(banked, expected)


def test_a_straight_rail_tells_applying_from_typing_the_scale_back(rail):
    rail.wire_rail.rails = 3
    update()
    plain, mirrored = image(rail, (1, 1, 1)), image(rail)
    rail.scale.x = -1
    assert_is(rail, mirrored)
    rail.scale.x = 1
    assert_is(rail, plain)
    rail.scale.x = -1
    bpy.ops.object.transform_apply()
    assert_is(rail, mirrored)
    for apply, expected in ((False, mirrored), (True, plain)):  # Two mirrors cancel exactly.
        rail.scale.x = -1
        assert_is(rail, plain)
        if apply:
            bpy.ops.object.transform_apply()
        rail.scale.x = 1
        assert_is(rail, expected)


def test_undo_and_redo_through_applying(banked):
    expected = image(banked)
    banked.scale.x = -1
    update()
    push_undo()
    bpy.ops.object.transform_apply("EXEC_DEFAULT", True)  # It pushes before any handler runs.
    bpy.ops.transform.translate("EXEC_DEFAULT", True, value=(0, 0, 0))
    for step in ("undo", "undo", "redo", "redo"):
        getattr(bpy.ops.ed, step)()
        assert_is(bpy.data.objects["Rail"], expected)


def test_the_ball_rides_the_image_as_it_does_the_rail(banked):
    banked.wire_rail.fixtures.clear()
    banked.wire_rail.guard_height, banked.rotation_euler.z = 60, 0.5
    bpy.context.scene.wire_rail.playfield_pitch = 0.1
    results = []
    for _ in range(2):
        bpy.ops.wire_rail.test_roll(entry_speed=1.5)
        roll = banked.wire_rail.roll
        results.append((roll.arrives, roll.exit_speed, roll.seconds))
        bpy.ops.wire_rail.mirror()
    assert results[0][0]
    assert results[1] == pytest.approx(results[0], rel=1e-4)


@pytest.mark.parametrize(("axis", "factors"), [("X", (-1, 1, 1)), ("Y", (1, -1, 1))])
def test_mirror_turns_each_selected_rail_about_the_plane(banked, axis, factors):
    other, child = (rail_along(ROUTES["poly"]) for _ in range(2))
    banked.rotation_euler.z, banked.location.x, banked.scale = 0.7, 0.1, (1.2, 1, 1)
    other.scale.y, other.delta_scale.x, child.parent = -1, -1, other
    hook_end(banked).location.z = 40 * UNIT
    rails = (banked, other, child)
    select(*rails)
    update()
    expected = [image(rail, factors, (1 - np.array(factors)) * 476) for rail in rails]
    bpy.ops.wire_rail.mirror(axis=axis, centre=476)
    for rail, each in zip(rails, expected, strict=True):
        assert_is(rail, each)
    assert np.sign(banked.scale).tolist() == list(factors)


def test_the_default_plane_is_the_playfields_centre_line(banked):
    bpy.ops.mesh.primitive_plane_add(size=952 * UNIT, location=(476 * UNIT, 0, 0))
    bpy.context.active_object.name = "Playfield"
    select(banked)
    expected = image(banked, shift=(952, 0, 0))
    bpy.ops.wire_rail.mirror()
    assert_is(banked, expected)


def test_a_rail_that_keyframes_hold_is_refused(banked):
    banked.keyframe_insert("location")
    with pytest.raises(RuntimeError, match="Keyframes or constraints hold"):
        bpy.ops.wire_rail.mirror()
