"""The links that hold a rail's ends on other rails, and a split's diverter."""

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
)
from bpy.types import Object, PropertyGroup

from .updates import IN_UNITS, OVERRIDABLE, SETTING


class Link(PropertyGroup):
    """One end of a rail, held on an end or the side of its target."""

    target: PointerProperty(
        type=Object, name="Target", description="The rail that this end follows", **OVERRIDABLE
    )
    is_start: BoolProperty(name="Start", description="Whether the end is this rail's start")
    to: EnumProperty(
        name="To",
        description="The place on the target",
        items=(
            ("START", "Start", "Where the ball enters the target", 0),
            ("END", "End", "Where the ball leaves the target", 1),
            ("SIDE", "Side", "A split or a merge", 2),
        ),
        options=set(),
    )
    distance: FloatProperty(
        name="Distance",
        description="Where along the trunk the two ball paths are one, in rail units",
        min=0.0,
        options=set(),
        **IN_UNITS,
    )

    route: IntProperty(options={"HIDDEN"})
    target_route: IntProperty(options={"HIDDEN"})
    is_reflected: BoolProperty(options={"HIDDEN"})  # One of the two was mirrored when they met.
    faces_back: BoolProperty(options={"HIDDEN"})  # Its rail lies behind the toe, along the trunk.
    carried: FloatVectorProperty(size=2, default=(-1.0, 0.0), options={"HIDDEN"})  # As `Pinned`'s.
    # The target's when the end last followed, in this rail's space.
    pose: FloatVectorProperty(size=9, options={"HIDDEN"})


class Follower(PropertyGroup):
    """A link counts only if its target names the rail back, which a copy of just one does not."""

    rail: PointerProperty(type=Object, **OVERRIDABLE)


class LinkSettings:
    links: CollectionProperty(
        type=Link, name="Links", description="One for each end that is joined", **OVERRIDABLE
    )
    followers: CollectionProperty(type=Follower, options={"HIDDEN"}, **OVERRIDABLE)
    diverted: BoolProperty(
        name="Diverted",
        description="Swing the diverter so that it sends the ball on to this branch",
        **SETTING,
    )
    diverter_object: PointerProperty(
        type=Object,
        name="Diverter Object",
        description="The blade of a split, which is also its collider",
        **OVERRIDABLE,
    )
    spare_diverter_object: PointerProperty(type=Object, options={"HIDDEN"}, **OVERRIDABLE)


classes = (Link, Follower)
