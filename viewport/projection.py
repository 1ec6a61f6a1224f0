"""From rail units to the pixels of a viewport."""

import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix

from ..geometry.numeric.vectors import Floats
from ..scene.space import rail_to_world

_NEARER = 5e-4  # Of the distance to the viewer.
_DEPTH_STEP = 2**-24  # Of the clipping range, in an orthographic view.


def to_pixels(context: Context, rail: Object, points: Floats) -> Floats:
    """(n, 3) points as (n, 2) pixels of the region; NaN for those behind the viewer."""
    matrix = np.array(context.region_data.perspective_matrix @ rail_to_world(rail), np.float64)
    clip = points @ matrix[:, :3].T + matrix[:, 3]
    depth = np.where(clip[:, 3:] > 0, clip[:, 3:], np.nan)
    return (clip[:, :2] / depth + 1) / 2 * (context.region.width, context.region.height)


def nearer_projection(context: Context) -> Matrix:
    """Draws on the same pixels but a hair nearer, so what lies on a mesh does not flicker."""
    view = context.region_data
    if view.is_perspective:
        return view.window_matrix @ Matrix.Scale(1 - _NEARER, 4)
    lift = max(_NEARER * view.view_distance, 4 * _DEPTH_STEP * context.space_data.clip_end)
    return view.window_matrix @ Matrix.Translation((0, 0, lift))
