"""The rails and scenes that the benchmarks work on."""

import bpy

from wire_rail.benchmarks.routes import winding_curve
from wire_rail.geometry.spec import REAL_PINBALL, default_layout
from wire_rail.scene.create import make_rail
from wire_rail.scene.rails import select_only


def plain_rail(bends):
    """Four wires, high enough for stands. The next depsgraph update builds it."""
    rail = winding_curve(bends, REAL_PINBALL)
    rail.location.z = (100 + 12 * bends) * REAL_PINBALL
    make_rail(bpy.context, rail, unit_size=REAL_PINBALL)
    return rail


def pinched_rail(bends):
    """With a bend near each end shrunk to a radius of 15, which folds the inner wires."""
    rail = plain_rail(bends)
    knots = rail.data.splines[0].bezier_points
    for first, last in (knots[21:23], knots[-22:-20]):
        middle = (first.co + last.co) / 2
        for knot in (first, last):
            for name in ("handle_left", "co", "handle_right"):
                setattr(knot, name, middle.lerp(getattr(knot, name), 0.1))
    return rail


def add_layout(rail, distance, widening, *, from_end=False):
    layout = rail.wire_rail.add_layout(default_layout())
    layout.distance, layout.from_end = distance, from_end
    for wire in layout.wires:
        wire.offset[0] *= widening


def add_fixture(rail, kind, **values):
    fixture = rail.wire_rail.fixtures.add()
    fixture.kind = kind
    for name, value in values.items():
        setattr(fixture, name, value)
    return fixture


def dressed_rail(bends):
    """As on a table: a flared entry, a ring to a bend, a stand to five, and an elbow."""
    rail = plain_rail(bends)
    add_layout(rail, 150, 0.95)
    add_fixture(rail, "RING", distance=100, count=bends, spacing=300)
    add_fixture(rail, "STAND", distance=250, count=max(bends // 5, 1), spacing=1500)
    add_fixture(rail, "ELBOW")
    return rail


def table_of(count, bends):
    """Dressed rails side by side, built and selected. No two have the same section."""
    rails = [dressed_rail(bends) for _ in range(count)]
    for number, rail in enumerate(rails):
        rail.location.x = number * 500 * REAL_PINBALL
        rail.wire_rail.wire_diameter += number / count / 10
    bpy.context.view_layer.update()
    select_only(bpy.context, rails)
    return rails
