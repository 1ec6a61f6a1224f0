"""The artist's meshes as fixtures read them: an Object's source, and a Tab's post."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakValueDictionary
from zlib import crc32

import bpy
import numpy as np
from bpy.types import Depsgraph, Object
from numpy.typing import NDArray

from ...geometry.fixtures.body import Body
from ...geometry.fixtures.ground import Post
from ...geometry.fixtures.object import NO_SOURCE
from ...geometry.fixtures.spec import Unusable
from ...geometry.mesh.arrays import Mesh, Topology
from ...geometry.numeric.vectors import Floats, Ints, ragged_range, transformed, unit
from ..bulk import read_all
from ..rails import child_of, owner_of
from ..space import rail_to_world, world_matrix
from .evaluation import is_plain
from .ground import is_deleted, mesh_of

MOST_VERTICES, MOST_CORNERS = 100_000, 600_000
TOP_SHARE = 0.02  # Of a post's height: vertices this near its highest make its top.

_Read = TypeVar("_Read")
_bodies: WeakValueDictionary[tuple[int, ...], Body] = WeakValueDictionary()


def read_body(rail: Object, depsgraph: Depsgraph, source: Object | None) -> Body | Unusable:
    """The source's mesh in rail units, turned and scaled as it is in the world."""
    if source is None:
        return NO_SOURCE

    def body(evaluated: Object, mesh: bpy.types.Mesh) -> Body | Unusable:
        if len(mesh.vertices) > MOST_VERTICES or len(mesh.loops) > MOST_CORNERS:
            cause = f"is too large: it has {len(mesh.vertices):,} vertices and "
            cause += f"{len(mesh.loops):,} face corners, where the limits are "
            return Unusable(f"{cause}{MOST_VERTICES:,} and {MOST_CORNERS:,}", "Decimate it.")
        linear = np.array(world_matrix(evaluated))[:3, :3] / rail.wire_rail.unit_length
        positions = _positions(mesh) @ linear.T
        if not (np.linalg.det(linear) and np.isfinite(positions).all()):
            return Unusable("has a scale of 0, or a vertex that is not a number", "Mend it.")
        return _body_of(evaluated, mesh, positions, is_mirrored=np.linalg.det(linear) < 0)

    return _read_usable(rail, depsgraph, source, "Source", body)


def read_post(rail: Object, depsgraph: Depsgraph, post: Object | None) -> Post | Unusable | None:
    """The middle of the post's highest vertices. Up is the world's."""

    def top(evaluated: Object, mesh: bpy.types.Mesh) -> Post | Unusable:
        matrix = np.array(world_matrix(evaluated))
        points = transformed(_positions(mesh), matrix)
        if not np.isfinite(points).all():
            return Unusable("has a vertex that is not a number", "Mend it.")
        heights = points[:, 2]
        highest = points[heights >= heights.max() - TOP_SHARE * np.ptp(heights)]
        x, y, _ = (highest.min(axis=0) + highest.max(axis=0)) / 2
        to_rail = np.array(rail_to_world(rail).inverted_safe(), float)
        place, up = (to_rail @ (x, y, heights.max(), 1))[:3], unit(to_rail[:3, 2])
        return Post(tuple(place.tolist()), tuple(up.tolist()))

    return None if post is None else _read_usable(rail, depsgraph, post, "Post", top)


def is_made_from(obj: Object, rail: Object, seen: frozenset[Object] = frozenset()) -> bool:
    """Whether it has one of the rail's meshes, or is a mesh of another rail that reads one."""
    tubes, owner = child_of(rail.original, "render"), owner_of(obj)
    if owner == rail.original or (tubes is not None and obj.data == tubes.data):
        return True
    return (
        owner is not None
        and owner not in seen
        and any(
            is_made_from(other, rail, seen | {owner})
            for fixture in owner.wire_rail.fixtures
            for other in fixture.inputs.values()
            if other is not None
        )
    )


