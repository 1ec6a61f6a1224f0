"""What an export tells the artist."""

import bpy
import pytest

from wire_rail.exchange.targets import TARGETS
from wire_rail.geometry.problems import Level
from wire_rail.tests.exchange.exporting import export, remarks
from wire_rail.tests.exchange.shapes import dressed, straight, track
from wire_rail.tests.scene.looking import UNIT, new_file

pytestmark = pytest.mark.usefixtures("scene")


@pytest.mark.parametrize(
    ("target", "length", "unit_size", "x", "words"),
    [
        ("VPX", 1000 / UNIT, UNIT, 0, ("1,852,7", "drawn in table units", "Unit Size")),
        ("VPE", 500, UNIT, 1000, ("1,852,7", "from the origin")),
        ("VPX", 0.3, 1, 0, ("shorter than the ball", "Unit Size")),
        ("GODOT", 1000 / UNIT, UNIT, 0, ("1,000 m", "Unit Size")),
        ("UNREAL", 500, 1, 0, ("50 m", "Ball Size")),
    ],
)
def test_a_wrong_size_is_told_with_its_cause(tmp_path, target, length, unit_size, x, words):
    rail = straight(length, unit_size=unit_size)
    rail.location.x = x
    [warning] = remarks([rail], tmp_path, target)
    assert all(word in warning for word in words), warning


@pytest.mark.parametrize("target", TARGETS)
def test_ordinary_sizes_pass_without_a_word(tmp_path, target):
    for build in (dressed, track, lambda: straight(unit_size=0.01)):
        new_file()
        assert not remarks([build()], tmp_path, target)


def test_the_operator_reports_warnings_and_notes(tmp_path, capfd):
    rail = straight()
    rail.location.x = 1000
    bpy.ops.wire_rail.layout_add(distance=400)
    for wire in rail.wire_rail.layouts[1].wires:
        wire.active = False
    [note] = remarks([rail], tmp_path, "VPX", Level.NOTE)
    export(tmp_path / "out.obj", "VPX")
    printed = capfd.readouterr().out
    assert note in printed
    assert "Warning: Ramp: The rail lies" in printed


def test_a_hidden_hairpin_that_still_collides_is_told(tmp_path):
    rail = straight()
    bpy.ops.wire_rail.fixture_add(kind="HAIRPIN")
    assert not remarks([rail], tmp_path, "GODOT", Level.NOTE)
    rail.wire_rail.fixtures[0].enabled = False
    [note] = remarks([rail], tmp_path, "GODOT", Level.NOTE)
    assert "hidden" in note
