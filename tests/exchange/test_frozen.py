"""A frozen rail exports as it did while it was live, with whatever has been done to it since."""

import json

import bpy
import numpy as np
import pytest

from wire_rail.exchange.batch import export_file
from wire_rail.exchange.targets import Options
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.exchange.shapes import assert_same_surface, lopsided, straight
from wire_rail.tests.scene.looking import UNIT, load, save, select

pytestmark = pytest.mark.usefixtures("scene")


def freeze():
    bpy.ops.wire_rail.freeze()
    return bpy.context.active_object


def with_hairpin():
    rail = lopsided()
    bpy.ops.wire_rail.fixture_add(kind="HAIRPIN")
    rail.wire_rail.friction = 0.4
    rail.wire_rail.terminal_impact_material = bpy.data.materials.new("Dead")
    rail.wire_rail.terminal_impact_material.wire_rail.elasticity = 0.05
    return rail


def assert_same_colliders(glb, live):
    assert len(live.colliders()) == 2
    for found, expected in zip(glb.colliders(), live.colliders(), strict=True):
        assert (found.friction, found.restitution) == (expected.friction, expected.restitution)
        assert_same_surface(found.vertices[found.triangles], expected.vertices[expected.triangles])


@pytest.mark.parametrize("curve", ["kept", "selected", "deleted", "animated"])
def test_reexport_gives_the_same_file_after_freezing(tmp_path, curve):
    rail = with_hairpin()
    if curve == "animated":
        rail.keyframe_insert("location")
    live = Glb(path := export(tmp_path / "out.glb", "GLTF"))
    path.unlink()
    freeze()
    if curve == "selected":
        select(rail)
    elif curve == "deleted":
        bpy.data.objects.remove(rail)
    load(save(tmp_path / "frozen.blend"))
    bpy.ops.wire_rail.reexport()
    glb = Glb(path)
    assert glb.nodes.keys() == live.nodes.keys()
    for name in glb.nodes:
        assert glb.origin(glb.nodes[name]) == pytest.approx(live.origin(live.nodes[name]), abs=1e-6)
    assert_same_colliders(glb, live)


def test_hand_work_and_a_move_are_in_the_export(tmp_path):
    straight()
    tubes = freeze()
    [collider] = tubes.children
    tubes.data.vertices[0].co.z = 0.5
    collider.data.vertices[0].co.z = 0.25
    tubes.location.x = 1
    bpy.ops.object.transform_apply()
    glb = Glb(export(tmp_path / "out.glb", "GLTF", two_sided=False))
    assert glb.triangles(glb.nodes["Ramp"])[0][:, 2].max() == pytest.approx(0.5)
    assert glb.colliders()[0].vertices[:, 2].max() == pytest.approx(0.25)
    assert glb.colliders()[0].vertices[:, 0] == pytest.approx(1, abs=0.03)
    assert glb.origin(glb.nodes["Ramp_Exit"])[:2] == pytest.approx((1, 500 * UNIT), abs=1e-6)


@pytest.mark.parametrize("tubes_name", ["Ramp_Render", "Renamed"])
def test_a_rail_frozen_by_format_1_is_recognised(tmp_path, tubes_name):
    with_hairpin().wire_rail.rails = 2  # Format 1 kept no ball path, by which to find walls' rims.
    live = Glb(export(tmp_path / "live.glb", "GLTF"))
    tubes = freeze()
    tubes.name = tubes_name
    for obj in (tubes, *tubes.children):
        obj.property_unset("wire_rail_frozen")
        obj.property_unset("wire_rail")
    load(save(tmp_path / "old.blend"))
    assert_same_colliders(Glb(export(tmp_path / "out.glb", "GLTF")), live)


def test_the_command_line_takes_a_frozen_rail_beside_its_revived_curve(tmp_path):
    rail = straight()
    rail.wire_rail.friction = 0.4
    freeze().hide_viewport = True
    select(rail)
    bpy.ops.wire_rail.convert()
    rail.wire_rail.friction = 0.1
    save(tmp_path / "both.blend")
    assert export_file(tmp_path / "both.blend", tmp_path, Options("VPX", True), print, anyway=False)
    frictions = {
        name: values["friction"]
        for path in tmp_path.glob("*.json")
        for name, values in json.loads(path.read_text())["colliders"].items()
    }
    assert frictions == {"Ramp_collider.obj": 0.1, "Ramp_Render_collider.obj": 0.4}


def test_a_modifier_on_a_disabled_frozen_rail_is_applied(tmp_path):
    straight()
    export(tmp_path / "out.glb", "GLTF", two_sided=False)
    [before] = Glb(tmp_path / "out.glb").colliders()
    [collider] = freeze().children
    collider.modifiers.new("Array", "ARRAY").count = 2
    collider.hide_viewport = True
    bpy.ops.wire_rail.reexport()
    [after] = Glb(tmp_path / "out.glb").colliders()
    assert np.ptp(after.vertices[:, 0]) == pytest.approx(2 * np.ptp(before.vertices[:, 0]))
