"""The scene's visible meshes and their instances, as obstacles for rails."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from bpy.types import Depsgraph, Mesh, Object
from numpy.typing import ArrayLike

from ...geometry.edit.connect import Carrier
from ...geometry.mesh import arrays
from ...geometry.numeric.vectors import Floats
from ..rails import owner_of, role_of
from ..state import known_states
from .surfaces import MeshSurface, surface_of


class Shown(NamedTuple):
    """One mesh that the viewport shows. It is valid only until the next depsgraph update."""

    name: str  # In quotes, as a message gives it.
    source: Object  # The original object, or the rail whose tubes these are.
    is_instance: bool
    mesh: Mesh
    edited: Object | None  # The evaluated object, if Edit Mode holds its mesh.

    def surface(self, distortion: Floats) -> MeshSurface:
        """Its shape as it is now, times a (3, 3) `distortion`."""
        if self.edited is None:
            return surface_of(self.mesh, distortion)
        try:
            return surface_of(self.edited.to_mesh(), distortion)
        finally:
            self.edited.to_mesh_clear()


def _is_baked_ball(obj: Object) -> bool:
    return obj.is_property_set("wire_rail_child") and obj.wire_rail_child.is_ball


def _shown(
    original: Object,
    instancer: Object | None,
    mesh: Mesh,
    allowed: set[Object] | None,
    depsgraph: Depsgraph,
) -> Shown | None:
    """None for a collider, a baked ball, and a mesh that is neither a rail's nor `allowed`."""
    rail, placer = owner_of(original), instancer.original if instancer else original
    if role_of(original) not in (None, "render") or _is_baked_ball(original):
        return None
    if rail is None and allowed is not None and placer not in allowed:
        return None
    name = f'"{(rail or original).name}"' + f' in "{placer.name}"' * (placer != original)
    # What an object's own nodes instance is no part of the mesh that is being edited.
    is_edited = original.mode == "EDIT" and not (instancer and placer == original)
    edited = original.evaluated_get(depsgraph) if is_edited else None
    return Shown(name, rail or original, instancer is not None, mesh, edited)


def channel_of(obj: Object) -> arrays.Mesh | None:
    """The collider in which a rail or a ramp carries its ball, in rail units."""
    state = known_states().get(obj.session_uid)
    if state and isinstance(state.model, Carrier) and state.model.spec.carries_ball:
        return state.collider.mesh if state.collider.mesh.vertex_count else None
    return None


def _box_round(obj: Object, source: Object) -> ArrayLike:
    """The corners of a box round the mesh, and round a rail's collider too."""
    box = obj.bound_box[0][:], obj.bound_box[6][:]
    if (channel := channel_of(source)) is None:
        return box
    corners = np.vstack([box, channel.bounds * source.wire_rail.unit_length])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


class Scenery:
    """Every visible rail, and every other visible mesh that the scene's Obstacles allow."""

    def __init__(self, depsgraph: Depsgraph) -> None:
        narrowed = depsgraph.scene.wire_rail.obstacles
        allowed = None if narrowed is None else set(narrowed.all_objects)
        # A scattered mesh has thousands of instances, so each kind is looked into once.
        kinds: dict[tuple[Object, Object | None, Mesh], int | None] = {}
        self._shown: list[Shown] = []
        boxes, numbers = [], []
        matrices: list[tuple[float, ...]] = []  # Four rows each.
        for instance in depsgraph.object_instances:
            obj = instance.object
            if obj.type != "MESH" or not instance.show_self:
                continue
            kind = obj.original, instance.parent, obj.data
            if kind not in kinds:
                shown = _shown(*kind, allowed, depsgraph)
                kinds[kind] = shown and len(self._shown)
                if shown:
                    self._shown.append(shown)
                    boxes.append(_box_round(obj, shown.source))
            if (number := kinds[kind]) is not None:
                numbers.append(number)
                matrices += map(tuple, instance.matrix_world)
        self._numbers = np.array(numbers, int)
        self._matrices: Floats = np.array(matrices, np.float64).reshape(-1, 4, 4)
        self._boxes = np.array(boxes, float).reshape(-1, 2, 3)[self._numbers]

    def near(
        self, from_world: Floats, low: Floats, high: Floats
    ) -> Iterator[tuple[Shown, Floats, Floats]]:
        """Those whose bounds meet the box from `low` to `high`, each with its matrix and bounds.

        The box, and all that is given, are in the space that `from_world` leads to.
        """
        matrices = from_world @ self._matrices
        linear = matrices[:, :3, :3]
        middles = np.einsum("nij,nj->ni", linear, self._boxes.mean(axis=1)) + matrices[:, :3, 3]
        halves = np.einsum("nij,nj->ni", np.abs(linear), np.ptp(self._boxes, axis=1) / 2)
        meets = ((middles + halves >= low) & (middles - halves <= high)).all(axis=1)
        for index in (meets & halves.any(axis=1)).nonzero()[0]:
            yield (
                self._shown[self._numbers[index]],
                matrices[index],
                middles[index] + halves[index] * [[-1], [1]],
            )
