"""A file of format 2, saved in Blender 4.2, opens whole and goes on working."""

import bpy
import pytest

from wire_rail.scene.rails import all_rails, children_of
from wire_rail.scene.state import state_of
from wire_rail.tests.operators.rails import furthest_apart
from wire_rail.tests.saved.make_format_2 import FILE
from wire_rail.tests.scene.looking import UNIT, box, load, local_points, tubes, update


@pytest.fixture
def objects(scene):
    load(FILE)
    return bpy.data.objects


def surface_of(mesh, rail):
    points = local_points(mesh) / rail.wire_rail.unit_length
    return points, [face.vertices[:] for face in mesh.polygons]


def test_every_mesh_is_built_as_it_was_saved(scene):
    with bpy.data.libraries.load(str(FILE)) as (stored, kept):
        kept.meshes = stored.meshes
    saved = {
        mesh.name: (local_points(mesh), [f.vertices[:] for f in mesh.polygons])
        for mesh in kept.meshes
    }
    load(FILE)
    assert len(all_rails()) == 6
    for rail in all_rails():
        assert not [each for each in rail.wire_rail.problems() if each.level != "NOTE"], rail.name
        for child in children_of(rail).values():
            points, faces = saved[child.data.name]
            before = points / rail.wire_rail.unit_length, faces
            assert furthest_apart(surface_of(child.data, rail), before) < 0.5, child.name


def test_the_settings_are_there(objects):
    trunk, ramp = objects["Trunk"].wire_rail, objects["Ramp"].wire_rail
    assert state_of(objects["Trunk"]).model.splines[0].bend_radii.tolist() == [150, 150, 220, 150]
    assert [each.pinned for each in trunk.fixtures] == [True, True, True, False]
    assert (trunk.fixtures[2].wire_diameter, trunk.fixtures[2].material.name) == (4, "Brass")
    assert (ramp.kind, ramp.left_wall.height, ramp.widths[1].width) == ("RAMP", 45, 70)
    assert objects["Branch"].wire_rail.diverted
    assert objects["Streets"].wire_rail.texture_size == 4
    assert tubes(objects["Mirrored"]).matrix_world.is_negative


def test_links_and_pins_still_hold(objects):
    trunk = objects["Trunk"]
    ring, rung = trunk.wire_rail.fixtures[2:]
    trunk.wire_rail.bend_radius = 100  # Its right angle is cut by 50 × (2 - π / 2) less.
    update()
    assert (ring.distance, rung.distance) == pytest.approx((1521.46, 40), abs=0.1)
    objects["Ramp"].location.y -= 50 * UNIT
    assert box(tubes(trunk))[0, 1] == pytest.approx(-50, abs=0.01)
