"""A rail without its supports: the wires, their end fittings, and the collider that they make."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from .cache import Cache
from .channel.channel import Channel
from .channel.contact_lines import stitch_for_ball
from .channel.grids import Grid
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


class BareRoute:
    """One route's wires and fittings, before any junction is cut into them."""

    def __init__(self, route: Route, spec: RailSpec, cache: Cache) -> None:
        self.ends = Ends(route, spec, cache)
        self.bundle = Bundle(route, spec, self.ends.trims(), cache)

    @cached_property
    def channel(self) -> Channel:
        """Round the wires that the collider has."""
        return Channel(self.bundle)

    @cached_property
    def supported_bundle(self) -> Bundle:
        """The wires that supports are fitted to: cut by the fittings that are shown."""
        bundle, trims = self.bundle, self.ends.trims(visible=True)
        if trims in ((), bundle.trims):
            return bundle
        return Bundle(bundle.route, bundle.spec, trims, bundle.cache)

    @cached_property
    def fittings(self) -> list[Fitted]:
        """The hairpins and the elbows, hidden or not."""
        return [Fitted(pair, self.channel) for pair in self.ends.pairs]

    @cached_property
    def bars(self) -> list[tuple[Mesh, Mesh]]:
        """Each fitting's tubes in the collider, and those in the impact collider."""
        return [fitted.bars() for fitted in self.fittings if self.bundle.spec.carries_ball]

    @property
    def visible_fittings(self) -> list[Fitted]:
        """Those that the tubes have."""
        fixtures = self.bundle.spec.fixtures
        return [fitted for fitted in self.fittings if fixtures[fitted.index].enabled]

    @cached_property
    def impact(self) -> Mesh:
        """The hairpins' arcs, which the ball hits."""
        return join([impact for _, impact in self.bars])

    def coarse_tubes(self) -> Mesh:
        """A guide's collider. No setting of the render mesh changes it, and it has few rows."""
        bundle = self.bundle
        spec = replace(bundle.spec, min_samples=1, cap_bevel=0.0, tube_sides=COLLIDER_SIDES)
        coarse = Bundle(bundle.route, spec, self.ends.trims(), bundle.cache)
        tubes = fitted_tubes(build_wires(coarse), self.fittings).mesh
        return Mesh(
            tubes.positions, Topology.from_faces(tubes.vertex_count, tubes.topology.triangles)
        )


class WiredRoute:
    """One route with its junctions. The collider has every fitting, and the tubes those shown."""

    def __init__(self, bare: BareRoute, meetings: tuple[Meeting, ...]) -> None:
        self.bare = bare
        self.meetings, self._refusals = accepted(meetings)

    @cached_property
    def visible_bundle(self) -> Bundle:
        """The wires as the render mesh has them: cut by junctions too."""
        bundle = self.bare.supported_bundle
        if gaps := tuple(gap for meeting in self.meetings for gap in meeting.gaps):
            return Bundle(bundle.route, bundle.spec, bundle.trims, bundle.cache, gaps)
        return bundle

    @cached_property
    def tubes(self) -> Part:
        """The wires, each running on through its hairpins and elbows."""
        bare = self.bare
        tubes = fitted_tubes(build_wires(self.visible_bundle), bare.visible_fittings)
        return Part(
            join([tubes.mesh, *(fixed_metal(each, bare.bundle.cache) for each in self.meetings)]),
            (*bare.bundle.problems, *tubes.problems, *bare.ends.problems, *self._refusals),
        )

    @cached_property
    def collider(self) -> Part:
        """The channel and its fittings, or for a guide, a coarse tube round each wire."""
        bare, bundle = self.bare, self.bare.bundle
        if not bundle.spec.carries_ball:
            return Part(bare.coarse_tubes())
        grids: Sequence[Grid] = bare.channel.grids
        for fitted in bare.fittings:
            grids = fitted.with_floor(grids)
        for meeting in self.meetings:
            grids = opened(grids, meeting, bundle.cache)
        grids = course_of(bare.channel).with_floors(grids)
        channel = stitch_for_ball(grids, bare.channel)
        return Part(join([channel, *(bars for bars, _ in bare.bars)]), bare.channel.problems)


class Wirework:
    """All of a rail's wired routes. It outlasts any edit of a support, and so do its meshes."""

    def __init__(self, routes: tuple[Route, ...], spec: RailSpec, cache: Cache) -> None:
        alone = replace(spec, meetings=()) if spec.meetings else spec
        bare = (cache.get(BareRoute, route, alone, cache) for route in routes)
        self.routes = tuple(
            cache.get(WiredRoute, each, on_route(spec.meetings, number))
            for number, each in enumerate(bare)
        )

    @cached_property
    def collider(self) -> Part:
        """That of every route, as one mesh."""
        parts = [each.collider for each in self.routes]
        return Part(join([part.mesh for part in parts]), by_route(part.problems for part in parts))

    @cached_property
    def impact(self) -> Part:
        """The impact collider of every route, as one mesh."""
        return Part(join([each.bare.impact for each in self.routes]))
