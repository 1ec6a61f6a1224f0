"""The buttons of the fixture list."""

from bpy.props import BoolProperty, EnumProperty
from bpy.types import Context, Event, Object, OperatorProperties, PropertyGroup

from ..geometry.edit.places import roomy_place, shift_of_duplicate
from ..geometry.fixtures.ring import Arc
from ..geometry.fixtures.spec import PairShape
from ..geometry.problems import Level
from ..geometry.rail import RailModel
from ..properties.animation import finish_copy, move_settings, remove_item
from ..properties.assigning import assign
from ..properties.fixture_supports import STAND_MIRROR
from ..properties.fixtures import FIXTURE_KINDS, KIND_ITEMS, PLACE
from ..properties.moves import flipped, negated, shifted
from ..properties.updates import tag_owner
from ..scene.build import make_current
from ..scene.inputs.specs import read
from .base import RailOperator
from .editing import unlinked_ends


class WIRE_RAIL_OT_fixture_add(RailOperator):
    """Add a support at a free place along the route, or a fitting at a free end"""

    bl_idname = "wire_rail.fixture_add"
    bl_label = "Add Fixture"
    rail_kind = "WIRE"

    kind: EnumProperty(name="Kind", description="The kind of fixture", items=KIND_ITEMS)
    find_end: BoolProperty(
        name="Find End",
        description="Give a fitting an end and wires where it can be built, and not the usual ones",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    @classmethod
    def description(cls, _context: Context, properties: OperatorProperties) -> str:
        chosen = properties.is_property_set("kind")
        return FIXTURE_KINDS[properties.kind].description if chosen else cls.__doc__ or ""

    def invoke(self, context: Context, _event: Event) -> set[str]:
        self.find_end = True  # A script counts on the defaults.
        return self.execute(context)

    def run_on(self, _context: Context, rail: Object) -> None:
        distance = 0.0  # Where there is no route yet, the fixture waits for one.
        if (model := _model_if_routed(rail)) is not None:
            distance = roomy_place(model)
        add_fixture(rail.wire_rail, self.kind, distance)
        if self.find_end and model is not None and not rail.wire_rail.active_fixture.is_support:
            _move_to_free_end(rail)


def add_fixture(settings: PropertyGroup, kind: str, distance: float) -> None:
    """Appends one with its defaults, and chooses it."""
    added = settings.fixtures.add()
    added.kind, added.distance = kind, distance
    settings.active_fixture_index = len(settings.fixtures) - 1


def _move_to_free_end(rail: Object) -> None:
    """Gives the chosen fitting the first end and wires where it builds, or else the first tried."""
    settings = rail.wire_rail
    fitting, index = settings.active_fixture, settings.active_fixture_index
    has_pair = issubclass(FIXTURE_KINDS[fitting.kind].shape, PairShape)
    ends = sorted(unlinked_ends(rail), key=lambda end: end != fitting.end) or [fitting.end]
    first_wires = range(1, max(settings.rails, 2), 2) if has_pair else [1]
    places = [(end, wire) for end in ends for wire in first_wires]
    for end, wire in [*places, places[0]]:
        fitting.end = end
        if has_pair:
            fitting.shape_settings.rail_a, fitting.shape_settings.rail_b = wire, wire + 1
        problems = make_current(rail).render.problems
        if not any(each.fixture == index and each.level > Level.NOTE for each in problems):
            return


def _model_if_routed(rail: Object) -> RailModel | None:
    model = make_current(rail).model
    return model if isinstance(model, RailModel) and model.routes else None


class FixtureOperator(RailOperator):
    """Acts on the chosen fixture."""

    rail_kind = "WIRE"
    fixture_kind: str | None = None

    @classmethod
    def objection(cls, rail: Object | None) -> str:
        if rail is None or super().objection(rail):
            return super().objection(rail)
        if (fixture := rail.wire_rail.active_fixture) is None:
            return "No fixture is chosen"
        if cls.fixture_kind not in (None, fixture.kind):
            return f"The chosen fixture is not a {cls.fixture_kind}".capitalize()
        return ""


class WIRE_RAIL_OT_fixture_remove(FixtureOperator):
    """Remove this fixture"""

    bl_idname = "wire_rail.fixture_remove"
    bl_label = "Remove Fixture"

    def run_on(self, _context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        remove_item(settings.fixtures, settings.active_fixture_index)
        settings.active_fixture_index = min(
            settings.active_fixture_index, len(settings.fixtures) - 1
        )
        tag_owner(settings)


class WIRE_RAIL_OT_fixture_duplicate(FixtureOperator):
    """Copy this fixture: a support to a free place nearby, and a fitting to the other end"""

    bl_idname = "wire_rail.fixture_duplicate"
    bl_label = "Duplicate Fixture"

    def run_on(self, _context: Context, rail: Object) -> None:
        settings, model = rail.wire_rail, _model_if_routed(rail)
        if not settings.active_fixture.is_support:
            change = flipped("end")
        else:
            shift = (
                0.0 if model is None else shift_of_duplicate(model, settings.active_fixture_index)
            )
            change = shifted("distance", shift)
        copy = settings.fixtures.add()
        original = settings.active_fixture  # Looked up after adding, which moves the items.
        copy.copy_from(original)
        finish_copy(original, copy, [change])
        settings.active_fixture_index = len(settings.fixtures) - 1


class WIRE_RAIL_OT_fixture_apply_to_all(FixtureOperator):
    """Copy this fixture's settings, but not its place, to the rail's other fixtures of its kind"""

    bl_idname = "wire_rail.fixture_apply_to_all"
    bl_label = "Apply to All"

    def run_on(self, _context: Context, rail: Object) -> None:
        source = rail.wire_rail.active_fixture
        for fixture in rail.wire_rail.fixtures:
            if fixture.kind == source.kind and fixture != source:
                fixture.copy_from(source, but=PLACE)


class WIRE_RAIL_OT_ring_level(FixtureOperator):
    """Centre this arc on straight up or straight down, whichever is nearer"""

    bl_idname = "wire_rail.ring_level"
    bl_label = "Level"
    fixture_kind = "RING"

    arc: EnumProperty(
        name="Arc",
        description="The arc to level",
        items=(
            ("CUTOUT", "Cutout", "The arc that is removed"),
            ("STRAIGHT", "Straight Line", "The arc that becomes a chord"),
        ),
    )

    def run_on(self, _context: Context, rail: Object) -> None:
        arc = getattr(rail.wire_rail.active_fixture.ring, self.arc.lower())
        assign(arc, read(Arc, arc).levelled())


class WIRE_RAIL_OT_stand_mirror(FixtureOperator):
    """Reflect this stand, foot and all, to the other side of the route"""

    bl_idname = "wire_rail.stand_mirror"
    bl_label = "Mirror"
    fixture_kind = "STAND"

    def run_on(self, _context: Context, rail: Object) -> None:
        moves = [negated("offset[0]"), *(move.inside("stand") for move in STAND_MIRROR)]
        move_settings(rail.wire_rail.active_fixture, moves)


classes = (
    WIRE_RAIL_OT_fixture_add,
    WIRE_RAIL_OT_fixture_remove,
    WIRE_RAIL_OT_fixture_duplicate,
    WIRE_RAIL_OT_fixture_apply_to_all,
    WIRE_RAIL_OT_ring_level,
    WIRE_RAIL_OT_stand_mirror,
)
