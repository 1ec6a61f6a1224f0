"""The rail behaves as one object."""

import bpy
import numpy as np
import pytest

from wire_rail.scene.rails import active_rail, is_rail
from wire_rail.tests.scene.looking import (
    DEFAULT_BOX,
    UNIT,
    assert_box,
    assert_fresh,
    assert_length,
    assert_tidy,
    collider,
    load,
    push_undo,
    save,
    select,
    set_length,
    tubes,
    update,
    world_points,
)


def test_path_animation_does_not_carry_the_meshes_off(scene, rail):
    rail.data.use_path = rail.data.use_path_follow = True
    rail.data.eval_time = 60
    assert_length(rail, 500)


@pytest.mark.parametrize("action", ["apply", "origin", "clear_parent", "clear_tubes_parent"])
def test_meshes_stay_on_the_route(scene, rail, action):
    rail.parent = bpy.data.objects.new("Table", None)
    scene.collection.objects.link(rail.parent)
    rail.parent.location = (0.1, 0.2, 0.3)
    rail.location, rail.rotation_euler.z, rail.scale = (0.3, 0.1, 0), 0.7, (1, 2, 1)
    before = [world_points(child) for child in (tubes(rail), collider(rail))]
    if action == "apply":
        bpy.ops.object.transform_apply()
    elif action == "origin":
        bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY")
    elif action == "clear_parent":
        bpy.ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM")
    else:
        select(tubes(rail))
        bpy.ops.object.parent_clear(type="CLEAR")
    for child, points in zip((tubes(rail), collider(rail)), before, strict=True):
        np.testing.assert_allclose(world_points(child), points, atol=1e-5)
    assert_tidy(others=1)


def test_the_collider_stays_out_of_the_way_yet_in_place(scene, rail):
    hidden = collider(rail)
    assert (hidden.hide_render, hidden.hide_select, hidden.visible_get()) == (True, True, False)
    rail.location.z = 2
    update()
    assert hidden.matrix_world.translation[:] == pytest.approx((0, 0, 2))
    group = bpy.data.collections.new("Group")
    group.objects.link(rail)
    bpy.ops.object.collection_instance_add(collection="Group")
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    assert {each.object.name for each in instances if each.is_instance} == {"Rail", "Rail_Render"}


def test_meshes_follow_the_rails_collections(scene, rail):
    ramps = bpy.data.collections.new("Ramps")
    scene.collection.children.link(ramps)
    ramps.objects.link(rail)
    scene.collection.objects.unlink(rail)
    update()
    assert tubes(rail).users_collection == collider(rail).users_collection == (ramps,)


def test_tubes_stay_in_a_collection_that_the_artist_adds_them_to(scene, rail, tmp_path):
    for name in ("Bake", "Ramps"):
        scene.collection.children.link(bpy.data.collections.new(name))
    bpy.data.collections["Bake"].objects.link(tubes(rail))
    scene.name = "Table"
    load(save(tmp_path / "table.blend"))
    rail, bake, ramps = bpy.data.objects["Rail"], *bpy.data.collections
    bpy.context.scene.name = "Renamed"
    ramps.objects.link(rail)
    bpy.context.scene.collection.objects.unlink(rail)
    update()
    assert (tubes(rail).users_collection, collider(rail).users_collection) == (
        (bake, ramps),
        (ramps,),
    )


def name_it(child):
    child.name = "Channel"
    return lambda: child.name == "Channel"


def modify_it(child):
    child.modifiers.new("Thick", "SOLIDIFY")
    return lambda: child.modifiers.keys() == ["Thick"]


def tag_it(child):
    child["layer"] = 3
    return lambda: child["layer"] == 3


def refer_to_it(child):
    user = bpy.data.objects.new("Sensor", None)
    user.constraints.new("COPY_LOCATION").target = child
    return lambda: user.constraints[0].target == child


@pytest.mark.parametrize("use", [name_it, modify_it, tag_it, refer_to_it])
@pytest.mark.parametrize("role", ["collider", "impact"])
def test_a_collider_that_goes_for_a_while_comes_back_as_it_was(scene, rail, role, use):
    settings = rail.wire_rail
    bpy.ops.wire_rail.fixture_add(kind="HAIRPIN")
    update()
    child = getattr(settings, f"{role}_object")
    holds, points = use(child), world_points(child)
    for owner, name, value in ((settings, "use_collider", False), (rail.scale, "z", 0)):
        before = getattr(owner, name)
        setattr(owner, name, value)
        update()
        if name == "use_collider" or role == "impact":
            assert getattr(settings, f"{role}_object") is None
            assert child.name not in scene.objects
        setattr(owner, name, before)
        update()
        assert (getattr(settings, f"{role}_object"), holds()) == (child, True)
        assert child.name in scene.objects
        np.testing.assert_allclose(world_points(child), points, atol=1e-7)


