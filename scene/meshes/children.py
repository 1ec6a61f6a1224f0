"""Makes, pins, names and removes the objects that hold a rail's meshes."""

import bpy
from bpy.types import Object
from mathutils import Matrix

from ..rails import Role, child_of, children_of, is_local, owner_of, role_of
from ..space import unscaling
from .following import follow_collections, follow_visibility

_PIN = "Wire Rail"
_EVALUATE = {
    "collider": "Wire Rail: Keep Collider Placed",
    "impact": "Wire Rail: Keep Impact Placed",
}
_MAX_NAME_BYTES = 63 if bpy.app.version < (5, 0) else 255


def own_child(rail: Object, role: Role) -> Object | None:
    """The rail's object for `role`. A copied rail still points at the original's, which is not."""
    child = child_of(rail, role)
    if child is None or child.type != "MESH":
        return None
    if child.parent == rail or (not child.library and owner_of(child) is None):
        return child if role_of(child) == role else None
    return None


def add_child(rail: Object, role: Role) -> Object:
    """A new object with an empty mesh. In a copied rail, it inherits the original's modifiers."""
    original = child_of(rail, role)
    if original is not None and original.type == "MESH" and role_of(original) == role:
        child = original.copy()
        child.property_unset("wire_rail_child")
        replace_mesh(child)
    else:
        child = bpy.data.objects.new(role, bpy.data.meshes.new(role))
    child.wire_rail_child.role = role
    child.wire_rail_child.given_name = child.name
    child.hide_viewport = child.hide_render = child.hide_select = role != "render"
    child.display_type = "TEXTURED" if role == "render" else "WIRE"
    _lock(child, True)
    setattr(rail.wire_rail, f"{role}_object", child)
    pin(rail, child, unscaling(rail))
    follow_name(rail, child)
    follow_collections(child, rail.users_collection, ())
    follow_visibility(rail, child, bpy.context.view_layer)
    keep_colliders_evaluated(rail)
    return child


def replace_mesh(child: Object) -> None:
    """Leaves the old mesh to its other users."""
    child.data = bpy.data.meshes.new(child.name)
    child.wire_rail_child.given_materials.clear()


def pin(rail: Object, child: Object, parent_inverse: Matrix) -> None:
    """Holds the child at the rail's matrix times `parent_inverse`.

    Parenting alone would not: a curve with Path Animation carries its children along its path,
    and Apply Transform and Set Origin shift them. The constraint copies the rail's matrix as seen
    from the rail, which is the identity, into the child's local space.
    """
    if child.parent != rail:
        child.parent = rail
    constraint = child.constraints.get(_PIN)
    if constraint is None:
        constraint = child.constraints.new("COPY_TRANSFORMS")
        constraint.name, constraint.show_expanded = _PIN, False
        constraint.target_space, constraint.owner_space = "CUSTOM", "LOCAL"
    if constraint.target != rail:
        constraint.target = constraint.space_object = rail
    if child.matrix_parent_inverse != parent_inverse:
        child.matrix_basis = Matrix()
        child.matrix_parent_inverse = parent_inverse


def is_pinned(rail: Object, child: Object) -> bool:
    return child.parent == rail and _PIN in child.constraints


def keep_colliders_evaluated(rail: Object) -> None:
    """Blender stops placing a hidden object, unless a visible one depends on it, even if muted."""
    tubes = own_child(rail, "render")
    if tubes is None or tubes.library:
        return
    for role, child in children_of(rail).items():
        if role != "render" and child.parent == rail:
            name = _EVALUATE[role]
            constraint = tubes.constraints.get(name) or tubes.constraints.new("COPY_LOCATION")
            constraint.name, constraint.target = name, child
            constraint.mute, constraint.show_expanded = True, False


def follow_name(rail: Object, child: Object) -> None:
    """Names the child after the rail, unless the artist has named it."""
    mark = child.wire_rail_child
    if mark.rail_name == rail.name or not is_local(child):
        return
    mark.rail_name = rail.name
    # A duplicate's name differs from the given one by its number alone.
    if _without_number(child.name) == _without_number(mark.given_name):
        suffix = f"_{mark.role.title()}"
        stem = rail.name.encode()[: _MAX_NAME_BYTES - len(suffix)].decode(errors="ignore")
        child.name = child.data.name = stem + suffix
        mark.given_name = child.name


def release(child: Object, parent: Object | None = None, *, pinned: bool = False) -> None:
    """Makes an ordinary object of `child`, where it stands, under `parent`."""
    matrix = child.matrix_world.copy()
    for name in (*_EVALUATE.values(), *(() if pinned else (_PIN,))):
        if name in child.constraints:
            child.constraints.remove(child.constraints[name])
    child.property_unset("wire_rail_child")
    if child.data.users == 1:
        child.data.property_unset("wire_rail_fingerprint")
    if not pinned:
        _lock(child, False)
        child.parent = parent
        child.matrix_parent_inverse = parent.matrix_world.inverted_safe() if parent else Matrix()
        child.matrix_basis = matrix


def remove_child(child: Object) -> None:
    mesh, rail = child.data, owner_of(child)
    tubes = rail and own_child(rail, "render")
    name = _EVALUATE.get(child.wire_rail_child.role, "")
    if tubes and name in tubes.constraints:
        tubes.constraints.remove(tubes.constraints[name])
    bpy.data.objects.remove(child)
    if not mesh.users:
        bpy.data.meshes.remove(mesh)


def _lock(child: Object, locked: bool) -> None:
    child.lock_location = child.lock_rotation = child.lock_scale = (locked,) * 3


def _without_number(name: str) -> str:
    stem, _, number = name.rpartition(".")
    return stem if stem and number.isdigit() else name
