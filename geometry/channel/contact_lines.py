"""Keeps a twisted facet true along the line on which the ball touches it.

A twisted quad's two triangles meet at an angle of its width × the twist rate, however short it is.
The ball would cross that ridge at every row, and lose its speed as on a washboard. So such a quad
becomes four triangles, round a vertex on the line of contact. Its four edges stay as they are.
"""

from collections.abc import Sequence

import numpy as np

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
    route = channel.bundle.route
    firsts, middles, count = [], [], 0
    for grid in grids if _may_warp(channel) else ():
        if len(quads := _warped(grid)):
            firsts.append(count + 2 * quads)
            centres = route.frames(grid.distances).place(channel.seats(grid.distances).centre)
            middles.append(_contacts(grid, centres)[quads])
        count += 2 * (len(grid.distances) - 1) * len(grid.edges)
    if not firsts:
        return stitch(grids, closed=route.closed)

    mesh, targets, slivers = stitching(grids, route.closed)
    triangles, first = mesh.topology.triangles.copy(), np.concatenate(firsts)
    (a, b, c), d = triangles[first].T, triangles[first + 1, 1]
    # Where two grids meet, a quad may have been cut into a fan about an end of its diagonal.
    is_fanned = np.isin([a, c], triangles[count:, 2]).any(axis=0)
    whole = ~(is_fanned | slivers[first] | slivers[first + 1])
    (a, b, c, d), first = np.array([a, b, c, d])[:, whole], first[whole]
    middle = mesh.vertex_count + np.arange(len(first), dtype=np.int32)
    triangles[first, 2] = triangles[first + 1, 2] = middle
    sides = np.column_stack([b, c, middle, d, a, middle]).reshape(-1, 3)
    positions = np.vstack([mesh.positions.reshape(-1, 3), np.concatenate(middles)[whole]])
    topology = Topology.from_faces(len(positions), np.vstack([triangles, sides]))
    return welded(Mesh(positions, topology), np.append(targets, middle), dropped=slivers)


def _may_warp(channel: Channel) -> bool:
    """Whether its wires move, or its widest facet twists fast enough anywhere."""
    runs, steps = channel.profiles.runs, channel.bundle.route.steps(np.empty(0))
    if not all(run.is_steady for run in runs):
        return True
    widths = (np.abs(np.diff(run.outline[run.edges, 0])).max() for run in runs)
    return bool((np.abs(steps.twists) * max(widths, default=0) > LEAST_WARP * steps.lengths).any())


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
    return np.flatnonzero(is_warped & np.isfinite(grid.distances[1:, None]))


def _contacts(grid: Grid, centres: Floats) -> Floats:
    """(quads, 3): halfway along each quad, the point that is nearest to the ball."""
    starts, ends = (grid.positions[:, points] for points in grid.edges.T)
    shares, _ = onto_chords(centres[:, None] - starts, ends - starts)
    shares = np.nan_to_num(shares, nan=0.5).clip(MARGIN, 1 - MARGIN)  # A fitting has no seat.
    contacts = starts + shares[..., None] * (ends - starts)
    return ((contacts[1:] + contacts[:-1]) / 2).reshape(-1, 3)
