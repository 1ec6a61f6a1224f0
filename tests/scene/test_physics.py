"""Which physics values apply to which collider."""

from dataclasses import astuple

import bpy
import pytest

from wire_rail.scene.physics import effective_physics
from wire_rail.tests.scene.looking import new_file, save


def frictions(rail):
    return pytest.approx(
        [effective_physics(rail, role).friction for role in ("collider", "impact")]
    )


def test_defaults(rail):
    assert astuple(effective_physics(rail)) == pytest.approx((0.3, 0.5, 0.15, 0))


def test_overwrite_material_and_terminal_impact(rail):
    settings = rail.wire_rail
    settings.friction, settings.overwrite_physics = 0.2, False
    assert frictions(rail) == [0.2, 0.2]
    bpy.ops.wire_rail.physics_material_new()
    assert frictions(rail) == [0.2, 0.2]
    settings.physics_material.wire_rail.friction = 0.4
    assert frictions(rail) == [0.4, 0.4]
    bpy.ops.wire_rail.physics_material_new(slot="terminal_impact_material")
    settings.terminal_impact_material.wire_rail.friction = 0.9
    assert frictions(rail) == [0.4, 0.9]
    settings.overwrite_physics = True
    assert frictions(rail) == [0.2, 0.9]


def test_a_physics_material_is_appended_with_its_values(rail, tmp_path):
    rail.wire_rail.scatter = 5
    bpy.ops.wire_rail.physics_material_new()
    rail.wire_rail.physics_material = None
    path = save(tmp_path / "library.blend")
    new_file()
    bpy.ops.wm.append(directory=f"{path}/Material/", filename="Physics")
    bpy.ops.wire_rail.add()
    rail = bpy.context.active_object
    rail.wire_rail.physics_material = bpy.data.materials["Physics"]
    rail.wire_rail.overwrite_physics = False
    assert effective_physics(rail).scatter == 5