def _read_usable(
    rail: Object,
    depsgraph: Depsgraph,
    obj: Object,
    setting: str,
    read: Callable[[Object, bpy.types.Mesh], _Read | Unusable],
) -> _Read | Unusable:
    """What `read` makes of the evaluated object and its mesh, or why there is nothing to read."""
    obj = obj.original
    found: _Read | Unusable
    if obj.type != "MESH":
        found = Unusable("is not a mesh", "Convert it to one.")
    elif is_made_from(obj, rail):
        found = Unusable("is this rail's own mesh, or is made from it", "Choose another.")
    elif is_deleted(obj):
        found = Unusable("has been deleted", "Undo that, or choose another.")
    else:
        evaluated = obj if is_plain(obj) else obj.evaluated_get(depsgraph)
        with mesh_of(evaluated) as mesh:
            empty = Unusable("has no faces", "Give it some, or realize its instances.")
            found = read(evaluated, mesh) if mesh.polygons else empty
    if isinstance(found, Unusable):
        return found._replace(cause=f'has a {setting}, "{obj.name}", that {found.cause}')
    return found


def _body_of(
    evaluated: Object, mesh: bpy.types.Mesh, positions: Floats, *, is_mirrored: bool
) -> Body:
    """Equal meshes give the same body, so that a rail whose source is unchanged is not rebuilt."""
    starts = read_all(mesh.polygons, "loop_start", np.uint32).view(np.int32)
    verts = _attribute(mesh, ".corner_vert", np.int32, len(mesh.loops))
    edges = _attribute(mesh, ".corner_edge", np.int32, len(mesh.loops))
    faces, steps = ragged_range(sizes := np.diff(starts, append=len(verts)))
    sharp = _attribute(mesh, "sharp_edge", np.bool_, len(mesh.edges))
    sharp[edges[_attribute(mesh, "sharp_face", np.bool_, len(starts))[faces]]] = True
    layer = next((each for each in mesh.uv_layers if each.active_render), mesh.uv_layers.active)
    uvs = read_all(layer.uv, "vector", np.float32, 2) if layer else np.zeros((len(verts), 2))
    if is_mirrored:  # Each face runs the other way round, from the same first corner.
        order = starts[faces] + -steps % sizes[faces]
        verts, uvs, edges = (
            verts[order],
            uvs[order],
            edges[starts[faces] + sizes[faces] - 1 - steps],
        )
    edge_verts = read_all(mesh.attributes[".edge_verts"].data, "value", np.int32, 2)
    arrays = starts, verts, edges, edge_verts, sharp, _material_ids(evaluated, mesh)

    key = tuple(crc32(each.data) for each in (positions, uvs, *arrays))
    if (body := _bodies.get(key)) is None:
        triangles = read_all(mesh.loop_triangles, "vertices", np.int32, 3)
        shape = Mesh(positions, Topology(len(positions), *arrays), uvs)
        body = _bodies[key] = Body(shape, triangles[:, ::-1] if is_mirrored else triangles)
    return body


def _material_ids(evaluated: Object, mesh: bpy.types.Mesh) -> Ints:
    """For each face. One with no material gets 0, which is the rail's."""
    materials = [slot.material for slot in evaluated.material_slots] or [None]
    ids = np.array([each.original.session_uid if each else 0 for each in materials], np.int32)
    return ids.take(_attribute(mesh, "material_index", np.int32, len(mesh.polygons)), mode="clip")


def _positions(mesh: bpy.types.Mesh) -> Floats:
    return read_all(mesh.attributes["position"].data, "vector", np.float32, 3)


def _attribute(mesh: bpy.types.Mesh, name: str, dtype: type, count: int) -> NDArray[Any]:
    """Blender stores no attribute that is all zeros."""
    found = mesh.attributes.get(name)
    return np.zeros(count, dtype) if found is None else read_all(found.data, "value", dtype)
