"""Fixtures as a .blend stores them. Each kind is one row of `FIXTURE_KINDS`."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
)
from bpy.types import Context, Material

from ..geometry.fixtures.cradle import Cradle
from ..geometry.fixtures.elbow import Elbow
from ..geometry.fixtures.flap import Flap
from ..geometry.fixtures.hairpin import Hairpin
from ..geometry.fixtures.object import Object
from ..geometry.fixtures.ring import Ring
from ..geometry.fixtures.rung import Rung
from ..geometry.fixtures.spec import Fitting, Fixture, Shape, Support, SupportShape
from ..geometry.fixtures.stand import Stand
from ..geometry.fixtures.tab import Tab
from ..geometry.fixtures.trim import Trim
from ..geometry.numeric.tolerances import SAME_PLACE
from .assigning import assign
from .fixture_base import Inputs, Settings, length
from .fixture_fittings import ElbowSettings, HairpinSettings, TrimSettings
from .fixture_hardware import FlapSettings, ObjectSettings, TabSettings
from .fixture_supports import CradleSettings, RingSettings, RungSettings, StandSettings
from .moves import Move, flipped, negated
from .pins import PIN_SETTINGS, TURNED_ROUND, Pinned
from .updates import IN_UNITS, OVERRIDABLE, SETTING, list_index, tag_owner


class FixtureKind(NamedTuple):
    """A kind's shape and settings, and its entry in the menu."""

    number: int  # Saved in files, so it never changes.
    shape: type[Shape]
    settings: type[Settings]
    icon: str
    description: str


FIXTURE_KINDS = {
    kind.shape.__name__.upper(): kind
    for kind in (
        FixtureKind(0, Ring, RingSettings, "MESH_CIRCLE", "A circle round the wires"),
        FixtureKind(1, Rung, RungSettings, "REMOVE", "A bar under the wires that carry the ball"),
        FixtureKind(2, Cradle, CradleSettings, "SHARPCURVE", "A bottom bar with two rising arms"),
        FixtureKind(3, Stand, StandSettings, "IPO_CONSTANT", "A rung, a leg and a foot"),
        FixtureKind(4, Hairpin, HairpinSettings, "LOOP_BACK", "Join two wire ends in a loop"),
        FixtureKind(5, Elbow, ElbowSettings, "SORT_ASC", "Bend two wire ends straight down"),
        FixtureKind(6, Trim, TrimSettings, "TRACKING_CLEAR_FORWARDS", "Shorten wires at one end"),
        FixtureKind(7, Tab, TabSettings, "MOD_SCREW", "A plate with a screw, to land on a post"),
        FixtureKind(8, Flap, FlapSettings, "IPO_EASE_IN_OUT", "Lift the ball from the ground"),
        FixtureKind(9, Object, ObjectSettings, "OBJECT_DATA", "Any mesh of yours, as a support"),
    )
}
KIND_ITEMS = tuple(
    (name, kind.shape.__name__, kind.description, kind.icon, kind.number)
    for name, kind in FIXTURE_KINDS.items()
)
# What Apply to All leaves alone. Two fittings on the same wires at one end would clash.
PLACE = (
    *("distance", "from_end", *PIN_SETTINGS, "count", "spacing", "fill"),
    *("end", "rail_a", "rail_b", "post_object"),
)


class _KindGroups:
    """`ring`, `hairpin` and the rest. Blender stores only the groups that are used."""

    __annotations__ = {
        name.lower(): PointerProperty(type=kind.settings, **OVERRIDABLE)
        for name, kind in FIXTURE_KINDS.items()
    }


def _take_usual_end(fixture: Settings, _context: Context) -> None:
    """A flap starts out at the entry, and the other fittings at the exit."""
    usual = FIXTURE_KINDS[fixture.kind].shape.usual_end
    if not fixture.is_property_set("end") and usual != fixture.end:
        fixture.end = usual
    tag_owner(fixture)


