"""The preset menu in the main panel's header."""

import bpy
from bl_ui.utils import PresetPanel
from bpy.types import Context, Panel

from ..operators.presets import PRESET_FOLDER


class WIRE_RAIL_PT_presets(PresetPanel, Panel):
    bl_label = "Wire Rail Presets"
    preset_subdir = PRESET_FOLDER
    preset_operator = "script.execute_preset"
    preset_add_operator = "wire_rail.preset_add"

    @staticmethod
    def post_cb(_context: Context, _filepath: str = "") -> None:
        """Blender gives presets no undo step, but this one replaces layouts and fixtures."""
        bpy.ops.ed.undo_push(message="Wire Rail Preset")


classes = (WIRE_RAIL_PT_presets,)
