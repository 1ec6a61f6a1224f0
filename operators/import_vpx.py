"""File > Import for a Visual Pinball table."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, FloatProperty, StringProperty
from bpy.types import Context
from bpy_extras.io_utils import ImportHelper

from ..properties.units import UNIT_SIZE
from ..scene.rails import select_only
from .base import ReportingOperator, leave_edit_mode


class WIRE_RAIL_OT_import_vpx(ReportingOperator, ImportHelper):
    """Make an editable rail of each wire ramp in a Visual Pinball X table"""

    bl_idname = "wire_rail.import_vpx"
    bl_label = "Import Table"

    filter_glob: StringProperty(default="*.vpx", options={"HIDDEN"})
    whole_table: BoolProperty(
        name="Whole Table",
        description="Also bring in the flat ramps, and the playfield, walls, rubbers, primitives "
        "and glass",
        options={"SKIP_SAVE"},
    )
    unit_size: FloatProperty(
        description="Metres per table unit. The default makes the table life size", **UNIT_SIZE
    )

    def run(self, context: Context) -> None:
        from ..exchange.vpx.importing import import_vpx  # Only tables need their libraries.

        path = Path(bpy.path.abspath(self.filepath))
        imported = import_vpx(context, path, self.unit_size, whole_table=self.whole_table)
        leave_edit_mode(context)
        select_only(context, [rail for rail in imported.rails if rail.visible_get()])
        self.report({"INFO"}, imported.summary)
        self.warn_of_problems(imported.rails)


classes = (WIRE_RAIL_OT_import_vpx,)
