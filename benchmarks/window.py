"""The sidebar and the overlay in a real window, for each step of a knot drag. Set BLENDER."""

import os
import time
from collections import Counter

import bpy

from wire_rail.benchmarks.actions import nudge_knot
from wire_rail.benchmarks.edits import BENDS
from wire_rail.benchmarks.rails import table_of
from wire_rail.benchmarks.tables import header, ms, row
from wire_rail.panels.base import SidebarPanel
from wire_rail.viewport.gizmos import WIRE_RAIL_GGT_handles
from wire_rail.viewport.overlay import Overlay

STEPS = 8


def main():
    in_window(__file__)


def in_window(scenario):
    """Plays it in the Blender that BLENDER names, and prints its tables."""
    if "BLENDER" not in os.environ:
        print("Skipped: BLENDER does not name a real Blender.")
        return
    from wire_rail.tests.window import launch

    result = launch.play(os.environ["BLENDER"], scenario)
    if result.returncode or "Traceback" in result.stdout:
        raise RuntimeError(result.stdout)
    print("", *(line for line in result.stdout.splitlines() if line.startswith("|")), sep="\n")


def play(user):
    """Runs in the window's Blender."""
    panels = open_panels()
    spent = Counter()
    for panel in panels:
        charge(panel, "draw", spent, "Drawing the sidebar, every section open")
    charge(Overlay, "cached", spent, "Rebuilding the guides and the collider preview")
    charge(WIRE_RAIL_GGT_handles, "draw_prepare", spent, "Placing the gizmos")
    columns = []
    for bends in BENDS:
        bpy.data.batch_remove(bpy.data.objects)
        with user.in_viewport():
            [rail] = table_of(1, bends)
        rail.wire_rail.show_collider_preview = True
        yield from user.open_sidebar()
        spent.clear()
        for _ in range(STEPS):
            nudge_knot(rail)
            yield
        columns.append(spent.copy())
    header(f"In Blender {bpy.app.version_string}", *(f"{bends} bends" for bends in BENDS))
    for name in sorted(spent):
        row(name, *(ms(column[name] / STEPS) for column in columns))


def open_panels():
    """A script cannot open a section, so each is registered again, open by default."""
    types = (getattr(bpy.types, name) for name in dir(bpy.types) if "WIRE_RAIL_PT" in name)
    panels = [panel for panel in types if issubclass(panel, SidebarPanel)]
    for panel in panels:
        if "DEFAULT_CLOSED" in getattr(panel, "bl_options", ()):
            bpy.utils.unregister_class(panel)
            panel.bl_options = panel.bl_options - {"DEFAULT_CLOSED"}
            bpy.utils.register_class(panel)
    return panels


def charge(owner, method, spent, account):
    """Counts the main thread's time alone, since a virtual screen draws on the other cores."""
    original = getattr(owner, method)

    def timed(self, first, *rest):  # Blender passes only as many arguments as are named.
        start = time.thread_time()
        result = original(self, first, *rest)
        spent[account] += time.thread_time() - start
        return result

    setattr(owner, method, timed)