class RailFixture(_KindGroups, Pinned, Settings):
    """A support or a fitting: its place, its stock, and a group for each kind's own settings."""

    kind: EnumProperty(
        name="Kind",
        description="The kind of fixture",
        items=KIND_ITEMS,
        update=_take_usual_end,
        **OVERRIDABLE,
    )
    enabled: BoolProperty(
        name="Enabled",
        description="Show the fixture in the render mesh. The collider is the same either way",
        default=Support.enabled,
        **SETTING,
    )
    wire_diameter: FloatProperty(
        name="Wire Diameter",
        description="The thickness of this fixture's wire; 0 takes the rail's",
        min=0.0,
        soft_max=30.0,
        step=10,
        **SETTING,
    )
    material: PointerProperty(
        type=Material,
        name="Material",
        description="This fixture's own. Without one it takes the rail's, or its source's",
        **SETTING,
    )

    distance: length("Distance", "How far along the route the first copy sits", Support.distance)
    from_end: BoolProperty(
        name="From End",
        description="Measure and repeat back from the end, so the support stays by the exit",
        default=Support.from_end,
        **SETTING,
    )
    count: IntProperty(
        name="Count",
        description="The number of copies",
        default=Support.count,
        min=1,
        soft_max=100,
        **SETTING,
    )
    spacing: length("Spacing", "The distance from one copy to the next", Support.spacing, 0.01)
    fill: BoolProperty(
        name="Fill",
        description="Repeat as far as the route goes",
        default=Support.fill,
        **SETTING,
    )
    offset: FloatVectorProperty(
        name="Offset",
        description="Move the support in the section: X to the right of travel, Z up",
        size=2,
        default=Support.offset,
        **IN_UNITS,
    )
    solder_threshold: length(
        "Solder Threshold",
        "Solder the support to each wire that it comes this close to",
        Support.solder_threshold,
    )
    solder_size: FloatProperty(
        name="Solder Size",
        description="The size of each blob of solder; 0 leaves them out",
        default=Support.solder_size,
        min=0.0,
        soft_max=3.0,
        **SETTING,
    )

    end: EnumProperty(
        name="End",
        description="The end of the route that the fitting sits at",
        items=(
            ("START", "Start", "Where the route starts", 0),
            ("END", "End", "Where the route ends", 1),
        ),
        default=Fitting.end,
        **SETTING,
    )

    @property
    def is_support(self) -> bool:
        return issubclass(FIXTURE_KINDS[self.kind].shape, SupportShape)

    @property
    def shape_settings(self) -> Settings:
        """The group that belongs to this fixture's kind."""
        return getattr(self, self.kind.lower())

    @property
    def inputs(self) -> Inputs:
        """A hidden support looks at nothing. A hidden fitting still shapes the collider."""
        inputs = self.shape_settings.inputs
        return inputs if inputs and (self.enabled or not self.is_support) else {}

    def copy_from(self, other: Settings, but: Container[str] = ()) -> None:
        super().copy_from(other, but)
        self.shape_settings.copy_from(other.shape_settings, but)

    def last_distance(self, route_length: float) -> float:
        """The Distance of the last copy that fits on an open route."""
        room = max((route_length - self.distance + SAME_PLACE) // self.spacing, 0)
        return self.distance + self.spacing * (room if self.fill else min(room, self.count - 1))

    def reversal(self, wire_map: Sequence[int]) -> list[Move]:
        place = [*TURNED_ROUND, negated("offset[0]")] if self.is_support else [flipped("end")]
        shape = self.shape_settings.reversal(wire_map)
        return place + [move.inside(self.kind.lower()) for move in shape]


class FixtureSettings:
    """A rail's list of fixtures."""

    fixtures: CollectionProperty(
        type=RailFixture,
        name="Fixtures",
        description="The supports and end fittings",
        **OVERRIDABLE,
    )
    active_fixture_index: list_index("Fixture")
    solder_material: PointerProperty(
        type=Material,
        name="Solder Material",
        description="The material of all the solder. Without one it takes the rail's",
        **SETTING,
    )

    @property
    def active_fixture(self) -> RailFixture | None:
        index = self.active_fixture_index
        return self.fixtures[index] if index < len(self.fixtures) else None

    def add_fixture(self, fixture: Fixture) -> RailFixture:
        added: RailFixture = self.fixtures.add()
        added.kind = type(fixture.shape).__name__.upper()
        assign(added, fixture)
        assign(added.shape_settings, fixture.shape)
        return added


classes = (RailFixture,)
