"""The mesh writer, against what Blender makes of the mesh."""

from dataclasses import replace

import bpy
import numpy as np
import pytest

from wire_rail.geometry.mesh.arrays import EMPTY, Mesh, Topology, join
from wire_rail.geometry.mesh.tubes import build_tubes
from wire_rail.geometry.numeric.polylines import Polylines
from wire_rail.scene.meshes import writer
from wire_rail.scene.meshes.fingerprint import has_hand_work
from wire_rail.scene.meshes.writer import write_mesh
from wire_rail.tests.scene.looking import collider, tubes, update

CORNERS = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (2, 0, 0), (2, 1, 0)], np.float32)
TWO_QUADS = Topology.from_faces(6, np.array([(0, 1, 2, 3), (1, 4, 5, 2)]))


@pytest.fixture
def target(scene):
    obj = bpy.data.objects.new("Target", bpy.data.meshes.new("Target"))
    scene.collection.objects.link(obj)
    return obj


def test_every_attribute_arrives(target):
    sharp = np.arange(7) == 2
    topology = replace(TWO_QUADS, sharp_edges=sharp, materials=np.array([0, 1], np.int32))
    uvs = CORNERS[topology.corner_verts, :2]
    mesh = target.data
    write_mesh(mesh, Mesh(CORNERS, topology, uvs), 0.5)
    assert not has_hand_work(mesh)
    assert [(face.area, face.use_smooth, face.material_index) for face in mesh.polygons] == [
        (0.25, True, 0),
        (0.25, True, 1),
    ]
    assert [edge.use_edge_sharp for edge in mesh.edges] == sharp.tolist()
    assert [list(corner.uv) for corner in mesh.uv_layers.active.data] == uvs.tolist()
    assert mesh.uv_layers.active.active_render
    assert not mesh.validate()


def test_new_positions_alone_renew_normals_and_bounds(target):
    last = write_mesh(target.data, Mesh(CORNERS, TWO_QUADS), 1)
    update()
    assert target.data.corner_normals[0].vector[:] == (0, 0, 1)
    assert not target.data.polygons[0].use_smooth
    write_mesh(target.data, Mesh(CORNERS[:, (0, 2, 1)], TWO_QUADS), 3, last)
    update()
    assert target.data.corner_normals[0].vector[:] == (0, -1, 0)
    assert target.dimensions[:] == (6, 0, 3)
    assert not has_hand_work(target.data)
    write_mesh(target.data, EMPTY, 1, last)
    assert not target.data.vertices


def test_a_rails_meshes_are_valid(rail):
    rail.data.splines[0].bezier_points[1].co.x = 0.2
    update()
    assert not tubes(rail).data.validate()
    assert not collider(rail).data.validate()


@pytest.mark.parametrize("kept", [0, writer.KEPT_NUMBERS])
def test_joined_sweeps_arrive_scaled_whether_or_not_they_fit_the_kept_buffer(
    target, monkeypatch, kept
):
    monkeypatch.setattr(writer, "KEPT_NUMBERS", kept)
    rods = [
        Polylines.alike(np.array([[(x, 0.0, 0), (x, length, 0)]]))
        for x, length in ((0, 40), (20, 80))
    ]
    write_mesh(target.data, join([build_tubes(rod, 2.0, 4) for rod in rods]), 0.5)
    points = np.array([vertex.co for vertex in target.data.vertices])
    assert (*points.min(axis=0), *points.max(axis=0)) == pytest.approx(
        (-0.5, 0, -0.5, 10.5, 40, 0.5)
    )
    highest_v = max(corner.uv.y for corner in target.data.uv_layers.active.data)
    assert highest_v == pytest.approx(80 / (4 * 2**0.5))
    assert not has_hand_work(target.data)
