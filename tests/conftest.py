"""Makes the checkout importable as `wire_rail`, and gives tests a fresh Blender scene.

Only tests that ask for `scene` or `rail` load Blender.
"""

import importlib.util
import logging
import sys
import traceback
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

_spec = importlib.util.spec_from_file_location("wire_rail", ROOT / "__init__.py")
wire_rail = sys.modules["wire_rail"] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(wire_rail)


@pytest.fixture(scope="session")
def addon():
    """The registered add-on. The 4.x wheels crash at exit unless it is unregistered."""
    wire_rail.register()
    yield wire_rail
    wire_rail.unregister()


@pytest.fixture
def scene(addon, monkeypatch, caplog):
    """An empty scene in a new file. The test fails if a handler or a callback raises."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    raised = []  # Blender only prints these.
    monkeypatch.setattr(sys, "excepthook", lambda *info: raised.append(info[1]))
    yield bpy.context.scene
    logged = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    raised += [record.exc_info[1] for record in logged if record.exc_info]
    assert not raised, "".join(traceback.format_exception(raised[0]))


@pytest.fixture
def rail(scene):
    """The default rail, built, selected and active: 500 units along +Y, life size."""
    import bpy

    bpy.ops.wire_rail.add()
    return bpy.context.active_object
