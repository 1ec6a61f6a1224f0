"""Exports rails as an artist would, and reads the result back."""

import json
from typing import NamedTuple

import bpy
import numpy as np

from wire_rail.exchange.export import export_rails, one_file
from wire_rail.exchange.targets import TARGETS, Options
from wire_rail.geometry.problems import Level
from wire_rail.tests.exchange.glb import Glb
from wire_rail.tests.exchange.shapes import world_triangles
from wire_rail.tests.exchange.vpx_obj import read_as_vpx
from wire_rail.tests.scene.looking import UNIT

# A file's axes as Blender's, and the length of its unit in rail units at life size.
FILE_AXES = {"VPE": "-x z y", "UNREAL": "x y z", "VPX": "x -y -z"}
FILE_UNITS = {"UNREAL": 0.01 / UNIT, "VPX": 1.0}


def export(path, target, *rails, **options):
    """Exports `rails`, or the selection if there are none."""
    if rails:
        for obj in bpy.context.view_layer.objects:
            obj.select_set(obj in rails)
    assert bpy.ops.wire_rail.export(filepath=str(path), target=target, **options) == {"FINISHED"}
    return path


def exported_colliders(folder, *rails, **options):
    """The colliders of `rails` as a glTF engine gets them, in metres and Blender's axes."""
    return Glb(export(folder / "colliders.glb", "GLTF", *rails, **options)).colliders()


def remarks(rails, folder, target, level=Level.WARNING):
    options = Options(target, True)
    plan = one_file(rails, folder / f"out{options.row.suffix}", options.row)
    [file] = export_rails(bpy.context, plan, options)
    return [str(problem) for _, problem in file.remarks if problem.level == level]


class Contents(NamedTuple):
    """By name, in rail units at life size and in Blender's axes."""

    colliders: dict  # (triangles, 3, 3)
    paths: dict  # (points, 3)


def reimported(folder, target, *rails, **options):
    """Exports into `folder`, and reads all that is there."""
    export(folder / f"out{TARGETS[target].suffix}", target, *rails, **options)
    return read_folder(folder, target)


def read_folder(folder, target):
    names = FILE_AXES.get(target, "x z -y").split()
    rows = [np.eye(3)["xyz".index(name[-1])] * (-1) ** name.count("-") for name in names]
    from_file = np.array(rows) * FILE_UNITS.get(target, 1 / UNIT)
    contents = Contents({}, {})
    for sidecar in folder.glob("*.physics.json"):
        [(name, entry)] = json.loads(sidecar.read_bytes())["files"].items()
        for key, path in entry["paths"].items():
            contents.paths[key] = path["points"] @ from_file
        for key in entry["colliders"]:
            if target == "VPX":
                contents.colliders[key] = read_as_vpx(folder / key) @ from_file
            else:
                contents.colliders[key] = _read_node(folder / name, key) / UNIT
    return contents


def _read_node(path, name):
    if path.suffix == ".glb":
        glb = Glb(path)
        shape = glb.nodes[name].get("extensions", {}).get("OMI_physics_body", {}).get("collider")
        shapes = shape and glb.document["extensions"]["OMI_physics_shape"]["shapes"]
        mesh = shape and shapes[shape["shape"]]["trimesh"]["mesh"]
        vertices, triangles = glb.triangles(glb.nodes[name], mesh)
        return vertices[triangles]
    bpy.ops.import_scene.fbx(filepath=str(path))
    [node] = [obj for obj in bpy.context.selected_objects if obj.name.startswith(name)]
    return world_triangles(node)
