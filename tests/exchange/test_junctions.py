"""A junction in an export: one welded collider, and a blade that a game can swing."""

import json

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from wire_rail.geometry.mesh.arrays import Mesh, Topology
from wire_rail.tests.exchange.exporting import export, remarks
from wire_rail.tests.exchange.glb import Glb, z_up
from wire_rail.tests.exchange.junctions import Case, junction
from wire_rail.tests.exchange.shapes import world_triangles
from wire_rail.tests.exchange.whole_tables import build_table, export_into, read_items, wall
from wire_rail.tests.geometry.soundness import islands, open_edges
from wire_rail.tests.scene.looking import UNIT, select, update

pytestmark = pytest.mark.usefixtures("scene")


def channel_of(glb):
    [channel] = (each for each in glb.colliders() if len(each.triangles) > 500)
    topology = Topology.from_faces(len(channel.vertices), channel.triangles)
    return Mesh(channel.vertices / UNIT, topology)


def assert_welded(path):
    """No open edge comes near the ball, except where it enters and leaves."""
    mesh = channel_of(Glb(path))
    assert islands(mesh).max() == 0
    rims = mesh.positions[open_edges(mesh)].mean(axis=1)
    paths = json.loads(path.with_suffix(".physics.json").read_bytes())["files"][path.name]["paths"]
    ends = np.concatenate([z_up(each["points"])[[0, -1]] for each in paths.values()]) / UNIT
    for each in paths.values():
        points = z_up(each["points"]) / UNIT
        shares = np.linspace(0, len(points) - 1, 2000)
        fine = np.column_stack([np.interp(shares, range(len(points)), x) for x in points.T])
        inside = fine[np.linalg.norm(fine[:, None] - ends, axis=2).min(axis=1) > 30]
        assert np.linalg.norm(rims[:, None] - inside, axis=2).min() > 25.3


@pytest.mark.parametrize("case", [Case(2), Case(4, 500, "LEFT"), Case(6, 500, merge=True)], ids=str)
def test_both_colliders_are_welded_into_one(tmp_path, case):
    assert_welded(export(tmp_path / "out.glb", "GLTF", *junction(case), two_sided=False))


@pytest.mark.parametrize("state", ["live", "mirrored", "frozen"])
@pytest.mark.parametrize("is_diverted", [False, True])
def test_the_blade_stands_at_its_pivot_with_both_angles(tmp_path, state, is_diverted):
    rails = trunk, branch = junction(Case(radius=700))
    select(*rails)
    if state == "mirrored":
        bpy.ops.wire_rail.mirror()
    positions = {}
    for each in (not is_diverted, is_diverted):
        branch.wire_rail.diverted = each
        update()
        positions[each] = world_triangles(branch.wire_rail.diverter_object)
    if state == "frozen":
        select(trunk)
        bpy.ops.wire_rail.freeze()
        rails = bpy.data.objects["Trunk_Render"], bpy.data.objects["Branch_Render"]
        assert bpy.data.objects["Branch_Diverter"].visible_get()
    glb = Glb(path := export(tmp_path / "out.glb", "GLTF", *rails, two_sided=False))
    assert_welded(path)

    node = glb.nodes["Branch_Diverter"]
    [collider] = (each for each in glb.colliders() if len(each.triangles) < 500)
    values, pivot = node["extras"], glb.origin(node)
    assert values["diverted"] == is_diverted
    for vertices, triangles in (glb.triangles(node), (collider.vertices, collider.triangles)):
        for wanted, key in ((False, "straight_angle"), (True, "diverted_angle")):
            turn = Matrix.Rotation(values[key], 3, Vector(z_up(values["axis"])))
            turned = (vertices - pivot) @ np.array(turn).T + pivot
            apart = np.linalg.norm(turned[:, None] - positions[wanted].reshape(-1, 3), axis=2)
            assert apart.min(axis=1).max() < 0.02 * UNIT
        assert np.linalg.det(vertices[triangles] - pivot).sum() > 0
    sidecar = json.loads(path.with_suffix(".physics.json").read_bytes())["files"]["out.glb"]
    listed = sidecar["diverters"]["Branch_Diverter"]
    assert z_up(listed.pop("pivot")) == pytest.approx(pivot, abs=1e-5)
    assert listed == values


def test_an_obj_and_an_fbx_have_the_blade(tmp_path):
    rails = junction()
    export(tmp_path / "out.obj", "VPX", *rails)
    assert (tmp_path / "Branch_diverter.obj").exists()
    export(tmp_path / "out.fbx", "UNITY", *rails)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "out.fbx"))
    blade = bpy.data.objects["Branch_Diverter"]
    assert [child.name for child in blade.children] == ["Branch_Diverter_Collider"]
    assert abs(blade["diverted_angle"]) == pytest.approx(np.radians(14), abs=0.01)


def test_file_per_rail_welds_across_the_files(tmp_path):
    export(tmp_path / "out.glb", "GLTF", *junction(), per_rail=True, two_sided=False)
    assert not Glb(tmp_path / "Trunk.glb").colliders()
    assert islands(channel_of(Glb(tmp_path / "Branch.glb"))).max() == 0


@pytest.mark.parametrize("alone", [0, 1])
def test_half_a_junction_is_exported_with_a_warning(tmp_path, alone):
    rails = junction()
    [warning] = remarks([rails[alone]], tmp_path, "GLTF")
    assert f'junction with "{rails[1 - alone].name}" is open' in warning


def test_a_table_gets_the_blade_as_it_stands(tmp_path):
    rails = junction()
    for rail in rails:
        rail.location = np.multiply((400, -1500, 100), UNIT)
    select(*rails)
    items = read_items(export_into(build_table(tmp_path / "table.vpx", wall())))
    assert {"WR_Branch_Diverter", "WR_Branch_Collider", "WR_Trunk_Collider"} <= items.keys()


def test_a_playable_project_sends_in_no_ball_at_a_toe(tmp_path):
    export(tmp_path / "out.glb", "GODOT", *junction(), playable=True)
    main = next(each for each in tmp_path.glob("*.tscn") if "Playable" in each.read_text())
    assert "Trunk_Ball" in main.read_text()
    assert "Branch_Ball" not in main.read_text()
