"""NAME.tscn: inherits NAME.glb, and adds what Godot takes from no mesh file."""

from pathlib import Path

import numpy as np

from ...geometry.numeric.vectors import Floats, cross, dot, norm, running_total, unit
from ...geometry.travel import TravelPath
from ..assets import Asset, Collider
from ..names import godot_node_name
from .text import SceneText, Values, construct

AREA_RADIUS = 0.25  # Ball diameters. An area that touched the channel would report it as a body.
MOST_BAKED_POINTS = 2000


def rail_scene(root: str, glb_name: str, assets: list[Asset]) -> str:
    """Each rail's bodies get their physics materials, its markers areas, and its paths curves."""
    scene, root = SceneText(), godot_node_name(root) or "Rails"
    scene.node(root, scene.packed_scene(glb_name))
    for asset in assets:
        _add_rail(scene, f"{root}/{godot_node_name(asset.name)}", asset)
    return str(scene)


def _add_rail(scene: SceneText, rail: str, asset: Asset) -> None:
    scene.node(rail, values={"metadata/rail_name": asset.rail.name})
    for collider in asset.colliders:
        _set_physics(scene, f"{rail}/{godot_node_name(asset.collider_name(collider))}", collider)
    if asset.blade:
        name = godot_node_name(asset.blade_name)
        source = Path(__file__).with_name("diverter.gd").read_text(encoding="utf-8")
        script = scene.resource("GDScript", {"script/source": source})
        axis = construct("Vector3", asset.blade.hinge.axis)
        scene.node(f"{rail}/{name}", values={"script": script, **asset.blade.values, "axis": axis})
        _set_physics(scene, f"{rail}/{name}/{name}_Collider", asset.blade.collider)
    for marker in (godot_node_name(name) for name, _, _ in asset.markers()):
        area = f"{rail}/{marker}/{marker}_Area"
        shape = scene.resource("SphereShape3D", {"radius": AREA_RADIUS * asset.ball_diameter})
        scene.node(area, "Area3D")
        scene.node(f"{area}/Shape", "CollisionShape3D", {"shape": shape})
    for path in asset.paths:
        curve = scene.resource("Curve3D", _curve(path, asset))
        scene.node(f"{rail}/{godot_node_name(asset.path_name(path))}", "Path3D", {"curve": curve})


def _set_physics(scene: SceneText, body: str, collider: Collider) -> None:
    values = {"friction": collider.physics.friction, "bounce": collider.physics.elasticity}
    material = scene.resource("PhysicsMaterial", values)
    scene.node(body, values={"physics_material_override": material})


def _curve(path: TravelPath, asset: Asset) -> Values:
    """A Curve3D's values. A closed path repeats its first point, which every Godot 4 reads."""
    order = np.arange(len(path.points) + path.closed) % len(path.points)
    points = path.points[order] - np.array(asset.matrix.translation)
    steps = np.diff(points, axis=0)
    lengths = norm(steps)
    # Catmull-Rom handles, on uneven steps: the shorter step has the more say in the direction.
    pulls = steps / lengths[:, None] ** 2
    wrap = float(path.closed)
    tangents = unit(np.vstack([wrap * pulls[-1:], pulls]) + np.vstack([pulls, wrap * pulls[:1]]))
    before, after = np.append(lengths[-1], lengths), np.append(lengths, lengths[0])
    reach = np.minimum(before, after)[:, None] / 3
    table = np.hstack([-tangents * reach, tangents * reach, points])
    tilts = _tilts(tangents, path.ups[order])
    if path.closed:  # Godot spreads the turn that closes its own up vector along the curve.
        tilts -= (
            np.angle(np.exp(1j * (tilts[-1] - tilts[0]))) * running_total(lengths) / lengths.sum()
        )
    data = {
        "points": construct("PackedVector3Array", table),
        "tilts": construct("PackedFloat32Array", tilts),
    }
    interval = max(asset.ball_diameter / 4, float(lengths.sum()) / MOST_BAKED_POINTS)
    # The default interval, 0.2 m, would cut across the bends of a small rail.
    return {"bake_interval": interval, "_data": data, "point_count": len(points)}


def _tilts(tangents: Floats, ups: Floats) -> Floats:
    """How far each of `ups` is turned from Godot's, which starts upright and never twists."""
    ups = unit(cross(cross(tangents, ups), tangents))
    is_vertical = abs(tangents[0, 1]) > 1 - 1e-3
    first = np.array([1.0, 0, 0] if is_vertical else [0, 1.0, 0])
    # Each up, carried to the next point by the least turn.
    halfway = unit(tangents[:-1] + tangents[1:])
    carried = np.vstack([first, ups[:-1] - 2 * dot(ups[:-1], halfway)[:, None] * halfway])
    return np.arctan2(dot(cross(carried, ups), tangents), dot(carried, ups)).cumsum()
