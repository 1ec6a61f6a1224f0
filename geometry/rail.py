"""A wire rail, from splines and settings to meshes."""

from functools import cached_property

from .channel.channel import Channel
from .fixtures.approaches import Course, course_of
from .fixtures.copies import Batch, batches_of, check_copy_budget
from .fixtures.metalwork import BUDGET_SETTINGS
from .fixtures.spec import FixtureLine
from .fixtures.supports import Supports, supports_of
from .junction.diverter import Hinge
from .junction.meeting import Meeting
from .layout.bundle import Bundle
from .mesh.arrays import Mesh, Part, check_vertex_budget, join
from .mesh.paint import in_slots
from .model import Model
from .numeric.vectors import Floats
from .problems import RefusedError, by_route
from .spec import RailSpec
from .wirework import WiredRoute, Wirework, without_supports


class RailModel(Model[RailSpec]):
    """A wire rail: its wirework, which alone makes the collider, and the supports on that."""

    @cached_property
    def bundles(self) -> tuple[Bundle, ...]:
        """Each route's wires as the collider has them: cut by every fitting, hidden or not."""
        return tuple(wired.bare.bundle for wired in self._wirework.routes)

    @property
    def visible_bundles(self) -> tuple[Bundle, ...]:
        """Each route's wires as the render mesh has them."""
        return tuple(wired.visible_bundle for wired in self._wirework.routes)

    @cached_property
    def channels(self) -> tuple[Channel, ...]:
        """Each route's channel, which knows where the ball sits."""
        return tuple(wired.bare.channel for wired in self._wirework.routes)

    @cached_property
    def render(self) -> Part:
        check_copy_budget(self._batches, self.routes)
        meshes: list[Mesh] = []
        problems, vertices = [], 0
        for wired in self._wirework.routes:
            meshes.append(wired.tubes.mesh)
            problems.append(list(wired.tubes.problems))
            vertices += wired.tubes.mesh.vertex_count
            check_vertex_budget(vertices, "Tube Sides")
            for supports in self._supports_on(wired):
                meshes += supports.meshes
                problems[-1] += supports.problems
                vertices += sum(mesh.vertex_count for mesh in supports.meshes)
                check_vertex_budget(vertices, BUDGET_SETTINGS)
        return Part(in_slots(join(meshes)), self.route_notes + by_route(problems))

    @cached_property
    def collider(self) -> Part:
        return self._wirework.collider

    @cached_property
    def impact(self) -> Part:
        return self._wirework.impact

    @cached_property
    def diverter(self) -> Part:
        split = self.split
        if split is None or split.diverter is None:
            return Part()
        return Part(split.diverter.blade(is_diverted=split.is_diverted))

    @property
    def hinge(self) -> Hinge | None:
        """That of the `diverter`."""
        split = self.split
        return (
            split.diverter.hinge(is_diverted=split.is_diverted)
            if split and split.diverter
            else None
        )

    @property
    def meetings(self) -> list[Meeting]:
        """Those whose junctions are built."""
        return [meeting for wired in self._wirework.routes for meeting in wired.meetings]

    @property
    def split(self) -> Meeting | None:
        """Where this rail leaves a trunk, past a diverter."""
        return next((each for each in self.meetings if each.diverter), None)

    @cached_property
    def lines_by_route(self) -> tuple[list[FixtureLine], ...]:
        """For each route, the centre lines of the fixtures that are shown."""
        check_copy_budget(self._batches, self.routes)
        return tuple(
            [
                *(line for each in wired.bare.visible_fittings for line in each.lines),
                *(line for supports in self._supports_on(wired) for line in supports.lines),
            ]
            for wired in self._wirework.routes
        )

    def fixture_lines(self, index: int) -> list[Floats]:
        """The (n, 3) centre lines of one fixture; none if it is hidden, left out or refused."""
        try:
            return [
                each.points
                for lines in self.lines_by_route
                for each in lines
                if each.fixture == index
            ]
        except RefusedError:
            return []

    @cached_property
    def _wirework(self) -> Wirework:
        return self.cache.get(Wirework, self.routes, without_supports(self.spec), self.cache)

    @cached_property
    def _batches(self) -> tuple[Batch, ...]:
        return self.cache.get(batches_of, self.spec.fixtures)

    def _supports_on(self, wired: WiredRoute) -> list[Supports | Course]:
        """What is added to the wires' tubes: the supports, and any flaps."""
        bare, ways = wired.bare, tuple(meeting.way for meeting in wired.meetings)
        supports = self.cache.get(
            supports_of, self._batches, bare.supported_bundle, bare.channel, ways
        )
        return [*supports, course_of(bare.channel)]
