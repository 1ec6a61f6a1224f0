"""Reads a rail's route and settings, with no junctions: for itself, and for its partners."""

from bpy.types import Depsgraph, Object

from ..geometry.edit.connect import Carrier
from .inputs.evaluation import as_animated
from .inputs.specs import check_finite
from .inputs.splines import read_route
from .kinds import KINDS
from .mirroring import keep_mirrored
from .pins import follow_edit
from .space import check_scale, own_scale
from .state import Reading, scene_revision, state_of


def read_rail(rail: Object, depsgraph: Depsgraph, *, route_only: bool = False) -> Reading:
    """The rail as it is now. Its spec stays the same object for as long as it is equal.

    `route_only` says that no setting has changed, which saves reading hundreds of them.
    """
    state = state_of(rail)
    if state.reading and state.linked.read_at == scene_revision():
        return state.reading
    keep_mirrored(rail)
    source, spec = as_animated(rail, depsgraph), state.reading and state.reading.spec
    state.reading = None  # In case it is refused.
    is_unsettled = spec is None or not route_only
    if is_unsettled and any(own_scale(source)):  # Scaling to nothing hides a rail, and is no error.
        check_scale(source)
    splines, items_moved = follow_edit(rail, source, read_route(source, depsgraph), state.cache)
    if is_unsettled or items_moved:
        found = KINDS[source.wire_rail.kind].read_spec(source, depsgraph)
        if found != spec:
            check_finite(spec := found)
    state.reading = Reading(splines, spec)
    return state.reading


def bare_model(rail: Object, depsgraph: Depsgraph) -> Carrier:
    """A linked rail with no junctions. It stays the same object while the rail does not change.

    Each of its links asks, so it is read only once until Blender reports another change.
    """
    state, source = state_of(rail), as_animated(rail, depsgraph)
    check_scale(source)
    reading, known = read_rail(rail, depsgraph), state.linked
    known.read_at = scene_revision()
    if known.model is None or reading != (known.model.splines, known.model.spec):
        model = KINDS[source.wire_rail.kind].model(*reading, state.cache, is_draft=True)
        assert isinstance(model, Carrier)
        known.model = model
    return known.model


def read_again(rail: Object) -> None:
    """For a change that Blender has not reported, or not yet."""
    state_of(rail).linked.read_at = None
