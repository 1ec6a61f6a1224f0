"""A mesh as lines: its contours along all three axes, just inside its surface."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ..fixtures.body import Body
from ..numeric.vectors import Floats, Ints, cross, dot, norm, unit

SPACING = 4.0  # Between two contours. A ball of 50 sinks 0.08 between them.
MOST_CONTOURS = 50  # Along one axis. Those of a larger mesh lie further apart.


def contours(body: Body, depth: float, spacing: float) -> Iterator[Floats]:
    """(n, 3) lines, `depth` below the surface, so that spheres of that radius just reach it."""
    points = _inset(body.mesh.positions.astype(float), body.triangles, depth)
    for heights in points.T:
        low, high = heights[body.triangles].min(), heights[body.triangles].max()
        count = min(int((high - low) / spacing) + 2, MOST_CONTOURS)
        # The outermost pass through whatever sticks out furthest.
        margin = min(0.02, (high - low) / 4)
        for level in np.linspace(low + margin, high - margin, count):
            yield from _slice(points, body.triangles, heights - level)


def _inset(points: Floats, triangles: Ints, depth: float) -> Floats:
    """Each vertex moved by the δ that best gives n · δ = −depth for all its faces' normals n."""
    a, b, c = (points - points.mean(axis=0))[triangles.T]
    normals = cross(b - a, c - a)
    normals = unit(normals) * (-1 if dot(a, normals).sum() < 0 else 1)  # It may be inside out.
    # The normal equations, damped so that a flat's vertices do not slide along it.
    squares, sums = np.tile(0.02 * np.eye(3), (len(points), 1, 1)), np.zeros_like(points)
    np.add.at(squares, triangles, np.einsum("ni,nj->nij", normals, normals)[:, None])
    np.add.at(sums, triangles, normals[:, None])
    shifts = np.linalg.solve(squares, sums[..., None])[..., 0]
    return points - depth * unit(shifts) * np.minimum(norm(shifts), 2)[:, None]


def _slice(points: Floats, triangles: Ints, heights: Floats) -> Iterator[Floats]:
    """The lines on which `heights` is 0. Each cut triangle links two of its edges."""
    is_above = heights[triangles] > 0
    is_cut = is_above != np.roll(is_above, -1, axis=1)
    one, other = triangles[is_cut].astype(np.int64), np.roll(triangles, -1, axis=1)[is_cut]
    keys = np.minimum(one, other) * len(points) + np.maximum(one, other)
    shares = heights[one] / (heights[one] - heights[other])
    crossings = points[one] + shares[:, None] * (points[other] - points[one])
    _, firsts, edges = np.unique(keys, return_index=True, return_inverse=True)
    links: dict[int, list[int]] = defaultdict(list)
    for start, end in edges.reshape(-1, 2).tolist():
        links[start].append(end)
        links[end].append(start)
    # An open line is walked from one of its ends, which have an odd number of links.
    for start in sorted(links, key=lambda edge: 1 - len(links[edge]) % 2):
        while links[start]:
            line = [start]
            while links[line[-1]]:
                line.append(links[line[-1]].pop())
                links[line[-1]].remove(line[-2])
            yield crossings[firsts[line]]
