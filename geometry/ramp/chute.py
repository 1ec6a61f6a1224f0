"""A ramp along one route."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

import numpy as np

from ..cache import Cache
from ..channel.creases import run_grids
from ..channel.grids import Grid, stitch
from ..channel.runs import Outlines
from ..channel.sweeping import without_crossings
from ..mesh.arrays import Mesh, Part, check_vertex_budget
from ..numeric.sampling import Spread, chords_needed, merge_stations, sudden_changes
from ..numeric.tolerances import SAME_STATION
from ..numeric.vectors import Complexes, Floats, norm
from ..problems import Level, Problem, merged
from ..route.route import Route
from ..track.lofts import SHORTEST_EDGE, closed_up, loft
from ..track.tiling import tiles_along
from .mitres import mitred
from .sections import ChuteSection, ball_section, seen_profiles, seen_section
from .spec import RampSpec, Width
from .throat import Handover, Throat
from .widths import Widths

MAX_ROW_TURN = np.radians(5)
LEAST_ROW_TURN = np.radians(1)
STEEPEST_PLUMB = np.cos(np.radians(85))  # The least Z of up, on which plumb walls still stand.


class Chute:
    """One route's floor and walls. The eye and the ball get the same rows."""

    def __init__(self, route: Route, spec: RampSpec, cache: Cache) -> None:
        self.route, self.spec, self.widths = route, spec, Widths(route, spec.widths)
        self._profiles = cache.get(seen_profiles, spec)

    @cached_property
    def render(self) -> Part:
        """A solid, which breaks off at a bend that it cannot get round."""
        grids, found = self._swept(seen_section(self.spec), self.rows)
        cause = "The bend is too tight for so wide a ramp, which breaks off there."
        breaks = [
            replace(p, level=Level.WARNING, cause=cause) for p in found if p.level == Level.ERROR
        ]
        problems = (*self.widths.problems(), *merged(breaks), *self._overturned())
        if not grids:
            return Part(problems=problems)
        closed = self.route.closed and not breaks
        rows = np.concatenate([each.positions if closed else self._parted(each) for each in grids])
        distances = np.concatenate([grid.distances for grid in grids])
        counts = tuple(len(grid.distances) for grid in grids)
        # A wall has a corner where it stands still in a crease, and where the width turns.
        still = norm(np.diff(rows, axis=0, prepend=np.inf, append=np.inf)) <= SHORTEST_EDGE
        crisp = still[1:] | still[:-1]
        crisp[distances.searchsorted(self._kinks - SAME_STATION).clip(max=len(rows) - 1)] = True
        mesh = self._lofted(rows, distances, counts, closed)
        return Part(closed_up(mesh, crisp), problems)

    @cached_property
    def collider(self) -> Part:
        """The floor's upper face, and the walls' inner ones."""
        grids, problems = self.grids, [*self._plain_collider[1]]
        ball = self.spec.ball_diameter
        if self.spec.has_both_walls:
            cause = f"The ball, {ball:g} across, does not fit between the walls."
            problems += [
                Problem(Level.WARNING, cause, "Raise the Width.", stretch)
                for stretch in self.widths.narrower_than(ball)
            ]
        return Part(stitch(grids, closed=self.route.closed), tuple(merged(problems)))

    @property
    def grids(self) -> list[Grid]:
        """The collider's, with no throats."""
        return self._plain_collider[0]

    @cached_property
    def _plain_collider(self) -> tuple[list[Grid], list[Problem]]:
        return self._ball_grids(self.rows)

    def collider_into(self, mouths: Sequence[Handover]) -> Mesh:
        """The collider, with a throat into each of the `mouths` that its ends meet."""
        throats = [Throat(self.route, self.spec, self.reach, mouth) for mouth in mouths]
        throats = [throat for throat in throats if throat.has_room]
        rows = merge_stations(self.rows, np.hstack([[], *(each.rows for each in throats)]))
        grids, _ = self._ball_grids(rows)
        for throat in throats:
            grids = throat.shaped(grids)
        return stitch(grids, closed=self.route.closed)

    def _parted(self, grid: Grid) -> Floats:
        """Its positions, with its two ends a hair apart where they meet at the hub of one bend.

        They would share edges there, and the solid would not be manifold.
        """
        stands = (norm(np.diff(grid.positions, axis=0)) <= SHORTEST_EDGE).all(axis=0)
        if not stands.any():
            return grid.positions
        positions = grid.positions.copy()
        positions[-1, stands] += 3 * SHORTEST_EDGE * self.route.frames(grid.distances[-1]).forward
        return positions

    def _lofted(self, rows: Floats, places: Floats, counts: tuple[int, ...], closed: bool) -> Mesh:
        """U is linear in the width, so the UVs at two widths give those at all the rows' places."""
        along = tiles_along(np.diff(places), self.spec.texture_size, closed)
        narrow, wide = (loft(each, rows, counts, closed, along) for each in self._profiles)
        one, other = cast(Floats, narrow.uvs), cast(Floats, wide.uvs)
        shares = (self.widths.at(places) / Width.width - 1).astype(np.float32).repeat(rows.shape[1])
        corner_shares = shares.take(narrow.topology.corner_verts)[:, None]
        return replace(narrow, uv_source=one + corner_shares * (other - one))

    def _ball_grids(self, rows: Floats) -> tuple[list[Grid], list[Problem]]:
        grids, problems = self._swept(ball_section(self.spec), rows)
        return without_crossings(self.route, grids, problems, self.reach)

    def _swept(self, section: ChuteSection, rows: Floats) -> tuple[list[Grid], list[Problem]]:
        """Plumb walls are swept flat, and then raised straight up from the floor's edges."""
        points = section.at(self.widths.values)
        swept: Complexes = points.real + 0j if self.spec.plumb_walls else points
        outline = np.vstack([swept, np.full(points.shape[1], complex(*self.spec.seat))])
        # The ball follows the outer wall, so a crease in the inner one stops it only at a mitre.
        is_cornered = self.spec.mitre_corners and self.spec.has_both_walls
        outlines = Outlines(
            self.widths.distances,
            outline,
            np.array(section.outline.edges, np.int32),
            () if is_cornered else range(len(points)),
            reach=np.abs(outline).max(),
            is_steady=not np.ptp(self.widths.values),
            is_pinched=False,
        )
        grids, problems = run_grids(self.route, outlines, rows)
        if self.spec.mitre_corners:
            grids = [mitred(self.route, grid) for grid in grids]
        if self.spec.plumb_walls:
            rises = points[:, :1].imag * (0, 0, 1)
            grids = [replace(grid, positions=grid.positions + rises) for grid in grids]
        return grids, problems

    def _overturned(self) -> Iterator[Problem]:
        if self.spec.plumb_walls:
            steep = self.rows[self.route.frames(self.rows).up[:, 2] < STEEPEST_PLUMB]
            if len(steep):
                cause = "Plumb walls cannot stand on a floor that is upright or upside down."
                yield Problem(Level.WARNING, cause, "Turn off Plumb Walls.", (steep[0], steep[-1]))

    @cached_property
    def reach(self) -> float:
        """The furthest that the collider lies from the route."""
        return float(np.abs(ball_section(self.spec).at(self.widths.values)).max())

    @cached_property
    def _kinks(self) -> Floats:
        """The distances at which the walls change their flare."""
        places, flares = self.widths.distances, np.diff(self.widths.values)
        turns = np.diff(flares / np.diff(places), prepend=0, append=0) != 0
        return places[turns & (places > 0) & (places < self.route.length)]

    @cached_property
    def rows(self) -> Floats:
        """The fewest distances that keep the outer wall and the floor within the tolerance."""
        stations, lengths, bends, twists, _ = self.route.steps(self._kinks)
        tolerance, turns = self.spec.tolerance, np.abs(bends)
        needs = chords_needed(turns, lengths + self.reach * turns, MAX_ROW_TURN, tolerance)
        # The diagonal of a face that twists strays from it by width × twist / 4.
        swings = np.abs(twists) * self.widths.at(stations[1:])
        needs = np.maximum(needs, swings / (4 * tolerance))
        # No ball follows the floor round a corner, or where a twist tips its edges past 45°.
        corners = np.maximum(turns * self.reach, swings / 2) > lengths
        needs[corners] = np.minimum(needs, np.hypot(turns, twists) / LEAST_ROW_TURN)[corners]
        anchors = sudden_changes(needs + 1e-9 * lengths, lengths)
        anchors[stations.searchsorted(self._kinks - SAME_STATION)] = True
        spread = Spread(needs, anchors)
        check_vertex_budget(8 * spread.count, "Curvature Detail or the number of bends")
        spread.steady()
        return spread.sample(stations)
