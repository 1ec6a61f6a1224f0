"""The baked ball: an ordinary keyframed object, but for a mark that makes it no obstacle."""

import bmesh
import bpy
import numpy as np
from bpy.types import Object

from ..geometry.edit.keys import Keys
from ..geometry.numeric.vectors import Floats
from ..properties.animation import curves_of
from .meshes.following import link_into
from .meshes.materials import chrome_material


def create_ball(rail: Object, radius: float, keys: Keys, start: int) -> Object:
    """A chrome ball, in the rail's collections, that enters on the frame `start`."""
    name = f"{rail.name}_Ball"
    mesh, sphere = bpy.data.meshes.new(name), bmesh.new()
    sphere.loops.layers.uv.new("UVMap")
    bmesh.ops.create_uvsphere(sphere, u_segments=48, v_segments=24, radius=radius, calc_uvs=True)
    sphere.to_mesh(mesh)
    sphere.free()
    mesh.shade_smooth()
    mesh.materials.append(chrome_material())

    ball = bpy.data.objects.new(name, mesh)
    ball.wire_rail_child.is_ball, ball.rotation_mode = True, "QUATERNION"
    link_into(ball, rail.users_collection)
    _animate(ball, "location", start + keys.frames, keys.centres)
    _animate(ball, "rotation_quaternion", start + keys.frames, keys.rotations)
    return ball


def _animate(ball: Object, path: str, frames: Floats, values: Floats) -> None:
    setattr(ball, path, values[0])
    ball.keyframe_insert(path, group="Object Transforms")  # Makes the curves, in any Blender.
    linear = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value
    for index, column in enumerate(values.T):
        curve = curves_of(ball.animation_data).find(path, index=index)
        points = curve.keyframe_points
        points.add(len(frames) - len(points))
        points.foreach_set("co", np.column_stack([frames, column]).ravel())
        points.foreach_set("interpolation", [linear] * len(frames))
        curve.update()
