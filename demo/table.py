"""A small table, built with the buttons that an artist has. Lengths are in rail units."""

from math import atan2, radians

import bpy
import numpy as np
from bpy.types import Context, Object, PropertyGroup
from mathutils import Vector

from ..geometry.edit.plans import bezier
from ..geometry.route.spline import Spline
from ..geometry.spec import REAL_PINBALL as UNIT
from ..scene.create import create_rail
from ..scene.meshes.materials import plain_material
from ..scene.rails import select_only
from ..scene.space import rail_to_world
from ..scene.state import state_of

WIDTH, LENGTH = 1000, 2000
HANDOVER, KICK = 1.5, 2.2  # Metres a second.
_END = 1e9  # A route stops at its end.

_RAMP = bezier(
    np.array([(130, 500, 0), (130, 1600, 300), (330, 1830, 312), (430, 1830, 308)], float),
    np.array([(0, 1, 0), (0, 1, 0.1), (1, 0, -0.02), (1, 0, -0.04)]),
    [330, 120, 33],
)
_HABITRAIL = np.array([(430, 1830, 314), (680, 1830, 304), (680, 200, 110)], float)


def add_table(context: Context) -> None:
    """A shot goes up the ramp and splits: down the habitrail, or round the spiral."""
    context.scene.wire_rail.playfield_pitch = radians(6.5)
    _add_cabinet(context)
    ramp = _add_ramp(context)
    habitrail = _add_habitrail(context, ramp)
    _add_spiral(context, habitrail)
    _add_up_kicker(context, habitrail)
    _add_guides(context)
    context.scene.cursor.location = (0, 0, 0)
    select_only(context, [habitrail])
    bpy.ops.wire_rail.bake_roll()


def _add_cabinet(context: Context) -> None:
    wood = plain_material("Cabinet", (0.25, 0.11, 0.04))
    paint = plain_material("Playfield", (0.02, 0.07, 0.16), roughness=0.35)
    for name, low, high, material in (
        ("Playfield", (0, 0, -20), (WIDTH, LENGTH, 0), paint),
        ("Left Side", (-30, 0, -20), (0, LENGTH, 60), wood),
        ("Right Side", (WIDTH, 0, -20), (WIDTH + 30, LENGTH, 60), wood),
        ("Back", (-30, LENGTH, -20), (WIDTH + 30, LENGTH + 30, 60), wood),
    ):
        size, middle = np.subtract(high, low) * UNIT, np.add(high, low) * UNIT / 2
        bpy.ops.mesh.primitive_cube_add(size=1, location=middle, scale=size)
        context.object.name = name
        context.object.data.materials.append(material)


def _add_ramp(context: Context) -> Object:
    ramp = create_rail(context, "Ramp", [_RAMP], preset="RAMP")
    settings = ramp.wire_rail
    settings.material = plain_material("Ramp", (0.02, 0.42, 0.3), roughness=0.2)
    settings.widths[0].width = 100
    narrow = settings.widths.add()
    narrow.distance, narrow.width = 900, 60
    return ramp


def _add_habitrail(context: Context, ramp: Object) -> Object:
    rail = create_rail(context, "Habitrail", [Spline("POLY", _HABITRAIL, np.zeros(3))])
    rail.wire_rail.bend_radius, rail.wire_rail.roll.entry_speed = 190, HANDOVER
    _connect(context, rail, ramp)
    _dress(context, rail, "RING", distance=25, count=3, spacing=150)
    _dress(context, rail, "RING", distance=30, from_end=True, count=2, spacing=120)
    for distance in (100, 960):
        _dress(context, rail, "TAB", distance=distance).tab.post_object = _post(
            context, rail, distance
        )
    _dress(context, rail, "STAND", distance=90, from_end=True)
    for wires in ((1, 2), (3, 4)):
        loop = _dress(context, rail, "HAIRPIN").hairpin
        loop.rail_a, loop.rail_b = wires
        loop.loop_diameter, loop.lead_length, loop.tangent_length = 66, 50, 20
    return rail


def _add_spiral(context: Context, habitrail: Object) -> None:
    select_only(context, [habitrail])
    bpy.ops.wire_rail.branch(distance=430, side="RIGHT")
    split = context.object
    split.name, split.wire_rail.diverted = "Split", True
    drop = _pose(split, _END)[0].z - 20
    bpy.ops.wire_rail.add_starting_point(kind="SPIRAL", turns=1, drop=drop, clockwise=True)
    spiral = context.object
    _connect(context, spiral, split, carry=True)
    _dress(context, spiral, "FLAP", end="END")


def _add_up_kicker(context: Context, habitrail: Object) -> None:
    select_only(context, [habitrail])
    bpy.ops.wire_rail.branch(distance=1550, side="LEFT", merge=True)
    merge = context.object
    merge.name = "Merge"
    bpy.ops.wire_rail.add_starting_point(kind="UP_KICKER")
    kicker = context.object
    kicker.wire_rail.roll.entry_speed = KICK
    _connect(context, kicker, merge, carry=True)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.curve.select_all(action="DESELECT")
    bpy.ops.curve.de_select_first()
    kicker.wire_rail.knot_height = 0
    bpy.ops.object.mode_set(mode="OBJECT")


def _add_guides(context: Context) -> None:
    context.scene.cursor.location = Vector((150, 420, 0)) * UNIT
    for is_mirrored in (False, True):
        bpy.ops.wire_rail.add_starting_point(kind="GUIDE")
        context.object.rotation_euler.z = np.pi
        if is_mirrored:
            bpy.ops.wire_rail.mirror()


def _dress(context: Context, rail: Object, kind: str, **values: object) -> PropertyGroup:
    select_only(context, [rail])
    bpy.ops.wire_rail.fixture_add(kind=kind)
    fixture = rail.wire_rail.active_fixture
    for name, value in values.items():
        setattr(fixture, name, value)
    return fixture


def _connect(context: Context, rail: Object, target: Object, *, carry: bool = False) -> None:
    select_only(context, [target, rail])
    bpy.ops.wire_rail.connect(carry=carry)


def _pose(rail: Object, distance: float) -> tuple[Vector, float]:
    """The route's place on the table, and its heading in radians."""
    bpy.context.view_layer.update()
    model, matrix = state_of(rail).model, rail_to_world(rail)
    assert model
    frame = model.routes[0].frames(distance)
    forward = matrix.to_3x3() @ Vector(frame.forward[0])
    return matrix @ Vector(frame.origin[0]) / UNIT, atan2(forward.y, forward.x)


def _post(context: Context, rail: Object, distance: float) -> Object:
    """It stands to the left of the route, a little lower than the wires."""
    place, heading = _pose(rail, distance)
    x, y, top = place + Vector((-np.sin(heading) * 65, np.cos(heading) * 65, -15))
    middle = Vector((x, y, top / 2)) * UNIT
    bpy.ops.mesh.primitive_cylinder_add(radius=9 * UNIT, depth=top * UNIT, location=middle)
    post = context.object
    post.name = "Post"
    post.data.materials.append(plain_material("Post", (0.6, 0.03, 0.02), roughness=0.3))
    bpy.ops.object.shade_smooth_by_angle()
    return post
