"""Show Collider Preview: the collider in translucent green, with its edges."""

from functools import partial

from bpy.types import Context

from ..scene.rails import is_rail
from ..scene.state import RailState, known_states, state_of
from .colours import CHANNEL, CHANNEL_FACES
from .drawing import DrawHandler, RailCache, Shape, draw_shapes, lines, surface

_shapes: RailCache[list[Shape]] = RailCache()


def _build(state: RailState) -> list[Shape]:
    shapes = []
    for mesh in (state.collider.mesh, state.impact.mesh):
        if len(mesh.positions):
            shapes.append(surface(mesh.positions, mesh.topology.triangles, CHANNEL_FACES))
            edges = mesh.positions[mesh.topology.edge_verts]
            shapes.append(lines(edges, CHANNEL, width=1.0, in_front=False))
    return shapes


def _draw(context: Context) -> None:
    if not (known_states() and context.space_data.overlay.show_overlays):
        return
    for obj in context.visible_objects:
        if is_rail(obj) and obj.wire_rail.show_collider_preview:
            state = state_of(obj)
            draw_shapes(context, obj, _shapes.get(obj, state.revision, partial(_build, state)))


_handler = DrawHandler(_draw)


def register() -> None:
    _handler.add()


def unregister() -> None:
    _handler.remove()
    _shapes.clear()
