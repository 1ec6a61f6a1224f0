"""The catalogue, in the sidebar and in the Add menu."""

from bpy.types import Context, Menu, Object, UILayout

from ..geometry.track.catalogue import in_catalogue
from ..operators.pieces import SHAPES
from ..scene.rails import active_rail
from ..scene.track import TRACK_PRESETS
from .base import RailPanel
from .widgets import labelled_row

_ROWS = {
    "": ("LEFT", "STRAIGHT", "RIGHT"),
    "Switch": ("SWITCH_LEFT", "SWITCH_RIGHT"),
    "Junction": ("TEE_LEFT", "TEE", "CROSSROADS", "TEE_RIGHT"),
}
_ICONS = {shape: icon for shape, _, _, icon, _ in SHAPES}


def _draw_button(layout: UILayout, context: Context, preset: str, shape: str, text: str) -> None:
    button = layout.operator("wire_rail.add_piece", text=text, icon=_ICONS[shape])
    button.preset, button.shape = preset, shape
    if (rail := active_rail(context)) is not None:
        button.end = rail.wire_rail.next_end


class WIRE_RAIL_PT_pieces(RailPanel):
    bl_label = "Add Track Piece"
    bl_order = 20
    rail_kind = "TRACK"

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        layout.prop(rail.wire_rail, "next_end")
        column = layout.column()
        for preset, (label, _) in TRACK_PRESETS.items():
            for row_label, shapes in _ROWS.items():
                if in_catalogue(preset, shapes[0]):
                    row = labelled_row(column, row_label or label).grid_flow(
                        columns=len(shapes), even_columns=True, align=True
                    )
                    for shape in shapes:
                        _draw_button(row, context, preset, shape, "")


class WIRE_RAIL_MT_pieces(Menu):
    bl_label = "Track Piece"

    def draw(self, context: Context) -> None:
        row = self.layout.row()
        for preset, (label, _) in TRACK_PRESETS.items():
            column = row.column()
            column.label(text=label)
            column.separator()
            for shape, text, *_ in SHAPES:
                if in_catalogue(preset, shape):
                    _draw_button(column, context, preset, shape, text)


classes = (WIRE_RAIL_PT_pieces, WIRE_RAIL_MT_pieces)
