"""The meshes follow route, settings, scale and animation, and nothing else rebuilds them."""

from dataclasses import replace
from math import nan, radians

import bpy
import numpy as np
import pytest

from wire_rail.geometry.problems import Level
from wire_rail.scene import kinds
from wire_rail.scene.build import make_current
from wire_rail.scene.events import handlers
from wire_rail.scene.state import state_of
from wire_rail.tests.scene.looking import (
    DEFAULT_BOX,
    UNIT,
    assert_box,
    assert_fresh,
    assert_length,
    box,
    collider,
    local_points,
    select,
    set_length,
    transformed,
    tubes,
    update,
    world_points,
)


def test_a_new_rail_is_life_size_at_the_cursor(scene):
    scene.cursor.location = (1, 2, 3)
    bpy.ops.wire_rail.add()
    rail = bpy.context.active_object
    assert bpy.context.selected_objects == [rail]
    assert_box(tubes(rail), DEFAULT_BOX + np.array([1, 2, 3]) / UNIT)
    assert (tubes(rail).name, collider(rail).name) == ("Rail_Render", "Rail_Collider")
    assert rail.wire_rail.impact_object is None
    shader = tubes(rail).active_material.node_tree.nodes["Principled BSDF"]
    assert shader.inputs["Metallic"].default_value == 1
    assert not state_of(rail).problems


def test_meshes_follow_the_route(rail):
    set_length(rail, 800)
    update()
    assert_length(rail, 800)
    assert tubes(rail).dimensions.y == pytest.approx(800 * UNIT)


def test_meshes_follow_in_edit_mode(rail):
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(100 * UNIT, 0, 0))
    assert_box(tubes(rail), DEFAULT_BOX + np.array([100, 0, 0]))
    assert_fresh(rail)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("rails", 2),
        ("wire_diameter", 9),
        ("tube_sides", 6),
        ("cap_bevel", 2),
        ("min_samples", 3),
        ("ball_diameter", 45),
    ],
)
def test_meshes_follow_each_setting(rail, name, value):
    before = [world_points(child).tolist() for child in (tubes(rail), collider(rail))]
    setattr(rail.wire_rail, name, value)
    update()
    assert [world_points(child).tolist() for child in (tubes(rail), collider(rail))] != before
    assert_fresh(rail)


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
def test_a_setting_that_changes_with_a_knot_is_not_missed(rail, mode):
    bpy.ops.object.mode_set(mode=mode)
    set_length(rail, 700)
    update()
    rail.wire_rail.layouts[0].wires[3].offset[0] = 40
    set_length(rail, 800)
    update()
    assert box(tubes(rail))[1, :2] == pytest.approx((43.25, 800), abs=0.01)


def test_moving_selecting_and_other_rails_rebuild_nothing(rail):
    bpy.ops.wire_rail.add()
    other, revision = bpy.context.active_object, state_of(rail).revision
    set_length(other, 300)
    rail.location.x, rail.rotation_euler.z = 1, radians(90)
    select(rail)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.object.mode_set(mode="OBJECT")
    assert state_of(rail).revision == revision
    assert_box(tubes(rail), [(1 / UNIT - 500, -33.25, -3.25), (1 / UNIT, 33.25, 33.25)])
    assert box(collider(rail))[0, 0] == pytest.approx(1 / UNIT - 500, abs=0.01)


@pytest.mark.parametrize("scale", [(2, 2, 2), (3, 0.5, 7), (-1, 1, 1), (1, -2, -1)])
def test_own_scale_stretches_the_route_alone(rail, scale):
    rail.scale = scale
    update()
    low, high = sorted((0, 500 * scale[1]))
    bottom, top = sorted(np.sign(scale[2]) * np.array([-3.25, 33.25]))
    assert_box(tubes(rail), [(-33.25, low, bottom), (33.25, high, top)])
    assert tubes(rail).matrix_world.determinant() == pytest.approx(np.sign(scale).prod())
    before = world_points(tubes(rail))
    bpy.ops.object.transform_apply(location=False, rotation=False)
    np.testing.assert_allclose(world_points(tubes(rail)), before, atol=1e-6)


def test_a_parents_scale_applies_to_everything(scene, rail):
    rail.parent = bpy.data.objects.new("Table", None)
    scene.collection.objects.link(rail.parent)
    rail.parent.scale, rail.scale.y = (2, 3, 4), 0.5
    np.testing.assert_allclose(box(tubes(rail)), DEFAULT_BOX * (2, 1.5, 4), atol=0.7)


