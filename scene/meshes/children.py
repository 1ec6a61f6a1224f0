"""Makes, pins, names and removes the objects that hold a rail's meshes."""

from collections.abc import Iterable

import bpy
from bpy.types import Object
from mathutils import Matrix

from ..inputs.evaluation import depend_on
from ..rails import SHOWN, Role, child_of, children_of, is_local, owner_of, role_of, spare_of
from ..space import unscaling
from .following import follow_collections, follow_visibility
from .normals import drop_normals

_PIN = "Wire Rail"
_EVALUATE = {
    "collider": "Wire Rail: Keep Collider Placed",
    "impact": "Wire Rail: Keep Impact Placed",
}
_EVALUATE_INPUT = "Wire Rail: Keep Input Evaluated"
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
    """Gives the rail an object for `role`, with an empty mesh: the one put away, or a new one."""
    child = spare_of(rail, role)
    if child is None or child.parent != rail:
        child = _new_child(role, child_of(rail, role) or child)
    if role != "render":
        setattr(rail.wire_rail, f"spare_{role}_object", None)
    setattr(rail.wire_rail, f"{role}_object", child)
    pin(rail, child, unscaling(rail))
    follow_name(rail, child)
    follow_collections(child, rail.users_collection, child.users_collection)
    follow_visibility(rail, child, bpy.context.view_layer)
    keep_colliders_evaluated(rail)
    return child


def _new_child(role: Role, original: Object | None) -> Object:
    """In a copied rail, it inherits the modifiers of the `original` rail's object."""
    if original is not None and original.type == "MESH" and role_of(original) == role:
        child = original.copy()
        child.property_unset("wire_rail_child")
        replace_mesh(child)
    else:
        child = bpy.data.objects.new(role, bpy.data.meshes.new(role))
    child.wire_rail_child.role = role
    child.wire_rail_child.given_name = child.name
    child.hide_viewport = child.hide_render = child.hide_select = role not in SHOWN
    child.display_type = "TEXTURED" if role in SHOWN else "WIRE"
    _lock(child, True)
    return child


def put_away(rail: Object, child: Object) -> None:
    """Takes a collider out of the scene. One that the artist has made use of is kept as a spare."""
    if not _is_made_use_of(rail, child):
        remove_child(child)
        return
    role = child.wire_rail_child.role
    child.data.clear_geometry()
    _stop_evaluating(rail, child)
    follow_collections(child, (), child.users_collection)
    setattr(rail.wire_rail, f"{role}_object", None)
    setattr(rail.wire_rail, f"spare_{role}_object", child)


def _is_made_use_of(rail: Object, child: Object) -> bool:
    """Whether the artist has named the child, added to it, or referred to it from elsewhere."""
    of_addons = (each.identifier for each in child.bl_rna.properties if each.is_runtime)
    stored = {*child.keys(), *filter(child.is_property_set, of_addons)}
    users = bpy.data.user_map(subset=[child])[child]
    return bool(
        child.name != child.wire_rail_child.given_name
        or child.modifiers
        or child.animation_data
        or len(child.constraints) > 1
        or stored - {"wire_rail", "wire_rail_child", "cycles"}
        or users - {rail, child_of(rail, "render"), *rail.users_collection, *bpy.data.scenes}
    )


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
    if child.matrix_parent_inverse != parent_inverse or child.matrix_basis != Matrix():
        child.matrix_basis = Matrix()
        child.matrix_parent_inverse = parent_inverse


def is_pinned(rail: Object, child: Object) -> bool:
    """Whether the child still has the parent and the constraint that `pin` gave it."""
    return child.parent == rail and _PIN in child.constraints


def keep_colliders_evaluated(rail: Object) -> None:
    """Blender stops placing a hidden object, unless a visible one depends on it, even if muted."""
    tubes = own_child(rail, "render")
    if tubes is None or tubes.library:
        return
    for role, child in children_of(rail).items():
        if role in _EVALUATE and child.parent == rail:
            name = _EVALUATE[role]
            constraint = tubes.constraints.get(name) or tubes.constraints.new("COPY_LOCATION")
            constraint.name, constraint.target = name, child
            constraint.mute, constraint.show_expanded = True, False


def _stop_evaluating(rail: Object | None, child: Object) -> None:
    tubes = rail and own_child(rail, "render")
    name = _EVALUATE.get(child.wire_rail_child.role, "")
    if tubes and name in tubes.constraints:
        tubes.constraints.remove(tubes.constraints[name])


def kept_inputs(tubes: Object) -> set[Object | None]:
    """The objects that `keep_inputs` has made the tubes depend on. A deleted one is None."""
    return {each.target for each in tubes.constraints if each.name.startswith(_EVALUATE_INPUT)}


def keep_inputs(tubes: Object, inputs: Iterable[Object]) -> None:
    """Has Blender evaluate these objects, and no earlier ones, wherever it evaluates the tubes."""
    for constraint in list(tubes.constraints):
        if constraint.name.startswith(_EVALUATE_INPUT):
            tubes.constraints.remove(constraint)
    for other in inputs:
        depend_on(tubes, other, _EVALUATE_INPUT)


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
    keep_inputs(child, ())
    drop_normals(child.data)
    child.property_unset("wire_rail_child")
    if child.data.users == 1:
        child.data.property_unset("wire_rail_fingerprint")
    if not pinned:
        _lock(child, False)
        child.parent = parent
        child.matrix_parent_inverse = parent.matrix_world.inverted_safe() if parent else Matrix()
        child.matrix_basis = matrix


def remove_child(child: Object) -> None:
    """Deletes the object, and its mesh unless another object has that."""
    mesh = child.data
    _stop_evaluating(owner_of(child), child)
    bpy.data.objects.remove(child)
    if not mesh.users:
        bpy.data.meshes.remove(mesh)


def _lock(child: Object, locked: bool) -> None:
    child.lock_location = child.lock_rotation = child.lock_scale = (locked,) * 3


def _without_number(name: str) -> str:
    stem, _, number = name.rpartition(".")
    return stem if stem and number.isdigit() else name