def test_a_collider_that_is_put_away_is_saved_copied_and_deleted_with_its_rail(rail, tmp_path):
    modify_it(collider(rail))
    rail.wire_rail.use_collider = False
    load(save(tmp_path / "table.blend"))
    select(bpy.data.objects["Rail"])
    bpy.ops.object.duplicate()
    copy = bpy.context.active_object
    copy.wire_rail.use_collider = True
    update()
    assert_box(tubes(copy), DEFAULT_BOX)
    assert collider(copy).modifiers.keys() == ["Thick"]
    bpy.data.objects.remove(bpy.data.objects["Rail"])
    update()
    assert_tidy()


def test_a_rigid_body_stays_in_its_world(scene, rail):
    select(tubes(rail))
    bpy.ops.rigidbody.object_add(type="PASSIVE")
    update()
    assert scene.rigidbody_world.collection in tubes(rail).users_collection


@pytest.mark.parametrize("switch", ["hide_viewport", "hide_render", "eye"])
def test_tubes_hide_with_the_rail_and_can_hide_alone(rail, switch):
    def hide(obj, value):
        obj.hide_set(value) if switch == "eye" else setattr(obj, switch, value)
        update()
        return tubes(rail).hide_get() if switch == "eye" else getattr(tubes(rail), switch)

    assert hide(rail, True)
    assert not hide(rail, False)
    assert hide(tubes(rail), True)


@pytest.mark.parametrize("switch", ["hide_viewport", "hide_render"])
def test_tubes_follow_animated_visibility(scene, rail, switch):
    for frame, hidden in ((1, False), (2, True), (3, False)):
        setattr(rail, switch, hidden)
        rail.keyframe_insert(switch, frame=frame)
    seen = []
    for frame in (1, 2, 3, 2):
        scene.frame_set(frame)
        seen.append(getattr(tubes(rail), switch))
    assert seen == [False, True, False, True]


def test_the_tubes_stand_for_their_rail(rail):
    select(tubes(rail))
    update()
    assert bpy.context.selected_objects == [tubes(rail)]
    assert active_rail(bpy.context) == rail


def test_renaming_follows_unless_the_artist_named_the_child(rail):
    collider(rail).name = "Channel"
    rail.name = "Left Ramp"
    update()
    assert (tubes(rail).name, collider(rail).name) == ("Left Ramp_Render", "Channel")
    rail.name = "é" * 31
    update()
    assert tubes(rail).name.endswith("é_Render")


def test_a_rebuild_keeps_the_object_its_name_and_its_modifiers(rail):
    child = tubes(rail)
    child.name = "Shiny"
    child.modifiers.new("Normals", "WEIGHTED_NORMAL")
    rail.wire_rail.rails = 6
    bpy.ops.wire_rail.rebuild_render()
    assert (tubes(rail), child.name, child.modifiers.keys()) == (child, "Shiny", ["Normals"])


@pytest.mark.parametrize("where", ["setting", "tubes", "object_slot", "curve"])
def test_a_material_put_anywhere_becomes_the_rails(rail, where):
    brass, steel = bpy.data.materials.new("Brass"), bpy.data.materials.new("Steel")
    if where == "setting":
        rail.wire_rail.material = brass
    elif where == "curve":
        rail.data.materials.append(brass)
    else:
        tubes(rail).material_slots[0].link = "OBJECT" if where == "object_slot" else "DATA"
        tubes(rail).active_material = brass
    update()
    assert rail.wire_rail.material == tubes(rail).active_material == brass
    assert collider(rail).active_material == brass
    rail.wire_rail.material = steel
    rail.wire_rail.rails = 2
    update()
    assert rail.wire_rail.material == tubes(rail).active_material == steel


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("with_tubes", [False, True])
def test_a_duplicate_owns_its_meshes(rail, linked, with_tubes):
    tubes(rail).modifiers.new("Normals", "WEIGHTED_NORMAL")
    select(*[tubes(rail)] * with_tubes, rail)
    bpy.ops.object.duplicate(linked=linked)
    copy = bpy.context.active_object
    copy.location.x = 100 * UNIT
    copy.wire_rail.rails = 2
    update()
    assert_tidy()
    assert_length(rail, 500)
    assert_box(tubes(copy), [(81.75, 0, -3.25), (118.25, 500, 3.25)])
    assert_fresh(copy)
    assert (tubes(copy).name, tubes(copy).modifiers.keys()) == ("Rail.001_Render", ["Normals"])
    assert tubes(copy).active_material == rail.wire_rail.material


