"""The demo's table can be played."""

import pytest

from wire_rail.demo.samples import open_sample
from wire_rail.scene.rails import all_rails
from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.outside.godot import ask, import_project, needs_godot


@needs_godot
@pytest.mark.parametrize(("diverted", "exit_"), [(True, "Spiral"), (False, "Habitrail")])
def test_both_balls_arrive_in_godot(scene, tmp_path, diverted, exit_):
    open_sample("table")
    table = {rail.name: rail for rail in all_rails()}
    table["Split"].wire_rail.diverted = diverted
    export(tmp_path / "table.glb", "GODOT", *table.values(), playable=True)
    import_project(tmp_path)
    events = ask(tmp_path, "play", 2.6, "--fixed-fps", "60")["events"]
    assert {body for _, body in events} == {"Ramp_Ball", "Up-Kicker_Ball"}
    assert [f"{exit_}_Exit_Area", "Ramp_Ball"] in events
    assert ["Habitrail_Exit_Area", "Up-Kicker_Ball"] in events
