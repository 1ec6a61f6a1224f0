"""Add Piece."""

from bpy.props import EnumProperty
from bpy.types import Context, OperatorProperties

from ..geometry.track.catalogue import piece
from ..properties.track import END_ITEMS
from ..scene.build import make_current
from ..scene.pieces import add_piece, choose_end
from ..scene.rails import active_rail
from ..scene.track import TRACK_PRESETS
from .base import ReportingOperator, leave_edit_mode
from .creating import present

SHAPES = (
    ("STRAIGHT", "Straight", "A straight across the cell", "SORT_DESC", 0),
    ("LEFT", "Curve Left", "A quarter circle to the left", "LOOP_BACK", 1),
    ("RIGHT", "Curve Right", "A quarter circle to the right", "LOOP_FORWARDS", 2),
    ("SWITCH_LEFT", "Switch Left", "A straight with a branch to the left", "BACK", 3),
    ("SWITCH_RIGHT", "Switch Right", "A straight with a branch to the right", "FORWARD", 4),
    ("TEE", "T", "A street that ends at one across it", "ARROW_LEFTRIGHT", 5),
    ("TEE_LEFT", "T Left", "A straight with a side street on the left", "TRIA_LEFT_BAR", 6),
    ("TEE_RIGHT", "T Right", "A straight with a side street on the right", "TRIA_RIGHT_BAR", 7),
    ("CROSSROADS", "Crossroads", "Two streets that cross", "ADD", 8),
)


class WIRE_RAIL_OT_add_piece(ReportingOperator):
    """Add a piece of track on a free end of the selected one, or else at the 3D cursor"""

    bl_idname = "wire_rail.add_piece"
    bl_label = "Add Piece"

    preset: EnumProperty(
        name="Preset",
        description="The kind of track",
        items=[(key, *words) for key, words in TRACK_PRESETS.items()],
    )
    shape: EnumProperty(name="Shape", description="Its way through the cell", items=SHAPES)
    end: EnumProperty(
        name="Join At",
        description="The end of the selected track at which the piece goes",
        items=END_ITEMS,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, _context: Context, properties: OperatorProperties) -> str:
        if not properties.is_property_set("shape"):
            return ""
        shape = next(row[2] for row in SHAPES if row[0] == properties.shape)
        return f"{TRACK_PRESETS[properties.preset][0]}: {shape.lower()}"

    def run(self, context: Context) -> None:
        piece(self.preset, self.shape)  # Refuses before anything has changed.
        track, joint = active_rail(context), None
        if track and track.wire_rail.kind == "TRACK" and context.active_object.select_get():
            make_current(track)
            joint = track, choose_end(context.scene, track, self.end, self.preset)
        leave_edit_mode(context)
        present(context, add_piece(context, self.preset, self.shape, joint), frame=not joint)


classes = (WIRE_RAIL_OT_add_piece,)
