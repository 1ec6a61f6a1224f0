"""Where Re-export writes, once the project has been copied, moved or saved elsewhere."""

import shutil
from pathlib import PureWindowsPath

import bpy
import pytest

from wire_rail.exchange import memory
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.shapes import straight
from wire_rail.tests.scene.looking import select

pytestmark = pytest.mark.usefixtures("scene")


def save_as(path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path), **options)


def reexported(root):
    """The .glb files under `root` that Re-export writes."""
    for path in root.rglob("*.glb"):
        path.write_bytes(b"")
    bpy.ops.wire_rail.reexport()
    return [str(path.relative_to(root)) for path in root.rglob("*.glb") if path.stat().st_size]


@pytest.mark.parametrize("when", ["before the first save", "after a save", "in format 1"])
@pytest.mark.parametrize("blend", ["table.blend", "art/table.blend"])
def test_a_copied_project_writes_into_the_copy(tmp_path, monkeypatch, when, blend):
    last = straight().wire_rail.last_export
    if when == "after a save":
        save_as(tmp_path / "first" / blend)
    path = export(tmp_path / "first/out/ramp.glb", "GLTF")
    with monkeypatch.context() as patch:
        if when == "in format 1":
            last.filepath, last.lead_file = str(path), ""
            patch.setattr(memory, "_remembering_rails", tuple)
        save_as(tmp_path / "first" / blend)
    shutil.copytree(tmp_path / "first", tmp_path / "second")
    for project in ("second", "first"):
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / project / blend))
        assert reexported(tmp_path) == [f"{project}/out/ramp.glb"]


@pytest.mark.parametrize(
    ("exported", "expected"),
    [("art/out/ramp.glb", "old/art/out/ramp.glb"), ("game/ramp.glb", "game/ramp.glb")],
)
def test_save_as_takes_along_only_what_was_in_the_folder(tmp_path, exported, expected):
    straight()
    save_as(tmp_path / "art/table.blend")
    export(tmp_path / exported, "GLTF")
    save_as(tmp_path / "old/art/table.blend")
    assert reexported(tmp_path) == [expected]


def test_save_copy_leaves_the_open_file_as_it_was(tmp_path):
    straight()
    save_as(tmp_path / "art/table.blend")
    export(tmp_path / "game/ramp.glb", "GLTF")
    save_as(tmp_path / "old/art/table.blend", copy=True)
    assert reexported(tmp_path) == ["game/ramp.glb"]


def test_a_file_on_another_drive_keeps_its_full_path(tmp_path):
    path = PureWindowsPath("Q:/game/ramp.glb")
    assert memory._stored(path, str(tmp_path / "table.blend")) == str(path)


def test_a_linked_rail_leaves_its_librarys_export_alone(tmp_path):
    straight()
    export(tmp_path / "parts/ramp.glb", "GLTF")
    save_as(tmp_path / "parts/parts.blend")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.wm.link(directory=f"{tmp_path}/parts/parts.blend/Object/", filename="Ramp")
    select(bpy.data.objects["Ramp"])
    assert not bpy.ops.wire_rail.reexport.poll()
    export(tmp_path / "table/own.glb", "GLTF")
    assert reexported(tmp_path) == ["table/own.glb"]
