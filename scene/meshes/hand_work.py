"""Sets a generated mesh aside once the artist has worked on it, so that no rebuild loses that."""

from bpy.types import Object

from ...geometry.problems import Level, Problem
from ..rails import Role
from ..state import state_of
from .children import release, replace_mesh
from .fingerprint import has_hand_work
from .following import hide, link_into
from .normals import drop_normals, has_written_normals, takes_normals


def is_in_hand(child: Object) -> bool:
    """In Edit, Sculpt or a paint mode, where the mesh must be left alone."""
    return child.mode != "OBJECT" or child.data.is_editmode


def is_worked_on(child: Object) -> bool:
    """Whether the artist has changed the child's mesh, or given it vertex groups."""
    return not child.data.library and bool(child.vertex_groups or has_hand_work(child.data))


def drop_stale_normals(child: Object, role: Role, touched: set[Role]) -> None:
    """Takes the written normals off a mesh that something else shapes, or has shaped."""
    if not has_written_normals(child.data):
        return
    if not takes_normals(child) or (role in touched and is_worked_on(child)):
        drop_normals(child.data)
    else:
        touched.discard(role)


def set_aside(rail: Object, child: Object) -> None:
    """Moves the child's mesh to a new, hidden object, and gives the child an empty one."""
    kept = child.copy()
    replace_mesh(child)
    kept.name = kept.data.name = f"{child.name}_Edited"
    child.data.name = child.name
    link_into(kept, rail.users_collection)
    release(kept, rail.parent)
    kept.wire_rail_child.is_set_aside = True
    hide(kept)
    state_of(rail).hand_work = (
        Problem(
            Level.WARNING,
            f'"{child.name}" was edited by hand, so that mesh is kept, hidden, as "{kept.name}".',
            "Freeze to Mesh before working by hand. Rebuild clears this warning.",
        ),
    )
