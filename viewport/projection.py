"""From rail units to the pixels of a viewport."""

import numpy as np
from bpy.types import Context, Object

from ..geometry.vectors import Floats
from ..scene.space import rail_to_world


def to_pixels(context: Context, rail: Object, points: Floats) -> Floats:
    """(n, 3) points as (n, 2) pixels of the region; NaN for those behind the viewer."""
    matrix = np.array(context.region_data.perspective_matrix @ rail_to_world(rail), np.float64)
    clip = points @ matrix[:, :3].T + matrix[:, 3]
    depth = np.where(clip[:, 3:] > 0, clip[:, 3:], np.nan)
    return (clip[:, :2] / depth + 1) / 2 * (context.region.width, context.region.height)
