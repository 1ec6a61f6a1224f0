"""The preset menu in the main panel's header."""

import bpy
from bl_ui.utils import PresetPanel
from bpy.types import Context, Panel

from ..operators.presets import PRESET_FOLDER
from ..properties.animation import reorder_animation


class WIRE_RAIL_PT_presets(PresetPanel, Panel):
    bl_label = "Wire Rail Presets"
    preset_subdir = PRESET_FOLDER
    preset_operator = "script.execute_preset"
    preset_add_operator = "wire_rail.preset_add"

    @staticmethod
    def reset_cb(context: Context, _filepath: str = "") -> None:
        """The keyframes and drivers of the layouts and fixtures go with them."""
        settings = context.active_object.wire_rail
        for items in (settings.layouts, settings.fixtures):
            reorder_animation(items, ())

    @staticmethod
    def post_cb(_context: Context, _filepath: str = "") -> None:
        """Blender gives presets no undo step, but this one replaces layouts and fixtures."""
        bpy.ops.ed.undo_push(message="Wire Rail Preset")


classes = (WIRE_RAIL_PT_presets,)
