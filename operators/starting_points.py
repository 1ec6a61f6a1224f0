"""Add > Wire Rail: finished rails to start from."""

from math import ceil, isfinite

from bpy.props import BoolProperty, EnumProperty, FloatProperty
from bpy.types import Context, Event, OperatorProperties

from ..geometry.edit.starting_points import STARTING_POINTS, Spiral, StartingPoint
from ..geometry.problems import RefusedError
from ..scene.create import create_rail
from .base import leave_edit_mode
from .creating import BallSizeOperator, present


class WIRE_RAIL_OT_add_starting_point(BallSizeOperator):
    """Add a finished rail, with its supports and fittings, at the 3D cursor"""

    bl_idname = "wire_rail.add_starting_point"
    bl_label = "Add Finished Rail"

    kind: EnumProperty(
        name="Kind",
        description="The rail to start from",
        items=tuple(
            (name, start.label, start.description, start.icon, number)
            for number, (name, start) in enumerate(STARTING_POINTS.items())
        ),
    )
    radius: FloatProperty(
        name="Radius",
        description="A spiral's radius, in rail units",
        default=Spiral.radius,
        min=80.0,
        max=10_000.0,
        soft_max=1000.0,
        step=100,
        precision=1,
        options={"SKIP_SAVE"},
    )
    turns: FloatProperty(
        name="Turns",
        description="How many times a spiral goes round",
        default=Spiral.turns,
        min=0.25,
        max=20.0,
        soft_max=8.0,
        step=25,
        options={"SKIP_SAVE"},
    )
    drop: FloatProperty(
        name="Drop",
        description="How far a spiral falls from its start to its end, in rail units",
        default=Spiral().usual_drop,
        min=0.0,
        max=100_000.0,
        soft_max=2000.0,
        step=100,
        precision=1,
        options={"SKIP_SAVE"},
    )
    clockwise: BoolProperty(
        name="Clockwise",
        description="Turn a spiral to the right, and not to the left",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, _context: Context, properties: OperatorProperties) -> str:
        return STARTING_POINTS[properties.kind].description

    def invoke(self, context: Context, _event: Event) -> set[str]:
        if self.kind != "SPIRAL":
            return self.execute(context)
        # Set now, so that what the dialog shows is what it builds.
        self.drop = self.drop
        self.take_unit_size(context)
        return context.window_manager.invoke_props_dialog(self, title="Add Spiral")

    def draw(self, _context: Context) -> None:
        self.layout.use_property_split = True
        shape = ("radius", "turns", "drop", "clockwise") if self.kind == "SPIRAL" else ()
        for name in ("kind", *shape, "ball_size"):
            self.layout.prop(self, name)

    def _spiral(self) -> StartingPoint:
        if not isfinite(self.radius + self.turns + self.drop):
            raise RefusedError("Radius, Turns and Drop must be numbers.")
        spiral = Spiral(self.radius, self.turns, self.clockwise)
        if not self.properties.is_property_set("drop"):
            self.drop = spiral.usual_drop
        if self.drop < (least := ceil(spiral.least_drop)):
            self.drop = least
            self.report({"WARNING"}, f"Drop was raised to {least}, so that the turns do not touch")
        return spiral.starting_point(self.drop)

    def run(self, context: Context) -> None:
        start = self._spiral() if self.kind == "SPIRAL" else STARTING_POINTS[self.kind]
        leave_edit_mode(context)
        name = start.label
        rail = create_rail(context, name, [start.route], unit_size=self.take_unit_size(context))
        settings = rail.wire_rail
        settings.collider_shape = start.spec.collider_shape
        settings.layouts.clear()
        settings.rails = len(start.spec.layouts[0].wires)
        for layout in start.spec.layouts:
            settings.add_layout(layout)
        for fixture in start.spec.fixtures:
            settings.add_fixture(fixture)
        present(context, rail)


classes = (WIRE_RAIL_OT_add_starting_point,)
