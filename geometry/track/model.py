"""A track, from splines and strips to meshes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..cache import shared_while_in_use
from ..mesh.arrays import Mesh, Part, Topology, check_vertex_budget, join
from ..model import Model
from ..problems import Level, Problem
from ..route.route import Route
from .bed import Bed
from .ends import TrackEnd, ends_of
from .footprints import MOST_SAMPLES, Footprints, crossings, overlapping
from .limits import reach_of
from .roads import Road, roads_of
from .slabs import Slab, slabs_of
from .spaced import BOX_GAP, Boxes
from .spec import TrackSpec, check_strip_count
from .streets.cuts import Cut, PlacedArm
from .streets.network import Network
from .streets.paving import Paving, settled

_TO_LOWER = "the route's length, or raise Spacing or Unit Size"
_BATCH = 16


class _Sweep(NamedTuple):
    """A whole road, or a stretch of one between its junctions."""

    road: Road
    start: float  # Along the road.
    route: Route


class TrackModel(Model[TrackSpec]):
    """A track: a bed of strips along each road, and a paved junction where streets meet.

    Where other track runs over track, later roads give way to earlier ones.
    """

    @cached_property
    def roads(self) -> tuple[Road, ...]:
        """The routes, with those that share an end joined."""
        check_strip_count(len(self.spec.strips))
        for number, route in enumerate(self.routes):
            if route.length > MOST_SAMPLES:  # Too large a search to make, and then to refuse.
                check_vertex_budget(self._bed_along(route, number == 0).vertex_count, _TO_LOWER)
        both = zip(self.splines, self.spline_routes, strict=True)
        splines = [spline for spline, route in both if route]
        return roads_of(splines, self.routes, self.spec, self.cache)

    @property
    def cuts(self) -> list[Cut]:
        """Each road, cut at its junctions."""
        return self._network.cuts

    @cached_property
    def ends(self) -> tuple[TrackEnd, ...]:
        """Where another piece can join it."""
        return ends_of(self.roads, self.spec)

    @cached_property
    def render(self) -> Part:
        """Every strip, with each face in its strip's material slot."""
        mesh = join(self._meshes(self._beds, frozenset(range(len(self.spec.strips))), _painted))
        return Part(mesh, (*self.route_notes, *self._strip_problems(), *self._bend_problems()))

    @cached_property
    def collider(self) -> Part:
        """The Smooth shape of the strips that collide, in either style."""
        slots = frozenset(slot for slot, strip in enumerate(self.spec.strips) if strip.collides)
        if not slots:
            return Part(problems=(Problem(Level.NOTE, "No strip collides."),))
        is_smooth = self.spec.style == "SMOOTH"
        beds = self._beds if is_smooth else self._lay(replace(self.spec, style="SMOOTH"))
        return Part(join(self._meshes(beds, slots, _bare)))

    def _strip_problems(self) -> tuple[Problem, ...]:
        if not self.spec.strips:
            return (Problem(Level.WARNING, "The track has no strips.", "Add one."),)
        faults = tuple(strip.fault for strip in self.spec.strips if strip.fault)
        return faults + tuple(
            Problem(
                Level.WARNING,
                f"{strip.name} has no thickness, so it is left out.",
                "Raise its Top above its Bottom.",
            )
            for strip in self.spec.strips
            if not strip.is_solid
        )

    def _bend_problems(self) -> Iterator[Problem]:
        for (road, start, _), bed in zip(self._sweeps, self._beds, strict=True):
            for problem in bed.problems:
                yield road.placed(problem, start, self.routes)

    @cached_property
    def _network(self) -> Network:
        return Network(self.roads, reach_of(self.spec), self.cache)

    @cached_property
    def _sweeps(self) -> list[_Sweep]:
        cuts = zip(self.roads, self.cuts, strict=True)
        return [_Sweep(road, *stretch) for road, cut in cuts for stretch in cut.swept]

    @cached_property
    def _crossed(self) -> list[list[int]]:
        """For each sweep, the earlier ones that it runs over."""
        given = [slabs_of(self.spec, is_first) for is_first in (False, True)]
        # Streets between junctions have nothing to give way to but other kinds of track.
        is_mixed = not all(road.street for road in self.roads)
        slabs = [
            given[road.is_first] if is_mixed or route is road.route else ()
            for road, _, route in self._sweeps
        ]
        routes = [sweep.route for sweep in self._sweeps]
        return crossings(routes, slabs, reach_of(self.spec), self.cache)

    @cached_property
    def _beds(self) -> list[Bed]:
        return self._lay(self.spec)

    def _lay(self, spec: TrackSpec) -> list[Bed]:
        """A bed for each sweep."""
        beds: list[Bed] = []
        vertices = 0.0
        for (road, _, route), crossed in zip(self._sweeps, self._crossed, strict=True):
            in_the_way: frozenset[Slab] = frozenset().union(*(beds[n].slabs for n in crossed))
            beds.append(self.cache.get(Bed, route, road.is_first, spec, in_the_way, self.cache))
            vertices += beds[-1].vertex_count
            check_vertex_budget(vertices, _TO_LOWER)
        return beds

    def _bed_along(self, route: Route, is_first: bool) -> Bed:
        """The bed that a route would have if it met no other."""
        return self.cache.get(Bed, route, is_first, self.spec, frozenset[Slab](), self.cache)

    def _meshes(self, beds: list[Bed], slots: frozenset[int], finish: "_Finish") -> list[Mesh]:
        """The strips in these slots."""
        get, is_crowd = self.cache.get, len(beds) > 1
        swept = [get(_joined, bed, slots, finish, is_crowd) for bed in beds]
        spaced = [finish(boxes.mesh(), boxes.slab.slot) for boxes in self._boxes(beds, slots)]
        solids = self._network.solids(slots, self.spec.texture_size)
        paved = [get(finish, solid, None) for solid in solids]
        return [*self._batched(swept), *spaced, *self._batched(paved)]

    def _batched(self, meshes: list[Mesh]) -> list[Mesh]:
        """A map's many small meshes as a few, which are quicker to join and write at each edit."""
        if len(meshes) <= _BATCH:
            return meshes
        batches = (meshes[first : first + _BATCH] for first in range(0, len(meshes), _BATCH))
        return [self.cache.get(_merged, *batch) for batch in batches]

    def _boxes(self, beds: list[Bed], slots: frozenset[int]) -> Iterator[Boxes]:
        slots = frozenset(slot for slot in slots if self.spec.strips[slot].spaced)
        if not slots:
            return
        # A branch leaves out the sleepers that would lie on those of the track that it leaves.
        laid = [
            bed.boxes if route is road.route else {}
            for (road, _, route), bed in zip(self._sweeps, beds, strict=True)
        ]
        for own, crossed in zip(laid, self._crossed, strict=True):
            for slot in sorted(slots.intersection(own)):
                boxes = own[slot]
                if others := [laid[n][slot].footprints for n in crossed if slot in laid[n]]:
                    in_the_way = overlapping(boxes.footprints, Footprints.join(others), BOX_GAP)
                    boxes = boxes.only(~in_the_way)
                yield boxes
        # A street's boxes keep their rhythm through its junctions.
        for road, cut in zip(self.roads, self.cuts, strict=True):
            if cut.arms:
                bed = self._bed_along(road.route, road.is_first)
                check_vertex_budget(bed.vertex_count, _TO_LOWER)
                pavings = tuple((each, self._network.pavings[each.arm]) for each in cut.arms)
                settled = self.cache.get(_settled, bed, pavings)
                yield from (boxes for boxes in settled if boxes.slab.slot in slots)


