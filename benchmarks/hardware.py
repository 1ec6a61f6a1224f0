"""Tabs, flaps and the artist's own meshes on 20 bends: a knot drag, an edit, and the check."""

import bpy

from wire_rail.benchmarks.actions import median_seconds, novel, nudge_knot
from wire_rail.benchmarks.drag import sound_vertices
from wire_rail.benchmarks.rails import add_fixture, plain_rail
from wire_rail.benchmarks.tables import header, ms, row
from wire_rail.benchmarks.timing import empty_scene
from wire_rail.geometry.spec import REAL_PINBALL

BENDS, COPIES, REPEATS = 20, 20, 15


def tabs(rail):
    add_fixture(rail, "TAB", count=COPIES, spacing=300)


def tab_on_post(rail):
    bpy.ops.mesh.primitive_cylinder_add(radius=8 * REAL_PINBALL, depth=40 * REAL_PINBALL)
    bpy.context.object.location = (70 * REAL_PINBALL, 0, rail.location.z - 40 * REAL_PINBALL)
    add_fixture(rail, "TAB", distance=10).tab.post_object = bpy.context.object


def flap(rail):
    rail.location.z = 10 * REAL_PINBALL
    add_fixture(rail, "FLAP")


def hoops(segments):
    def dress(rail):
        sizes = {"major_radius": 45 * REAL_PINBALL, "minor_radius": 4 * REAL_PINBALL}
        bpy.ops.mesh.primitive_torus_add(major_segments=segments, minor_segments=segments, **sizes)
        source = bpy.context.object
        source.rotation_euler.x, source.hide_viewport = 1.5708, True
        row = add_fixture(rail, "OBJECT", count=COPIES, spacing=300, offset=(0, 24))
        row.object.source = source

    return dress


CASES = {
    "Nothing": lambda _rail: None,
    f"{COPIES} tabs": tabs,
    "A tab on a post": tab_on_post,
    "A flap": flap,
    f"{COPIES} objects of 256 vertices": hoops(16),
    f"{COPIES} objects of 10,000 vertices": hoops(100),
}


def main():
    header("With", "Drag a knot", "Wire Diameter", "A drag and its clearance check", "Vertices")
    for name, dress in CASES.items():
        empty_scene()
        rail = plain_rail(BENDS)
        dress(rail)
        bpy.context.view_layer.update()
        row(name, *map(ms, step_times(rail)), f"{sound_vertices(rail):,}")


def step_times(rail):
    def thicken():
        rail.wire_rail.wire_diameter = 6 + novel()

    def check():
        nudge_knot(rail)
        rail.wire_rail.problems()

    return [median_seconds(step, REPEATS) for step in (lambda: nudge_knot(rail), thicken, check)]
