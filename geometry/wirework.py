"""A rail without its supports: the wires, their end fittings, and the collider that they make."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from .cache import Cache
from .channel.channel import Channel
from .channel.grids import Grid, stitch
from .fixtures.approaches import course_of
from .fixtures.ends import Ends
from .fixtures.fitted import Fitted
from .fixtures.spec import Fitting, Support, SupportShape
from .fixtures.splice import fitted_tubes
from .junction.meeting import Meeting, accepted, fixed_metal, on_route
from .junction.opening import opened
from .layout.bundle import Bundle
from .mesh.arrays import Mesh, Part, Topology, join
from .problems import by_route
from .route.route import Route
from .spec import RailSpec
from .wires.centre_lines import build_wires

COLLIDER_SIDES = 8  # Of a wire's tube, with Collider Shape: Wires.

_BLANK = Support(SupportShape(), enabled=False)


def without_supports(spec: RailSpec) -> RailSpec:
    """The same whatever the supports are. Blanks keep each fitting at its number in the list."""
    fixtures = [each if isinstance(each, Fitting) else _BLANK for each in spec.fixtures]
    while fixtures and fixtures[-1] is _BLANK:
        fixtures.pop()
    return replace(spec, fixtures=tuple(fixtures))


class WiredRoute:
    """One route's wires and fittings. The collider has every fitting, and the tubes those shown."""

    def __init__(
        self, route: Route, spec: RailSpec, meetings: tuple[Meeting, ...], cache: Cache
    ) -> None:
        self.meetings, self.refusals = accepted(meetings)
        self.ways = tuple(meeting.way for meeting in self.meetings)
        self._ends = Ends(route, spec, cache)
        self.bundle = Bundle(route, spec, self._ends.trims(), cache)

    @cached_property
    def channel(self) -> Channel:
        return Channel(self.bundle)

    @cached_property
    def supported_bundle(self) -> Bundle:
        """The wires that supports are fitted to: cut by the fittings that are shown."""
        bundle, trims = self.bundle, self._ends.trims(visible=True)
        if trims in ((), bundle.trims):
            return bundle
        return Bundle(bundle.route, bundle.spec, trims, bundle.cache)

    @cached_property
    def visible_bundle(self) -> Bundle:
        """The wires as the render mesh has them: cut by junctions too."""
        bundle, gaps = self.supported_bundle, tuple(gap for way in self.ways for gap in way.gaps)
        return (
            Bundle(bundle.route, bundle.spec, bundle.trims, bundle.cache, gaps) if gaps else bundle
        )

    @cached_property
    def _fittings(self) -> list[Fitted]:
        return [Fitted(pair, self.channel) for pair in self._ends.pairs]

    @cached_property
    def _bars(self) -> list[tuple[Mesh, Mesh]]:
        return [fitted.bars() for fitted in self._fittings if self.bundle.spec.carries_ball]

    @property
    def visible_fittings(self) -> list[Fitted]:
        fixtures = self.bundle.spec.fixtures
        return [fitted for fitted in self._fittings if fixtures[fitted.index].enabled]

    @cached_property
    def tubes(self) -> Part:
        """The wires, each running on through its hairpins and elbows."""
        tubes = fitted_tubes(build_wires(self.visible_bundle), self.visible_fittings)
        return Part(
            join([tubes.mesh, *(fixed_metal(each, self.bundle.cache) for each in self.meetings)]),
            (*self.bundle.problems, *tubes.problems, *self._ends.problems, *self.refusals),
        )

    @cached_property
    def collider(self) -> Part:
        """The channel and its fittings, or for a guide, a coarse tube round each wire."""
        if not self.bundle.spec.carries_ball:
            return Part(self._coarse_tubes())
        grids: Sequence[Grid] = self.channel.grids
        for fitted in self._fittings:
            grids = fitted.with_floor(grids)
        for meeting in self.meetings:
            grids = opened(grids, meeting)
        grids = course_of(self.channel).with_floors(grids)
        channel = stitch(grids, closed=self.bundle.route.closed)
        return Part(join([channel, *(bars for bars, _ in self._bars)]), self.channel.problems)

    @cached_property
    def impact(self) -> Mesh:
        return join([impact for _, impact in self._bars])

    def _coarse_tubes(self) -> Mesh:
        """No setting of the render mesh changes them, and a straight gets no rows to spare."""
        bundle = self.bundle
        spec = replace(bundle.spec, min_samples=1, cap_bevel=0.0, tube_sides=COLLIDER_SIDES)
        coarse = Bundle(bundle.route, spec, self._ends.trims(), bundle.cache)
        tubes = fitted_tubes(build_wires(coarse), self._fittings).mesh
        return Mesh(
            tubes.positions, Topology.from_faces(tubes.vertex_count, tubes.topology.triangles)
        )


class Wirework:
    """All of a rail's wired routes. It outlasts any edit of a support, and so do its meshes."""

    def __init__(self, routes: tuple[Route, ...], spec: RailSpec, cache: Cache) -> None:
        alone = replace(spec, meetings=()) if spec.meetings else spec
        self.routes = tuple(
            cache.get(WiredRoute, route, alone, on_route(spec.meetings, number), cache)
            for number, route in enumerate(routes)
        )

    @cached_property
    def collider(self) -> Part:
        parts = [each.collider for each in self.routes]
        return Part(join([part.mesh for part in parts]), by_route(part.problems for part in parts))

    @cached_property
    def impact(self) -> Part:
        return Part(join([each.impact for each in self.routes]))
