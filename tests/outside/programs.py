"""Runs the outside programs, and skips the calling test where one is not installed."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def run(program, *arguments, stdin=None, folder=None, with_errors=False):
    if shutil.which(program) is None:
        pytest.skip(f"needs {program} on the PATH")
    result = subprocess.run(
        [program, *arguments],
        input=stdin,
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr * with_errors


def run_node(script, request):
    """Hands `request` to one of this folder's scripts as JSON, and returns its JSON answer."""
    if not (HERE / "node_modules").is_dir():
        pytest.skip("needs Node.js, and `npm install` in tests/outside")
    text = json.dumps(request, default=lambda array: array.tolist())
    return json.loads(run("node", HERE / script, stdin=text))
