"""A ramp's widths and walls."""

from bpy.props import BoolProperty, CollectionProperty, FloatProperty, PointerProperty
from bpy.types import PropertyGroup

from ..geometry.ramp.spec import LARGEST, SMALLEST, RampSpec, Wall, Width
from .assigning import assign
from .moves import Move
from .pins import TURNED_ROUND, Pinned
from .updates import IN_UNITS, OVERRIDABLE, SETTING, list_index, tag_owner


class RampWidth(Pinned, PropertyGroup):
    """The ramp's width at one distance along the route."""

    width: FloatProperty(
        name="Width",
        description="The floor's size between the walls, in rail units",
        default=Width.width,
        min=SMALLEST,
        max=LARGEST,
        soft_max=200.0,
        **IN_UNITS,
    )
    distance: FloatProperty(
        name="Distance",
        description="How far along the route the ramp has this width, in rail units",
        default=Width.distance,
        min=0.0,
        **IN_UNITS,
    )
    from_end: BoolProperty(
        name="From End",
        description="Measure back from the end, so the width stays there when the route grows",
        default=Width.from_end,
        **SETTING,
    )


class RampWall(PropertyGroup):
    """One side of a ramp."""

    height: FloatProperty(
        name="Height",
        description="How far the visible wall rises from the floor, in rail units. 0 is none",
        default=Wall.height,
        min=0.0,
        max=LARGEST,
        soft_max=200.0,
        **IN_UNITS,
    )
    guard_height: FloatProperty(
        name="Guard Height",
        description="How much higher the wall is for the ball than for the eye, in rail units. "
        "Below 0 it is lower",
        default=Wall.guard_height,
        min=-LARGEST,
        max=LARGEST,
        soft_min=0.0,
        soft_max=200.0,
        **IN_UNITS,
    )


class RampSettings:
    """The settings that only a ramp has."""

    widths: CollectionProperty(
        type=RampWidth,
        name="Widths",
        description="The ramp's width at places along the route. It changes evenly between them",
        **OVERRIDABLE,
    )
    active_width_index: list_index("Width")
    left_wall: PointerProperty(
        type=RampWall, name="Left Wall", description="To the left of travel", **OVERRIDABLE
    )
    right_wall: PointerProperty(
        type=RampWall, name="Right Wall", description="To the right of travel", **OVERRIDABLE
    )
    thickness: FloatProperty(
        name="Thickness",
        description="Of the floor, below the route, and of the walls, outward. In rail units",
        default=RampSpec.thickness,
        min=SMALLEST,
        max=LARGEST,
        soft_max=20.0,
        step=10,
        **SETTING,
    )
    plumb_walls: BoolProperty(
        name="Plumb Walls",
        description="Stand the walls along Z, as Visual Pinball does, and not square to the floor",
        default=RampSpec.plumb_walls,
        **SETTING,
    )
    mitre_corners: BoolProperty(
        name="Mitre Corners",
        description="Bring the outside of a sharp corner to a point, as Visual Pinball does",
        default=RampSpec.mitre_corners,
        **SETTING,
    )

    @property
    def chosen_width_index(self) -> int:
        """Always in range, which a script may not leave the stored one."""
        return min(self.active_width_index, len(self.widths) - 1)

    def add_width(self, width: Width) -> None:
        assign(self.widths.add(), width)
        tag_owner(self)

    def ramp_reversal(self) -> list[Move]:
        """What keeps the ramp as it is while its route is reversed."""
        walls = (("left_wall", "right_wall"), ("right_wall", "left_wall"))
        return [
            *(Move(name, name).between(*pair) for pair in walls for name in vars(Wall())),
            *(
                move.inside(f"widths[{n}]")
                for n in range(len(self.widths))
                for move in TURNED_ROUND
            ),
        ]


classes = (RampWidth, RampWall)
