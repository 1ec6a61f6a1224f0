"""The physics values that apply to each of a rail's colliders."""

from bpy.types import Object

from ..properties.physics import Physics
from .inputs.specs import read
from .rails import Role


def effective_physics(rail: Object, role: Role = "collider") -> Physics:
    """With Overwrite Physics off and no Physics Material, the rail's own values still apply."""
    settings = rail.wire_rail
    material = None if settings.overwrite_physics else settings.physics_material
    if role == "impact":
        material = settings.terminal_impact_material or material
    return read(Physics, settings if material is None else material.wire_rail)
