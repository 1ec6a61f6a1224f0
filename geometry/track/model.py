"""A track, from splines and strips to meshes."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ..mesh import Mesh, Part, Topology, check_vertex_budget, join, shared_while_in_use
from ..problems import Level, Problem, RefusedError
from ..rail import by_route
from ..route import Route, routes_of
from ..spline import Spline
from .course import Course
from .ends import End, ends_of
from .footprints import Footprints, overlapping
from .slabs import STEP, Slab, slabs_of
from .spec import MAX_STRIPS, TrackSpec

SLEEPER_GAP = 5 * STEP


class TrackModel:
    """Each member is built when first read."""

    def __init__(self, splines: tuple[Spline, ...], spec: TrackSpec) -> None:
        self.splines, self.spec = splines, spec

    @cached_property
    def _routed(self) -> tuple[tuple[Route, ...], tuple[Problem, ...]]:
        return routes_of(self.splines)

    @property
    def routes(self) -> tuple[Route, ...]:
        return self._routed[0]

    @cached_property
    def ends(self) -> tuple[End, ...]:
        return ends_of(self.routes, self.spec)

    @cached_property
    def render(self) -> Part:
        meshes, problems = self._built
        painted = [replace(mesh, topology=_painted(mesh.topology, slot)) for slot, mesh in meshes]
        return Part(join(painted), self._routed[1] + self._strip_problems() + problems)

    @cached_property
    def collider(self) -> Part:
        """The Smooth shape of the strips that collide, in either style."""
        strips = self.spec.strips
        if not any(strip.collides for strip in strips):
            return Part(problems=(Problem(Level.NOTE, "No strip collides."),))
        is_smooth = self.spec.style == "SMOOTH"
        meshes, _ = self._built if is_smooth else self._build(replace(self.spec, style="SMOOTH"))
        return Part(join([replace(m, uvs=None) for slot, m in meshes if strips[slot].collides]))

    @property
    def impact(self) -> Part:
        return Part()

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
        if len(spec.strips) > MAX_STRIPS:
            raise RefusedError(f"A track can have {MAX_STRIPS} Strips at most. Remove some.")
        courses: list[Course] = []
        vertices = 0.0
        for number, (route, crossed) in enumerate(zip(self.routes, self._crossed, strict=True)):
            in_the_way: frozenset[Slab] = frozenset().union(*(courses[n].slabs for n in crossed))
            courses.append(Course(route, number, spec, in_the_way))
            vertices += courses[-1].vertex_count
            check_vertex_budget(vertices, "the route's length, or raise Spacing or Unit Size")

        meshes: list[tuple[int, Mesh]] = []
        laid = []  # For each course, its spaced boxes by slot.
        for course, crossed in zip(courses, self._crossed, strict=True):
            meshes += [(slab.slot, course.continuous(slab)) for slab in course.slabs]
            laid.append({s.slot: course.spacing(s).place() for s in course.slabs if s.strip.spaced})
            for slot, boxes in laid[-1].items():
                others = [laid[n][slot].footprints for n in crossed if slot in laid[n]]
                kept = None
                if others:
                    kept = ~overlapping(boxes.footprints, Footprints.join(others), SLEEPER_GAP)
                meshes.append((slot, boxes.mesh(kept)))
        return meshes, by_route(course.problems() for course in courses)

    @cached_property
    def _crossed(self) -> list[list[int]]:
        """For each route, the earlier ones that its track runs over."""
        crossed: list[list[int]] = [[] for _ in self.routes]
        if len(self.routes) < 2:
            return crossed
        slabs = [slabs_of(self.spec, number) for number in (0, 1)]
        numbers = [n for n in range(len(self.routes)) if slabs[min(n, 1)]]
        chains = [Footprints.along(self.routes[n], slabs[min(n, 1)]) for n in numbers]
        margins = [chain.halves[0].sum() for chain in chains]
        lows = np.array([c.centres.min(axis=0) - m for c, m in zip(chains, margins, strict=True)])
        highs = np.array([c.centres.max(axis=0) + m for c, m in zip(chains, margins, strict=True)])
        for index, chain in enumerate(chains):
            near = ((lows[:index] < highs[index]) & (highs[:index] > lows[index])).all(axis=1)
            crossed[numbers[index]] = [
                numbers[other]
                for other in near.nonzero()[0]
                if overlapping(chain, chains[other]).any()
            ]
        return crossed


@shared_while_in_use
def _painted(topology: Topology, slot: int) -> Topology:
    return replace(topology, materials=np.full(len(topology.face_starts), slot, np.int32))
