"""The demo's table shows every part of the product, and has no fault."""

import bpy
import pytest

from wire_rail.demo.samples import open_sample
from wire_rail.scene.rails import all_rails


@pytest.fixture
def table(scene):
    open_sample("table")
    return {rail.name: rail for rail in all_rails()}


def test_the_table_has_no_warning_and_its_balls_arrive(table):
    for rail in table.values():
        assert [each for each in rail.wire_rail.problems() if each.level != "NOTE"] == [], rail.name
    assert table["Split"].wire_rail.diverter_object
    assert {"TAB", "FLAP"} < {f.kind for rail in table.values() for f in rail.wire_rail.fixtures}
    for name in ("Habitrail", "Up-Kicker"):
        table[name].wire_rail.roll.enabled = True
        bpy.context.view_layer.update()
        assert table[name].wire_rail.roll.arrives
