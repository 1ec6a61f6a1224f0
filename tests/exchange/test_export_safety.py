"""What an export refuses, what it leaves alone, and what it remembers."""

import shutil

import bpy
import pytest

from wire_rail.exchange.names import export_names
from wire_rail.exchange.targets import TARGETS
from wire_rail.scene.state import state_of
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.exchange.shapes import straight

pytestmark = pytest.mark.usefixtures("scene")

AWKWARD_NAMES = [
    *("../../up", "/root", "a/b", "a\\b", "a:b", "A_B", 'say "hi"', "two\nlines", "..", " "),
    *("Rampe é", "Rampe e\u0301", "Ramp", "ramp", "Ramp_collider", "Ramp_col", "NUL", "é" * 31),
]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def break_channel(rail):
    """Spreads the wires until the ball falls through."""
    for wire in rail.wire_rail.layouts[0].wires:
        wire.offset[0] *= 4


def test_a_rail_with_an_error_is_refused_unless_told_to_go_on(tmp_path):
    straight(name="Good")
    break_channel(straight(name="Bad"))
    with pytest.raises(RuntimeError, match=r"Bad has an error\..*ball.*Export Anyway"):
        export(tmp_path / "out.glb", "GLTF")
    assert not contents(tmp_path)
    assert {"Good", "Bad"} <= set(
        Glb(export(tmp_path / "out.glb", "GLTF", export_anyway=True)).nodes
    )


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    straight()
    (tmp_path / "file").touch()
    with pytest.raises(RuntimeError, match=r"Cannot write to .*file.*: Not a directory"):
        export(tmp_path / "file" / "folder" / "out.glb", "GLTF")


def test_a_switched_off_exporter_is_named(tmp_path):
    straight()
    bpy.ops.preferences.addon_disable(module="io_scene_fbx")
    try:
        with pytest.raises(RuntimeError, match="Switch on Blender's FBX add-on"):
            export(tmp_path / "out.fbx", "UNITY")
    finally:
        bpy.ops.preferences.addon_enable(module="io_scene_fbx")


def test_a_linked_rail_exports(tmp_path):
    straight().location.x = 2
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "parts.blend"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.wm.link(directory=f"{tmp_path}/parts.blend/Object/", filename="Ramp")
    straight()  # A local namesake.
    rails = [obj for obj in bpy.data.objects if obj.type == "CURVE"]
    colliders = Glb(export(tmp_path / "out.glb", "GLTF", *rails)).colliders()
    assert sorted(round(collider.vertices[:, 0].mean()) for collider in colliders) == [0, 2]


def test_a_disk_that_fills_up_leaves_the_last_export_whole(tmp_path, monkeypatch):
    rail = straight()
    export(tmp_path / "out.obj", "VPX")
    before, copies = contents(tmp_path), []
    rail.wire_rail.rails = 2

    def copy_until_full(source, destination):
        copies.append(destination.write_bytes(source.read_bytes()[:100]))
        if len(copies) == 2:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", copy_until_full)
    with pytest.raises(RuntimeError, match="No space left"):
        export(tmp_path / "out.obj", "VPX")
    assert contents(tmp_path) == before


def test_a_collider_file_that_no_longer_applies_is_removed(tmp_path):
    rail = straight()
    (tmp_path / "out_impact.obj").write_text("the artist's own")
    export(tmp_path / "out.obj", "VPX")
    rail.wire_rail.use_collider = False
    bpy.ops.wire_rail.reexport()
    assert set(contents(tmp_path)) == {"out.obj", "out.physics.json", "out_impact.obj"}


@pytest.mark.parametrize(("target", "files_each"), [("GODOT", 3), ("UNITY", 2), ("VPX", 3)])
def test_awkward_names_stay_in_the_folder_and_apart(tmp_path, target, files_each):
    folder = tmp_path / "deep" / "in" / "here"
    rails = [straight(name=name) for name in AWKWARD_NAMES]
    export(f"{folder}/", target, *rails[::2])
    export(f"{folder}/", target, *rails[1::2])
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {path.parent for path in files} == {folder}
    assert len({path.name.casefold() for path in files}) == files_each * len(rails)
    assert all(path.name.isprintable() and path.name[0] != "." for path in files)


