"""A rail's settings: `curve_object.wire_rail`."""

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty
from bpy.types import Material, Object, PropertyGroup

from ..geometry.spec import MAX_WIRES, RailSpec
from .export import ExportSettings
from .fixtures import FixtureSettings
from .knots import KnotSettings
from .layouts import LayoutSettings, relay_layouts
from .links import LinkSettings
from .physics import PhysicsSettings
from .ramp import RampSettings
from .roll import RollSettings
from .track import TrackSettings
from .units import UnitSettings
from .updates import OVERRIDABLE, SETTING, tag_owner

FORMAT_VERSION = 2


class RailSettings(
    UnitSettings,
    KnotSettings,
    LayoutSettings,
    LinkSettings,
    FixtureSettings,
    TrackSettings,
    RampSettings,
    PhysicsSettings,
    RollSettings,
    ExportSettings,
    PropertyGroup,
):
    """All that an object stores as a rail, of whichever kind."""

    format_version: IntProperty(
        name="Format Version",
        description="The format in which this rail is stored; 0 on an object that is not a rail",
        options={"HIDDEN"},
    )
    kind: EnumProperty(
        name="Kind",
        description="What is built along the route",
        items=(
            ("WIRE", "Wire Rail", "Wires that carry a ball", 0),
            ("TRACK", "Track", "Flat strips: railway, street or bridge", 1),
            ("RAMP", "Ramp", "A floor and two walls that carry a ball", 2),
        ),
        update=tag_owner,
        options={"HIDDEN"},
    )
    keep_meshes: BoolProperty(
        name="Keep Meshes in File",
        description="Save the meshes, so that the rail shows on a machine without the add-on",
        default=True,
        options=set(),
        **OVERRIDABLE,
    )

    rails: IntProperty(
        name="Rails",
        description="The number of wires",
        default=len(RailSpec.layouts[0].wires),
        min=1,
        max=MAX_WIRES,
        update=relay_layouts,
        options=set(),
    )
    third_rail: EnumProperty(
        name="Third Rail",
        description="The side of the upper wire when there are three",
        items=(
            ("LEFT", "Left", "To the left of travel", 0),
            ("RIGHT", "Right", "To the right of travel", 1),
        ),
        default="RIGHT",
        update=relay_layouts,
        options=set(),
    )
    material: PointerProperty(
        type=Material,
        name="Material",
        description="The material of everything generated",
        **SETTING,
    )
    # The curve's own material when last seen: putting another there changes `material`.
    curve_material: PointerProperty(type=Material, options={"HIDDEN"})
    wire_diameter: FloatProperty(
        name="Wire Diameter",
        description="The thickness of every wire and fixture, in rail units",
        default=RailSpec.wire_diameter,
        min=0.1,
        soft_max=30.0,
        step=10,
        **SETTING,
    )
    tube_sides: IntProperty(
        name="Tube Sides",
        description="The number of faces round each wire",
        default=RailSpec.tube_sides,
        min=6,
        max=16,
        **SETTING,
    )
    cap_bevel: FloatProperty(
        name="Wire Cap Bevel",
        description="The chamfer on every exposed end, in rail units, up to half the diameter",
        default=RailSpec.cap_bevel,
        min=0.0,
        soft_max=15.0,
        **SETTING,
    )
    min_samples: IntProperty(
        name="Minimum Samples Per Layout Span",
        description="The fewest intervals from one layout to the next. Bends add their own",
        default=RailSpec.min_samples,
        min=2,
        max=64,
        **SETTING,
    )

    use_collider: BoolProperty(
        name="Collider",
        description="Build a collider. Turn it off for a rail that is only decoration",
        default=True,
        options=set(),
        **SETTING,
    )
    collider_shape: EnumProperty(
        name="Collider Shape",
        description="What the ball collides with",
        items=(
            ("CHANNEL", "Channel", "One smooth channel, for a ball that rides on the wires", 0),
            ("WIRES", "Wires", "A tube round each wire, for a guide that is hit from the side", 1),
        ),
        default=RailSpec.collider_shape,
        options=set(),
        **SETTING,
    )
    guard_height: FloatProperty(
        name="Guard Height",
        description="Invisible walls that rise this far from the channel's rims, and keep the "
        "ball in. In rail units; 0 is none",
        default=RailSpec.guard_height,
        min=0.0,
        soft_max=200.0,
        step=100,
        **SETTING,
    )
    ball_diameter: FloatProperty(
        name="Ball Diameter",
        description="The ball that the channel is fitted to, in rail units. The wires stay put",
        default=RailSpec.ball_diameter,
        min=1.0,
        soft_max=200.0,
        step=10,
        **SETTING,
    )
    curvature_detail: IntProperty(
        name="Curvature Detail",
        description="How closely the collider follows bends: to within 0.8 units divided by this",
        default=RailSpec.curvature_detail,
        min=2,
        max=32,
        **SETTING,
    )
    show_collider_preview: BoolProperty(
        name="Show Collider Preview",
        description="Draw the collider in green, and keep it current during a drag",
        options=set(),
        **SETTING,
    )

    render_object: PointerProperty(
        type=Object, name="Render Object", description="The visible mesh", **OVERRIDABLE
    )
    collider_object: PointerProperty(
        type=Object, name="Collider Object", description="The collider", **OVERRIDABLE
    )
    impact_object: PointerProperty(
        type=Object,
        name="Impact Object",
        description="The collider of the hairpin arcs, if there are any",
        **OVERRIDABLE,
    )
    # Those two while the rail has no such mesh, if the artist has made use of them.
    spare_collider_object: PointerProperty(type=Object, options={"HIDDEN"}, **OVERRIDABLE)
    spare_impact_object: PointerProperty(type=Object, options={"HIDDEN"}, **OVERRIDABLE)


classes = (RailSettings,)


def register() -> None:
    bpy.types.Object.wire_rail = PointerProperty(type=RailSettings, **OVERRIDABLE)


def unregister() -> None:
    del bpy.types.Object.wire_rail
