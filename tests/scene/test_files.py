"""Saving, loading, appending, linking and overriding."""

from contextlib import contextmanager

import bpy
import pytest

from wire_rail.scene.rails import all_rails
from wire_rail.scene.space import rail_to_world
from wire_rail.tests.scene.looking import (
    UNIT,
    assert_box,
    assert_fresh,
    assert_length,
    assert_tidy,
    box,
    load,
    local_points,
    new_file,
    save,
    set_length,
    tubes,
    update,
)


@contextmanager
def disabled(addon):
    addon.unregister()
    try:
        yield
    finally:
        addon.register()


def stored_vertices(addon, path):
    with disabled(addon):
        load(path)
        return [len(mesh.vertices) for mesh in bpy.data.meshes]


@pytest.fixture
def library(scene, tmp_path):
    """A file whose collection "Ramps" holds a rail 800 long. The open file is empty."""
    ramps = bpy.data.collections.new("Ramps")
    scene.collection.children.link(ramps)
    bpy.ops.wire_rail.add()
    rail = bpy.context.active_object
    ramps.objects.link(rail)
    scene.collection.objects.unlink(rail)
    set_length(rail, 800)
    path = save(tmp_path / "library.blend")
    new_file()
    return path


def bring(operator, library, kind, name, **options):
    operator(directory=f"{library}/{kind}/", filename=name, **options)
    update()


def test_meshes_can_be_left_out_of_the_file_but_never_out_of_the_scene(addon, rail, tmp_path):
    rail.wire_rail.keep_meshes = False
    set_length(rail, 800)
    path = save(tmp_path / "table.blend")
    assert_length(rail, 800)
    assert stored_vertices(addon, path) == [0, 0]
    load(path)
    assert len(bpy.data.objects["Rail_Render"].data.vertices) > 0  # Before any update.
    assert_length(bpy.data.objects["Rail"], 800)
    assert_tidy()


def test_an_update_between_the_handlers_and_the_write_puts_no_mesh_back(addon, rail, tmp_path):
    """In a window, the camera's thumbnail makes such an update."""
    rail.wire_rail.keep_meshes = False
    bpy.app.handlers.save_pre.append(lambda _path: update())
    try:
        path = save(tmp_path / "table.blend")
    finally:
        bpy.app.handlers.save_pre.pop()
    assert_length(rail, 500)
    assert stored_vertices(addon, path) == [0, 0]


def test_meshes_outlive_a_failed_save(rail, tmp_path):
    rail.wire_rail.keep_meshes = False
    with pytest.raises(RuntimeError):
        save(tmp_path / "no such folder" / "table.blend")
    assert_length(rail, 500)


def test_saving_in_edit_mode(rail, tmp_path):
    bpy.ops.object.mode_set(mode="EDIT")
    set_length(rail, 800)
    path = save(tmp_path / "table.blend")
    assert_length(rail, 800)
    load(path)
    assert_length(bpy.data.objects["Rail"], 800)


@pytest.mark.parametrize("reason", ["default", "asset", "asset_collection"])
def test_kept_meshes_need_no_addon(addon, rail, tmp_path, reason):
    if reason != "default":
        rail.wire_rail.keep_meshes = False
    if reason == "asset":
        rail.asset_mark()
    elif reason == "asset_collection":
        group = bpy.data.collections.new("Group")
        group.objects.link(rail)
        group.asset_mark()
    set_length(rail, 800)
    path = save(tmp_path / "table.blend")
    with disabled(addon):
        load(path)
        assert box(bpy.data.objects["Rail_Render"])[1, 1] == pytest.approx(800, abs=0.01)
    load(path)
    assert_tidy()


def test_hidden_rails_and_other_scenes_are_built_on_load(scene, rail, tmp_path):
    rail.hide_viewport = True
    update()
    rail.wire_rail.rails, rail.location.x = 2, 3
    bpy.ops.scene.new(type="EMPTY")
    load(save(tmp_path / "table.blend"))
    points = local_points(bpy.data.objects["Rail_Render"].data)
    assert points[:, 2].max() / UNIT == pytest.approx(3.25, abs=0.2)
    assert rail_to_world(bpy.data.objects["Rail"]).translation[:] == (3, 0, 0)


