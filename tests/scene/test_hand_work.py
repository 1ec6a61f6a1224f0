"""No rebuild, save or deletion loses what the artist did to a generated mesh."""

import bmesh
import bpy
import numpy as np
import pytest

from wire_rail.geometry.problems import Level
from wire_rail.scene.state import state_of
from wire_rail.tests.scene.looking import (
    assert_fresh,
    assert_length,
    assert_tidy,
    box,
    collider,
    load,
    local_points,
    push_undo,
    save,
    select,
    set_length,
    tubes,
    update,
    world_points,
)


def move_a_vertex(child):
    child.data.vertices[5].co.z += 0.001


def move_a_uv(child):
    child.data.uv_layers[0].uv[7].vector.x += 0.01
    child.data.update()


def add_a_uv_map(child):
    child.data.uv_layers.new(name="Lightmap")


def paint_colour(child):
    child.data.color_attributes.new("Rust", "BYTE_COLOR", "POINT")


def paint_weight(child):
    child.vertex_groups.new().add([0], 1.0, "REPLACE")


def assign_a_material(child):
    child.data.materials.append(bpy.data.materials.new("Tape"))
    child.data.polygons[3].material_index = 1


def mark_a_seam(child):
    child.data.edges[3].use_seam = True


def flip_normals(child):
    child.data.flip_normals()


def add_a_shape_key(child):
    child.shape_key_add()


def join_a_cube(child):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.active_object.data
    select(bpy.context.active_object, child)
    bpy.ops.object.join()
    bpy.data.meshes.remove(cube)


WORK = [
    *(move_a_vertex, move_a_uv, add_a_uv_map, paint_colour, paint_weight, assign_a_material),
    *(mark_a_seam, flip_normals, add_a_shape_key, join_a_cube),
]


@pytest.mark.parametrize("work", WORK)
def test_a_rebuild_sets_hand_work_aside(rail, work):
    rail.location.z = 0.25
    update()
    child = tubes(rail)
    work(child)
    mesh, points = child.data, local_points(child.data)
    set_length(rail, 800)
    update()
    kept = bpy.data.objects["Rail_Render_Edited"]
    assert (kept.data, kept.parent, kept.visible_get(), kept.hide_render) == (
        mesh,
        None,
        False,
        True,
    )
    np.testing.assert_allclose(world_points(kept), points + np.array([0, 0, 0.25]), atol=1e-6)
    assert tubes(rail) == child
    assert_fresh(rail)
    [problem] = state_of(rail).problems
    assert (problem.level, kept.name in problem.cause) == (Level.WARNING, True)
    set_length(rail, 900)
    update()
    assert_tidy(others=1)


@pytest.mark.parametrize("keep", [False, True])
def test_a_save_sets_hand_work_aside(rail, tmp_path, keep):
    rail.wire_rail.keep_meshes = keep
    move_a_vertex(tubes(rail))
    points = world_points(tubes(rail))
    load(save(tmp_path / "table.blend"))
    np.testing.assert_allclose(world_points(bpy.data.objects["Rail_Render_Edited"]), points)
    assert_length(bpy.data.objects["Rail"], 500)
    assert_tidy(others=1)


def test_deleting_the_rail_keeps_hand_work(rail):
    move_a_vertex(tubes(rail))
    rail.location.x = 1
    points = world_points(tubes(rail))
    bpy.ops.object.delete()
    update()
    [kept] = bpy.data.objects
    np.testing.assert_allclose(world_points(kept), points, atol=1e-6)


def test_tubes_in_edit_mode_wait_until_it_ends(rail):
    select(tubes(rail))
    bpy.ops.object.mode_set(mode="EDIT")
    edited = bmesh.from_edit_mesh(tubes(rail).data)
    edited.verts.new((1, 1, 1))
    set_length(rail, 800)
    update()
    bpy.ops.object.mode_set(mode="OBJECT")
    assert_length(rail, 800)
    assert box(bpy.data.objects["Rail_Render_Edited"], unit=1)[1] == pytest.approx((1, 1, 1))


def test_undo_back_to_hand_work_protects_it_again(rail):
    push_undo()
    move_a_vertex(tubes(rail))
    push_undo()
    set_length(rail, 800)
    update()
    push_undo()
    bpy.ops.ed.undo()
    update()
    set_length(bpy.data.objects["Rail"], 900)
    update()
    assert_tidy(others=1)


def test_looking_is_not_hand_work(rail):
    for child in (tubes(rail), collider(rail)):
        child.hide_viewport = child.hide_select = False
        select(child)
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all(action="INVERT")
        bpy.ops.object.mode_set(mode="OBJECT")
    set_length(rail, 800)
    update()
    assert_tidy()
