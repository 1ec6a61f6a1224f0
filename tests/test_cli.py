"""The `wire-rail` command, each time in a process of its own."""

import os
import subprocess
import sys

import bpy
import pytest

import wire_rail
from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.exchange.shapes import straight
from wire_rail.tests.exchange.tables import ramp, write_table

pytestmark = pytest.mark.skipif(bool(bpy.app.binary_path), reason="needs the bpy wheel")


@pytest.fixture
def command(tmp_path):
    (tmp_path / "path").mkdir()
    (tmp_path / "path" / "wire_rail").symlink_to(wire_rail.__path__[0])
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "path")}
    program = [sys.executable, "-c", "from wire_rail.cli import main; raise SystemExit(main())"]
    return lambda *arguments: subprocess.run(
        [*program, *arguments],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        timeout=60,  # The 4.x wheels hang at exit if the add-on leaves anything alive.
        check=False,
    )


def test_every_rail_of_a_blend_is_written_and_no_script_runs(scene, tmp_path, command):
    straight(name="Shown")
    hidden = straight(name="Hidden")
    hidden.location.x, hidden.hide_viewport = 2, True
    elsewhere = straight(name="Elsewhere")
    bpy.data.scenes.new("Second").collection.objects.link(elsewhere)
    scene.collection.objects.unlink(elsewhere)
    elsewhere.location.x = 3
    script = bpy.data.texts.new("startup.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w')")
    script.use_module = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "table.blend"))
    saved = (tmp_path / "table.blend").read_bytes()

    result = command("export", "table.blend", "--target", "godot", "--out", "out")
    assert (result.returncode, result.stderr) == (0, "")
    lines = result.stdout.splitlines()
    assert [line.split(":")[0] for line in lines[-3:]] == [
        *("[1/3] Shown", "[2/3] Hidden", "[3/3] Elsewhere")
    ]
    assert len(lines) <= 5
    for name, x in (("Shown", 0), ("Hidden", 2), ("Elsewhere", 3)):
        glb = Glb(tmp_path / "out" / f"{name}.glb")
        assert glb.origin(glb.nodes[f"{name}_Collider-colonly"]) == pytest.approx((x, 0, 0))
    assert not (tmp_path / "ran").exists()
    assert (tmp_path / "table.blend").read_bytes() == saved


@pytest.mark.parametrize("anyway", [[], ["--anyway"]])
def test_a_ramp_with_an_error_fails_the_run_and_stops_no_other(tmp_path, command, anyway):
    write_table(tmp_path / "table.vpx", ramp("Wide", TYPE=2, RADX=90.0), ramp("Good", TYPE=2))
    result = command("export", "table.vpx", "--target", "vpx", "--out", "out", *anyway)
    assert result.returncode == 1
    *_, wide, good = result.stdout.splitlines()
    assert "Error:" in wide
    assert good.startswith("[2/2] Good: wrote Good.obj")
    assert (tmp_path / "out" / "Good_collider.obj").exists()
    assert (tmp_path / "out" / "Wide.obj").exists() == bool(anyway)


@pytest.mark.parametrize("name", ["notes.blend", "notes.vpx"])
def test_a_file_that_is_something_else_gets_a_plain_message(tmp_path, command, name):
    (tmp_path / name).write_text("shopping list")
    result = command("export", name, "--target", "unity", "--out", "out")
    assert result.returncode == 1
    assert name in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
    assert not (tmp_path / "out").exists()
