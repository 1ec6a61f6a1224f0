"""The sections for the two meshes: Render Geometry and the collider."""

import bpy
from bpy.types import Context, Object, UILayout

from ..geometry.mesh.arrays import Part
from ..scene.rails import active_rail
from ..scene.state import state_of
from .base import RailPanel
from .widgets import labelled_row


def _draw_diameter(layout: UILayout, context: Context, rail: Object, name: str, text: str) -> None:
    """A diameter in rail units, with its true length."""
    metres = getattr(rail.wire_rail, name) * rail.wire_rail.unit_size
    system = "IMPERIAL" if context.scene.unit_settings.system == "IMPERIAL" else "METRIC"
    column = layout.column(align=True)
    column.prop(rail.wire_rail, name, text=text)
    row = labelled_row(column, "")
    row.alignment = "CENTER"
    row.label(text=bpy.utils.units.to_string(system, "LENGTH", metres, precision=4))


def _draw_counts(layout: UILayout, *parts: Part) -> None:
    vertices = sum(part.mesh.vertex_count for part in parts)
    triangles = sum(part.mesh.topology.triangle_count for part in parts)
    layout.label(text=f"{vertices:,} vertices, {triangles:,} triangles")


class WIRE_RAIL_PT_render(RailPanel):
    bl_label = "Render Geometry"
    bl_order = 10

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        settings = rail.wire_rail
        if settings.kind == "WIRE":
            column = layout.column()
            column.prop(settings, "rails")
            if settings.rails == 3:
                column.row().prop(settings, "third_rail", expand=True)
            _draw_diameter(column, context, rail, "wire_diameter", "Wire Diameter")
            column.prop(settings, "tube_sides")
            column.prop(settings, "cap_bevel", text="Cap Bevel")
            column.prop(settings, "min_samples", text="Min Samples")
            layout.prop(settings, "material", text="", placeholder="Material")
        _draw_counts(layout, state_of(rail).render)
        layout.operator("wire_rail.rebuild_render", icon="FILE_REFRESH")


class ColliderPanel(RailPanel):
    """The collider's section, which each kind of rail names in its own way."""

    bl_order = 40

    def draw_header(self, context: Context) -> None:
        if (rail := active_rail(context)) is not None:
            self.layout.prop(rail.wire_rail, "use_collider", text="")

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        settings, state = rail.wire_rail, state_of(rail)
        layout.active = settings.use_collider
        if settings.kind == "WIRE":
            column = layout.column()
            column.row().prop(settings, "collider_shape", text="Shape", expand=True)
            if settings.collider_shape == "CHANNEL":
                _draw_diameter(column, context, rail, "ball_diameter", "Ball Diameter")
                column.prop(settings, "guard_height")
                column.prop(settings, "curvature_detail")
        elif settings.kind == "RAMP":
            column = layout.column()
            _draw_diameter(column, context, rail, "ball_diameter", "Ball Diameter")
            column.prop(settings, "curvature_detail")
        row = layout.row()
        row.use_property_split = False
        row.prop(settings, "show_collider_preview")
        if state.collider_pending:
            layout.label(text="Collider validation is pending", icon="TIME")
        else:
            _draw_counts(layout, state.collider, state.impact)
        layout.operator("wire_rail.rebuild_collider", icon="FILE_REFRESH")


class WIRE_RAIL_PT_channel(ColliderPanel):
    bl_label = "Ball Channel Collider"
    rail_kind = "WIRE"


class WIRE_RAIL_PT_track_collider(ColliderPanel):
    bl_label = "Collider"
    rail_kind = "TRACK"


classes = (WIRE_RAIL_PT_render, WIRE_RAIL_PT_channel, WIRE_RAIL_PT_track_collider)
