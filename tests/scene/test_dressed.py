"""Hairpins, stands and tracks through the same life as a bare rail."""

import bpy
import numpy as np
import pytest

from wire_rail.scene.state import state_of
from wire_rail.tests.scene.looking import (
    UNIT,
    assert_fresh,
    assert_tidy,
    box,
    load,
    new_file,
    save,
    tubes,
    update,
    world_points,
)


def test_the_impact_object_comes_and_goes_with_its_hairpin(rail, tmp_path):
    bpy.ops.wire_rail.fixture_add(kind="HAIRPIN")
    rail.location.y = 1000 * UNIT
    bpy.ops.object.duplicate()
    load(save(tmp_path / "table.blend"))
    original, copy = bpy.data.objects["Rail"], bpy.data.objects["Rail.001"]
    copy.location.y = 0
    for rail, tip in ((original, 1570), (copy, 570)):
        impact = rail.wire_rail.impact_object
        assert (impact.name, impact.visible_get()) == (f"{rail.name}_Impact", False)
        assert box(impact)[1, 1] == pytest.approx(tip + 3.25, abs=0.5)
    original.wire_rail.fixtures.clear()
    original.update_tag()
    update()
    assert original.wire_rail.impact_object is None
    assert all(constraint.target for constraint in tubes(original).constraints)
    assert len(bpy.data.objects) == 7
    bpy.data.objects.remove(copy)
    update()
    assert_tidy()


def test_a_stand_follows_the_rail_and_the_ground_and_nothing_else(scene, rail):
    bpy.ops.wire_rail.fixture_add(kind="STAND")
    rail.location.z = 200 * UNIT
    assert box(tubes(rail))[0, 2] == pytest.approx(0, abs=0.2)
    bpy.ops.mesh.primitive_plane_add()
    ground = rail.wire_rail.fixtures[0].stand.ground_object = bpy.context.active_object
    update()
    ground.location.z = 50 * UNIT
    assert box(tubes(rail))[0, 2] == pytest.approx(50, abs=0.2)
    revision = state_of(rail).revision
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.active_object.location.x = 5
    assert box(tubes(rail))[0, 2] == pytest.approx(50, abs=0.2)
    assert state_of(rail).revision == revision
    bpy.data.objects.remove(ground)
    assert box(tubes(rail))[0, 2] == pytest.approx(0, abs=0.2)


@pytest.fixture
def track(scene):
    bpy.ops.curve.primitive_bezier_curve_add(radius=0.3)
    bpy.ops.wire_rail.convert(preset="STREET")
    return bpy.context.active_object


def slot_names(track):
    return [slot.material.name for slot in tubes(track).material_slots]


def test_a_tracks_slots_are_its_strips_materials(track):
    strips = track.wire_rail.strips
    tubes(track).material_slots[1].material = bpy.data.materials.new("Granite")
    update()
    assert strips[1].material.name == "Granite"
    strips.remove(0)
    track.update_tag()
    update()
    assert slot_names(track) == [strip.material.name for strip in strips]
    assert slot_names(track)[0] == "Granite"
    used = {face.material_index for face in tubes(track).data.polygons}
    assert used == set(range(len(strips)))
    assert_tidy()


def test_a_track_comes_back_from_a_file_and_a_library(track, tmp_path):
    points, names = world_points(tubes(track)), slot_names(track)
    faces = [face.material_index for face in tubes(track).data.polygons]
    track.name = "Street"
    path = save(tmp_path / "town.blend")
    new_file()
    bpy.ops.wm.link(directory=f"{path}/Object/", filename="Street")
    for _ in range(2):
        update()
        track = bpy.data.objects["Street"]
        np.testing.assert_allclose(world_points(tubes(track)), points)
        assert slot_names(track) == names
        assert [face.material_index for face in tubes(track).data.polygons] == faces
        load(path)


def test_a_track_becomes_a_wire_rail(track):
    bpy.ops.wire_rail.convert()
    assert slot_names(track) == ["Wire Rail Chrome"]
    assert track.wire_rail.unit_size == pytest.approx(UNIT)
    assert_fresh(track)
    assert_tidy()


def test_supports_leave_the_collider_alone_and_fittings_do_not(rail):
    for kind in ("RING", "STAND", "ELBOW"):
        bpy.ops.wire_rail.fixture_add(kind=kind)
    fixtures, state = rail.wire_rail.fixtures, state_of(rail)
    update()
    collider = state.collider
    rail.location.z = 200 * UNIT
    fixtures[0].distance = 100
    update()
    assert state.collider is collider
    assert_fresh(rail)
    fixtures[2].elbow.offset = 30
    update()
    assert state.collider is not collider
    assert_fresh(rail)


def test_a_support_s_problem_goes_when_it_is_mended(rail):
    bpy.ops.wire_rail.fixture_add(kind="RING")
    for distance, problems in ((9000, 1), (100, 0)):
        rail.wire_rail.fixtures[0].distance = distance
        update()
        assert len(state_of(rail).problems) == problems
