"""Keeps a mirrored rail mirrored when its negative scale is applied.

Blender then mirrors the knots alone, and the section would turn back to its old side.
"""

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ..geometry.numeric.vectors import Floats
from .meshes.children import own_child
from .meshes.hand_work import is_worked_on
from .space import own_scale, unscaling


def keep_mirrored(rail: Object) -> None:
    """Call before each build. What it needs to know is saved, so redo finds it too."""
    settings, scale = rail.wire_rail, own_scale(rail)
    if min(scale) < 0:
        settings.mirrored_axes = np.ravel(_axes(rail))
    elif settings.is_property_set("mirrored_axes") and all(scale):
        if _was_applied(rail):
            change = _axes(rail).T @ np.reshape(settings.mirrored_axes, (3, 3))
            _, y, z = np.diag(change)
            # Y and Z keep the sense that they had. X then makes it the same hand as before.
            flips = (np.linalg.det(change) < 0) ^ (y < 0) ^ (z < 0), y < 0, z < 0
            settings.flipped = np.not_equal(settings.flipped, flips).tolist()
        settings.property_unset("mirrored_axes")


def _axes(rail: Object) -> Floats:
    """The axes that the rail is built in, as columns, in its parent's space."""
    return np.array((rail.matrix_basis @ unscaling(rail)).to_3x3())


def _was_applied(rail: Object) -> bool:
    """Applying leaves its mark on the tubes: on their matrices or, if selected, on their mesh."""
    tubes = own_child(rail, "render")
    if tubes is None:
        return False
    pinned_flips = [factor < 0 for factor in np.diag(tubes.matrix_parent_inverse)[:3]]
    is_as_pinned = tubes.matrix_basis == Matrix() and pinned_flips == list(rail.wire_rail.flipped)
    return not is_as_pinned or is_worked_on(tubes)
