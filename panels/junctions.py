"""The Junctions section: what the rail is joined to, and its diverters."""

from bpy.types import Context, Object, PropertyGroup, UILayout

from ..scene.links import links_of
from .base import CarrierPanel

# By whether the active rail is the one that follows, and whether that one's start is held.
_SIDES = {
    (True, True): "Splits from",
    (True, False): "Merges into",
    (False, True): "Split to",
    (False, False): "Merge from",
}


def _draw_link(layout: UILayout, rail: Object, holder: Object, link: PropertyGroup) -> None:
    other = link.target if holder == rail else holder
    if link.to == "SIDE":
        words = _SIDES[holder == rail, link.is_start]
    elif holder == rail:
        words = f"{'Start' if link.is_start else 'End'} follows"
    else:
        words = f"{link.to.title()} holds"
    column = layout.box().column()
    row = column.row()
    row.label(text=f"{words} {other.name}", translate=False)
    row.operator("wire_rail.disconnect", text="", icon="UNLINKED", emboss=False).other = other.name
    if link.to == "SIDE":
        column.prop(link, "distance")
        if link.is_start:
            column.prop(holder.wire_rail, "diverted")


class WIRE_RAIL_PT_junctions(CarrierPanel):
    bl_label = "Junctions"
    bl_order = 35
    bl_options = {"DEFAULT_CLOSED"}

    def draw_rail(self, layout: UILayout, _context: Context, rail: Object) -> None:
        if rail.wire_rail.kind == "WIRE":
            row = layout.row(align=True)
            row.operator("wire_rail.branch", text="Add Split").merge = False
            row.operator("wire_rail.branch", text="Add Merge").merge = True
        for holder, link in links_of(rail):
            _draw_link(layout, rail, holder, link)


classes = (WIRE_RAIL_PT_junctions,)
