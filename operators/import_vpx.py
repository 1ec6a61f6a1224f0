"""File > Import for the wire ramps of a Visual Pinball table."""

from pathlib import Path

import bpy
from bpy.props import FloatProperty, StringProperty
from bpy.types import Context
from bpy_extras.io_utils import ImportHelper

from ..properties.units import UNIT_SIZE
from ..scene.rails import select_only
from .base import ReportingOperator, leave_edit_mode


class WIRE_RAIL_OT_import_vpx(ReportingOperator, ImportHelper):
    """Make an editable rail of each wire ramp in a Visual Pinball X table"""

    bl_idname = "wire_rail.import_vpx"
    bl_label = "Import Wire Ramps"

    filter_glob: StringProperty(default="*.vpx", options={"HIDDEN"})
    unit_size: FloatProperty(
        description="Metres per table unit. The default makes the table life size", **UNIT_SIZE
    )

    def run(self, context: Context) -> None:
        from ..exchange.vpx.rails import import_table  # Only this needs olefile.

        imported = import_table(context, Path(bpy.path.abspath(self.filepath)), self.unit_size)
        leave_edit_mode(context)
        select_only(context, [rail for rail in imported.rails if rail.visible_get()])
        self.report({"INFO"}, imported.summary)
        self.warn_of_problems(imported.rails)


classes = (WIRE_RAIL_OT_import_vpx,)
