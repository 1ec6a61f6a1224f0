"""A track, from splines and strips to meshes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..cache import shared_while_in_use
from ..mesh.arrays import Mesh, Part, Topology, check_vertex_budget, join
from ..model import Model
from ..problems import Level, Problem, by_route
from .bed import Bed
from .ends import TrackEnd, ends_of
from .footprints import Footprints, crossings, overlapping
from .slabs import Slab
from .spaced import BOX_GAP
from .spec import TrackSpec, check_strip_count


class TrackModel(Model[TrackSpec]):
    """A track: a bed of strips along each route, where later routes give way to earlier ones."""

    @cached_property
    def ends(self) -> tuple[TrackEnd, ...]:
        """Where another piece can join it."""
        return ends_of(self.routes, self.spec)

    @cached_property
    def render(self) -> Part:
        """Every strip, with each face in its strip's material slot."""
        meshes, problems = self._built
        painted = [replace(mesh, topology=_painted(mesh.topology, slot)) for slot, mesh in meshes]
        return Part(join(painted), self.skipped + self._strip_problems() + problems)

    @cached_property
    def collider(self) -> Part:
        """The Smooth shape of the strips that collide, in either style."""
        strips = self.spec.strips
        if not any(strip.collides for strip in strips):
            return Part(problems=(Problem(Level.NOTE, "No strip collides."),))
        is_smooth = self.spec.style == "SMOOTH"
        meshes, _ = self._built if is_smooth else self._build(replace(self.spec, style="SMOOTH"))
        colliding = (mesh for slot, mesh in meshes if strips[slot].collides)
        return Part(join([replace(mesh, uv_source=None) for mesh in colliding]))

    def _strip_problems(self) -> tuple[Problem, ...]:
        if not self.spec.strips:
            return (Problem(Level.WARNING, "The track has no strips.", "Add one."),)
        return tuple(
            Problem(
                Level.WARNING,
                f"{strip.name} has no thickness, so it is left out.",
                "Raise its Top above its Bottom.",
            )
            for strip in self.spec.strips
            if not strip.is_solid
        )

    @cached_property
    def _built(self) -> tuple[list[tuple[int, Mesh]], tuple[Problem, ...]]:
        return self._build(self.spec)

    def _build(self, spec: TrackSpec) -> tuple[list[tuple[int, Mesh]], tuple[Problem, ...]]:
        """Meshes with their strips' indices, and the problems found."""
        check_strip_count(len(spec.strips))
        beds: list[Bed] = []
        vertices = 0.0
        for number, (route, crossed) in enumerate(zip(self.routes, self._crossed, strict=True)):
            in_the_way: frozenset[Slab] = frozenset().union(*(beds[n].slabs for n in crossed))
            beds.append(self.cache.get(Bed, route, number == 0, spec, in_the_way, self.cache))
            vertices += beds[-1].vertex_count
            check_vertex_budget(vertices, "the route's length, or raise Spacing or Unit Size")

        meshes = [*(each for bed in beds for each in bed.meshes), *self._spaced(beds)]
        return meshes, by_route(bed.problems() for bed in beds)

    def _spaced(self, beds: list[Bed]) -> Iterator[tuple[int, Mesh]]:
        """A branch leaves out the sleepers that would lie on those of the track that it leaves."""
        laid = [bed.boxes for bed in beds]
        for own, crossed in zip(laid, self._crossed, strict=True):
            for slot, boxes in own.items():
                if others := [laid[n][slot].footprints for n in crossed if slot in laid[n]]:
                    in_the_way = overlapping(boxes.footprints, Footprints.join(others), BOX_GAP)
                    yield slot, boxes.only(~in_the_way).mesh()
                else:
                    yield slot, boxes.mesh()

    @cached_property
    def _crossed(self) -> list[list[int]]:
        return crossings(self.routes, self.spec)


@shared_while_in_use
def _painted(topology: Topology, slot: int) -> Topology:
    return replace(topology, materials=np.full(len(topology.face_starts), slot, np.int32))
