"""A wire rail, from splines and settings to meshes."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from .bundle import Bundle
from .channel import Channel
from .lines import NO_LINES, Lines
from .mesh import Part, join
from .problems import Problem
from .route import Route, routes_of
from .sheets import stitch
from .spec import RailSpec
from .spline import Spline
from .tubes import build_tubes
from .wires import build_wires


class RailModel:
    """Each member is built when first read."""

    def __init__(self, splines: tuple[Spline, ...], spec: RailSpec) -> None:
        self.splines, self.spec = splines, spec

    @cached_property
    def _routed(self) -> tuple[tuple[Route, ...], tuple[Problem, ...]]:
        return routes_of(self.splines)

    @property
    def routes(self) -> tuple[Route, ...]:
        return self._routed[0]

    @cached_property
    def bundles(self) -> tuple[Bundle, ...]:
        return tuple(Bundle(route, self.spec) for route in self.routes)

    @cached_property
    def channels(self) -> tuple[Channel, ...]:
        return tuple(Channel(bundle) for bundle in self.bundles)

    @cached_property
    def render(self) -> Part:
        spec = self.spec
        wires = [build_wires(bundle) for bundle in self.bundles]
        lines = Lines.join([each.lines for each in wires] or [NO_LINES])
        mesh = build_tubes(lines, spec.wire_diameter, spec.tube_sides, spec.cap_bevel)
        problems = (b.problems + w.problems for b, w in zip(self.bundles, wires, strict=True))
        return Part(mesh, self._routed[1] + by_route(problems))

    @cached_property
    def collider(self) -> Part:
        meshes = [stitch(each.sheets, closed=each.bundle.route.closed) for each in self.channels]
        return Part(join(meshes), by_route(channel.problems for channel in self.channels))

    @cached_property
    def impact(self) -> Part:
        return Part()


def by_route(problems: Iterable[Iterable[Problem]]) -> tuple[Problem, ...]:
    return tuple(replace(each, route=n) for n, found in enumerate(problems) for each in found)
