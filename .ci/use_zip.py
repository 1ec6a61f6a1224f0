"""Installs the zip named by EXTENSION_ZIP as an artist would, and takes a rail in and out."""

import os
import runpy
from pathlib import Path

import bpy

home = Path(os.environ["BLENDER_USER_RESOURCES"])
bpy.ops.extensions.package_install_files(
    filepath=os.environ["EXTENSION_ZIP"], repo="user_default", enable_on_install=True
)
assert "bl_ext.user_default.wire_rail" in bpy.context.preferences.addons
for library in ("olefile", "aaf2"):
    assert any(home.rglob(f"site-packages/{library}")), f"Blender did not unpack {library}"

bpy.ops.wire_rail.add()
settings = bpy.context.active_object.wire_rail
assert len(settings.render_object.data.polygons)
assert len(settings.collider_object.data.polygons)

tables = runpy.run_path(str(Path(__file__).parents[1] / "tests/exchange/tables.py"))
table = tables["write_table"](home / "table.vpx", tables["ramp"]("Imported"))
bpy.ops.wire_rail.import_vpx(filepath=str(table), whole_table=True)
bpy.ops.wire_rail.export_to_table(filepath=str(table))
assert "WR_Imported".encode("utf-16-le") in table.read_bytes()
for target, name in (("GLTF", "out.glb"), ("UNITY", "out.fbx"), ("VPX", "out.obj")):
    bpy.ops.wire_rail.export(filepath=str(home / name), target=target)
    assert b"Imported" in (home / name).read_bytes()

bpy.ops.wire_rail.export(filepath=str(home / "game/out.glb"), target="GODOT", playable=True)
assert "_get_configuration_warnings" in (home / "game/ball.tscn").read_text(encoding="utf-8")

bpy.ops.wm.save_as_mainfile(filepath=str(home / "saved.blend"))
bpy.ops.wm.open_mainfile(filepath=str(home / "saved.blend"))
assert len(bpy.data.objects["Imported"].wire_rail.render_object.data.polygons)

bpy.ops.preferences.addon_disable(module="bl_ext.user_default.wire_rail")
assert not hasattr(bpy.types.Object, "wire_rail")
print(f"The zip works in Blender {bpy.app.version_string}", flush=True)
os._exit(0)  # bpy 4.2 crashes at shutdown once its glTF exporter has run.
