"""Input past a limit is refused by name, in a process that has no memory to build it."""

import json
import subprocess
import sys
from pathlib import Path

import bpy
import pytest

from wire_rail.tests.scene import past_limits


def test_each_limit_is_refused_under_a_memory_cap(addon, tmp_path):
    if bpy.app.binary_path:
        pytest.skip("needs the bpy wheel")
    (tmp_path / "wire_rail").symlink_to(Path(addon.__file__).parent)
    command = [sys.executable, "-m", past_limits.__name__]
    result = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, timeout=300, check=False
    )
    assert result.returncode == 0, result.stderr
    refusals = [json.loads(line) for line in result.stdout.splitlines() if line.startswith("{")]
    for refusal, setting in zip(refusals, past_limits.NAMED_SETTINGS.values(), strict=True):
        assert setting in refusal["message"], refusal
        assert refusal["vertices"] == 0, refusal
