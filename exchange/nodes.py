"""An asset as the nodes of a file."""

from collections.abc import Iterator
from dataclasses import asdict, replace

import bmesh
import bpy
import numpy as np
from bpy.types import Object
from bpy_extras.io_utils import axis_conversion
from mathutils import Matrix, Vector

from ..geometry.mesh.arrays import Mesh, Topology
from ..geometry.travel import TravelPath
from ..scene.meshes.writer import write_mesh
from .assets import Asset, Collider
from .bake_uvs import add_bake_uvs
from .skin import with_skin
from .stage import Node, Stage
from .targets import Options, Target


def asset_nodes(stage: Stage, asset: Asset, options: Options) -> Iterator[Node]:
    """The visible mesh, then its children. No mesh is rotated or scaled: engines dislike both."""
    target = options.row
    origin = asset.matrix.to_translation() if target.has_nodes else Vector()

    root = _visible(stage, asset.tubes, asset.matrix, origin, options)
    root.location = origin
    yield Node(root, asset.name, "render")

    paths = asset.paths + asset.guest_paths
    for collider in asset.colliders:
        is_skinned = options.two_sided and collider is asset.channel  # The others face outward.
        shape = with_skin(collider, asset.ball_diameter, paths) if is_skinned else collider
        yield _collider_node(stage, shape, asset.collider_name(collider), root, origin, target)

    if (blade := asset.blade) and target.has_nodes:
        pivot = Vector(blade.hinge.pivot)
        swung = _visible(stage, blade.obj, blade.matrix, pivot, options)
        swung.parent, swung.location = root, pivot - origin
        for key, value in blade.values.items():
            swung[key] = value
        yield Node(swung, asset.blade_name, "render", extras=blade.values)
        name = f"{asset.blade_name}_Collider"
        yield _collider_node(stage, blade.collider, name, swung, pivot, target)
    elif blade:  # One mesh is both.
        yield _collider_node(stage, blade.collider, asset.blade_name, root, origin, target)

    if target.has_nodes:
        for name, path, index in asset.markers():
            marker = stage.add(parent=root)
            marker.location = Vector(path.points[index]) - origin
            marker.rotation_euler = _heading(path, index, target).to_euler()
            yield Node(marker, name, "marker")


def _visible(stage: Stage, obj: Object, matrix: Matrix, origin: Vector, options: Options) -> Object:
    """A copy of the object's evaluated mesh, as `matrix` places it, about a new `origin`."""
    copy = stage.add(bpy.data.meshes.new_from_object(obj.evaluated_get(stage.depsgraph)))
    copy.data.transform(Matrix.Translation(-origin) @ matrix)
    if matrix.is_negative:
        copy.data.flip_normals()
    if options.bake_uvs and options.row.has_nodes:
        add_bake_uvs(copy.data)
    _finish(copy.data, options.row)
    return copy


def _collider_node(
    stage: Stage, collider: Collider, name: str, parent: Object, origin: Vector, target: Target
) -> Node:
    """`origin` is the parent's, in the file."""
    child = stage.add(bpy.data.meshes.new(collider.role), parent)
    write_mesh(child.data, _as_mesh(collider, origin), 1.0)
    _finish(child.data, target)
    for key, value in asdict(collider.physics).items():
        child[key] = value
    return Node(child, name + target.collider_hint, collider.role, collider.physics)


def _heading(path: TravelPath, index: int, target: Target) -> Matrix:
    """Turns the axis that the engine calls forward along the path, and its up to the rail's."""
    forward, up = Vector(path.forwards[index]), Vector(path.ups[index])
    axes = Matrix((forward.cross(up), forward, up)).transposed()
    return axes @ axis_conversion(from_forward=target.marker_forward, from_up=target.up)


def _as_mesh(collider: Collider, origin: Vector) -> Mesh:
    """Shaded smooth, since exporters split the vertices of flat faces."""
    positions, triangles = collider.positions - np.array(origin), collider.triangles
    topology = Topology.from_faces(len(positions), triangles)
    return Mesh(positions, replace(topology, sharp_edges=np.zeros(len(topology.edge_verts), bool)))


def _finish(mesh: bpy.types.Mesh, target: Target) -> None:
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
