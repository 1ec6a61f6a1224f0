"""Physics values, on a rail and on the materials that rails share.

A Physics Material is an ordinary Blender material that carries four more values, so it can be
renamed, appended, linked and marked as an asset like any other.
"""

from dataclasses import dataclass

import bpy
from bpy.props import BoolProperty, FloatProperty, PointerProperty
from bpy.types import Material, PropertyGroup

from .updates import OVERRIDABLE


@dataclass(frozen=True)
class Physics:
    """The four values of a surface that the ball hits, as Visual Pinball has them."""

    elasticity: float = 0.3
    elasticity_falloff: float = 0.5
    friction: float = 0.15
    scatter: float = 0.0  # Degrees.


class PhysicsValues:
    """A `Physics`, as properties."""

    elasticity: FloatProperty(
        name="Elasticity",
        description="The share of its speed that the ball keeps when it bounces",
        default=Physics.elasticity,
        min=0.0,
        soft_max=1.0,
        **OVERRIDABLE,
    )
    elasticity_falloff: FloatProperty(
        name="Elasticity Falloff",
        description="How much less the ball bounces as it hits faster",
        default=Physics.elasticity_falloff,
        min=0.0,
        soft_max=1.0,
        **OVERRIDABLE,
    )
    friction: FloatProperty(
        name="Friction",
        description="How strongly the surface grips the ball",
        default=Physics.friction,
        min=0.0,
        soft_max=1.0,
        **OVERRIDABLE,
    )
    scatter: FloatProperty(
        name="Scatter",
        description="The largest random change of direction in a bounce, in degrees",
        default=Physics.scatter,
        min=0.0,
        max=90.0,
        step=10,
        **OVERRIDABLE,
    )


class PhysicsMaterial(PhysicsValues, PropertyGroup):
    """`material.wire_rail`: the values that a material offers to rails."""

    is_physics: BoolProperty(
        name="Physics Material",
        description="Offer this material wherever a rail asks for a Physics Material",
        options=set(),
    )


def _is_physics(_settings: PropertyGroup, material: Material) -> bool:
    return material.is_property_set("wire_rail") and material.wire_rail.is_physics


class PhysicsSettings(PhysicsValues):
    """A rail's own values, and the materials that may take their place."""

    overwrite_physics: BoolProperty(
        name="Overwrite Physics",
        description="Use this rail's own values in place of its Physics Material",
        default=True,
        **OVERRIDABLE,
    )
    physics_material: PointerProperty(
        type=Material,
        name="Physics Material",
        description="Physics values that rails share, used while Overwrite Physics is off",
        poll=_is_physics,
        **OVERRIDABLE,
    )
    terminal_impact_material: PointerProperty(
        type=Material,
        name="Terminal Impact Material",
        description="Physics values for hairpin arcs, whatever Overwrite Physics says",
        poll=_is_physics,
        **OVERRIDABLE,
    )


classes = (PhysicsMaterial,)


def register() -> None:
    bpy.types.Material.wire_rail = PointerProperty(type=PhysicsMaterial, **OVERRIDABLE)


def unregister() -> None:
    del bpy.types.Material.wire_rail