@pytest.mark.parametrize(("kind", "name"), [("Object", "Rail"), ("Collection", "Ramps")])
def test_appending_twice(library, kind, name):
    for _ in range(2):
        bring(bpy.ops.wm.append, library, kind, name)
    assert len(all_rails()) == 2
    assert_tidy()
    for rail in all_rails():
        assert_length(rail, 800)
        assert tubes(rail).users_collection == rail.users_collection


def test_appending_from_a_script(library):
    with bpy.data.libraries.load(library) as (_, wanted):
        wanted.objects = ["Rail"]
    [rail] = wanted.objects
    bpy.context.scene.collection.objects.link(rail)
    update()
    assert tubes(rail).visible_get()
    assert_length(rail, 800)


@pytest.mark.parametrize(
    ("kind", "name", "instance"),
    [("Object", "Rail", False), ("Collection", "Ramps", False), ("Collection", "Ramps", True)],
)
def test_linked_rails_are_built_now_and_on_load(library, tmp_path, kind, name, instance):
    bring(bpy.ops.wm.link, library, kind, name, instance_collections=instance)
    for _ in range(2):
        [rail] = all_rails()
        assert rail.library
        assert_length(rail, 800)
        shown = bpy.context.evaluated_depsgraph_get().object_instances
        assert [each.object.name for each in shown if each.object.type == "MESH"] == ["Rail_Render"]
        assert_tidy(others=instance)
        load(save(tmp_path / "table.blend"))


def test_a_reloaded_library_is_rebuilt(library):
    bring(bpy.ops.wm.link, library, "Collection", "Ramps", instance_collections=False)
    bpy.data.libraries[0].reload()
    update()
    assert_length(all_rails()[0], 800)


@pytest.mark.parametrize("whole", [True, False])
def test_an_override_has_meshes_of_its_own(library, tmp_path, whole):
    context = bpy.context
    if whole:
        bring(bpy.ops.wm.link, library, "Collection", "Ramps")
        bpy.data.collections["Ramps"].override_hierarchy_create(
            context.scene, context.view_layer, do_fully_editable=True
        )
    else:
        bring(bpy.ops.wm.link, library, "Object", "Rail")
        context.scene.collection.objects.link(all_rails()[0].override_create())
    [override] = (rail for rail in all_rails() if rail.override_library)
    override.wire_rail.wire_diameter, override.wire_rail.ball_diameter = 10.5, 45
    override.override_library.operations_update()
    override.location.x = 100 * UNIT
    counts = set()
    for _ in range(3):
        update()
        override, linked = sorted(all_rails(), key=lambda rail: bool(rail.library))
        assert_fresh(override)
        assert box(tubes(override))[1] == pytest.approx((135.25, 800, 35.25), abs=0.3)
        assert_length(linked, 800)
        counts.add(len(bpy.data.objects))
        load(save(tmp_path / "table.blend"))
    assert len(counts) == 1


def test_copy_and_paste(rail, tmp_path):
    # The clipboard is a partial .blend, written with no save handlers.
    path = str(tmp_path / "clipboard.blend")
    bpy.data.libraries.write(path, {rail})
    bring(bpy.ops.wm.append, path, "Object", "Rail")
    [copy] = set(all_rails()) - {rail}
    set_length(copy, 800)
    assert_length(copy, 800)
    assert_length(rail, 500)
    assert_tidy()
    assert tubes(copy).name == "Rail.001_Render"


def test_disabling_leaves_nothing_behind_and_loses_nothing(addon, rail):
    def traces():
        lists = [getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers)]
        found = [each for handlers in lists if isinstance(handlers, list) for each in handlers]
        bases = [bpy.types.PropertyGroup, bpy.types.Operator, bpy.types.Panel, bpy.types.Menu]
        bases += [bpy.types.UIList, bpy.types.Gizmo, bpy.types.GizmoGroup]
        for base in bases:
            bases += base.__subclasses__()
        found += [cls for cls in bases if "bl_rna" in vars(cls)]
        return [each for each in found if each.__module__.startswith("wire_rail")]

    rail.wire_rail.rails = 2
    rail.wire_rail.layouts[0].wires[0].offset = (-12, 0)
    assert traces()
    with disabled(addon):
        assert not traces()
        for owner in (bpy.types.Object, bpy.types.Mesh, bpy.types.Material, bpy.types.Scene):
            assert not [name for name in owner.bl_rna.properties.keys() if "wire_rail" in name]  # noqa: SIM118
    set_length(rail, 800)
    assert_box(tubes(rail), [(-15.25, 0, -3.25), (18.25, 800, 3.25)])
    assert_tidy()
