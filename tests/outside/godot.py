"""Runs a real, headless Godot on an exported project. GODOT names its launcher."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from wire_rail.tests.outside.programs import HERE, run

LAUNCHER = os.environ.get("GODOT", "")
# A bare system has no certificates, and on a busy one Jolt waits for its threads.
OF_THE_MACHINE = "Cannot open X509|Jolt Physics job system exceeded"
needs_godot = pytest.mark.skipif(not LAUNCHER, reason="set GODOT to a Godot 4.6 executable")


def godot(project, *arguments):
    """Fails on any error or warning that Godot prints."""
    launcher = Path(shutil.which(LAUNCHER) or LAUNCHER).absolute()
    printed = run(launcher, "--headless", *arguments, folder=project, with_errors=True)
    complaints = re.findall(rf"(?:ERROR|WARNING): (?!{OF_THE_MACHINE}).*\n.*", printed)
    assert not complaints, "\n".join(complaints)


def import_project(project):
    godot(project, "--import")


def ask(project, script, request=None, *options):
    """Runs one of godot_scripts/, which reads request.json and writes answer.json."""
    shutil.copytree(HERE / "godot_scripts", project / "godot_scripts", dirs_exist_ok=True)
    text = json.dumps(request, default=lambda array: array.tolist())
    (project / "request.json").write_text(text, encoding="utf-8")
    (project / "answer.json").unlink(missing_ok=True)
    godot(project, *options, "--script", f"godot_scripts/{script}.gd")
    return json.loads((project / "answer.json").read_bytes())