def test_meshes_follow_hooks_and_shape_keys(scene, rail):
    rail.shape_key_add()
    key = rail.shape_key_add()
    for knot in key.data:
        for point in (knot.co, knot.handle_left, knot.handle_right):
            point.y *= 2
    key.value = 0.5
    assert_length(rail, 750)
    hook = rail.modifiers.new("Hook", "HOOK")
    hook.object = bpy.data.objects.new("Handle", None)
    scene.collection.objects.link(hook.object)
    hook.vertex_indices_set([3, 4, 5])
    update()
    hook.object.location.y = 100 * UNIT
    assert_length(rail, 850)
    assert not state_of(rail).problems


def animate(owner, path, first, last, index=-1):
    for frame, value in ((1, first), (11, last)):
        if index < 0:
            setattr(owner, path, value)
        else:
            getattr(owner, path)[index] = value
        owner.keyframe_insert(path, index=index, frame=frame)


def test_animated_settings_points_and_scale_follow_the_frame(scene, rail):
    animate(rail.wire_rail, "wire_diameter", 6.5, 10.5)
    animate(rail.data.splines[0].bezier_points[1], "co", 500 * UNIT, 600 * UNIT, index=1)
    animate(rail, "scale", 1, 2, index=1)
    scene.frame_set(1)
    assert_length(rail, 500)
    scene.frame_set(11)
    np.testing.assert_allclose(box(tubes(rail))[1], (35.25, 1200, 35.25), atol=0.3)


def test_an_animated_offset_alone_follows_the_frame(scene, rail):
    animate(rail.wire_rail.layouts[0].wires[3], "offset", 30, 50, index=0)
    for frame, right in ((1, 33.25), (11, 53.25)):
        scene.frame_set(frame)
        assert box(tubes(rail))[1, 0] == pytest.approx(right, abs=0.2)


def test_driven_settings_follow_their_driver(scene, rail):
    rail.wire_rail.driver_add("wire_diameter").driver.expression = "frame"
    scene.frame_set(20)
    np.testing.assert_allclose(box(tubes(rail))[1], (40, 500, 40), atol=0.5)


def rendered_lengths(scene, folder, frames):
    """How long the tubes are to a render engine on each frame; None where it gets none."""
    seen = []

    class Recorder(bpy.types.RenderEngine):
        bl_idname = bl_label = "RECORDER"

        def render(self, depsgraph):
            obj = depsgraph.objects.get("Rail_Render")
            points = obj and transformed(local_points(obj.data), obj.matrix_world)
            seen.append(obj and round(points[:, 1].max() / UNIT))

    bpy.utils.register_class(Recorder)
    bpy.ops.object.camera_add()
    scene.camera, scene.render.engine = bpy.context.object, "RECORDER"
    scene.frame_end, scene.frame_step = frames[-1], frames.step
    scene.render.resolution_percentage, scene.render.filepath = 1, str(folder / "frame")
    bpy.ops.render.render(animation=True)
    bpy.utils.unregister_class(Recorder)
    return seen


def test_a_render_sees_each_frames_meshes(scene, rail, tmp_path):
    animate(rail, "scale", 1, 2, index=1)
    scene.frame_set(1)
    assert rendered_lengths(scene, tmp_path, range(1, 12, 10)) == [500, 1000]
    assert scene.render.use_lock_interface
    assert_length(rail, 500)


def test_a_render_follows_animated_visibility(scene, rail, tmp_path):
    for frame, hidden in enumerate((True, False, True, False), start=1):
        rail.hide_render = hidden
        rail.keyframe_insert("hide_render", frame=frame)
    scene.frame_set(1)
    assert rendered_lengths(scene, tmp_path, range(1, 5)) == [None, 500, None, 500]


def test_a_drag_defers_the_collider_until_it_ends(rail, monkeypatch):
    monkeypatch.setattr(handlers, "is_dragging", lambda: True)
    set_length(rail, 800)
    assert box(tubes(rail))[1, 1] == pytest.approx(800, abs=0.01)
    assert box(collider(rail))[1, 1] == pytest.approx(500, abs=0.01)
    assert state_of(rail).collider_pending
    monkeypatch.setattr(handlers, "is_dragging", lambda: False)
    assert handlers._finish_drag() is None
    assert not state_of(rail).collider_pending
    assert_length(rail, 800)


def test_the_preview_and_make_current_never_leave_the_collider_pending(rail, monkeypatch):
    monkeypatch.setattr(handlers, "is_dragging", lambda: True)
    set_length(rail, 800)
    assert not make_current(rail).collider_pending
    rail.wire_rail.show_collider_preview = True
    set_length(rail, 900)
    assert_length(rail, 900)


