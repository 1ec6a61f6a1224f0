"""Runs the benchmarks named on the command line, or all of them."""

import importlib
import os
import pkgutil
import platform
import subprocess
import sys

import bpy

import wire_rail
from wire_rail import benchmarks


def load(name):
    return importlib.import_module(f"wire_rail.benchmarks.{name}")


def run(module):
    print(f"\n{module.__doc__.splitlines()[0]}")
    print(f"Blender {bpy.app.version_string}, {platform.machine()}, {os.cpu_count()} cores")
    wire_rail.register()
    try:
        module.main()
    finally:
        wire_rail.unregister()


found = {module.name for module in pkgutil.iter_modules(benchmarks.__path__)} - {"__main__"}
names = sys.argv[1:] or [name for name in sorted(found) if hasattr(load(name), "main")]
if len(names) == 1:
    run(load(names[0]))
else:
    for name in names:  # A process each, since the heap that one leaves behind slows the next.
        subprocess.run([sys.executable, "-m", benchmarks.__name__, name], check=True)
