"""From a curve's points to rail units, and from rail units to the world.

A rail's own scale stretches its route and nothing else, so it is applied to the points that are
read, and left out of the matrix of the meshes. A reflection goes the other way: the rail is built
unmirrored, and the matrix turns all of it into its image.
"""

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ..geometry.numeric.vectors import Floats
from ..geometry.problems import RefusedError


def own_scale(rail: Object) -> Vector:
    return rail.scale * rail.delta_scale


def check_scale(rail: Object) -> None:
    if not all(own_scale(rail)):
        raise RefusedError("The rail's scale is 0 along an axis. Apply the scale.")


def _stretch(rail: Object) -> Vector:
    """The part of the rail's own scale that goes into the points."""
    flips = rail.original.wire_rail.flipped
    return Vector(
        [-abs(n) if flip else abs(n) for n, flip in zip(own_scale(rail), flips, strict=True)]
    )


def curve_to_rail(rail: Object) -> Vector:
    """The factor for each axis that turns the curve's coordinates into rail units."""
    return _stretch(rail) / rail.wire_rail.unit_length


def unscaling(rail: Object) -> Matrix:
    """Undoes the rail's stretch, on every axis where that can be done."""
    x, y, z = (1.0 / factor if factor else 1.0 for factor in _stretch(rail))
    return Matrix.Diagonal((x, y, z, 1.0))


def world_matrix(obj: Object) -> Matrix:
    """`matrix_world`, which Blender leaves stale on disabled and excluded objects."""
    if obj.is_evaluated or obj.constraints or obj.parent_type != "OBJECT" or obj.visible_get():
        return obj.matrix_world
    if obj.parent is None:
        return obj.matrix_basis
    return world_matrix(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis


def mesh_to_world(rail: Object) -> Matrix:
    """The world matrix of the generated objects, whose meshes are in Blender units."""
    return world_matrix(rail) @ unscaling(rail)


def rail_to_world(rail: Object) -> Matrix:
    """Takes what the geometry gives, in rail units, to the world."""
    return mesh_to_world(rail) @ Matrix.Scale(rail.wire_rail.unit_length, 4)


def check_not_flattened(rail: Object) -> None:
    """For tools that go from the world back to the rail."""
    if not rail_to_world(rail).determinant():
        raise RefusedError("The rail's parent has a scale of 0.")


def rail_to_rail(rail: Object, target: Object) -> Floats:
    """(4, 4): from one rail's space to the other's."""
    for each in (target, rail):
        check_not_flattened(each)
    return np.linalg.solve(*(np.array(rail_to_world(each), float) for each in (target, rail)))
