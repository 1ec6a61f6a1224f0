"""A rail without its supports: the wires, their end fittings, and the collider that they make."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from .cache import Cache
from .channel.channel import Channel
from .channel.grids import Grid, stitch
from .fixtures.ends import Ends
from .fixtures.fitted import Fitted
from .fixtures.spec import Fitting, Support, SupportShape
from .fixtures.splice import splice
from .layout.bundle import Bundle
from .mesh.arrays import Mesh, Part, join
from .mesh.tubes import build_tubes
from .problems import by_route
from .route.route import Route
from .spec import RailSpec
from .wires.centre_lines import build_wires

_BLANK = Support(SupportShape(), enabled=False)


def without_supports(spec: RailSpec) -> RailSpec:
    """The same whatever the supports are. Blanks keep each fitting at its number in the list."""
    fixtures = [each if isinstance(each, Fitting) else _BLANK for each in spec.fixtures]
    while fixtures and fixtures[-1] is _BLANK:
        fixtures.pop()
    return replace(spec, fixtures=tuple(fixtures))


class WiredRoute:
    """One route's wires and fittings. The collider has every fitting, and the tubes those shown."""

    def __init__(self, route: Route, spec: RailSpec, cache: Cache) -> None:
        self._ends = Ends(route, spec, cache)
        self.bundle = Bundle(route, spec, self._ends.trims(), cache)

    @cached_property
    def channel(self) -> Channel:
        return Channel(self.bundle)

    @cached_property
    def visible_bundle(self) -> Bundle:
        """The wires as the render mesh has them."""
        bundle, trims = self.bundle, self._ends.trims(visible=True)
        if trims in ((), bundle.trims):
            return bundle
        return Bundle(bundle.route, bundle.spec, trims, bundle.cache)

    @cached_property
    def _fittings(self) -> list[Fitted]:
        return [Fitted(pair, self.channel) for pair in self._ends.pairs]

    @cached_property
    def _bars(self) -> list[tuple[Mesh, Mesh]]:
        return [fitted.bars() for fitted in self._fittings]

    @property
    def visible_fittings(self) -> list[Fitted]:
        fixtures = self.bundle.spec.fixtures
        return [fitted for fitted in self._fittings if fixtures[fitted.index].enabled]

    @cached_property
    def tubes(self) -> Part:
        """The wires, each running on through its hairpins and elbows."""
        spec, wires = self.bundle.spec, build_wires(self.visible_bundle)
        lines, unspliced = splice(wires, self.visible_fittings)
        return Part(
            build_tubes(lines, spec.wire_diameter, spec.tube_sides, spec.cap_bevel),
            (*self.bundle.problems, *wires.problems, *self._ends.problems, *unspliced),
        )

    @cached_property
    def collider(self) -> Mesh:
        grids: Sequence[Grid] = self.channel.grids
        for fitted in self._fittings:
            grids = fitted.with_floor(grids)
        channel = stitch(grids, closed=self.bundle.route.closed)
        return join([channel, *(bars for bars, _ in self._bars)])

    @cached_property
    def impact(self) -> Mesh:
        return join([impact for _, impact in self._bars])


class Wirework:
    """All of a rail's wired routes. It outlasts any edit of a support, and so do its meshes."""

    def __init__(self, routes: tuple[Route, ...], spec: RailSpec, cache: Cache) -> None:
        self.routes = tuple(cache.get(WiredRoute, route, spec, cache) for route in routes)

    @cached_property
    def collider(self) -> Part:
        mesh = join([each.collider for each in self.routes])
        return Part(mesh, by_route(each.channel.problems for each in self.routes))

    @cached_property
    def impact(self) -> Part:
        return Part(join([each.impact for each in self.routes]))
