"""The collider of a junction: two channels that open into each other over one flat floor.

The trunk's collider holds all of it, and the branch's begins past the nose's lead. From toe to nose
it is the outer half of each channel. In a lead, a channel eases back to its own shape.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..cache import Cache
from ..channel.grids import Grid
from ..numeric.tolerances import TINY, WELD
from ..numeric.vectors import Complexes, Floats, in_use
from .junction import Junction
from .meeting import Meeting
from .way import Way

# Ball diameters by which the floor facets draw back. A ball that strays then meets a wall, and not
# a slope that would launch it. They keep their slant, since a twisted facet has steep triangles.
SET_BACK = 0.08
# Ball diameters above the ball's centre: at the mouth of a lead, and inside. Engines make a fast
# ball hop at the many edges of a junction, and side walls alone would not always hold it.
LID = (0.8, 0.56)
CLOSEST_ROW = 1.0  # To a cut.

Edge = tuple[int, int]


class _Half:
    """One channel's profile at each row, with X toward the other rail.

    Its points run from the floor under the ball to the outer foot, then up and over to the inner
    foot. A foot is where the flat floor meets a floor facet.
    """

    def __init__(self, way: Way, progress: Floats) -> None:
        """`progress` goes from 0 to 1 in a lead: the floor rises, then the facets draw back."""
        edges, profile = way.run.edges.tolist(), way.inward(way.outline[:-1])
        (right_bottom, _), (left_top, left_bottom) = edges[0], edges[-1]
        order = [right_bottom, *range(left_top + 1), left_bottom]
        self._joined = [True, *[[*pair] in edges for pair in pairwise(order)][:: -way.side]]
        points = self._with_lid(profile[order[:: -way.side]], way, progress)
        self.outer_count = 3 + int((points[2:-2, 0].real < WELD).sum())
        self.has_roof = self._joined[self.outer_count - 1]

        # The floor eases up to the ball, since an engine throws a ball at any edge close under it.
        feet, level = points[[0, -1]], -way.ball_diameter / 2
        floor = level + (feet.imag.min(axis=0) - level) * (1 - 2 * progress).clip(0) ** 3
        facets = points[[1, -2]] - feet
        shares = (floor - feet.imag) / np.maximum(facets.imag, WELD)
        points[[0, -1]] += facets * shares.clip(0, 0.9)

        self._drawn = (2 * progress - 1).clip(0)
        set_back = SET_BACK * way.ball_diameter * self._drawn
        points[-1] += set_back
        if self.outer_count > 3 and self._joined[2]:  # The outer wall reaches down to its facet.
            wall = points[2] - points[1]
            cross = (wall.conj() * facets[0]).imag + TINY
            points[0] -= set_back
            points[1] -= wall * (set_back * facets[0].imag / cross).clip(0, 1)
        under = np.minimum(way.halfway + points[0].real / 2, 0) + 1j * points[0].imag
        self.points: Complexes = np.vstack([np.where(progress, under, feet.mean(axis=0)), points])
        self._inner_facet = facets[1]

    def _with_lid(self, points: Complexes, way: Way, progress: Floats) -> Complexes:
        """Closes the opening between two side walls."""
        if all(self._joined) or not way.has_walls:
            return points
        gap = self._joined.index(False)
        self._joined[gap : gap + 1] = [True] * 3
        rims, heights = points[gap - 1 : gap + 1], np.interp(progress, (0, 1), LID)
        corners = rims.real + 1j * np.maximum(heights * way.ball_diameter, rims.imag + 1)
        return np.insert(points, gap, corners, axis=0)

    def widen(self, nose: int, halfway: float, *, under_roof: bool) -> None:
        """Draws the inner half out to a knife edge at the nose."""
        inner = self.points[self.outer_count : -1]
        edge, foot, facet = (
            halfway + 1j * inner.imag,
            self.points[-1, nose],
            self._inner_facet[nose],
        )
        edge[-1] = foot + facet * (halfway - foot.real) / max(facet.real, WELD)
        edge.imag[:-1] = np.maximum(edge.imag[:-1], edge.imag[-1])
        if under_roof and len(edge) > 1:
            edge.imag[0] = self.points[self.outer_count - 1].imag
        inner += (edge - inner) * self._drawn

    @property
    def outer(self) -> list[Edge]:
        """The edges of the outer half."""
        return [(start, end) for start, end in self.whole[:-1] if end < self.outer_count]

    @property
    def whole(self) -> list[Edge]:
        """All the edges. The last two are the inner floor's."""
        edges = [(n, n + 1) for n, joined in enumerate(self._joined) if joined]
        return [*edges, (len(self._joined), 0)]


