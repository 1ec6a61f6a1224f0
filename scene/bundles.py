"""The wires of a rail as they were last built, for code that draws and may not build."""

from bpy.types import Object

from ..geometry.layout.bundle import Bundle
from ..geometry.rail import RailModel
from .state import state_of


def shown_bundle(rail: Object) -> Bundle | None:
    """Along the first route. None for a track, and while the layouts have no route to lie on."""
    model = state_of(rail).model
    if not isinstance(model, RailModel) or not model.routes:
        return None
    return model.bundles[0] if len(model.spec.layouts) == len(rail.wire_rail.layouts) else None
