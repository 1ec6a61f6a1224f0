"""Taking one copy out of a row of supports, so that it can be moved or changed alone."""

from bpy.props import IntProperty
from bpy.types import Context, Event, Object, PropertyGroup

from ..geometry.edit.places import copy_distances
from ..geometry.problems import RefusedError
from ..geometry.route.route import Route
from ..properties.animation import finish_copy, remove_item
from ..properties.moves import shifted
from .editing import first_bundle, wire_model
from .fixtures import FixtureOperator
from .slide import SlideOperator

_COPY = {"name": "Copy", "description": "Which copy of the row, counted from 1", "min": 1}


def _distance_of(row: PropertyGroup, earlier: int, route: Route) -> float:
    """The Distance of the copy that has so many before it."""
    distance = row.distance + earlier * row.spacing
    return distance % route.length if route.closed else distance


def take_out(rail: Object, index: int, copy: int) -> None:
    """Splits a row into the copies before one, that one, and those after it. Nothing moves.

    The first part keeps the row's number, and the lone copy becomes the chosen fixture.
    """
    settings, model = rail.wire_rail, wire_model(rail)
    route = model.routes[0]
    count = len(copy_distances(route, model.spec.fixtures[index : index + 1]))
    if count < 2:
        raise RefusedError("The chosen fixture is not a row. Raise its Count, or tick Fill.")
    if copy > count:
        raise RefusedError(f"The row has only {count} copies.")
    # Round a closed route, a row that went on filling would come back over the others.
    fills = settings.fixtures[index].fill and not route.closed
    parts = [(0, copy - 1, False), (copy - 1, 1, False), (copy, count - copy, fills)]
    for first, size, fill in (part for part in parts if part[1]):
        part = settings.fixtures.add() if first else settings.fixtures[index]
        if first:
            row = settings.fixtures[index]  # Looked up after adding, which moves the items.
            part.copy_from(row)
            shift = _distance_of(row, first, route) - row.distance
            finish_copy(row, part, [shifted("distance", shift)])
        part.count, part.fill = size, fill
        if first == copy - 1:
            settings.active_fixture_index = len(settings.fixtures) - 1 if first else index


class WIRE_RAIL_OT_fixture_take_out(FixtureOperator):
    """Make one copy of this row a support of its own. Dragging its small diamond does the same"""

    bl_idname = "wire_rail.fixture_take_out"
    bl_label = "Take Out a Copy"

    copy: IntProperty(**_COPY, default=1, options={"SKIP_SAVE"})

    def run_on(self, _context: Context, rail: Object) -> None:
        take_out(rail, rail.wire_rail.active_fixture_index, self.copy)


class WIRE_RAIL_OT_slide_copy(SlideOperator):
    """Take this copy out of its row, and slide it"""

    bl_idname = "wire_rail.slide_copy"
    bl_label = "Slide Copy"

    copy: IntProperty(**_COPY, default=1, options={"HIDDEN"})

    def begin(self, context: Context, rail: Object, _event: Event) -> None:
        fixtures = rail.wire_rail.fixtures
        row, self._fixture_count = fixtures[self.index], len(fixtures)
        self._row = row.count, row.fill
        self.grip(context, rail, _distance_of(row, self.copy - 1, first_bundle(rail).route))

    def apply(self, context: Context, rail: Object) -> None:
        if len(rail.wire_rail.fixtures) == self._fixture_count:
            self.run_on(context, rail)
        else:  # The row is split already.
            rail.wire_rail.active_fixture.distance = self.value

    def restore(self, rail: Object) -> None:
        settings = rail.wire_rail
        while len(settings.fixtures) > self._fixture_count:
            remove_item(settings.fixtures, len(settings.fixtures) - 1)
        row, settings.active_fixture_index = settings.fixtures[self.index], self.index
        row.count, row.fill = self._row

    def run_on(self, _context: Context, rail: Object) -> None:
        take_out(rail, self.index, self.copy)
        rail.wire_rail.active_fixture.distance = self.value


classes = (WIRE_RAIL_OT_fixture_take_out, WIRE_RAIL_OT_slide_copy)
