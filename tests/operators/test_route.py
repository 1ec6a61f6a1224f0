import bpy
import numpy as np
import pytest
from mathutils import Vector

from wire_rail.scene.inputs.knots import read_knots
from wire_rail.tests.operators.rails import KNOTS, ROUTES, furthest_apart, rail_along, surface
from wire_rail.tests.scene import looking

ops = bpy.ops.wire_rail


def blender_samples(rail):
    """The route as Blender itself evaluates it."""
    rail.data.resolution_u = 32
    return (
        looking.local_points(rail.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh())
        * rail.scale[:]
        / looking.UNIT
    )


def add_hook(rail, indices):
    hook = rail.modifiers.new("Hook", "HOOK")
    hook.object = bpy.data.objects.new("Handle", None)
    bpy.context.scene.collection.objects.link(hook.object)
    looking.update()
    hook.matrix_inverse = rail.matrix_world
    hook.vertex_indices_set(indices)
    hook.object.location.z, hook.object.rotation_euler.z = 0.02, 0.1


@pytest.mark.parametrize("handles", ["AUTO", "VECTOR", "ALIGNED"])
def test_grade_heights_slopes_evenly_and_keeps_the_plan(scene, handles):
    rail = rail_along(ROUTES["bezier"], handles=handles)
    rail.scale = (2, 1, 0.5)
    before = blender_samples(rail)
    ops.grade_heights()
    for mode in ("EDIT", "OBJECT"):  # Blender recalculates the handles.
        bpy.ops.object.mode_set(mode=mode)
    after = blender_samples(rail)
    np.testing.assert_allclose(after[:, :2], before[:, :2], atol=0.01)
    plan = np.append(0, np.linalg.norm(np.diff(after[:, :2], axis=0), axis=1).cumsum())
    np.testing.assert_allclose(after[:, 2], 45 * (1 - plan / plan[-1]), atol=0.25)


def test_grade_heights_between_two_selected_knots(scene):
    rail = rail_along(ROUTES["poly"])
    bpy.ops.object.mode_set(mode="EDIT")
    for number, knot in enumerate(rail.data.splines[0].points):
        knot.select = number in (1, 3)
    ops.grade_heights()
    bpy.ops.object.mode_set(mode="OBJECT")
    first, second = np.linalg.norm(np.diff(KNOTS[1:4, :2], axis=0), axis=1)
    middle = 140 - 80 * first / (first + second)
    np.testing.assert_allclose(
        read_knots(rail)[0].points[:, 2], (90, 140, middle, 60, 0), atol=0.01
    )


def test_center_pivot_moves_the_origin_and_nothing_else(rail):
    rail.location, rail.rotation_euler.z, rail.scale.y = (1, 2, 3), np.pi / 2, 2
    lamp = bpy.data.objects.new("Lamp", None)
    bpy.context.scene.collection.objects.link(lamp)
    lamp.parent = rail
    before, lamp_before = surface(rail), lamp.matrix_world.translation.copy()
    ops.center_pivot()
    assert furthest_apart(surface(rail), before) < 0.01
    assert rail.location[:] == pytest.approx((1 - 500 * looking.UNIT, 2, 3), abs=1e-5)
    assert (lamp.matrix_world.translation - lamp_before).length < 1e-6
    assert bpy.context.scene.cursor.location == Vector()


@pytest.mark.parametrize("tool", ["center_pivot", "reverse"])
def test_hooks_shape_keys_and_linked_copies_stay_put(scene, tool):
    rail = rail_along(ROUTES["bezier"], handles="AUTO")
    rail.shape_key_add()
    key = rail.shape_key_add()
    key.value, key.data[3].tilt = 1, 0.4
    for name in ("co", "handle_left", "handle_right"):
        getattr(key.data[3], name).z += 0.03
    add_hook(rail, [3, 4, 5])
    twin = rail.copy()
    scene.collection.objects.link(twin)
    twin.modifiers.clear()
    twin.location.x, twin.wire_rail.rails = 1, 3
    looking.update()
    before = [surface(rail), surface(twin)]
    getattr(ops, tool)()
    assert furthest_apart(surface(rail), before[0]) < 0.5
    assert furthest_apart(surface(twin), before[1]) < 0.5


@pytest.mark.parametrize("name", ROUTES)
def test_reverse_leaves_the_wires_where_they_are(scene, name):
    rail = rail_along(ROUTES[name])
    settings = rail.wire_rail
    settings.rails = 3
    ops.layout_add(distance=150)
    ops.layout_add(distance=350)
    settings.layouts[1].wires[2].offset = (55, 45)
    settings.layouts[1].wires[2].easing = "EASE_IN"
    settings.layouts[2].wires[0].active = False
    before, start = surface(rail), blender_samples(rail)[0]
    ops.reverse()
    np.testing.assert_allclose(blender_samples(rail)[-1], start, atol=0.01)
    assert furthest_apart(surface(rail), before) < 0.5
    assert settings.third_rail == "LEFT"


@pytest.mark.parametrize("kind", ["RING", "RUNG", "CRADLE", "STAND", "HAIRPIN", "ELBOW", "TRIM"])
def test_reverse_leaves_a_fixture_where_it_is(scene, kind):
    rail = rail_along(ROUTES["bezier"])
    ops.fixture_add(kind=kind)
    fixture = rail.wire_rail.fixtures[0]
    fixture.distance, fixture.count, fixture.offset, fixture.solder_size = 130, 3, (3, 0), 0
    fixture.trim.lengths[2] = fixture.elbow.cutoffs[3] = 70
    fixture.hairpin.rotation = fixture.elbow.z_angle = 0.3
    fixture.cradle.rotation = fixture.rung.angle = 0.2
    before = surface(rail)
    ops.reverse()
    assert furthest_apart(surface(rail), before) < 0.5


def test_reverse_leaves_a_track_where_it_is(scene):
    ops.add_piece(preset="STREET", shape="LEFT")
    track = bpy.context.active_object
    track.wire_rail.strips[0].offset += 0.5
    before = surface(track)
    ops.reverse()
    assert furthest_apart(surface(track), before) < 0.5


def test_reverse_refuses_a_layout_off_the_route_and_changes_nothing(rail):
    ops.layout_add(distance=900)
    before = read_knots(rail)
    with pytest.raises(RuntimeError, match="Layout 2 lies beyond the end"):
        ops.reverse()
    assert read_knots(rail) == before
