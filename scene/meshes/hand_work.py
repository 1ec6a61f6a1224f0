"""Sets a generated mesh aside once the artist has worked on it, so that no rebuild loses that."""

from bpy.types import Object

from ...geometry.problems import Level, Problem
from ..state import state_of
from .children import release, replace_mesh
from .fingerprint import has_hand_work
from .following import link_into


def is_in_hand(child: Object) -> bool:
    """In Edit, Sculpt or a paint mode, where the mesh must be left alone."""
    return child.mode != "OBJECT" or child.data.is_editmode


def is_worked_on(child: Object) -> bool:
    return not child.data.library and bool(child.vertex_groups or has_hand_work(child.data))


def set_aside(rail: Object, child: Object) -> None:
    """Moves the child's mesh to a new, hidden object, and gives the child an empty one."""
    kept = child.copy()
    replace_mesh(child)
    kept.name = kept.data.name = f"{child.name}_Edited"
    child.data.name = child.name
    link_into(kept, rail.users_collection)
    release(kept, rail.parent)
    _hide(kept)
    state_of(rail).hand_work = (
        Problem(
            Level.WARNING,
            f'"{child.name}" was edited by hand, so that mesh is kept, hidden, as "{kept.name}".',
            "Freeze to Mesh before working by hand. Rebuild clears this warning.",
        ),
    )


def _hide(obj: Object) -> None:
    """By its eye in the Outliner, or by disabling it where some view layer gives it no eye."""
    layers = [layer for scene in obj.users_scene for layer in scene.view_layers]
    with_eye = [layer for layer in layers if obj.name in layer.objects]
    for layer in with_eye:
        obj.hide_set(True, view_layer=layer)
    obj.hide_render, obj.hide_select = True, False
    obj.hide_viewport = not layers or with_eye != layers
