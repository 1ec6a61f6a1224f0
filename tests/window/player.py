"""Runs inside Blender: enables the add-on, then advances a scenario between redraws."""

import importlib.util
import os
import runpy
import site
import sys
import traceback
from pathlib import Path

import bpy

ROOT = Path(__file__).parents[2]
PAUSE = 0.03  # Seconds between steps.


def enable_checkout():
    spec = importlib.util.spec_from_file_location("wire_rail", ROOT / "__init__.py")
    package = sys.modules["wire_rail"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    package.register()


def scenario_steps(scenario, folder, extension=None):
    if extension:
        bpy.ops.extensions.package_install_files(
            filepath=extension, repo="user_default", enable_on_install=True
        )
        assert "bl_ext.user_default.wire_rail" in bpy.context.preferences.addons
    else:
        site.addsitedir(folder)
        enable_checkout()
    user = runpy.run_path(str(Path(__file__).with_name("user.py")))["User"](Path(folder))
    yield from user.arrive()
    yield from runpy.run_path(scenario)["play"](user)


def leave(status):
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # Quitting would ask about unsaved changes.


def advance():
    try:
        return next(steps) or PAUSE
    except StopIteration:
        leave(0)
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        leave(1)


steps = scenario_steps(*sys.argv[sys.argv.index("--") + 1 :])
bpy.context.preferences.view.show_splash = False
bpy.app.timers.register(advance, first_interval=0.5, persistent=True)
