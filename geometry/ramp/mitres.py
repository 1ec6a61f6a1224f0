"""Brings the outside of a sharp corner to a point. The sweep would leave it round."""

from dataclasses import replace

import numpy as np

from ..channel.grids import Grid
from ..numeric.vectors import dot, ragged_range, runs
from ..route.route import SHARP_RADIUS, Route

SHARPEST = np.radians(150)  # A corner that turns further stays round: its point would be a spike.


def mitred(route: Route, grid: Grid) -> Grid:
    """Each row inside a corner moves to where the lines into it and out of it meet.

    Both legs are equally long, so the chord across the corner is leg × (ahead + after).
    """
    firsts, lasts = runs(np.diff(grid.distances) < SHARP_RADIUS)
    if not len(firsts):
        return grid
    ahead, after = (route.frames(grid.distances[rows]).forward[:, None] for rows in (firsts, lasts))
    entries, exits, both = grid.positions[firsts], grid.positions[lasts], ahead + after
    is_blunt = dot(ahead, after)[:, 0] > np.cos(SHARPEST)
    legs = dot(exits - entries, both) / np.where(is_blunt[:, None], dot(both, both), 1)
    points = (entries + exits + legs[..., None] * (ahead - after)) / 2

    corner, step = ragged_range((lasts - firsts - 1) * is_blunt)
    positions = grid.positions.copy()
    positions[firsts[corner] + step + 1] = points[corner]
    return replace(grid, positions=positions, pinched=True)
