"""Plays every `*_scenario.py` in a real Blender window. Set BLENDER to its launcher.

With EXTENSION_ZIP set too, the first rail is built in that zip, installed.
"""

import os
from pathlib import Path

import pytest

from wire_rail.tests.window.launch import play

SCENARIOS = sorted(Path(__file__).parents[1].glob("*/*_scenario.py"))


@pytest.mark.skipif("BLENDER" not in os.environ, reason="needs a real Blender (set BLENDER)")
@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_scenario(scenario):
    is_first_rail = scenario.stem == "first_rail_scenario"
    extension = os.environ.get("EXTENSION_ZIP") if is_first_rail else None
    result = play(os.environ["BLENDER"], scenario, extension=extension)
    assert result.returncode == 0, result.stdout
    # Blender only prints these: an error in a callback, or a panel that names what does not exist.
    for complaint in ("Traceback", "Error", "not found", "unknown operator", "rna_ui"):
        assert complaint not in result.stdout, result.stdout
