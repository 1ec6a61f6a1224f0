"""The one mesh writer: geometry's arrays go straight into a Blender mesh's attributes."""

import threading
from typing import Any

import bmesh
import bpy
import numpy as np
from numpy.typing import NDArray

from ...geometry.mesh.arrays import Mesh, Topology
from ...geometry.mesh.deferred import evaluated
from ...geometry.numeric.vectors import Floats
from ..state import Written
from .fingerprint import UV_MAP, fingerprint
from .normals import NORMALS, drop_normals

KEPT_NUMBERS = 4_000_000


class _Kept(threading.local):
    """Memory to write through, since the system takes a millisecond to hand over a long rail's."""

    def __init__(self) -> None:
        self.buffer = np.empty(KEPT_NUMBERS, np.float32)  # Only what is written to is resident.


_kept = _Kept()


def write_mesh(
    target: bpy.types.Mesh,
    mesh: Mesh,
    unit_length: float,
    last: Written | None = None,
    *,
    with_normals: bool = False,
) -> Written:
    """Writes `mesh`, scaled to Blender units. Pass `last` only if `target` still holds it."""
    positions, uvs = _coordinates(mesh, unit_length)
    if target.library:
        _write_linked(target, mesh.topology, positions, uvs)
    else:
        if last is None or last.mesh.topology is not mesh.topology:
            _write_topology(target, mesh.topology)
        _write_coordinates(target, positions, uvs)
    mark = target.wire_rail_fingerprint = fingerprint(positions, uvs, mesh.topology)
    if with_normals and mesh.normal_source is not None:
        # The positions are done with, and lend their memory.
        _set(target, NORMALS, "FLOAT_VECTOR", "POINT", evaluated(mesh.normal_source, positions))
    else:
        drop_normals(target)
    return Written(mesh, unit_length, target.session_uid, mark)


def _coordinates(mesh: Mesh, unit_length: float) -> tuple[Floats, Floats | None]:
    """The positions and UVs, which last until the next call."""
    split = 3 * mesh.vertex_count
    size = split + 2 * len(mesh.topology.corner_verts) * (mesh.uv_source is not None)
    buffer = _kept.buffer[:size] if size <= KEPT_NUMBERS else np.empty(size, np.float32)
    positions = evaluated(mesh.position_source, buffer[:split].reshape(-1, 3), unit_length)
    if mesh.uv_source is None:
        return positions, None
    return positions, evaluated(mesh.uv_source, buffer[split:].reshape(-1, 2))


def _write_topology(target: bpy.types.Mesh, topology: Topology) -> None:
    target.clear_geometry()
    if not topology.vertex_count:
        return
    target.vertices.add(topology.vertex_count)
    target.edges.add(len(topology.edge_verts))
    target.loops.add(len(topology.corner_verts))
    target.polygons.add(len(topology.face_starts))
    # Blender copies the buffer whole only if it is unsigned, and is a hundred times slower if not.
    target.polygons.foreach_set("loop_start", topology.face_starts.view(np.uint32))
    _set(target, ".edge_verts", "INT32_2D", "EDGE", topology.edge_verts)
    _set(target, ".corner_vert", "INT", "CORNER", topology.corner_verts)
    _set(target, ".corner_edge", "INT", "CORNER", topology.corner_edges)
    if topology.sharp_edges is None:
        _set(target, "sharp_face", "BOOLEAN", "FACE", np.ones(len(topology.face_starts), bool))
    else:
        _set(target, "sharp_edge", "BOOLEAN", "EDGE", topology.sharp_edges)
    if topology.materials is not None:
        _set(target, "material_index", "INT", "FACE", topology.materials)


def _write_coordinates(target: bpy.types.Mesh, positions: Floats, uvs: Floats | None) -> None:
    if len(positions):
        _set(target, "position", "FLOAT_VECTOR", "POINT", positions)
        # Only a write through a vertex drops Blender's cached bounds and triangles.
        target.vertices[0].co = positions[0].tolist()
        if uvs is not None:
            _set(target, UV_MAP, "FLOAT2", "CORNER", uvs)
    target.update()


def _set(target: bpy.types.Mesh, name: str, kind: str, domain: str, values: NDArray[Any]) -> None:
    attribute = target.attributes.get(name) or target.attributes.new(name, kind, domain)
    attribute.data.foreach_set("vector" if kind.startswith("FLOAT") else "value", values.ravel())


def _write_linked(
    target: bpy.types.Mesh,
    topology: Topology,
    positions: Floats,
    uvs: Floats | None,
) -> None:
    """Blender crashes when a linked mesh is resized, but lets a BMesh replace it."""
    staging, carrier = bpy.data.meshes.new("Wire Rail Staging"), bmesh.new()
    try:
        _write_topology(staging, topology)
        _write_coordinates(staging, positions, uvs)
        carrier.from_mesh(staging)
        carrier.to_mesh(target)
    finally:
        carrier.free()
        bpy.data.meshes.remove(staging)
