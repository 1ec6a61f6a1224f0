"""What the operators that move a whole rail share."""

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ..geometry.problems import RefusedError
from ..properties.animation import animated_paths
from ..scene.rails import is_local
from ..scene.space import check_not_flattened

_PLACING = ("location", "rotation", "scale", "delta_")


def ancestors(obj: Object) -> list[Object]:
    """Its parent, that one's parent, and so on."""
    return [obj.parent, *ancestors(obj.parent)] if obj.parent else []


def check_free(rail: Object) -> None:
    """Refuses a rail that would not stay where it is put."""
    if not is_local(rail):
        raise RefusedError(f'"{rail.name}" comes from a library. Make it local first.')
    if rail.constraints or any(path.startswith(_PLACING) for path in animated_paths(rail)):
        raise RefusedError(
            f'Keyframes or constraints hold "{rail.name}" in place. Parent it to an empty, and '
            "move or scale that."
        )
    check_not_flattened(rail)


def place(rail: Object, matrix: Matrix, signs: Vector) -> None:
    """Sets its world matrix, with these signs for its scale: Blender would give all three one."""
    rail.matrix_world = matrix @ Matrix.Diagonal(np.sign(signs * rail.delta_scale)).to_4x4()
    rail.scale = np.copysign(rail.scale, signs)
