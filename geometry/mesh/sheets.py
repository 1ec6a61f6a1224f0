"""Sheet metal: a surface of quads given a thickness, and UVs for parts that are not swept."""

from dataclasses import replace

import numpy as np

from ..numeric.vectors import Floats, Ints, cross
from .arrays import Mesh, Topology

TILE = 20.0  # The length of one UV unit: about the default wire's girth, which is its own.


def grid_quads(numbers: Ints) -> Ints:
    """(quads, 4) from (rows, columns) of vertices. They face up if rows run along X, columns Y."""
    corners = numbers[:-1, :-1], numbers[1:, :-1], numbers[1:, 1:], numbers[:-1, 1:]
    return np.stack(corners, axis=-1).reshape(-1, 4)


def sheet_topology(quads: Ints, smooth: Ints | None = None) -> Topology:
    """A closed solid: the quads, a copy for the underside, and a rim along every open edge.

    The underside's vertices follow the top's. Every edge is sharp but the (n, 2) `smooth` ones.
    """
    count = int(quads.max()) + 1
    starts, ends = quads.ravel(), np.roll(quads, -1, axis=1).ravel()
    is_open = ~np.isin(starts * count + ends, ends * count + starts)
    starts, ends = starts[is_open], ends[is_open]
    rim = np.column_stack([ends, starts, starts + count, ends + count])
    solid = Topology.from_faces(2 * count, np.vstack([quads, quads[:, ::-1] + count, rim]))
    is_smooth = np.zeros((count, count), bool)
    if smooth is not None:
        is_smooth[tuple(smooth.T)] = is_smooth[tuple(smooth.T[::-1])] = True
    return replace(solid, sharp_edges=~is_smooth[tuple(solid.edge_verts.T % count)])


def box_mapped(positions: Floats, topology: Topology) -> Mesh:
    """The mesh with each face's UVs projected along the axis that it most nearly faces."""
    corners = positions[topology.corner_verts]
    first, second, third = corners[topology.face_starts + np.arange(3)[:, None]]
    sizes = np.diff(topology.face_starts, append=len(corners))
    normals = cross(second - first, third - first).repeat(sizes, axis=0)
    rows, axes = np.arange(len(corners)), np.abs(normals).argmax(axis=1)
    # The sign keeps a texture unmirrored on the far side.
    u = corners[rows, (axes + 1) % 3] * np.sign(normals[rows, axes])
    return Mesh(positions, topology, np.column_stack([u, corners[rows, (axes + 2) % 3]]) / TILE)
