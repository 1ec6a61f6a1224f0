"""A file saved by release 1.0 in Blender 4.2 opens whole."""

import gzip
import re

import bpy
import numpy as np
import pytest

from wire_rail.geometry.problems import Level
from wire_rail.scene.physics import effective_physics
from wire_rail.scene.rails import all_rails
from wire_rail.scene.state import state_of
from wire_rail.tests.operators.rails import furthest_apart, surface
from wire_rail.tests.saved.format_1 import FILE, MEASURES, MIRRORED, SETTINGS
from wire_rail.tests.scene.looking import UNIT, box, load, local_points, save, select, update


@pytest.fixture(params=["as saved", "saved again"])
def opened(request, scene, tmp_path):
    load(FILE)
    if request.param == "saved again":
        load(save(tmp_path / FILE.name))


def test_every_setting_is_there(opened):
    for (collection, name), values in SETTINGS.items():
        settings = getattr(bpy.data, collection)[name].wire_rail
        for path, expected in values.items():
            found = settings.path_resolve(path)
            if isinstance(expected, dict):
                assert [found.name] == list(expected.values()), (name, path)
            else:
                found = found[:] if isinstance(expected, tuple) else found
                assert found == pytest.approx(expected), (name, path)


def test_values_that_were_left_at_their_defaults_are_the_same(opened):
    plain = bpy.data.objects["Plain"]
    settings = plain.wire_rail
    assert (settings.format_version, settings.kind, settings.rails) == (2, "WIRE", 4)
    assert (settings.unit_size, settings.ball_diameter) == pytest.approx((UNIT, 50))
    assert tuple(vars(effective_physics(plain)).values()) == pytest.approx((0.3, 0.5, 0.15, 0))
    switch = bpy.data.objects["Switch"].wire_rail
    assert (switch.kind, switch.unit_size) == ("TRACK", pytest.approx(0.01))


def test_physics_materials_are_in_force(opened):
    dressed = bpy.data.objects["Dressed"]
    assert effective_physics(dressed).friction == pytest.approx(0.05)
    assert effective_physics(dressed, "impact").scatter == pytest.approx(7)


def test_the_meshes_are_as_they_were(opened):
    """The tolerances allow other numbers of rings and rows."""
    for name, (low, high, area) in MEASURES.items():
        child = bpy.data.objects[name]
        rail = child.parent
        unit, tolerance = rail.wire_rail.unit_length, 0.05 if "Switch" in name else 0.5
        found = box(child, unit) - np.array(rail.location) / unit
        np.testing.assert_allclose(found, (low, high), atol=tolerance, err_msg=name)
        faces = child.data.polygons
        assert sum(face.area for face in faces) / unit**2 == pytest.approx(area, rel=0.02), name
    assert len(all_rails()) == 11
    for rail in all_rails():
        assert all(problem.level == Level.NOTE for problem in state_of(rail).problems), rail.name


def test_items_keep_their_distances_and_only_new_ones_are_pinned(opened):
    dressed = bpy.data.objects["Dressed"]
    settings = dressed.wire_rail
    select(dressed)
    bpy.ops.wire_rail.layout_add(distance=300)
    *old, new = (*settings.fixtures, *settings.layouts)
    distances = [item.distance for item in old]
    dressed.data.splines[0].bezier_points[0].co.y -= 100 * UNIT
    update()
    assert [item.distance for item in old] == distances
    assert new.distance == pytest.approx(400, abs=0.01)


@pytest.mark.parametrize("how", ["open", "save again", "apply scale", "append", "link"])
def test_a_rail_with_a_negative_scale_keeps_its_shape(scene, tmp_path, how):
    with bpy.data.libraries.load(str(MIRRORED)) as (_, kept):
        kept.meshes = ["Mirrored_Render"]
    (mesh,) = kept.meshes  # As release 1.0 built it.
    expected = local_points(mesh) / UNIT + (0, 0, 100), [face.vertices[:] for face in mesh.polygons]
    if how in ("append", "link"):
        with bpy.data.libraries.load(str(MIRRORED), link=how == "link") as (_, taken):
            taken.objects = ["Mirrored", "Mirrored_Render", "Mirrored_Collider"]
        for obj in taken.objects:
            scene.collection.objects.link(obj)
        update()
    else:
        load(MIRRORED)
    if how == "save again":
        load(save(tmp_path / "again.blend"))
    if how == "apply scale":
        bpy.ops.object.transform_apply(location=False)
    rail = bpy.data.objects["Mirrored"]
    assert rail.wire_rail.format_version == 2
    assert furthest_apart(surface(rail), expected) < 0.5


@pytest.mark.parametrize("file", sorted(FILE.parent.glob("*.blend")), ids=lambda file: file.stem)
def test_the_file_names_no_folder_of_the_machine_that_saved_it(file):
    contents = gzip.decompress(file.read_bytes())
    assert contents.startswith(b"BLENDER-v402")
    assert not re.search(rb"/(home|root|Users|opt|tmp/\w)", contents)
