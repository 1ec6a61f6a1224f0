"""Warns of modifiers that would make the tubes and the collider disagree with what is drawn."""

from collections.abc import Iterator

from bpy.types import Modifier, Object

from ...geometry.problems import Level, Problem
from ..rails import child_of

# Blender runs these on a curve's points, and the other deformers only with Apply on Spline.
_ON_POINTS = {"HOOK", "MESH_DEFORM", "SOFT_BODY"}
_DEFORMERS = _ON_POINTS | {
    *("ARMATURE", "CAST", "CURVE", "LATTICE", "MESH_CACHE", "SHRINKWRAP", "SIMPLE_DEFORM"),
    *("SMOOTH", "WARP", "WAVE"),
}
_MOVERS = (_DEFORMERS - {"SMOOTH"}) | {
    *("ARRAY", "CLOTH", "EXPLODE", "LAPLACIANDEFORM", "MESH_SEQUENCE_CACHE", "MIRROR", "NODES"),
    *("PARTICLE_INSTANCE", "SCREW", "SURFACE_DEFORM"),
}


def modifier_problems(rail: Object) -> tuple[Problem, ...]:
    """Those of the rail's curve and of its tubes."""
    return (*_in_edit_mode(rail), *_on_route(rail), *_on_tubes(rail))


def _in_edit_mode(rail: Object) -> Iterator[Problem]:
    deformers = (each.type in _DEFORMERS for each in _enabled(rail))
    if rail.data.is_editmode and (rail.data.shape_keys or any(deformers)):
        cause = "Edit Mode shows the route without its hooks, modifiers and mix of shape keys."
        yield Problem(Level.NOTE, cause, "Exports and saved files have them.")


def _enabled(obj: Object | None) -> list[Modifier]:
    return [] if obj is None else [each for each in obj.modifiers if each.show_viewport]


def _on_route(rail: Object) -> Iterator[Problem]:
    modifiers = _enabled(rail)
    # Every deformer up to the last that runs on the points does so too.
    followed = [each for each in modifiers if each.type in _DEFORMERS]
    while followed and not (followed[-1].type in _ON_POINTS or followed[-1].use_apply_on_spline):
        followed.pop()
    for modifier in modifiers:
        if modifier not in followed:
            deforms = modifier.type in _DEFORMERS
            yield Problem(
                Level.WARNING,
                f'The route cannot follow the curve\'s modifier "{modifier.name}".',
                "Turn on its Apply on Spline."
                if deforms
                else "Duplicate or edit the rail instead.",
            )


def _on_tubes(rail: Object) -> Iterator[Problem]:
    moving = [each for each in _enabled(child_of(rail, "render")) if _moves(each)]
    if not moving or not rail.wire_rail.use_collider:
        return
    matched = {each.type for each in _enabled(child_of(rail, "collider"))}
    for modifier in moving:
        if modifier.type not in matched:
            yield Problem(
                Level.WARNING,
                f'The modifier "{modifier.name}" moves or copies the tubes without the collider.',
                "Remove it, or give the collider the same one.",
            )


def _moves(modifier: Modifier) -> bool:
    if modifier.type == "NODES":
        return bool(modifier.node_group) and not modifier.node_group.name.startswith("Smooth by")
    return modifier.type in _MOVERS