def opened(grids: Sequence[Grid], meeting: Meeting, cache: Cache) -> list[Grid]:
    """A rail's grids without the junction's stretch, which on a trunk the junction's own fill."""
    assert meeting.junction
    junction, (start, end), result = meeting.junction, meeting.stretch, []
    mouths = junction.mouths[0 if meeting.is_trunk else 1]
    filling = [
        replace(grid, distances=grid.distances + meeting.shift)
        for grid in (cache.get(_grids, junction) if meeting.is_trunk else ())
    ]
    for grid in grids:
        first, last = grid.distances[[0, -1]]
        if not (first < end - WELD and last > start + WELD):
            result.append(grid)
            continue
        result += [*_part(grid, start, mouths[0], before=True), *filling]
        result += _part(grid, end, mouths[1], before=False)
        filling = []
    return result


def _part(grid: Grid, cut: float, row: Floats, *, before: bool) -> Iterator[Grid]:
    """What the grid has on one side of the distance `cut`, with a new `row` there."""
    beyond = (cut - grid.distances) * (1 if before else -1)
    if beyond.max() <= WELD:
        return
    kept = (beyond > CLOSEST_ROW) | (beyond == beyond.max())
    order = slice(None, None, 1 if before else -1)
    yield replace(
        grid,
        positions=np.concatenate([grid.positions[kept], [row]][order]),
        distances=np.concatenate([grid.distances[kept], [cut]][order]),
        strained=None,
    )


def _grids(junction: Junction) -> tuple[Grid, ...]:
    """The toe's lead, the open stretch, a wedge that rises to the nose, and the nose's lead."""
    lead, nose, ways = junction.toe_lead, junction.nose, (junction.trunk, junction.branch)
    # Before the toe, the trunk's two sides stand for the two rails.
    sides, progress = (lead, replace(lead, side=-lead.side)), np.linspace(0, 1, len(lead.distances))
    halves = [_Half(way, progress) for way in sides]
    points = [way.place(half.points) for way, half in zip(sides, halves, strict=True)]
    grids = [_grid(junction, points, lead.distances, _open_edges(*halves))]

    along, distances = junction.along, junction.trunk.distances
    halves = [_Half(way, np.interp(along, along[[nose, -1]], (1, 0))) for way in ways]
    for way, half in zip(ways, halves, strict=True):
        half.widen(nose, way.halfway[nose], under_roof=all(each.has_roof for each in halves))
    trunk, branch = (
        junction.place(way, half.points) for way, half in zip(ways, halves, strict=True)
    )
    # At the toe the branch's frame is the trunk's, but for rounding, which would leave a crack.
    branch[:, 0] = sides[1].place(halves[1].points[:, :1] * junction.scale)[:, -1]
    trunk[-2, nose] = branch[-2, nose] = (trunk[-2, nose] + branch[-2, nose]) / 2
    # The wedge starts with a flat step. Rapier throws the ball at a triangle that touches both
    # the ball's track and a slope across it.
    flat = slice(nose - 2, nose)
    for own, other in ((trunk, branch), (branch, trunk)):
        start, across = own[0, flat], other[0, flat] - own[0, flat]
        own[-2:, flat] = start + across / 2, start + across / 4

    first, outer = len(trunk), _open_edges(*halves)
    parts = (
        (slice(nose - 1), outer),
        (
            slice(nose - 2, nose + 1),
            outer[1:] + _both(first, *(half.whole[-2:] for half in halves)),
        ),
        (slice(nose, None), _both(first, *(half.whole for half in halves))),
    )
    for rows, edges in parts:
        grids.append(_grid(junction, [trunk[:, rows], branch[:, rows]], distances[rows], edges))
    return tuple(grids if junction.is_split else grids[::-1])


def _open_edges(trunk: _Half, branch: _Half) -> list[Edge]:
    """The floor from ball to ball, the two outer halves, and a roof across if both have one."""
    first = len(trunk.points)
    roof = [(trunk.outer_count - 1, first + branch.outer_count - 1)]
    has_roof = trunk.has_roof and branch.has_roof
    return [(first, 0), *_both(first, trunk.outer, branch.outer), *roof * has_roof]


def _both(first: int, trunk: list[Edge], branch: list[Edge]) -> list[Edge]:
    """The branch's points are numbered from `first`, and the trunk sees its edges in a mirror."""
    return trunk + [(first + end, first + start) for start, end in branch]


def _grid(junction: Junction, halves: list[Floats], distances: Floats, edges: list[Edge]) -> Grid:
    """From the (points, rows, 3) of both halves, with its rows in the order of travel."""
    points, travel = np.concatenate(halves), slice(None, None, 1 if junction.is_split else -1)
    used, numbers = in_use(np.array(edges), len(points))
    facing = numbers[np.array(edges)][:, :: -junction.trunk.side]
    return Grid(points[used].swapaxes(0, 1)[travel], facing, distances[travel], pinched=True)