def _settled(bed: Bed, pavings: tuple[tuple[PlacedArm, Paving], ...]) -> list[Boxes]:
    return [each for boxes in bed.boxes.values() for each in settled(boxes, pavings)]


_Finish = Callable[[Mesh, int | None], Mesh]
"""Readies a strip's mesh to be joined. It gets its slot, or None if its faces have theirs."""


def _painted(mesh: Mesh, slot: int | None) -> Mesh:
    return mesh if slot is None else replace(mesh, topology=_in_slot(mesh.topology, slot))


def _bare(mesh: Mesh, slot: int | None) -> Mesh:
    topology = _in_slot(mesh.topology, None) if slot is None else mesh.topology
    return Mesh(mesh.position_source, topology)


@shared_while_in_use
def _in_slot(topology: Topology, slot: int | None) -> Topology:
    materials = None if slot is None else np.full(len(topology.face_starts), slot, np.int32)
    return replace(topology, materials=materials)


def _joined(bed: Bed, slots: frozenset[int], finish: _Finish, is_kept: bool) -> Mesh:
    """A bed's strips as one mesh. One that `is_kept` through edits of others is worked out now."""
    mesh = join([finish(mesh, slot) for slot, mesh in bed.meshes if slot in slots])
    return _merged(mesh) if is_kept else mesh


def _merged(*meshes: Mesh) -> Mesh:
    """As one, with its positions and UVs worked out."""
    mesh = join(meshes)
    return Mesh(mesh.positions, mesh.topology, mesh.uvs)