def test_a_rail_can_go_without_a_collider(rail):
    rail.wire_rail.use_collider = False
    update()
    assert collider(rail) is None
    assert (len(bpy.data.objects), len(bpy.data.meshes)) == (2, 1)
    rail.wire_rail.use_collider = True
    update()
    assert_length(rail, 500)


@pytest.mark.parametrize(("fault", "words"), [("nan", "not finite"), ("flat", "scale is 0")])
def test_a_refused_rail_has_no_stale_mesh_and_recovers(rail, fault, words):
    knot = rail.data.splines[0].bezier_points[1]
    owner, name, bad = (knot, "tilt", nan) if fault == "nan" else (rail.scale, "z", 0.0)
    good = getattr(owner, name)
    setattr(owner, name, bad)
    with pytest.raises(RuntimeError, match=words):
        bpy.ops.wire_rail.rebuild_render()
    assert len(tubes(rail).data.vertices) == len(collider(rail).data.vertices) == 0
    setattr(owner, name, good)
    assert_length(rail, 500)
    assert not state_of(rail).problems


def test_a_crash_in_one_build_is_a_named_error(rail, monkeypatch, caplog):
    def crash(*_):
        raise IndexError("off by one")

    monkeypatch.setitem(kinds.KINDS, "WIRE", replace(kinds.KINDS["WIRE"], model=crash))
    set_length(rail, 800)
    update()
    assert "off by one" in str(state_of(rail).errors[0])
    assert len(collider(rail).data.vertices) == 0
    caplog.clear()


def test_a_rail_from_a_later_release_is_left_alone(rail):
    rail.wire_rail.format_version += 1
    set_length(rail, 800)
    assert_length(rail, 500)
    assert "later release" in str(state_of(rail).errors[0])


@pytest.mark.parametrize(
    ("on_tubes", "kind", "warns"),
    [
        (False, "MIRROR", True),
        (False, "ARRAY", True),
        (False, "SIMPLE_DEFORM", True),
        (False, "HOOK", False),
        (True, "MIRROR", True),
        (True, "LATTICE", True),
        (True, "WEIGHTED_NORMAL", False),
    ],
)
def test_modifiers_that_part_tubes_from_collider_are_named(rail, on_tubes, kind, warns):
    modifier = (tubes(rail) if on_tubes else rail).modifiers.new("Culprit", kind)
    update()
    found = [(each.level, "Culprit" in each.cause) for each in state_of(rail).problems]
    assert found == [(Level.WARNING, True)] * warns
    modifier.show_viewport = False
    update()
    assert not state_of(rail).problems


def test_the_route_follows_a_deformer_applied_on_the_spline(rail):
    stretch = rail.modifiers.new("Cast", "CAST")
    stretch.use_apply_on_spline = True
    update()
    assert not state_of(rail).problems
    assert abs(box(tubes(rail))[1, 1] - 500) > 10


def test_a_setting_that_is_no_number_is_named(rail):
    rail.wire_rail.layouts[0].wires[2].offset = (nan, 0)
    with pytest.raises(RuntimeError, match="Offset is not a finite number"):
        bpy.ops.wire_rail.rebuild_collider()


def test_a_layout_without_wires_is_named(rail):
    rail.wire_rail.layouts.add()
    with pytest.raises(RuntimeError, match="one wire for each"):
        bpy.ops.wire_rail.rebuild_render()


def test_too_many_vertices_are_refused_and_nothing_is_lost(rail):
    zigzag = rail.data.splines.new("POLY")
    zigzag.points.add(9999)
    steps = np.arange(10000)
    points = np.column_stack([steps % 2, steps, 0 * steps, 1 + 0 * steps]).astype(np.float32)
    zigzag.points.foreach_set("co", points.ravel())
    rail.wire_rail.rails, rail.wire_rail.tube_sides = 6, 16
    with pytest.raises(RuntimeError, match=r"5,000,000.*Tube Sides"):
        bpy.ops.wire_rail.rebuild_render()
    assert not collider(rail).data.vertices
    assert (len(zigzag.points), rail.wire_rail.tube_sides) == (10000, 16)
    rail.data.splines.remove(zigzag)
    update()
    assert_fresh(rail)


def test_a_script_reads_the_problems_as_they_are_now(rail):
    settings = rail.wire_rail
    assert settings.problems() == []
    settings.layouts[0].wires[3].offset = (10, 30)
    rail.modifiers.new("Twice", "MIRROR")
    cut, modifier = settings.problems()[:2]
    assert (cut.level, cut.start, cut.end) == ("ERROR", 0, pytest.approx(500))
    assert "into the ball. Move it outward" in cut.message
    assert (modifier.level, modifier.start, modifier.end) == ("WARNING", None, None)
    assert bpy.data.objects.new("Not a rail", None).wire_rail.problems() == []
