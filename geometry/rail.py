"""A wire rail, from splines and settings to meshes."""

from functools import cached_property

from .channel.channel import Channel
from .dressed import DressedRoute
from .fixtures.clearance import Balls, balls_along
from .fixtures.copies import Batch, batches_of, check_copy_budget
from .fixtures.metalwork import BUDGET_SETTINGS
from .layout.bundle import Bundle
from .mesh.arrays import Mesh, Part, check_vertex_budget, join
from .mesh.tubes import build_tubes
from .model import Model
from .numeric.polylines import NO_POLYLINES, Polylines
from .numeric.vectors import Floats
from .problems import Problem, RefusedError, by_route
from .spec import RailSpec


class RailModel(Model[RailSpec]):
    @cached_property
    def _batches(self) -> tuple[Batch, ...]:
        return batches_of(self.spec.fixtures)

    @cached_property
    def _dressed(self) -> tuple[DressedRoute, ...]:
        return tuple(
            DressedRoute(route, self.spec, self._batches, self.cache) for route in self.routes
        )

    @cached_property
    def bundles(self) -> tuple[Bundle, ...]:
        """The wires as the collider has them: cut by every fitting, hidden or not."""
        return tuple(each.bundle for each in self._dressed)

    @cached_property
    def channels(self) -> tuple[Channel, ...]:
        return tuple(each.channel for each in self._dressed)

    @cached_property
    def _balls(self) -> Balls:
        return balls_along(self.channels)

    @cached_property
    def _tubes(self) -> tuple[Mesh, list[list[Problem]]]:
        """The wires with their fittings, and each route's problems."""
        spec, wires = self.spec, [each.wires() for each in self._dressed]
        lines = Polylines.join([lines for lines, _ in wires] or [NO_POLYLINES])
        mesh = build_tubes(lines, spec.wire_diameter, spec.tube_sides, spec.cap_bevel)
        return mesh, [problems for _, problems in wires]

    @cached_property
    def render(self) -> Part:
        check_copy_budget(self._batches, self.routes)
        tubes, wire_problems = self._tubes
        meshes, vertices = [tubes], tubes.vertex_count
        found = [list(problems) for problems in wire_problems]
        for index, each in enumerate(self._dressed):
            for supports in each.supports:
                meshes += supports.meshes
                found[index] += supports.problems + supports.intrusions(self._balls, index)
                vertices += sum(mesh.vertex_count for mesh in supports.meshes)
                check_vertex_budget(vertices, BUDGET_SETTINGS)
        return Part(join(meshes), self.skipped + by_route(found))

    @cached_property
    def collider(self) -> Part:
        meshes = [mesh for each in self._dressed for mesh in each.collider_meshes()]
        return Part(join(meshes), by_route(channel.problems for channel in self.channels))

    @cached_property
    def impact(self) -> Part:
        return Part(join([mesh for each in self._dressed for mesh in each.impact_meshes()]))

    def fixture_lines(self, index: int) -> list[Floats]:
        """The (n, 3) centre lines of one fixture; none if it is hidden, left out or refused."""
        try:
            check_copy_budget(self._batches, self.routes)
            return [line for each in self._dressed for line in each.fixture_lines(index)]
        except RefusedError:
            return []
