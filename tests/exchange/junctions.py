"""Trunks with a split or a merge, made as the artist makes them."""

from typing import NamedTuple

import bpy
import numpy as np

from wire_rail.scene.create import create_rail
from wire_rail.tests.geometry.shapes import poly, traced
from wire_rail.tests.scene.looking import select, update

LENGTH = 900


class Case(NamedTuple):
    wires: int = 4
    radius: float = 0.0  # Of the trunk, which bends to the right. 0 is straight.
    side: str = "RIGHT"
    merge: bool = False
    slope: float = 0.05

    def __str__(self):
        return f"{self.wires}w-r{self.radius:g}-{self.side}-{'merge' if self.merge else 'split'}"


def trunk_of(case, **options):
    radius, slope = case.radius, case.slope

    def arc(s):
        return radius * (1 - np.cos(s / radius)), radius * np.sin(s / radius), -slope * s

    spline = traced(arc, 0, LENGTH, 8) if radius else poly((0, 0, 0), (0, LENGTH, -slope * LENGTH))
    trunk = create_rail(bpy.context, "Trunk", [spline], **options)
    trunk.wire_rail.rails = case.wires
    select(trunk)
    update()
    return trunk


def branch_of(trunk, case, distance=None):
    select(trunk)
    distance = distance or (600 if case.merge else 200)
    bpy.ops.wire_rail.branch(distance=distance, side=case.side, merge=case.merge)
    return bpy.context.active_object


def junction(case=Case(), **options):  # noqa: B008
    """The trunk and its branch."""
    trunk = trunk_of(case, **options)
    branch = branch_of(trunk, case)
    branch.name = "Branch"
    update()
    return trunk, branch
