"""What the sidebar's panels share."""

from bpy.types import Context, Object, Panel, UILayout

from ..scene.rails import active_rail, is_carrier


class SidebarPanel(Panel):
    """A panel in the Wire Rail tab."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Wire Rail"


class RailPanel(SidebarPanel):
    """A section about the active rail. Subclasses define `draw_rail` and a `bl_order`."""

    bl_parent_id = "WIRE_RAIL_PT_rail"
    rail_kind: str | None = None  # Such as "WIRE", where only that kind has this section.

    @classmethod
    def poll(cls, context: Context) -> bool:
        rail = active_rail(context)
        return rail is not None and cls.rail_kind in (None, rail.wire_rail.kind)

    def draw_rail(self, layout: UILayout, context: Context, rail: Object) -> None:
        raise NotImplementedError

    def draw(self, context: Context) -> None:
        self.layout.use_property_split = True
        self.layout.use_property_decorate = False
        self.draw_rail(self.layout, context, active_rail(context))


class CarrierPanel(RailPanel):
    """A section for a wire rail and for a ramp."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_carrier(active_rail(context))