@pytest.mark.parametrize(
    ("target", "name", "exported"),
    [
        ("GODOT", "Left Ramp.001", "Left Ramp.001"),
        ("GODOT", "Rampe é", "Rampe é"),
        ("GODOT", "Ramp_col", "Ramp_col Rail"),
        ("GODOT", "Ramp-ConvColOnly.002", "Ramp-ConvColOnly.002 Rail"),
        ("GODOT", "_col", "_col Rail"),
        ("GODOT", "Ramp$colonly left", "Ramp_colonly left"),
        ("GODOT", "Protocol", "Protocol"),
        ("UNITY", "Ramp_LOD1", "Ramp_LOD1 Rail"),
        ("UNREAL", "UCX_Ramp", "Rail UCX_Ramp"),
        ("VPX", "Ramp_col", "Ramp_col"),
        ("VPX", "con.001", "Rail con.001"),
    ],
)
def test_names_never_give_an_engine_an_order(target, name, exported):
    assert export_names([name], TARGETS[target]) == {name: exported}


def snapshot():
    context = bpy.context
    kinds = ("objects", "meshes", "curves", "materials", "collections", "scenes")
    return (
        {kind: getattr(bpy.data, kind).keys() for kind in kinds},
        [(obj.select_get(), obj.hide_get(), obj.mode) for obj in context.view_layer.objects],
        [obj.matrix_world.copy() for obj in bpy.data.objects],
        [mesh.uv_layers.keys() for mesh in bpy.data.meshes],
        (context.view_layer.objects.active, context.collection, context.scene.frame_current),
    )


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
@pytest.mark.parametrize("target", TARGETS)
def test_the_scene_is_the_same_afterwards(tmp_path, scene, target, mode):
    bpy.ops.mesh.primitive_cube_add()
    straight(name="Left out").select_set(False)
    straight()
    scene.frame_set(17)
    bpy.ops.object.mode_set(mode=mode)
    before = snapshot()
    export(tmp_path / "out", target, bake_uvs=True)
    assert snapshot() == before
    assert not any(b"Cube" in data or b"Left out" in data for data in contents(tmp_path).values())
    assert not any(b"Wire Rail Export" in data for data in contents(tmp_path).values())


def test_reexport_needs_an_export_first():
    straight()
    assert not bpy.ops.wire_rail.reexport.poll()


def test_reexport_after_reopening_repeats_the_whole_file(tmp_path):
    first, second = straight(name="First"), straight(name="Second")
    path = export(tmp_path / "out.glb", "GODOT", first, second, bake_uvs=True)
    second.select_set(False)
    second.location.x, second.hide_viewport, first.name = 2, True, "Renamed"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wire_rail.reexport()
    glb = Glb(path)
    assert {"Renamed_Collider-colonly", "Second_Collider-colonly"} <= set(glb.nodes)
    assert glb.origin(glb.nodes["Second"]) == pytest.approx((2, 0, 0))
    [tubes] = glb.document["meshes"][glb.nodes["Renamed"]["mesh"]]["primitives"]
    assert "TEXCOORD_1" in tubes["attributes"]


def test_a_copy_does_not_reexport_over_its_original(tmp_path):
    straight()
    export(tmp_path / "out.glb", "GLTF")
    bpy.ops.object.duplicate()
    assert not bpy.ops.wire_rail.reexport.poll()


def test_a_rail_forgets_a_file_that_was_given_to_another(tmp_path):
    first, second = straight(name="First"), straight(name="Second")
    export(tmp_path / "out.glb", "GLTF", first)
    path = export(tmp_path / "out.glb", "GLTF", second)
    bpy.ops.wire_rail.reexport()
    assert "First" not in Glb(path).nodes


def test_changes_that_are_not_keyed_yet_are_kept(tmp_path, scene):
    rail = straight()
    rail["Score"], rail["Aim"] = 1.0, (1.0, 2.0)
    metal = rail.wire_rail.material.node_tree.nodes["Principled BSDF"].inputs["Roughness"]
    rail.keyframe_insert("location", index=2)
    rail.keyframe_insert('["Score"]')
    rail.keyframe_insert('["Aim"]')
    rail.wire_rail.keyframe_insert("wire_diameter")
    metal.keyframe_insert("default_value")
    rail.wire_rail.fixtures.add().keyframe_insert("distance")
    rail.wire_rail.fixtures.clear()
    scene.frame_set(1)
    rail.location.z, rail["Score"], rail.wire_rail.wire_diameter = 0.5, 7.0, 5
    metal.default_value, rail["Aim"][1] = 0.75, 3.0
    export(tmp_path / "rail.glb", "GLTF", rail)
    bpy.context.view_layer.update()
    assert (rail.matrix_world.translation.z, rail["Score"], metal.default_value) == (0.5, 7, 0.75)
    assert (state_of(rail).spec.wire_diameter, rail["Aim"][1]) == (5, 3)
