"""Unit Size and Ball Size."""

import bpy
import pytest

from wire_rail.tests.scene.looking import DEFAULT_BOX, UNIT, assert_box, assert_length, tubes


@pytest.mark.parametrize(("system", "metres"), [("METRIC", 0.001), ("IMPERIAL", 0.0254)])
def test_a_rail_is_life_size_in_any_scene(scene, system, metres):
    scene.unit_settings.system, scene.unit_settings.scale_length = system, metres
    bpy.ops.wire_rail.add()
    rail = bpy.context.active_object
    assert_box(tubes(rail), DEFAULT_BOX, unit=UNIT / metres)
    assert rail.wire_rail.unit_size == pytest.approx(UNIT)
    assert rail.wire_rail.ball_size * metres == pytest.approx(0.0254 * 17 / 16)
    assert rail.wire_rail.unit_preset == "PINBALL"


def test_changing_the_scenes_scale_relabels_a_rail_like_any_object(scene, rail):
    scene.unit_settings.scale_length = 10
    rail.update_tag()
    assert_length(rail, 500)
    assert rail.wire_rail.unit_size == pytest.approx(10 * UNIT)


def test_the_scene_remembers_ball_size(scene):
    bpy.ops.wire_rail.add(ball_size=0.016)
    bpy.ops.wire_rail.add()
    assert_box(tubes(bpy.context.active_object), DEFAULT_BOX, unit=0.016 / 50)
    bpy.ops.curve.primitive_bezier_curve_add()
    bpy.ops.wire_rail.convert()
    assert bpy.context.active_object.wire_rail.ball_size == pytest.approx(0.016)


@pytest.mark.parametrize(
    ("name", "value", "unit"),
    [("unit_size", 0.02, 0.02), ("ball_size", 5, 0.1), ("unit_preset", "METER", 1)],
)
def test_a_new_size_scales_the_route_too(rail, name, value, unit):
    setattr(rail.wire_rail, name, value)
    assert_box(tubes(rail), DEFAULT_BOX, unit)
    assert rail.scale[:] == (1, 1, 1)
    assert rail.data.splines[0].bezier_points[0].radius == pytest.approx(25 * unit)


@pytest.mark.parametrize("use", ["none", "bevel", "nodes", "twin"])
def test_convert_lowers_knot_radii_only_where_nothing_reads_them(scene, use):
    bpy.ops.curve.primitive_bezier_curve_add()
    curve = bpy.context.object
    if use == "bevel":
        curve.data.bevel_depth = 0.1
    elif use == "nodes":
        curve.modifiers.new("Nodes", "NODES")
    elif use == "twin":
        curve.copy()
    bpy.ops.wire_rail.convert()
    radius = curve.data.splines[0].bezier_points[0].radius
    assert radius == pytest.approx(25 * UNIT if use == "none" else 1)


def test_knot_radii_that_the_artist_has_set_are_kept(scene):
    bpy.ops.curve.primitive_bezier_curve_add()
    curve = bpy.context.object
    curve.data.splines[0].bezier_points[0].radius = 2
    bpy.ops.wire_rail.convert()
    curve.wire_rail.unit_size = 0.02
    assert [knot.radius for knot in curve.data.splines[0].bezier_points] == [2, 1]
    assert curve.data.use_radius


def test_the_route_can_keep_its_size(rail):
    rail.wire_rail.scale_route = False
    rail.wire_rail.unit_size = 2 * UNIT
    assert_box(tubes(rail), DEFAULT_BOX * (1, 0.5, 1), 2 * UNIT)


@pytest.mark.parametrize("case", ["shared", "edit_mode"])
def test_a_route_that_is_in_other_hands_is_scaled_by_its_object(rail, case):
    if case == "shared":
        bpy.ops.object.duplicate(linked=True)
    else:
        bpy.ops.object.mode_set(mode="EDIT")
    rail.wire_rail.unit_size = 0.01
    bpy.ops.object.mode_set(mode="OBJECT")
    assert_box(tubes(rail), DEFAULT_BOX, 0.01)
    if case == "shared":
        assert_length(bpy.context.active_object, 500)


def test_a_curve_that_is_no_rail_is_never_scaled(scene):
    bpy.ops.curve.primitive_bezier_curve_add()
    curve = bpy.context.active_object
    curve.wire_rail.unit_size = 1
    assert curve.data.splines[0].bezier_points[1].co.x == 1


def test_a_size_that_is_no_number_is_ignored(rail):
    rail.wire_rail.unit_size = float("nan")
    assert_length(rail, 500)
