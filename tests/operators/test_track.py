"""A curve as a track: presets, strips, and what it shares with a wire rail."""

import bpy
import numpy as np
import pytest

from wire_rail.exchange.targets import TARGETS
from wire_rail.scene.state import state_of
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.scene.looking import assert_fresh, box, load, save, select, tubes, update

MATERIALS = {
    "RAILWAY": ["Rail", "Rail", "Sleeper", "Ballast"],
    "STREET": ["Asphalt", "Kerb", "Kerb", "Footway", "Footway"],
    "BRIDGE": ["Rail", "Rail", "Deck", "Girder", "Girder"],
    "CROSSING": ["Rail", "Rail", "Sleeper", "Ballast", "Plank", "Plank", "Plank"],
}


@pytest.fixture
def track(scene):
    bpy.ops.wire_rail.add_piece(preset="RAILWAY", shape="STRAIGHT")
    return bpy.context.active_object


def tops(track):
    """The highest point of each material, in rail units."""
    update()
    mesh, found = tubes(track).data, {}
    for face in mesh.polygons:
        name = mesh.materials[face.material_index].name
        found[name] = max(found.get(name, 0), round(face.center.z / 0.01, 3))
    return found


@pytest.mark.parametrize("preset", MATERIALS)
@pytest.mark.parametrize("shape", ["bezier_curve", "bezier_circle", "nurbs_path"])
def test_any_curve_takes_a_preset(scene, shape, preset):
    getattr(bpy.ops.curve, f"primitive_{shape}_add")(radius=0.2)
    bpy.ops.wire_rail.convert(preset=preset)
    track = bpy.context.active_object
    assert track.wire_rail.unit_size == pytest.approx(0.01)
    assert [strip.material.name for strip in track.wire_rail.strips] == MATERIALS[preset]
    for style in ("SMOOTH", "BLOCKS"):
        track.wire_rail.style = style
        assert set(tops(track)) == set(MATERIALS[preset])
        assert not tubes(track).data.copy().validate()
        assert not state_of(track).errors
        assert_fresh(track)


def test_a_welded_mesh_is_valid_to_blender(scene):
    bpy.ops.wire_rail.add_piece(preset="STREET", shape="LEFT")
    assert not tubes(bpy.context.active_object).data.copy().validate()


def test_the_meshes_follow_the_strips_and_the_curve(track):
    ballast = track.wire_rail.strips["Ballast"]
    ballast.width, ballast.offset, ballast.bottom = 8, 1, -1
    end = track.data.splines[0].bezier_points[1]
    end.co.y, end.handle_left.y = 0.25, 0.2
    assert box(tubes(track), 0.01) == pytest.approx(
        np.array([(-3, 0, -1), (5, 25, 0.62)]), abs=1e-4
    )
    assert_fresh(track)


def test_each_strip_keeps_its_material_as_the_list_changes(track):
    settings = track.wire_rail
    bpy.ops.wire_rail.strip_remove()
    assert tops(track) == {"Rail": 0.62, "Sleeper": 0.42, "Ballast": 0.3}

    bpy.ops.wire_rail.strip_add()
    wall = settings.strips[-1]
    wall.name, wall.top, wall.material = "Wall Right", 2, bpy.data.materials.new("Brick")
    bpy.ops.wire_rail.strip_mirror()
    assert tops(track) == {"Rail": 0.62, "Sleeper": 0.42, "Ballast": 0.3, "Brick": 2}
    assert settings.strips[-1].name == "Wall Left"
    assert box(tubes(track), 0.01)[:, 0] == pytest.approx((-3.3, 3.3))

    while settings.strips:
        bpy.ops.wire_rail.strip_remove()
    assert tops(track) == {}
    assert not bpy.ops.wire_rail.strip_remove.poll()


def test_a_track_comes_back_from_a_file(track, tmp_path):
    track.wire_rail.style, track.wire_rail.strips["Rail Left"].top = "BLOCKS", 0.9
    load(save(tmp_path / "track.blend"))
    track = bpy.data.objects["Railway"]
    assert (track.wire_rail.style, tops(track)["Rail"]) == ("BLOCKS", 0.9)
    assert_fresh(track)


def test_a_frozen_track_gets_its_own_strips_back(track):
    track.wire_rail.strips["Rail Left"].top = 0.9
    bpy.ops.wire_rail.freeze()
    select(track)
    bpy.ops.wire_rail.convert(preset="RAILWAY")
    assert tops(track)["Rail"] == 0.9
    bpy.ops.wire_rail.convert(preset="BRIDGE")
    assert tops(track) == {"Rail": 0.62, "Deck": 0.42, "Girder": 1.6}


def test_a_wire_rail_becomes_a_track_and_back(rail):
    for preset, slots in (("STREET", 5), ("WIRE", 1)):
        bpy.ops.wire_rail.convert(preset=preset)
        assert len(tubes(rail).material_slots) == slots
        assert_fresh(rail)


@pytest.mark.parametrize("target", TARGETS)
def test_a_track_exports_to_every_target(scene, tmp_path, target):
    bpy.ops.wire_rail.add_piece(preset="STREET", shape="LEFT")
    path = export(tmp_path / f"street{TARGETS[target].suffix}", target, bake_uvs=True)
    assert path.stat().st_size > 5000
    assert "Street" in path.with_suffix(".physics.json").read_text().title()
