"""Which of Godot's files an export writes, and which it leaves alone."""

import bpy
import pytest

from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.shapes import connected_pair, dressed, straight, track
from wire_rail.tests.scene.looking import select

pytestmark = pytest.mark.usefixtures("scene")

PLAIN = {"ramp.glb", "ramp.tscn", "ramp.physics.json"}


def names_in(folder):
    return {path.name for path in folder.iterdir()}


@pytest.mark.parametrize("build", [straight, track])
def test_playable_adds_a_ball_and_a_project(tmp_path, build):
    build()
    export(tmp_path / "ramp.glb", "GODOT")
    assert names_in(tmp_path) == PLAIN
    export(tmp_path / "ramp.glb", "GODOT", playable=True)
    assert names_in(tmp_path) == PLAIN | {"ball.tscn", "playable.tscn", "project.godot"}


@pytest.mark.parametrize("folder", ["", "rails/left"])
def test_an_existing_project_gains_only_the_ball(tmp_path, folder):
    (tmp_path / "project.godot").write_text("config_version=5\n")
    straight()
    export(tmp_path / folder / "ramp.glb", "GODOT", playable=True)
    assert names_in(tmp_path / folder) - {"project.godot"} == PLAIN | {"ball.tscn"}
    assert [path.read_text() for path in tmp_path.rglob("project.godot")] == ["config_version=5\n"]


CHANGES = {
    "added to": lambda text: text + b'\n[node name="Lamp" type="OmniLight3D" parent="."]\n',
    "saved by Godot": lambda text: text.partition(b"\n")[2],
    "not text": lambda text: b"\xff\xfe",
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_file_is_never_overwritten(tmp_path, capfd, change):
    settings = straight().wire_rail
    export(tmp_path / "ramp.glb", "GODOT", playable=True)
    paths = [*tmp_path.glob("*.tscn"), tmp_path / "project.godot"]
    changed = {path: CHANGES[change](path.read_bytes()) for path in paths}
    for path, text in changed.items():
        path.write_bytes(text)
    mesh, settings.ball_size = (tmp_path / "ramp.glb").read_bytes(), 0.5
    bpy.ops.wire_rail.reexport()
    assert {path: path.read_bytes() for path in paths} == changed
    assert (tmp_path / "ramp.glb").read_bytes() != mesh
    assert "ramp.tscn was not written by Wire Rail" in capfd.readouterr().out


def test_untouched_files_follow_the_rail_whatever_their_line_endings(tmp_path):
    settings = straight().wire_rail
    export(tmp_path / "ramp.glb", "GODOT", playable=True)
    for path in (*tmp_path.glob("*.tscn"), tmp_path / "project.godot"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    settings.ball_size, settings.friction = 0.5, 0.75
    bpy.ops.wire_rail.reexport()
    assert "friction = 0.75\n" in (tmp_path / "ramp.tscn").read_text()
    assert "radius = 0.25" in (tmp_path / "ball.tscn").read_text()
    assert "ticks_per_second = 232\n" in (tmp_path / "project.godot").read_text()


def test_a_rail_does_not_take_the_balls_file(tmp_path):
    straight(name="Ball")
    with pytest.raises(RuntimeError, match="Rename Ball"):
        export(f"{tmp_path}/", "GODOT", playable=True)
    assert not names_in(tmp_path)


def test_each_chain_gets_one_ball_and_keeps_it_through_a_reexport(tmp_path):
    pair, kicker = connected_pair(), dressed("UP_KICKER", ball_size=0.5)
    export(f"{tmp_path}/", "GODOT", *pair, kicker, playable=True)
    before = (tmp_path / "playable.tscn").read_text()
    assert [before.count(f'name="{rail.name}_Ball"') for rail in (*pair, kicker)] == [1, 0, 1]
    select(kicker)
    bpy.ops.wire_rail.reexport()
    assert (tmp_path / "playable.tscn").read_text() == before
