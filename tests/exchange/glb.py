"""Reads a .glb from the format's own rules, without Blender, and gives it in Blender's axes."""

import json
import struct
from dataclasses import dataclass

import numpy as np

COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3}
PHYSICS = "KHR_physics_rigid_bodies"


@dataclass
class Collider:
    vertices: np.ndarray  # (n, 3)
    triangles: np.ndarray  # (m, 3)
    friction: float = 0.15
    restitution: float = 0.3


def z_up(points):
    return np.asarray(points, float)[..., [0, 2, 1]] * (1, -1, 1)


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.document = json.loads(data[20 : 20 + length])
        self.binary = data[28 + length :]
        self.nodes = {node["name"]: node for node in self.document["nodes"]}

    def array(self, index):
        accessor = self.document["accessors"][index]
        view = self.document["bufferViews"][accessor["bufferView"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        width = WIDTHS[accessor["type"]]
        dtype = COMPONENTS[accessor["componentType"]]
        return np.frombuffer(self.binary, dtype, accessor["count"] * width, start).reshape(
            -1, width
        )

    def origin(self, node):
        """Where a node stands in the scene. Only a marker is ever turned, and none is scaled."""
        assert not {"scale", "matrix"} & node.keys()
        assert "rotation" not in node or not {"mesh", "children", "extensions"} & node.keys()
        nodes = self.document["nodes"]
        parents = [other for other in nodes if nodes.index(node) in other.get("children", ())]
        return z_up(node.get("translation", (0, 0, 0))) + sum(map(self.origin, parents))

    def triangles(self, node, mesh=None):
        """(vertices, triangles) of a node's mesh, with all its primitives joined."""
        vertices, triangles = np.empty((0, 3)), np.empty((0, 3), int)
        for part in self.document["meshes"][node.get("mesh", mesh)]["primitives"]:
            indices = self.array(part["indices"]).astype(int).reshape(-1, 3)
            triangles = np.vstack([triangles, indices + len(vertices)])
            vertices = np.vstack([vertices, z_up(self.array(part["attributes"]["POSITION"]))])
        return vertices + self.origin(node), triangles

    def colliders(self):
        """Every static collider that the physics extension declares."""
        found = []
        for node in self.nodes.values():
            if collider := node.get("extensions", {}).get(PHYSICS, {}).get("collider"):
                materials = self.document["extensions"][PHYSICS]["physicsMaterials"]
                material = materials[collider["physicsMaterial"]]
                shape = self.triangles(node, collider["geometry"]["mesh"])
                found.append(Collider(*shape, material["dynamicFriction"], material["restitution"]))
        return found
