"""The demo's table shows every part of the product, has no fault, and can be played."""

import bpy
import pytest

from wire_rail.demo.samples import open_sample
from wire_rail.scene.rails import all_rails
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.outside.godot import ask, import_project, needs_godot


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


@needs_godot
@pytest.mark.parametrize(("diverted", "exit_"), [(True, "Spiral"), (False, "Habitrail")])
def test_both_balls_arrive_in_godot(table, tmp_path, diverted, exit_):
    table["Split"].wire_rail.diverted = diverted
    export(tmp_path / "table.glb", "GODOT", *table.values(), playable=True)
    import_project(tmp_path)
    events = ask(tmp_path, "play", 2.6, "--fixed-fps", "60")["events"]
    assert {body for _, body in events} == {"Ramp_Ball", "Up-Kicker_Ball"}
    assert [f"{exit_}_Exit_Area", "Ramp_Ball"] in events
    assert ["Habitrail_Exit_Area", "Up-Kicker_Ball"] in events
