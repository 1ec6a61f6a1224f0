"""What the operators that edit a rail's layouts or route ask of it."""

from typing import Any

import bpy
from bpy.types import Object

from ..geometry.layout.bundle import Bundle
from ..geometry.model import Model
from ..geometry.problems import RefusedError
from ..geometry.rail import RailModel
from ..scene.build import make_current
from ..scene.links import links_to, live_links
from .base import RailOperator


def routed_model(rail: Object) -> Model[Any]:
    """The rail's current model, which has at least one route."""
    state = make_current(rail)
    if state.model is None or not state.model.routes:
        raise RefusedError(f'"{rail.name}" cannot be built. {state.why_empty}')
    return state.model


def wire_model(rail: Object) -> RailModel:
    """As `routed_model`, for a wire rail."""
    model = routed_model(rail)
    assert isinstance(model, RailModel)
    return model


def first_bundle(rail: Object) -> Bundle:
    """Every spline has the same layouts, so the tools measure along the first."""
    return wire_model(rail).bundles[0]


def unlinked_ends(rail: Object) -> set[str]:
    """Those of "START" and "END" that follow no other rail, and that none follows."""
    leading = {"START" if link.is_start else "END" for link in live_links(rail)}
    return {"START", "END"} - leading - {link.to for _, link in links_to(rail)}


class ObjectModeOperator(RailOperator):
    """Changes the curve and the object together, of which Edit Mode's undo covers only one."""

    @classmethod
    def objection(cls, rail: Object | None) -> str:
        editing = bpy.context.mode != "OBJECT"
        return super().objection(rail) or ("Leave Edit Mode first" if editing else "")
