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
from wire_rail.tests.saved.format_1 import FILE, MEASURES, SETTINGS
from wire_rail.tests.scene.looking import UNIT, box, load, save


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


def test_the_file_names_no_folder_of_the_machine_that_saved_it():
    contents = gzip.decompress(FILE.read_bytes())
    assert contents.startswith(b"BLENDER-v402")
    assert not re.search(rb"/(home|root|Users|opt|tmp/\w)", contents)
