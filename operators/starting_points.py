"""Add > Wire Rail: finished rails to start from."""

from bpy.props import EnumProperty
from bpy.types import Context, OperatorProperties

from ..geometry.edit.starting_points import STARTING_POINTS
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

    @classmethod
    def description(cls, _context: Context, properties: OperatorProperties) -> str:
        return STARTING_POINTS[properties.kind].description

    def run(self, context: Context) -> None:
        leave_edit_mode(context)
        start = STARTING_POINTS[self.kind]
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
