"""A script that uses the add-on on the bpy wheel ends cleanly."""

import subprocess
import sys
from pathlib import Path

import bpy
import pytest

SCRIPT = """
import bpy, wire_rail
wire_rail.register()
bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.wire_rail.add()
wire_rail.unregister()
"""


def test_the_process_exits_after_unregistering(addon, tmp_path):
    if bpy.app.binary_path:
        pytest.skip("needs the bpy wheel")
    (tmp_path / "wire_rail").symlink_to(Path(addon.__file__).parent)
    command = [sys.executable, "-c", SCRIPT]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=60, check=False)
    assert result.returncode == 0, result.stderr.decode()
