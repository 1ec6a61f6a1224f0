"""Show Collider Preview: the collider in translucent green, with its edges."""

from functools import partial

from bpy.types import Context

from ..scene.rails import is_rail
from ..scene.state import RailState, known_states, state_of
from .colours import CHANNEL, CHANNEL_FACES
from .drawing import lines, surface
from .overlay import Overlay, Picture, Shown


def _build(state: RailState) -> Picture:
    shapes = []
    for mesh in (state.collider.mesh, state.impact.mesh):
        if mesh.vertex_count:
            shapes.append(surface(mesh.positions, mesh.topology.triangles, CHANNEL_FACES))
            edges = mesh.positions.take(mesh.topology.edge_verts, axis=0)
            shapes.append(lines(edges, CHANNEL, width=1.0, in_front=False))
    return Picture(shapes, [])


def _shown(context: Context) -> Shown:
    if not (known_states() and context.space_data.overlay.show_overlays):
        return
    for obj in context.visible_objects:
        if is_rail(obj) and obj.wire_rail.show_collider_preview:
            state = state_of(obj)
            yield obj, _overlay.cached(obj, state.revision, partial(_build, state))


_overlay = Overlay(_shown, has_labels=False)
register, unregister = _overlay.register, _overlay.unregister
