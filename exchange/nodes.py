"""A rail as the nodes of a file: current, in the target's axes and units, where it stands."""

from collections.abc import Iterator
from dataclasses import asdict, astuple, replace

import bmesh
import bpy
import numpy as np
from bpy.types import Context, Object
from bpy_extras.io_utils import axis_conversion
from mathutils import Matrix, Vector

from ..geometry.mesh.arrays import Mesh, Topology
from ..geometry.rail import RailModel
from ..properties.physics import Physics
from ..properties.units import metres_per_blender_unit
from ..scene.meshes.writer import write_mesh
from ..scene.physics import effective_physics
from ..scene.rails import ROLES
from ..scene.space import mesh_to_world
from ..scene.state import state_of
from .bake_uvs import add_bake_uvs
from .markers import ball_markers
from .stage import Node, Stage
from .targets import Options, Target


def rail_nodes(
    context: Context, stage: Stage, rail: Object, name: str, options: Options
) -> Iterator[Node]:
    """The visible mesh, then its children. No node is rotated or scaled: engines dislike both."""
    target, state = options.row, state_of(rail)
    unit_length = rail.wire_rail.unit_length
    matrix = _file_space(context, target, unit_length) @ mesh_to_world(rail)
    origin = matrix.to_translation() if target.has_nodes else Vector()
    matrix = Matrix.Translation(-origin) @ matrix

    tubes = rail.wire_rail.render_object.evaluated_get(stage.depsgraph)
    root = stage.add(bpy.data.meshes.new_from_object(tubes))
    root.location = origin
    _finish(root.data, matrix, target, bake_uvs=options.bake_uvs and target.has_nodes)
    yield Node(root, name, "render")

    for role in ROLES[1:]:
        mesh = getattr(state, role).mesh
        if mesh.vertex_count:
            collider = stage.add(bpy.data.meshes.new(role), root)
            write_mesh(collider.data, _collider(mesh, options.two_sided), unit_length)
            _finish(collider.data, matrix, target)
            physics = _as_typed(effective_physics(rail, role))
            for key, value in asdict(physics).items():
                collider[key] = value
            yield Node(collider, f"{name}_{role.title()}{target.collider_hint}", role, physics)

    if target.has_nodes and isinstance(state.model, RailModel):
        for label, place in ball_markers(state.model):
            marker = stage.add(parent=root)
            marker.location = matrix @ Vector(place * unit_length)
            yield Node(marker, f"{name}_{label}", "marker")


def _file_space(context: Context, target: Target, unit_length: float) -> Matrix:
    if target.rail_unit is None:
        metres = metres_per_blender_unit(context.scene)
    else:
        metres = target.rail_unit / unit_length
    axes = axis_conversion(to_forward=target.forward, to_up=target.up).to_4x4()
    return axes @ Matrix.Scale(metres / target.file_unit, 4)


def _as_typed(physics: Physics) -> Physics:
    """Blender stores 0.3 as 0.30000001192092896."""
    return Physics(*(round(value, 6) for value in astuple(physics)))


def _collider(mesh: Mesh, two_sided: bool) -> Mesh:
    """In triangles, and shaded smooth, since exporters split the vertices of flat faces."""
    positions, triangles = mesh.positions, mesh.topology.triangles
    if two_sided:  # On vertices of their own: Blender takes two faces on the same ones as damage.
        triangles = np.vstack([triangles, triangles[:, ::-1] + len(positions)])
        positions = np.vstack([positions, positions])
    topology = Topology.from_faces(len(positions), triangles)
    return Mesh(positions, replace(topology, sharp_edges=np.zeros(len(topology.edge_verts), bool)))


def _finish(mesh: bpy.types.Mesh, matrix: Matrix, target: Target, bake_uvs: bool = False) -> None:
    mesh.transform(matrix)
    if matrix.is_negative:
        mesh.flip_normals()
    if bake_uvs:
        add_bake_uvs(mesh)
    if not (target.has_nodes or mesh.uv_layers):  # An .obj face needs all of v/vt/vn.
        mesh.uv_layers.new(do_init=False)
    if target.suffix != ".glb":
        _triangulate(mesh, target.min_face_area)


def _triangulate(mesh: bpy.types.Mesh, min_area: float) -> None:
    """The FBX exporter would do it on a new mesh, and Blender then go over the whole scene."""
    editable = bmesh.new()
    editable.from_mesh(mesh)
    bmesh.ops.triangulate(editable, faces=editable.faces)
    if min_area:
        _merge_small_faces(editable, min_area)
    editable.to_mesh(mesh)
    editable.free()


def _merge_small_faces(editable: bmesh.types.BMesh, min_area: float) -> None:
    """Welds each small triangle's shortest edge, so that the engine leaves no hole in its place."""
    min_area *= 1.01  # The file rounds coordinates.
    longest_weld = 4 * min_area**0.5
    while small := [face for face in editable.faces if face.calc_area() < min_area]:
        welds, taken = {}, set[bmesh.types.BMVert]()
        for face in small:
            edge = min(face.edges, key=bmesh.types.BMEdge.calc_length)
            if edge.calc_length() < longest_weld and taken.isdisjoint(edge.verts):
                taken.update(edge.verts)
                welds[edge.verts[0]] = edge.verts[1]
        if welds:
            bmesh.ops.weld_verts(editable, targetmap=welds)
        else:  # What is left is long and too thin to see.
            bmesh.ops.delete(editable, geom=small, context="FACES")
