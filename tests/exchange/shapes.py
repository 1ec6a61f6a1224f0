"""Rails to export, and measures of triangle meshes."""

import bpy
import numpy as np

from wire_rail.scene.create import create_rail
from wire_rail.scene.rails import select_only
from wire_rail.tests.geometry.shapes import bezier
from wire_rail.tests.scene.looking import local_points, transformed


def rail_along(points, handles, name="Ramp", **options):
    """A selected rail through `points`, whose right handles are `handles` further on."""
    rail = create_rail(bpy.context, name, [bezier(points, handles)], **options)
    bpy.context.view_layer.update()
    rail.select_set(True)
    bpy.context.view_layer.objects.active = rail
    return rail


def straight(length=500, slope=0.0, **options):
    """Along +Y, descending at `slope` radians."""
    step = np.array([0, np.cos(slope), -np.sin(slope)]) * length
    return rail_along([(0, 0, 0), step], [step / 3] * 2, **options)


def helix(radius, slope, turns, **options):
    angles = np.linspace(0, 2 * np.pi * turns, round(8 * turns) + 1)
    fall = -np.tan(slope) * np.ones_like(angles)
    points = np.column_stack([np.cos(angles), np.sin(angles), fall * angles])
    reach = 4 / 3 * np.tan(angles[1] / 4)
    handles = np.column_stack(
        [-np.sin(angles) * reach, np.cos(angles) * reach, fall * angles[1] / 3]
    )
    return rail_along(points * radius, handles * radius, **options)


def lopsided(**options):
    """Like no mirror image or turn of itself: three wires, climbing round a right-hand bend."""
    rail = rail_along([(0, 0, 0), (200, 450, 80)], [(0, 200, 20), (120, 0, 20)], **options)
    rail.wire_rail.rails = 3
    unit = rail.wire_rail.unit_length
    rail.location, rail.rotation_euler = (700 * unit, -900 * unit, 60 * unit), (0, 0, 0.4)
    bpy.context.view_layer.update()
    return rail


def connected_pair(wires=(4, 4), **options):
    """First, 300 long and 3° down, and Second, which Connect has joined to its end."""
    second = straight(600, np.radians(3), name="Second", **options)
    first = straight(300, np.radians(3), name="First", **options)
    second.location = np.array([0, 320, -17]) * second.wire_rail.unit_length
    first.wire_rail.rails, second.wire_rail.rails = wires
    select_only(bpy.context, [first, second])
    bpy.context.view_layer.update()
    bpy.ops.wire_rail.connect()
    return first, second


def dressed(kind="HABITRAIL", **options):
    bpy.ops.wire_rail.add_starting_point(kind=kind, **options)
    return bpy.context.active_object


def track(preset="RAILWAY", shape="LEFT", style="SMOOTH"):
    bpy.ops.wire_rail.add_piece(preset=preset, shape=shape)
    bpy.context.active_object.wire_rail.style = style
    bpy.context.view_layer.update()
    return bpy.context.active_object


def world_triangles(obj):
    """(triangles, 3, 3)."""
    indices = [triangle.vertices[:] for triangle in obj.data.loop_triangles]
    return transformed(local_points(obj.data), obj.matrix_world)[indices]


def area_vectors(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def assert_same_surface(found, expected):
    """The same corners, and the same sides facing out, however the faces were split or ordered."""
    size = np.ptp(expected.reshape(-1, 3), axis=0).max()
    ours, theirs = (np.unique(mesh.reshape(-1, 3), axis=0) for mesh in (found, expected))
    apart = np.linalg.norm(ours[:, None] - theirs, axis=2)
    assert max(apart.min(axis=0).max(), apart.min(axis=1).max()) < 1e-4 * size
    centre = theirs.mean(axis=0)
    volume, true_volume = (np.linalg.det(mesh - centre).sum() for mesh in (found, expected))
    assert abs(volume - true_volume) < 0.01 * abs(true_volume)
