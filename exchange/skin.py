"""The outer skin of a two-sided collider, which keeps a ball from passing into the channel."""

from collections.abc import Sequence
from dataclasses import replace
from math import cos, radians

import numpy as np
from mathutils.kdtree import KDTree

from ..geometry.numeric.vectors import (
    Floats,
    Ints,
    angle_between,
    cross,
    dot,
    norm,
    running_total,
    unit,
)
from ..geometry.travel import TravelPath
from .assets import Collider

THICKNESS = 0.02  # Ball diameters.
WALL = cos(radians(50))  # A face that is steeper than this is a wall, or a roof.
ALONG = cos(radians(45))  # An edge that is nearer than this to the ball's way runs along it.


def with_skin(channel: Collider, ball_diameter: float, paths: Sequence[TravelPath]) -> Collider:
    """Adds a reversed copy a little behind the faces, and joins the two along the walls' rims.

    In the same place, engines would merge the two. Every edge would then have four faces, which
    defeats their smoothing of the ball's way over edges, and slows it.
    """
    positions, triangles = channel.positions, channel.triangles
    skin = positions - THICKNESS * ball_diameter * _vertex_normals(channel)
    starts, ends = _rims(channel, paths, ball_diameter).T
    count = len(positions)
    tops = np.array([(ends, starts, starts + count), (ends, starts + count, ends + count)])
    return replace(
        channel,
        positions=np.vstack([positions, skin]),
        triangles=np.vstack([triangles, triangles[:, ::-1] + count, *tops.swapaxes(1, 2)]),
    )


def _rims(channel: Collider, paths: Sequence[TravelPath], ball_diameter: float) -> Ints:
    """(edges, 2): the walls' open edges that run along the ball's way.

    Rapier does not feel an open edge, so its ball would sink into a wall that is lower than its
    middle. An edge that the ball rolls over must stay open: closed, it would throw the ball up.
    """
    positions, triangles = channel.positions, channel.triangles.astype(np.int64)
    edges = np.stack([triangles, np.roll(triangles, -1, axis=1)], axis=-1).reshape(-1, 2)
    (free,) = np.isin(
        edges @ (1, len(positions)), edges @ (len(positions), 1), invert=True
    ).nonzero()
    if not (paths and len(free)):
        return edges[:0]
    (starts, ends), (a, b, c) = positions[edges[free].T], positions[triangles[free // 3].T]
    forwards, ups = _axes_nearest((starts + ends) / 2, paths, ball_diameter)
    is_along = np.abs(dot(unit(ends - starts), forwards)) > ALONG
    return edges[free[is_along & (dot(unit(cross(b - a, c - a)), ups) < WALL)]]


def _axes_nearest(points: Floats, paths: Sequence[TravelPath], spacing: float) -> Floats:
    """(2, n, 3): forward and up where the paths pass nearest to each point, to within `spacing`."""
    samples = []
    for path in paths:
        along = running_total(norm(np.diff(path.points, axis=0)))
        even = np.union1d(along, np.arange(0, along[-1], spacing / 2))
        columns = np.hstack([path.points, path.forwards, path.ups]).T
        samples.append([np.interp(even, along, column) for column in columns])
    places, *axes = np.hstack(samples).reshape(3, 3, -1).swapaxes(1, 2)
    tree = KDTree(len(places))
    for index, place in enumerate(places.tolist()):
        tree.insert(place, index)
    tree.balance()
    return np.array(axes)[:, [tree.find(point)[1] for point in points.tolist()]]


def _vertex_normals(collider: Collider) -> Floats:
    """Each face counts by its angle at the vertex, so the way that quads were split does not."""
    corners = collider.positions[collider.triangles]
    ahead, behind = (unit(np.roll(corners, step, axis=1) - corners) for step in (-1, 1))
    weighted = unit(cross(ahead, behind)) * angle_between(ahead, behind)[..., None]
    totals = np.zeros_like(collider.positions)
    np.add.at(totals, collider.triangles, weighted)
    return unit(totals)
