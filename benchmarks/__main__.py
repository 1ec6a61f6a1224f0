"""Runs the benchmarks named on the command line, or all of them."""

import importlib
import os
import pkgutil
import platform
import sys

import bpy

import wire_rail
from wire_rail import benchmarks

found = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
print(f"Blender {bpy.app.version_string}, {platform.machine()}, {os.cpu_count()} cores")
wire_rail.register()
try:
    for name in sys.argv[1:] or sorted(set(found) - {"__main__"}):
        module = importlib.import_module(f"wire_rail.benchmarks.{name}")
        if hasattr(module, "main"):
            print(f"\n{module.__doc__.splitlines()[0]}")
            module.main()
finally:
    wire_rail.unregister()
