import bpy
import numpy as np

from wire_rail.tests.scene.looking import new_file, push_undo, select, tubes, update, world_points


def test_a_preset_dresses_a_rail_in_another_file(rail, tmp_path, monkeypatch):
    monkeypatch.setattr(bpy.utils, "user_resource", lambda *_, **__: str(tmp_path))
    bpy.ops.mesh.primitive_plane_add(location=(0, 0, 1))
    ground = bpy.context.active_object
    select(rail)
    settings = rail.wire_rail
    settings.rails, settings.wire_diameter, settings.friction = 5, 5, 0.25
    bpy.ops.wire_rail.layout_add(distance=200)
    settings.layouts[1].wires[4].offset = (0, 70)
    for kind in ("RING", "STAND", "ELBOW"):
        bpy.ops.wire_rail.fixture_add(kind=kind)
    ring, stand, elbow = settings.fixtures
    ring.fill, ring.ring.cutout.enabled = True, True
    stand.stand.ground_object, stand.stand.foot_rotation = ground, (0, 0, 1)
    elbow.elbow.cutoffs[2] = 90
    update()
    expected = world_points(tubes(rail))
    bpy.ops.wire_rail.preset_add(name="My Rail")
    [preset] = tmp_path.iterdir()

    new_file()
    bpy.ops.wire_rail.add()
    bpy.ops.wire_rail.fixture_add(kind="HAIRPIN")
    push_undo()
    bpy.ops.script.execute_preset(filepath=str(preset), menu_idname="WIRE_RAIL_PT_presets")
    update()
    other = bpy.context.active_object
    assert np.array_equal(world_points(tubes(other)), expected)
    assert other.wire_rail.friction == 0.25
    bpy.ops.ed.undo()
    assert [each.kind for each in bpy.context.active_object.wire_rail.fixtures] == ["HAIRPIN"]


def test_the_keys_of_replaced_fixtures_do_not_move_the_presets(rail, tmp_path, monkeypatch):
    monkeypatch.setattr(bpy.utils, "user_resource", lambda *_, **__: str(tmp_path))
    bpy.ops.wire_rail.fixture_add(kind="RING")
    ring = rail.wire_rail.fixtures[0]
    ring.distance = 100
    bpy.ops.wire_rail.preset_add(name="My Rail")
    [preset] = tmp_path.iterdir()
    ring.distance = 400
    ring.keyframe_insert("distance")
    bpy.ops.script.execute_preset(filepath=str(preset), menu_idname="WIRE_RAIL_PT_presets")
    bpy.context.scene.frame_set(2)
    assert rail.wire_rail.fixtures[0].distance == 100
