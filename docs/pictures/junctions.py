"""Renders the junctions' close-ups: python docs/pictures/junctions.py docs/images"""

import sys
from pathlib import Path

import bpy

import wire_rail
from wire_rail.docs.pictures.fixtures import HEIGHT, add, coloured, render
from wire_rail.geometry.spec import REAL_PINBALL as UNIT
from wire_rail.tests.scene.looking import select, set_length


def junction(rails, support, *, merge=False, diverted=False):
    bpy.context.scene.cursor.location.z = HEIGHT * UNIT
    bpy.ops.wire_rail.add()
    trunk = bpy.context.object
    trunk.wire_rail.rails = rails
    set_length(trunk, 640)
    row = add(support, distance=30)
    row.count, row.spacing = 5, 135
    select(trunk)
    bpy.ops.wire_rail.branch(distance=540 if merge else 100, side="RIGHT", merge=merge)
    branch = bpy.context.object
    branch.wire_rail.diverted = diverted
    branch.wire_rail.material = coloured("Brass", (0.85, 0.55, 0.15))
    bpy.context.view_layer.update()


def split():
    junction(4, "RING", diverted=True)
    return (25, 265, HEIGHT + 10), (0.55, -0.6, 1.0), 640


def straight_on():
    junction(2, "RUNG")
    return (25, 265, HEIGHT + 5), (-0.45, -0.6, 1.0), 640


def merge():
    junction(6, "RING", merge=True)
    return (30, 350, HEIGHT + 15), (0.8, 0.35, 0.9), 640


def kerbs():
    junction(2, "RUNG", merge=True)
    return (30, 390, HEIGHT + 5), (0.8, 0.35, 0.9), 760


if __name__ == "__main__":
    wire_rail.register()
    for build in (split, straight_on, merge, kerbs):
        bpy.ops.wm.read_homefile(use_empty=True)
        render(Path(sys.argv[1], f"junction-{build.__name__.replace('_', '-')}.jpg"), *build())
    wire_rail.unregister()
