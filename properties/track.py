"""A track's strips and style."""

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Material, Object, PropertyGroup

from ..geometry.track.spec import FARTHEST, THINNEST, Strip, TrackSpec
from .assigning import assign
from .moves import Move, flipped, negated
from .updates import OVERRIDABLE, SETTING, list_index, tag_owner

_PLACE = {"min": -FARTHEST, "max": FARTHEST, "soft_min": -10.0, "soft_max": 10.0, **SETTING}
_SIZE = {"max": FARTHEST, "soft_max": 20.0, **SETTING}

END_ITEMS = (
    (
        "AUTO",
        "Any Free End",
        "The first free end, and of the same kind of track if there is one",
        0,
    ),
    ("AHEAD", "Ahead", "The end of the route", 1),
    ("LEFT", "Left", "The end of the branch or street on the left", 2),
    ("RIGHT", "Right", "The end of the branch or street on the right", 3),
    ("BEHIND", "Behind", "The start of the route", 4),
)


def _is_another_curve(strip: PropertyGroup, obj: Object) -> bool:
    return bool(obj.type == "CURVE" and obj != strip.id_data)


class TrackStrip(PropertyGroup):
    """One part of a track's cross-section."""

    name: StringProperty(
        name="Name", description="What the strip is", default=Strip.name, **SETTING
    )
    offset: FloatProperty(
        name="Offset",
        description="How far its middle lies to the right of the route, in rail units",
        default=Strip.offset,
        **_PLACE,
    )
    width: FloatProperty(
        name="Width",
        description="Its size across the route, in rail units",
        default=Strip.width,
        min=THINNEST,
        **_SIZE,
    )
    bottom: FloatProperty(
        name="Bottom",
        description="The height of its underside above the route, in rail units",
        default=Strip.bottom,
        **_PLACE,
    )
    top: FloatProperty(
        name="Top",
        description="The height of its top above the route, in rail units",
        default=Strip.top,
        **_PLACE,
    )
    material: PointerProperty(
        type=Material, name="Material", description="The strip's material", **SETTING
    )
    collides: BoolProperty(
        name="Collides",
        description="Make the strip part of the collider",
        default=Strip.collides,
        **SETTING,
    )
    spaced: BoolProperty(
        name="Spaced",
        description="Lay separate boxes, such as sleepers or planks",
        default=Strip.spaced,
        **SETTING,
    )
    spacing: FloatProperty(
        name="Spacing",
        description="From one box to the next, in rail units. It shrinks to fit the route evenly",
        default=Strip.spacing,
        min=0.05,
        **_SIZE,
    )
    length: FloatProperty(
        name="Length",
        description="Each box's size along the route, in rail units",
        default=Strip.length,
        min=THINNEST,
        **_SIZE,
    )
    splines: EnumProperty(
        name="Splines",
        description="Which of the curve's splines the strip runs along",
        items=(
            ("ALL", "All", "Every spline", 0),
            ("FIRST", "First", "The first spline only, like the railway of a crossing", 1),
            ("OTHERS", "Others", "All but the first, like the street of a crossing", 2),
        ),
        default=Strip.splines,
        **SETTING,
    )
    profile: PointerProperty(
        type=Object,
        name="Profile",
        description="A flat curve to sweep in place of the rectangle: X to the right, and Y up",
        poll=_is_another_curve,
        **SETTING,
    )
    fit_profile: BoolProperty(
        name="Fit Profile",
        description="Stretch the profile to the strip's Width, Top and Bottom. When off, it has "
        "its true size, with its origin at Offset and Bottom",
        default=True,
        **SETTING,
    )
    flip_profile: BoolProperty(
        name="Flip Profile", description="Swap the profile's left and right", **SETTING
    )

    def mirroring(self) -> list[Move]:
        """What takes the strip to the other side of the route."""
        return [negated("offset"), flipped("flip_profile")]


class TrackSettings:
    """The settings that only a track has."""

    style: EnumProperty(
        name="Style",
        description="How the strips are built",
        items=(
            ("SMOOTH", "Smooth", "Each strip is one prism", 0),
            ("BLOCKS", "Blocks", "Each strip is a chain of boxes, in lanes where it is wide", 1),
        ),
        default=TrackSpec.style,
        **SETTING,
    )
    lane_overlap: FloatProperty(
        name="Lane Overlap",
        description="How far the lanes of a wide strip overlap on a curve, in rail units",
        default=TrackSpec.lane_overlap,
        min=0.05,
        max=0.6,
        **SETTING,
    )
    min_sweep_radius: FloatProperty(
        name="Minimum Sweep Radius",
        description="Where a strip bends tighter than this, in rail units, it gets a square corner",
        default=TrackSpec.min_sweep_radius,
        min=0.0,
        **_SIZE,
    )
    texture_size: FloatProperty(
        name="Texture Size",
        description="How much of the surface one tile of a texture covers each way, in rail units",
        default=TrackSpec.texture_size,
        min=THINNEST,
        max=FARTHEST,
        soft_max=500.0,
        **SETTING,
    )
    strips: CollectionProperty(
        type=TrackStrip,
        name="Strips",
        description="What is swept along the route",
        **OVERRIDABLE,
    )
    active_strip_index: list_index("Strip")
    track_preset: StringProperty(
        description="The preset that the strips began as", options={"HIDDEN"}
    )
    next_end: EnumProperty(
        name="Join At",
        description="The end of this track at which the next piece goes",
        items=END_ITEMS,
        options=set(),
    )

    @property
    def chosen_strip_index(self) -> int:
        """Always in range, which a script may not leave the stored one."""
        return min(self.active_strip_index, len(self.strips) - 1)

    @property
    def active_strip(self) -> TrackStrip | None:
        return self.strips[self.chosen_strip_index] if self.strips else None

    def add_strip(self, strip: Strip, material: Material | None) -> None:
        added = self.strips.add()
        assign(added, strip)
        added.material = material
        tag_owner(self)


classes = (TrackStrip,)
