"""Keeps a twisted facet true along the line on which the ball touches it.

A twisted quad's two triangles meet at an angle of its width × the twist rate, however short it is.
The ball would cross that ridge at every row, and lose its speed as on a washboard. So such a quad
becomes four triangles, round a vertex on the line of contact. Its four edges stay as they are.
"""

from collections.abc import Sequence

import numpy as np

from ..cache import shared_while_in_use
from ..mesh.arrays import Mesh, Topology
from ..mesh.weld import welded
from ..numeric.tolerances import WELD
from ..numeric.vectors import Floats, Ints, cross, dot, norm, onto_chords, unit
from .channel import Channel
from .grids import Grid, stitch, stitching

LEAST_WARP = 0.04  # Radians between a quad's triangles. Less costs the ball next to nothing.
MOST_WARP = 0.5  # More is a corner, and no surface to roll on.
MARGIN = 0.1  # Of a facet's width: the vertex comes no nearer to its edge.


def stitch_for_ball(grids: Sequence[Grid], channel: Channel) -> Mesh:
    """As `stitch`, for the channel's grids with those of its fittings and junctions."""
    route, twisted = channel.bundle.route, _twisted(channel)
    firsts, middles, count = [], [], 0
    for grid in grids:
        if _meets(grid, twisted) and len(quads := _warped(grid)):
            firsts.append(count + 2 * quads)
            middles.append(_contacts(grid, channel)[quads])
        count += 2 * (len(grid.distances) - 1) * len(grid.edges)
    if not firsts:
        return stitch(grids, closed=route.closed)

    mesh, targets, slivers = stitching(grids, route.closed)
    triangles, first = mesh.topology.triangles, np.concatenate(firsts)
    # Where two grids meet, a quad may have been cut into a fan about an end of its diagonal.
    is_fanned = np.isin(triangles[first, ::2], triangles[count:, 2]).any(axis=1)
    whole = ~(is_fanned | slivers[first] | slivers[first + 1])
    topology = _quartered(mesh.topology, first[whole].astype(np.int32).tobytes())
    positions = np.vstack([mesh.positions, np.concatenate(middles)[whole]])
    targets = np.append(targets, np.arange(mesh.vertex_count, topology.vertex_count))
    return welded(Mesh(positions, topology), targets, dropped=slivers)


@shared_while_in_use
def _quartered(old: Topology, first_bytes: bytes) -> Topology:
    """With a new vertex in each quad that begins at one of these triangles."""
    triangles, first = old.triangles.copy(), np.frombuffer(first_bytes, np.int32)
    (a, b, c), d = triangles[first].T, triangles[first + 1, 1]
    middle = old.vertex_count + np.arange(len(first), dtype=np.int32)
    triangles[first, 2] = triangles[first + 1, 2] = middle
    sides = np.column_stack([b, c, middle, d, a, middle]).reshape(-1, 3)
    return Topology.from_faces(old.vertex_count + len(first), np.vstack([triangles, sides]))


def _twisted(channel: Channel) -> Floats:
    """(2, n): the starts and ends of the steps that twist fast; all of it, if wires move."""
    runs, steps = channel.profiles.runs, channel.bundle.route.steps(np.empty(0))
    if not all(run.is_steady for run in runs):
        return np.array([[-np.inf], [np.inf]])
    widths = (np.abs(np.diff(run.outline[run.edges, 0])).max() for run in runs)
    (fast,) = (np.abs(steps.twists) * max(widths, default=0) > LEAST_WARP * steps.lengths).nonzero()
    return steps.stations[[fast, fast + 1]]


def _meets(grid: Grid, stretches: Floats) -> bool:
    """Whether it reaches into any of them. A fitting's floor has no distances, and does not."""
    starts, ends = stretches
    return bool(((starts < grid.distances[-1]) & (grid.distances[0] < ends)).any())


def _warped(grid: Grid) -> Ints:
    """The numbers of the quads that need a vertex. Those in a crease or a junction get none."""
    if grid.pinched and grid.strained is None:
        return np.empty(0, int)
    starts, ends = (grid.positions[:, points] for points in grid.edges.T)
    across = ends - starts
    back = cross(across[:-1], np.diff(ends, axis=0))
    front = cross(across[1:], np.diff(starts, axis=0))
    cosines = dot(unit(back), unit(front))
    is_warped = (cosines < np.cos(LEAST_WARP)) & (cosines > np.cos(MOST_WARP))
    is_warped &= np.minimum(norm(back), norm(front)) > WELD
    if grid.strained is not None:
        strained = grid.strained[:, grid.edges].any(axis=2)
        is_warped &= ~(strained[1:] | strained[:-1])
    return np.flatnonzero(is_warped)


def _contacts(grid: Grid, channel: Channel) -> Floats:
    """(quads, 3): halfway along each quad, the point that is nearest to the ball."""
    route, seats = channel.bundle.route, channel.seats(grid.distances)
    centres = route.frames(grid.distances).place(seats.centre)
    starts, ends = (grid.positions[:, points] for points in grid.edges.T)
    shares, _ = onto_chords(centres[:, None] - starts, ends - starts)
    shares = np.nan_to_num(shares, nan=0.5).clip(MARGIN, 1 - MARGIN)  # A fitting has no seat.
    contacts = starts + shares[..., None] * (ends - starts)
    return ((contacts[1:] + contacts[:-1]) / 2).reshape(-1, 3)