def test_linked_duplicates_follow_their_shared_route_in_edit_mode(rail):
    bpy.ops.object.duplicate(linked=True)
    bpy.ops.object.mode_set(mode="EDIT")
    set_length(bpy.context.active_object, 700)
    assert_length(rail, 700)


def test_a_copy_of_the_tubes_alone_is_an_ordinary_object(rail):
    rail.location.x = 100 * UNIT
    select(tubes(rail))
    bpy.ops.object.duplicate()
    copy = bpy.context.active_object
    set_length(rail, 800)
    assert_box(copy, DEFAULT_BOX + np.array([100, 0, 0]))
    assert (copy.parent, len(copy.constraints), any(copy.lock_location)) == (None, 0, False)


def test_a_full_copy_of_the_scene_has_its_own_rails(rail):
    bpy.ops.scene.new(type="FULL_COPY")
    update()
    assert len(bpy.data.objects) == 6
    assert_tidy()


@pytest.mark.parametrize("how", ["operator", "with_tubes", "remove"])
def test_deleting_a_rail_removes_its_meshes(rail, how):
    if how == "remove":
        bpy.data.objects.remove(rail)
    else:
        select(*[tubes(rail)] * (how == "with_tubes"), rail)
        bpy.ops.object.delete()
    update()
    assert (len(bpy.data.objects), len(bpy.data.meshes)) == (0, 0)


@pytest.mark.parametrize("how", ["operator", "remove", "remove_collider"])
def test_a_deleted_mesh_comes_back(scene, rail, how):
    if how == "operator":
        select(tubes(rail))
        bpy.ops.object.delete()
    else:
        bpy.data.objects.remove(tubes(rail) if how == "remove" else collider(rail))
    update()
    assert sorted(scene.objects.keys()) == ["Rail", "Rail_Collider", "Rail_Render"]
    assert_tidy()
    rail.location.x = 1
    assert_fresh(rail)


def test_undo_and_redo(rail):
    push_undo()
    set_length(rail, 800)
    rail.wire_rail.material = bpy.data.materials.new("Brass")
    push_undo()  # Blender takes the step before the handlers run.
    update()
    bpy.ops.object.delete()
    push_undo()
    update()
    for step, length, material in (
        ("undo", 800, "Brass"),
        ("undo", 500, "Wire Rail Chrome"),
        ("redo", 800, "Brass"),
    ):
        getattr(bpy.ops.ed, step)()
        update()
        rail = bpy.data.objects["Rail"]
        assert_length(rail, length)
        assert tubes(rail).active_material.name == rail.wire_rail.material.name == material
        assert_tidy()
    bpy.ops.ed.redo()
    update()
    assert not bpy.data.objects


@pytest.mark.parametrize("how", ["freeze", "convert", "convert_with_tubes"])
def test_freezing_leaves_ordinary_meshes(rail, how):
    rail.data.use_path = True
    rail.location.x, rail.scale.y = 0.5, 2
    children = (tubes(rail), collider(rail))
    before = [world_points(child) for child in children]
    if how == "freeze":
        bpy.ops.wire_rail.freeze()
    else:
        select(*[tubes(rail)] * (how == "convert_with_tubes"), rail)
        bpy.ops.object.convert(target="MESH")
    update()
    assert not is_rail(rail)
    assert bpy.context.selected_objects == [children[0]] == [bpy.context.active_object]
    bpy.data.objects.remove(rail)
    for child, points in zip(children, before, strict=True):
        np.testing.assert_allclose(world_points(child), points, atol=1e-6)
        assert not child.constraints
    children[0].location.x += 1
    np.testing.assert_allclose(world_points(children[1])[:, 0], before[1][:, 0] + 1, atol=1e-6)
    assert not children[1].visible_get()
    assert len(bpy.data.objects) == 2


def test_convert_with_keep_original_leaves_the_rail_live(rail):
    bpy.ops.object.convert(target="MESH", keep_original=True)
    update()
    frozen = bpy.context.active_object
    set_length(rail, 800)
    assert_length(rail, 800)
    assert_box(frozen, DEFAULT_BOX)


def test_a_frozen_animated_rail_still_moves(scene, rail):
    for frame in (1, 2):
        rail.location.x = frame
        rail.keyframe_insert("location", frame=frame)
    child = tubes(rail)
    bpy.ops.wire_rail.freeze()
    scene.frame_set(2)
    assert child.matrix_world.translation.x == pytest.approx(2)


def test_a_frozen_curve_converts_back_with_its_settings(rail):
    rail.wire_rail.rails, rail.wire_rail.unit_size = 2, 0.01
    bpy.ops.wire_rail.freeze()
    select(rail)
    bpy.ops.wire_rail.convert()
    assert_box(tubes(rail), [(-18.25, 0, -3.25), (18.25, 500, 3.25)], unit=0.01)
    assert_tidy(others=2)
