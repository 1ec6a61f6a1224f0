"""What the settings of every kind of fixture share."""

from collections.abc import Callable, Container, Sequence
from typing import Any

from bpy.props import EnumProperty, FloatProperty, IntProperty, PointerProperty
from bpy.types import Object, PropertyGroup

from ..geometry.fixtures.spec import MIN_DENSITY
from .moves import Move
from .updates import IN_UNITS, OVERRIDABLE, SETTING, tag_owner

Inputs = dict[str, Object | None]
"""The other objects that a shape looks at, by the field that each is read into."""


def length(name: str, description: str, default: float, least: float = 0.0) -> Any:
    """A setting in rail units."""
    return FloatProperty(name=name, description=description, default=default, min=least, **IN_UNITS)


def angle(name: str, description: str, default: float, **limits: float) -> Any:
    """A setting in radians, shown in degrees."""
    return FloatProperty(
        name=name,
        description=description,
        default=default,
        subtype="ANGLE",
        step=100,
        precision=1,
        **limits,
        **SETTING,
    )


def density(default: int) -> Any:
    """The Density setting of a kind that has arcs."""
    return IntProperty(
        name="Density",
        description="The number of steps in a full circle",
        default=default,
        min=MIN_DENSITY,
        max=256,
        **SETTING,
    )


def side(description: str, default: str) -> Any:
    """A setting that is Left or Right."""
    items = (
        ("LEFT", "Left", "To the left of travel", 0),
        ("RIGHT", "Right", "To the right of travel", 1),
    )
    return EnumProperty(
        name="Side", description=description, items=items, default=default, **SETTING
    )


def _is_other_mesh(settings: PropertyGroup, obj: Object) -> bool:
    """The picker offers none of the rail's own meshes."""
    is_generated = obj.is_property_set("wire_rail_child") and obj.wire_rail_child.role
    return obj.type == "MESH" and not (is_generated and obj.parent == settings.id_data)


def mesh_object(name: str, description: str, update: Callable[..., None] = tag_owner) -> Any:
    """A setting that names another mesh object."""
    return PointerProperty(
        type=Object,
        name=name,
        description=description,
        poll=_is_other_mesh,
        update=update,
        **OVERRIDABLE,
    )


class Settings(PropertyGroup):
    """A group whose properties are named after the fields of a spec."""

    @property
    def inputs(self) -> Inputs:
        return {}

    def copy_from(self, other: "Settings", but: Container[str] = ()) -> None:
        for about in self.bl_rna.properties:
            if not about.is_readonly and (name := about.identifier) not in but:
                setattr(self, name, getattr(other, name))

    def reversal(self, wire_map: Sequence[int]) -> list[Move]:
        """What keeps the shape where it is while the route turns round, and left becomes right.

        Wire `n`, counted from 0, becomes wire `wire_map[n]`.
        """
        return []
