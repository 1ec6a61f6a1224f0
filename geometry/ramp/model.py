"""A ramp, from splines and settings to meshes."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ..mesh.arrays import Mesh, Part, check_vertex_budget, join
from ..model import Model
from ..problems import by_route
from .chute import Chute
from .spec import RampSpec
from .throat import Handover


class RampModel(Model[RampSpec]):
    """A ramp: a chute along each route."""

    @cached_property
    def chutes(self) -> tuple[Chute, ...]:
        """One for each route."""
        return tuple(self.cache.get(Chute, route, self.spec, self.cache) for route in self.routes)

    @cached_property
    def render(self) -> Part:
        whole = _joined(chute.render for chute in self.chutes)
        return Part(whole.mesh, self.route_notes + whole.problems)

    @cached_property
    def collider(self) -> Part:
        return _joined(chute.collider for chute in self.chutes)

    def collider_into(self, mouths: Sequence[Handover]) -> Mesh:
        """The collider, with a throat into each of the `mouths` that its ends meet."""
        return join([
            chute.collider_into([mouth for mouth in mouths if mouth.route == index])
            for index, chute in enumerate(self.chutes)
        ])  # fmt: skip


def _joined(parts: Iterable[Part]) -> Part:
    meshes, problems, vertices = [], [], 0
    for part in parts:
        meshes.append(part.mesh)
        problems.append(part.problems)
        vertices += part.mesh.vertex_count
        check_vertex_budget(vertices, "Curvature Detail or the number of splines")
    return Part(join(meshes), by_route(problems))
