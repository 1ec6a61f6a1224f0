"""The outer skin of a two-sided collider, which keeps a ball from passing into the channel."""

from dataclasses import replace

import numpy as np

from ..geometry.numeric.vectors import Floats, angle_between, cross, unit
from .assets import Collider

THICKNESS = 0.02  # Ball diameters.


def with_skin(channel: Collider, ball_diameter: float) -> Collider:
    """Adds a reversed copy, a little behind the faces.

    In the same place, engines would merge the two. Every edge would then have four faces, which
    defeats their smoothing of the ball's way over edges, and slows it.
    """
    positions, triangles = channel.positions, channel.triangles
    skin = positions - THICKNESS * ball_diameter * _vertex_normals(channel)
    return replace(
        channel,
        positions=np.vstack([positions, skin]),
        triangles=np.vstack([triangles, triangles[:, ::-1] + len(positions)]),
    )


def _vertex_normals(collider: Collider) -> Floats:
    """Each face counts by its angle at the vertex, so the way that quads were split does not."""
    corners = collider.positions[collider.triangles]
    ahead, behind = (unit(np.roll(corners, step, axis=1) - corners) for step in (-1, 1))
    weighted = unit(cross(ahead, behind)) * angle_between(ahead, behind)[..., None]
    totals = np.zeros_like(collider.positions)
    np.add.at(totals, collider.triangles, weighted)
    return unit(totals)
