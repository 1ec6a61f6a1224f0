"""Ramps that lead on to wire rails."""

import bpy
import numpy as np

from wire_rail.tests.exchange.shapes import dressed, rail_along
from wire_rail.tests.scene.looking import UNIT, select, update

FALL = 0.1  # Of the Inlane Drop, and so of the ramp's last stretch.
HANDOVER = np.array([700.0, -600.0, 125.0])


def add_width(ramp, **values):
    width = ramp.wire_rail.widths.add()
    for name, value in values.items():
        setattr(width, name, value)
    update()


def shot():
    """A ramp from the playfield at (300, -1400), up and round a U, and a rail down to a drop."""
    points = [(300, -1400, 0), (300, -400, 140), (500, -200, 150), (700, -400, 145), HANDOVER]
    handles = [(0, 300, 0), (0, 110, 8), (110, 0, 0), (0, -110, -11), (0, -60, -60 * FALL)]
    ramp = rail_along(points, handles, preset="RAMP")
    ramp.wire_rail.widths[0].width = 90
    add_width(ramp, width=60, distance=900)

    rail = dressed("INLANE_DROP")
    rail.name = "Drop"
    rail.rotation_euler.z = np.pi
    rail.location = (HANDOVER - (0, 6, 124.55)) * UNIT
    select(ramp, rail)
    update()
    assert bpy.ops.wire_rail.connect() == {"FINISHED"}
    return ramp, rail
