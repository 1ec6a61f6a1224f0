"""Sets up a Blender window for screenshots."""

import bpy

from wire_rail.panels.base import RailPanel

CHROME = "MATCAP", "metal_shiny.exr"  # Solid shading's light and studio light.


def clear_view(user):
    bpy.context.preferences.system.viewport_aa = "FXAA"
    overlay = user.space.overlay
    overlay.show_text = overlay.show_cursor = overlay.show_object_origins = False
    overlay.show_floor = overlay.show_axis_x = overlay.show_axis_y = False
    user.space.show_region_toolbar = user.space.show_gizmo_navigate = False
    user.space.shading.show_object_outline = False


def subclasses(base):
    return [each for cls in base.__subclasses__() for each in (cls, *subclasses(cls))]


def open_only(*labels, hide_others=False):
    """Blender remembers by name which sections are open, so they come back under new names."""
    panels = [cls for cls in subclasses(RailPanel) if hasattr(cls, "bl_label")]
    for cls in reversed(panels):
        if cls.is_registered:
            bpy.utils.unregister_class(cls)
    names = {}
    for cls in panels:
        old = getattr(cls, "bl_idname", cls.__name__)
        cls.bl_idname = names[old] = f"{old}x"
        cls.bl_parent_id = names.get(cls.bl_parent_id, cls.bl_parent_id)
        cls.bl_options = set() if cls.bl_label in labels else {"DEFAULT_CLOSED"}
        if cls.bl_label in labels or not hide_others:
            bpy.utils.register_class(cls)
