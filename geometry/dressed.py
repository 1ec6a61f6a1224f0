"""One route's wires, with all their fixtures."""

from collections.abc import Sequence
from functools import cached_property

from .cache import Cache
from .channel.channel import Channel
from .channel.grids import Grid, stitch
from .fixtures.copies import Batch
from .fixtures.ends import Ends
from .fixtures.fitted import Fitted
from .fixtures.splice import splice
from .fixtures.supports import Supports
from .layout.bundle import Bundle
from .mesh.arrays import Mesh
from .numeric.polylines import Polylines
from .numeric.vectors import Floats
from .problems import Problem
from .route.route import Route
from .spec import RailSpec
from .wires.centre_lines import build_wires


class DressedRoute:
    """The collider has every fitting; the render mesh has the fixtures that are enabled."""

    def __init__(
        self, route: Route, spec: RailSpec, batches: Sequence[Batch], cache: Cache
    ) -> None:
        self._ends, self._batches = Ends(route, spec), batches
        self.bundle = Bundle(route, spec, self._ends.trims(), cache)

    @cached_property
    def channel(self) -> Channel:
        return Channel(self.bundle)

    @cached_property
    def supports(self) -> list[Supports]:
        return [Supports(batch, self._visible_bundle, self.channel) for batch in self._batches]

    def wires(self) -> tuple[Polylines, list[Problem]]:
        """The centre lines, each running on through its hairpins and elbows."""
        wires = build_wires(self._visible_bundle)
        lines, problems = splice(wires, self._visible_fittings)
        return lines, [*self.bundle.problems, *wires.problems, *self._ends.problems, *problems]

    def collider_meshes(self) -> list[Mesh]:
        grids: Sequence[Grid] = self.channel.grids
        for fitted in self._fittings:
            grids = fitted.with_floor(grids)
        bars = (fitted.collider for fitted in self._fittings)
        return [stitch(grids, closed=self.bundle.route.closed), *bars]

    def impact_meshes(self) -> list[Mesh]:
        return [fitted.impact for fitted in self._fittings]

    def fixture_lines(self, index: int) -> list[Floats]:
        fittings = (fitted for fitted in self._visible_fittings if fitted.index == index)
        lines = [line for fitted in fittings for line in fitted.extensions]
        return lines + [line for batch in self.supports for line in batch.lines_of(index)]

    @cached_property
    def _visible_bundle(self) -> Bundle:
        bundle, trims = self.bundle, self._ends.trims(visible=True)
        return (
            bundle
            if trims in ((), bundle.trims)
            else Bundle(bundle.route, bundle.spec, trims, bundle.cache)
        )

    @cached_property
    def _fittings(self) -> list[Fitted]:
        return [Fitted(pair, self.channel) for pair in self._ends.pairs]

    @property
    def _visible_fittings(self) -> list[Fitted]:
        fixtures = self.bundle.spec.fixtures
        return [fitted for fitted in self._fittings if fixtures[fitted.index].enabled]
