"""Freeze to Mesh: a rail's meshes become ordinary objects, and its route an ordinary curve."""

from bpy.types import Context, Object

from ...geometry.travel import travel_paths
from ..frozen import mark_frozen
from ..rails import ROLES, SHOWN, Role, child_of
from ..state import forget, state_of
from .children import own_child, release
from .following import follow_collections


def freeze(context: Context, rail: Object) -> None:
    """The settings stay on the curve, so converting it again brings the rail back.

    `rail` may also be what Blender's Convert has made of a rail.
    """
    frozen = {role: child for role in ROLES if (child := _take(rail, role)) is not None}
    tubes = frozen.get("render")
    moves = bool(rail.animation_data or rail.constraints)
    for role, child in frozen.items():
        release(child, rail.parent if role == "render" else tubes, pinned=moves)
        if role not in SHOWN and child.name in context.view_layer.objects:
            # Left disabled, it would no longer be kept in place.
            child.hide_viewport = child.hide_select = False
            child.hide_set(True)
    if tubes is not None:
        model = state_of(rail).model
        mark_frozen(rail, frozen, travel_paths(model) if model else ())
    rail.wire_rail.format_version = 0
    forget([rail.session_uid])
    if tubes is not None and tubes.name in context.view_layer.objects:
        _hand_over_selection(context, rail, tubes)


def _take(rail: Object, role: Role) -> Object | None:
    child = own_child(rail, role)
    if child is None and (original := child_of(rail, role)) is not None:
        # Convert with Keep Original: the copy points at the meshes of a rail that lives on.
        child = original.copy()
        child.data = original.data.copy()
        follow_collections(child, rail.users_collection, ())
    setattr(rail.wire_rail, f"{role}_object", None)
    return child


def _hand_over_selection(context: Context, rail: Object, tubes: Object) -> None:
    if rail.select_get():
        rail.select_set(False)
        tubes.select_set(True)
    if context.view_layer.objects.active == rail:
        context.view_layer.objects.active = tubes
