"""The Khronos validator and Assimp read what each target writes."""

from xml.etree import ElementTree

import bpy
import numpy as np
import pytest

from wire_rail.tests.exchange.exporting import export
from wire_rail.tests.exchange.shapes import (
    assert_same_surface,
    dressed,
    helix,
    lopsided,
    track,
    world_triangles,
)
from wire_rail.tests.outside.programs import run, run_node

pytestmark = pytest.mark.usefixtures("scene")

UNIT_SIZE = 0.002

# From Blender's (x, y, z) in metres, at that Unit Size, to the numbers in the file.
SPACES = {
    "GLTF": ("out.glb", lambda x, y, z: (x, z, -y), 1),
    "GODOT": ("out.glb", lambda x, y, z: (x, z, -y), 1),
    "UNITY": ("out.fbx", lambda x, y, z: (x, z, -y), 1),
    "VPE": ("out.fbx", lambda x, y, z: (-x, z, y), 0.00053975 / UNIT_SIZE),
    "UNREAL": ("out.fbx", lambda x, y, z: (x, y, z), 100),
    "VPX": ("out.obj", lambda x, y, z: (x, -y, -z), 1 / UNIT_SIZE),
}


def test_the_khronos_validator_finds_no_fault(tmp_path):
    dressed()
    track()
    lopsided()
    helix(150, 0.1, 1, name='Spiral "é"_col').wire_rail.rails = 6
    bpy.ops.object.select_all(action="SELECT")
    paths = [
        export(tmp_path / f"{target}{extras}.glb", target, two_sided=extras, bake_uvs=extras)
        for target in ("GLTF", "GODOT")
        for extras in (False, True)
    ]
    for issues in run_node("validate_gltf.mjs", list(map(str, paths))):
        assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"]


def read_with_assimp(path):
    """Each mesh node's (triangles, 3, 3) by name, in the file's own axes and units."""
    run("assimp", "dump", path, path.with_suffix(".xml"))
    scene, found = ElementTree.parse(path.with_suffix(".xml")).find("Scene"), {}
    meshes = scene.findall("MeshList/Mesh")

    def numbers(parent, where, kind=float):
        return np.array(" ".join(each.text for each in parent.findall(where)).split(), kind)

    def visit(node, matrix):
        if node.get("name") != "RootNode":  # Later versions turn and scale an .fbx there.
            matrix = matrix @ numbers(node, "Matrix4").reshape(4, 4)
        for index in numbers(node, "MeshRefs", int):
            vertices = numbers(meshes[index], "Positions").reshape(-1, 3)
            faces = numbers(meshes[index], "FaceList/Face", int).reshape(-1, 3)
            found[node.get("name")] = (vertices @ matrix[:3, :3].T + matrix[:3, 3])[faces]
        for child in node.findall("NodeList/Node"):
            visit(child, matrix)

    visit(scene.find("Node"), np.eye(4))
    return found


@pytest.mark.parametrize("target", SPACES)
def test_assimp_reads_the_right_size_place_and_handedness(tmp_path, target):
    settings = lopsided(unit_size=UNIT_SIZE).wire_rail
    name, axes, scale = SPACES[target]
    found = read_with_assimp(export(tmp_path / name, target, two_sided=False))
    if target == "VPX":
        found |= read_with_assimp(tmp_path / "out_collider.obj")
    expected = {"Ramp": settings.render_object}
    if target != "GLTF":  # Its collider is not drawn.
        expected["Ramp_Collider" + "-colonly" * (target == "GODOT")] = settings.collider_object
    assert found.keys() == expected.keys()
    for node, obj in expected.items():
        in_blender = np.moveaxis(world_triangles(obj), -1, 0)
        assert_same_surface(found[node], np.stack(axes(*in_blender), axis=-1) * scale)
