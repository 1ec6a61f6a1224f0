"""New Physics Material."""

import bpy
from bpy.props import EnumProperty
from bpy.types import Context, Object

from ..properties.assigning import assign
from ..scene.physics import effective_physics
from ..scene.rails import Role
from .base import RailOperator


class WIRE_RAIL_OT_physics_material_new(RailOperator):
    """Add a Physics Material that starts from the values now in use"""

    bl_idname = "wire_rail.physics_material_new"
    bl_label = "New Physics Material"
    bl_options = {"UNDO", "INTERNAL"}

    slot: EnumProperty(
        name="Slot",
        description="The setting that gets the new material",
        items=(
            ("physics_material", "Physics Material", "For the whole rail"),
            ("terminal_impact_material", "Terminal Impact Material", "For hairpin arcs"),
        ),
    )

    def run_on(self, _context: Context, rail: Object) -> None:
        role: Role = "collider" if self.slot == "physics_material" else "impact"
        material = bpy.data.materials.new("Physics" if role == "collider" else "Impact Physics")
        material.use_fake_user = True  # A named set of values outlives its last rail.
        material.wire_rail.is_physics = True
        assign(material.wire_rail, effective_physics(rail, role))
        setattr(rail.wire_rail, self.slot, material)


classes = (WIRE_RAIL_OT_physics_material_new,)
