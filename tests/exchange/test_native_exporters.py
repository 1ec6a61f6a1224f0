"""Blender's own exporters give a rail's tubes, and draw no collider."""

from operator import attrgetter

import bpy
import pytest

from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.scene.looking import collider, tubes


@pytest.fixture
def drawn(rail, tmp_path):
    """The names of the meshes in an export. The exporter asks only the add-ons that are listed."""
    entry = bpy.context.preferences.addons.new()
    entry.module = "wire_rail"
    bpy.ops.wire_rail.add()
    bpy.ops.wire_rail.fixture_add(kind="HAIRPIN")

    def export(**options):
        bpy.ops.export_scene.gltf(filepath=str(tmp_path / "scene.glb"), **options)
        return {name for name, node in Glb(tmp_path / "scene.glb").nodes.items() if "mesh" in node}

    yield export
    bpy.context.preferences.addons.remove(entry)


@pytest.mark.parametrize("option", ["export_apply", "use_visible", "use_active_collection"])
def test_gltf_draws_no_collider(drawn, option):
    assert drawn(**{option: True}) == {"Rail_Render", "Rail.001_Render"}


def test_gltf_gives_a_selected_rail_its_tubes(drawn):
    assert drawn(use_selection=True) == {"Rail.001_Render"}
    tubes(bpy.context.active_object).hide_render = True
    assert drawn(use_selection=True, use_renderable=True) == set()


def test_gltf_takes_a_collider_that_the_artist_has_brought_out(drawn, rail):
    collider(rail).hide_viewport = False
    assert drawn() == {"Rail_Render", "Rail_Collider", "Rail.001_Render"}


@pytest.mark.parametrize(
    ("exporter", "name", "options"),
    [("export_scene.fbx", "a.fbx", {"use_visible": True}), ("wm.obj_export", "a.obj", {})],
)
def test_other_exporters_draw_no_collider_by_the_manuals_steps(
    rail, tmp_path, exporter, name, options
):
    attrgetter(exporter)(bpy.ops)(filepath=str(tmp_path / name), **options)
    written = (tmp_path / name).read_bytes()
    assert (b"Rail_Render" in written, b"Rail_Collider" in written) == (True, False)


def test_gltf_draws_neither_a_frozen_collider_nor_a_mesh_that_was_set_aside(drawn, rail):
    tubes(rail).data.uv_layers.new()
    rail.wire_rail.rails = 2
    bpy.ops.wire_rail.freeze()
    assert "Rail_Render_Edited" in bpy.data.objects
    assert drawn() == {"Rail_Render", "Rail.001_Render"}
