"""Whether the artist is in the middle of a drag in the viewport."""

import bpy

# Named, because other add-ons keep modal operators running for good.
_DRAGS = (
    "TRANSFORM_OT_",
    "GIZMOGROUP_OT_",
    "CURVE_OT_",
    "OBJECT_OT_duplicate_move",
)


def is_dragging() -> bool:
    """Whether a transform, a gizmo or one of our handles has the mouse."""
    return any(
        operator.bl_idname.startswith(_DRAGS)
        or (operator.bl_idname.startswith("WIRE_RAIL_OT_") and "BLOCKING" in operator.bl_options)
        for window in bpy.context.window_manager.windows
        for operator in window.modal_operators
    )
