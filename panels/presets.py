"""The preset menu in the main panel's header."""

from bl_ui.utils import PresetPanel
from bpy.types import Panel

from ..operators.presets import PRESET_FOLDER


class WIRE_RAIL_PT_presets(PresetPanel, Panel):
    bl_label = "Wire Rail Presets"
    preset_subdir = PRESET_FOLDER
    preset_operator = "script.execute_preset"
    preset_add_operator = "wire_rail.preset_add"


classes = (WIRE_RAIL_PT_presets,)
