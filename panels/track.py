"""The Strips section: the style, the list and the chosen strip."""

from bpy.types import Context, Object, PropertyGroup, UILayout, UIList

from ..properties.track import TrackStrip
from .base import RailPanel
from .widgets import draw_list


class WIRE_RAIL_UL_strips(UIList):
    def draw_item(
        self,
        _context: Context,
        layout: UILayout,
        _settings: PropertyGroup,
        item: TrackStrip,
        _icon: int,
        _active_data: PropertyGroup,
        _active_property: str,
    ) -> None:
        icon = "SNAP_INCREMENT" if item.spaced else "REMOVE"
        layout.prop(item, "name", text="", emboss=False, icon=icon)
        icon = "MOD_PHYSICS" if item.collides else "BLANK1"
        layout.prop(item, "collides", text="", emboss=False, icon=icon)


class WIRE_RAIL_PT_strips(RailPanel):
    bl_label = "Strips"
    bl_order = 22
    rail_kind = "TRACK"

    def draw_rail(self, layout: UILayout, _context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        column = layout.column()
        column.row().prop(settings, "style", expand=True)
        if settings.style == "BLOCKS":
            column.prop(settings, "lane_overlap")
        column.prop(settings, "min_sweep_radius", text="Min Radius")
        column.prop(settings, "texture_size")

        buttons = draw_list(layout, "WIRE_RAIL_UL_strips", settings, "strips", "active_strip_index")
        buttons.operator("wire_rail.strip_add", text="", icon="ADD")
        buttons.operator("wire_rail.strip_remove", text="", icon="REMOVE")
        buttons.separator()
        buttons.operator("wire_rail.strip_mirror", text="", icon="MOD_MIRROR")
        if (strip := settings.active_strip) is not None:
            _draw_strip(layout, strip, len(rail.data.splines) > 1 or strip.splines != "ALL")


def _draw_strip(layout: UILayout, strip: TrackStrip, with_splines: bool) -> None:
    has_own_size = strip.profile is not None and not strip.fit_profile
    for names in (("offset", "width"), ("top", "bottom")):
        column = layout.column(align=True)
        for name in names:
            row = column.row(align=True)
            row.active = not (has_own_size and name in ("width", "top"))
            row.prop(strip, name)
    column = layout.column()
    column.prop(strip, "profile")
    if strip.profile is not None:
        column.prop(strip, "fit_profile", text="Fit")
        column.prop(strip, "flip_profile", text="Flip")
    column.prop(strip, "material")
    if with_splines:
        column.prop(strip, "splines")
    column.prop(strip, "collides")
    column.prop(strip, "spaced")
    if strip.spaced:
        column = layout.column(align=True)
        column.prop(strip, "spacing")
        column.prop(strip, "length")


classes = (WIRE_RAIL_UL_strips, WIRE_RAIL_PT_strips)
