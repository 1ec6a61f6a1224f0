"""The `wire-rail` command, each time in a process of its own."""

import os
import signal
import subprocess
import sys

import bpy
import pytest

import wire_rail
from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.exchange.shapes import straight
from wire_rail.tests.exchange.tables import ramp, write_table
from wire_rail.tests.exchange.whole_tables import build_table, read_items, wall

pytestmark = pytest.mark.skipif(bool(bpy.app.binary_path), reason="needs the bpy wheel")


@pytest.fixture
def start(tmp_path):
    """Starts the command as a shell would, in a process group of its own."""
    for name in ("path", "temporary"):
        (tmp_path / name).mkdir()
    (tmp_path / "path" / "wire_rail").symlink_to(wire_rail.__path__[0])
    folders = {"PYTHONPATH": str(tmp_path / "path"), "TMPDIR": str(tmp_path / "temporary")}
    return lambda *arguments, before="": subprocess.Popen(
        [sys.executable, "-c", f"{before}\nfrom wire_rail.cli import run; run()", *arguments],
        cwd=tmp_path,
        env=os.environ | folders,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def finish(process):
    output = process.communicate(timeout=60)
    return subprocess.CompletedProcess(process.args, process.returncode, *output)


@pytest.fixture
def command(start):
    return lambda *arguments: finish(start(*arguments))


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


EXPORT = ("export", "table.vpx", "--target", "vpx", "--out", "out")

# Each holds the command up for good, once it has said so, in a place where stopping is hard.
IN_A_HANDLER = """
import sys, time
def audit(event, arguments):
    if event == "open" and str(arguments[0]).endswith("table.vpx"):
        def wait(*_):
            print("held", file=sys.stderr, flush=True)
            time.sleep(600)
        sys.modules["bpy"].app.handlers.depsgraph_update_post.append(wait)
sys.addaudithook(audit)
"""
BEFORE_A_RENAME = """
import sys, time
def audit(event, arguments):
    if event == "os.rename" and "/out/" in str(arguments[1]):
        print("held", file=sys.stderr, flush=True)
        time.sleep(600)
sys.addaudithook(audit)
"""


@pytest.mark.parametrize(
    ("hold", "number"),
    [
        (IN_A_HANDLER, signal.SIGINT),
        (BEFORE_A_RENAME, signal.SIGINT),
        (IN_A_HANDLER, signal.SIGTERM),
    ],
    ids=["in a handler", "before a rename", "terminated"],
)
def test_an_interrupt_ends_it_and_leaves_nothing_behind(tmp_path, start, hold, number):
    write_table(tmp_path / "table.vpx", ramp(TYPE=2))
    process = start(*EXPORT, before=hold)
    assert process.stderr.readline() == "held\n"
    # A terminal signals the whole group, and `kill` only the command.
    (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
    result = finish(process)
    assert (result.returncode, result.stderr) == (-number, "")
    assert not [*tmp_path.glob("out/*"), *tmp_path.glob("temporary/*")]


def test_a_closed_pipe_ends_it_quietly(tmp_path, start):
    write_table(tmp_path / "table.vpx", ramp(TYPE=2))
    with start(*EXPORT) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == ("", 141)
    assert not [*tmp_path.glob("temporary/*")]


@pytest.mark.parametrize("name", ["table.vpx", "out"])
def test_a_loop_of_links_gets_a_plain_message(tmp_path, command, name):
    write_table(tmp_path / "table.vpx", ramp(TYPE=2))
    (tmp_path / name).unlink(missing_ok=True)
    (tmp_path / name).symlink_to(name)
    result = command(*EXPORT)
    [message] = result.stderr.splitlines()
    assert result.returncode == 1
    assert name in message


@pytest.mark.parametrize("has_error", [False, True])
def test_check_lists_every_rails_problems(scene, tmp_path, command, has_error):
    straight(name="Clear").location.x = 2
    rail = straight(name="Two\nLines")
    rail.wire_rail.layouts[0].wires[3].offset = (10 if has_error else 30, 30)
    bpy.ops.mesh.primitive_cube_add(size=0.02, location=(0, 0.1, 0.03))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "table.blend"))
    result = command("check", "table.blend")
    lines = result.stdout.splitlines()[1:]
    assert (result.returncode, result.stderr) == (has_error, "")
    assert lines[0] == "Clear: No problems."
    assert all(line.startswith("Two\\nLines: ") for line in lines[1:])
    assert any("Warning: From" in line and '"Cube" cuts' in line for line in lines)
    assert any("Error" in line for line in lines) == has_error


def test_playable_is_for_godot(scene, tmp_path, command):
    write_table(tmp_path / "table.vpx", ramp("Ramp"))
    options = "export", "table.vpx", "--out", "out", "--playable", "--anyway", "--target"
    assert "goes with --target godot" in command(*options, "unity").stderr
    command(*options, "godot")
    assert (tmp_path / "out" / "project.godot").exists()


def test_rails_go_into_a_copy_of_a_table(scene, tmp_path, command):
    straight().location = (0.2, -0.6, 0.03)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "rails.blend"))
    original = build_table(tmp_path / "table.vpx", wall()).read_bytes()
    result = command("export", "rails.blend", "--into", "table.vpx", "--out", "out")
    assert (result.returncode, result.stderr) == (0, "")
    assert "[1/1] Ramp: wrote WR_Ramp, WR_Ramp_Collider.\n" in result.stdout
    assert list(read_items(tmp_path / "out/table.vpx")) == ["Wall", "WR_Ramp", "WR_Ramp_Collider"]
    assert (tmp_path / "table.vpx").read_bytes() == original


def test_one_rail_that_is_refused_leaves_the_table_unwritten(scene, tmp_path, command):
    straight()
    straight(name="Empty").data.splines.clear()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "rails.blend"))
    original = build_table(tmp_path / "table.vpx").read_bytes()
    result = command("export", "rails.blend", "--into", "table.vpx", "--out", ".")
    assert result.returncode == 1
    assert "Empty: not written" in result.stdout
    assert (tmp_path / "table.vpx").read_bytes() == original


@pytest.mark.parametrize("options", [(), ("--into", "table.vpx", "--target", "godot")])
def test_an_export_needs_a_target_or_a_table(command, options):
    result = command("export", "rails.blend", "--out", "out", *options)
    assert (result.returncode, "--into" in result.stderr) == (2, True)


def test_a_tables_ramps_are_checked_against_its_walls(tmp_path, command):
    build_table(tmp_path / "table.vpx", wall(), ramp(points=((200, 600), (200, 200)), HTBT=20.0))
    assert '"Wall" cuts' in command("check", "table.vpx").stdout
